"""The size of a dependence, its distance from independence, and its estimate from a pilot."""

import math

import numpy as np
import pytest
from scipy import optimize, stats

import cilogic
from cilogic.core.facts import Statement
from cilogic.planning.practical import pilot
from cilogic.planning.practical.farness import distance_bounds
from cilogic.planning.practical.strengths import Outcomes, correlation_effect, gaussian_effect

PAIR = Statement(0, 1, ())


def outcomes_of(table):
    return Outcomes(np.indices(table.shape).reshape(table.ndim, -1), table.ravel() / table.sum())


def test_a_discrete_effect_gives_the_g2_of_scipy():
    counts = np.random.default_rng(1).integers(1, 30, (3, 4, 2))
    strata = [stats.chi2_contingency(counts[..., z], correction=False, lambda_="log-likelihood") for z in (0, 1)]
    effect = outcomes_of(counts).effect(Statement(0, 1, (2,)))
    assert effect.statistic(counts.sum()) == pytest.approx(sum(stratum.statistic for stratum in strata))
    assert effect.freedom == 12


def test_a_gaussian_effect_is_the_partial_correlation_from_the_precision_matrix():
    text = "D = normal()\nC = D/3 + normal()\nA = 2*C - D + normal(variance=1/2)\nB = A/5 + C - 3*D + normal()"
    model, claim = cilogic.parse(text).content, Statement(0, 1, (2, 3))
    covariance = np.array(model.covariance, float)
    precision, spread = np.linalg.inv(covariance), covariance.diagonal() ** 0.5
    expected = abs(precision[0, 1]) / (precision[0, 0] * precision[1, 1]) ** 0.5
    for effect in (gaussian_effect(model, claim), correlation_effect(covariance / np.outer(spread, spread), claim)):
        assert (math.tanh(effect.strength**0.5), effect.spent) == (pytest.approx(expected), 5)


def test_the_correction_removes_a_pilots_bias():
    rng, rows = np.random.default_rng(3), 400
    table = np.ones((4, 4)) + np.eye(4)
    truth = 2 * (0.4 * math.log(1.6) + 0.6 * math.log(0.8))
    draws = rng.multinomial(rows, table.ravel() / 20, 600)
    seen = [outcomes_of(counts.reshape(4, 4)).effect(PAIR) for counts in draws]
    assert np.mean([effect.strength for effect in seen]) > 1.15 * truth
    assert np.mean([pilot.corrected(effect, rows).strength for effect in seen]) == pytest.approx(truth, rel=0.04)
    covered = np.mean([pilot.least_plausible(effect, rows).strength <= truth for effect in seen])
    assert covered == pytest.approx(0.95, abs=0.035)


@pytest.mark.parametrize("seed", range(5))
def test_the_bounds_hold_the_distance_that_a_search_finds(seed):
    table = np.random.default_rng(seed).dirichlet(np.ones(4)).reshape(2, 2)

    def distance(p):
        return np.abs(table - np.outer([p[0], 1 - p[0]], [p[1], 1 - p[1]])).sum() / 2

    lower, upper = distance_bounds(outcomes_of(table), PAIR)
    assert lower - 1e-9 <= optimize.brute(distance, [(0, 1), (0, 1)], Ns=30, full_output=True)[1] <= upper + 1e-3


def test_an_effect_is_untestable_exactly_where_the_test_on_data_is():
    model = cilogic.parse("A = normal()\nB = normal()\nC = A + B\nD = C + normal()\nE = D + normal()")
    frame = cilogic.sample(model, 200, seed=1)
    facts = cilogic.facts(frame).facts
    place = "ABCDE".index
    claims = [Statement(*map(place, fact.pair), tuple(map(place, fact.given))) for fact in facts]
    untestable = [gaussian_effect(model.content, claim).freedom == 0 for claim in claims]
    assert untestable == [fact.independent is None for fact in facts]
    assert untestable == [correlation_effect(frame.corr().to_numpy(), claim).freedom == 0 for claim in claims]
    assert True in untestable
