"""The test of Canonne et al., against its definition and its published values."""

import math
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cilogic
import samples
from cilogic.commands.shared.opening import open_input
from cilogic.commands.shared.options import Questioning
from cilogic.core.clock import Clock
from cilogic.core.facts import Statement

GAMMA = 1 - 5 / (2 * math.e)


def estimate(table):
    """Φ of one table, from the product's signed distance to a threshold that a tiny ε makes zero."""
    cells = [(x, y) for (x, y), count in np.ndenumerate(table) for _ in range(count)]
    # A second stratum, too small to count, shows each variable's two levels without adding to the statistic.
    frame = pd.DataFrame([(x, y, 0) for x, y in cells] + [(0, 0, 1), (1, 1, 1)], columns=["x", "y", "z"])
    (score,) = open_input(frame, Questioning(test="canonne", epsilon=1e-9)).source.scores(
        [Statement(0, 1, (2,))], Clock()
    )
    return score / len(cells)


@pytest.mark.parametrize(
    ("table", "value"), [([[2, 0], [0, 2]], 2 / 3), ([[1, 1], [1, 1]], -1 / 3), ([[2, 1, 0], [0, 1, 3]], 4 / 35)]
)
def test_the_estimator_gives_the_published_values(table, value):
    assert estimate(table) == pytest.approx(value, abs=1e-12)


def test_the_estimator_is_unbiased_over_all_samples():
    chances = np.array([[0.1, 0.3], [0.45, 0.15]])
    target = ((chances - np.outer(chances.sum(axis=1), chances.sum(axis=0))) ** 2).sum()
    for rows in (4, 6):
        tables = [counts for counts in product(range(rows + 1), repeat=4) if sum(counts) == rows]
        mean = sum(
            stats.multinomial.pmf(counts, rows, chances.ravel()) * estimate(np.reshape(counts, (2, 2)))
            for counts in tables
        )
        assert mean == pytest.approx(target, abs=1e-12)


def test_the_estimator_does_not_overflow():
    k = 200_000
    s = 2 * (k // 2) * (k // 2 - 1)
    exact = Fraction(
        (k - 1) * (k - 2) * s - 2 * (k - 1) * k * (k // 2 - 1) ** 2 + s * s, k * (k - 1) * (k - 2) * (k - 3)
    )
    assert estimate([[k // 2, 0], [0, k // 2]]) == pytest.approx(float(exact), rel=1e-9)


def u_statistic(xs, ys):
    """The unbiased estimator from its definition, as an average over all ordered draws of four rows."""
    draws = list(permutations(range(len(xs)), 4))
    terms = ((xs[a] == xs[b]) * (int(ys[a] == ys[b]) - 2 * (ys[a] == ys[c]) + (ys[c] == ys[d])) for a, b, c, d in draws)
    return sum(terms) / len(draws)


def test_algorithm_2_equals_its_definition():
    frame, epsilon, answers = samples.discrete(4, 12, 1, 2), 0.9, set()
    for fact in cilogic.facts(frame, test="canonne", epsilon=epsilon).facts:
        strata = [part for _, part in frame.groupby(list(fact.given))] if fact.given else [frame]
        parts = [len(part) * u_statistic(*(part[v].tolist() for v in fact.pair)) for part in strata if len(part) >= 4]
        m, e = len(frame), epsilon / 2
        threshold = GAMMA / 2 * min(m * e**2, (m * e) ** 4 / (2 ** len(fact.given)) ** 3)
        assert (fact.independent, fact.p) == (sum(parts) <= threshold if parts else None, None)
        answers.add(fact.independent)
    assert answers >= {True, False}
