"""Missing cells cost no rows, and the interval allows for them."""

import numpy as np
import pytest

from cilogic import effect, load, parse
from cilogic.effects.estimate.influence import Estimate
from cilogic.effects.estimate.missing import pooled
from conftest import CASES as FILES
from effect_cases import CONFOUNDED, confounded, flat, of_xy
from missing_cases import CASES


def holds(result, truth):
    return result.interval[0] <= truth <= result.interval[1]


def test_a_covariate_for_precision_costs_no_rows():
    result = effect(FILES / "gaps.csv", graph=load(FILES / "gaps.ci"), cause="arm", outcome="score")
    assert (result.effects[0].adjust, result.effects[0].rows, result.missing) == ((), 2000, None)
    assert (result.estimate, *result.interval) == pytest.approx((0.98, 0.86, 1.11), abs=0.01)
    assert result.doubt is None


def test_one_gap_costs_no_precision():
    data = confounded().assign(W=np.random.default_rng(1).normal(size=400))
    data["Y"] += 20 * data["W"]
    graph = parse("graph X <- Z -> Y, X -> Y <- W")
    whole = of_xy(data, graph=graph)
    data.loc[3, "W"] = np.nan
    result = of_xy(data, graph=graph)
    assert result.effects[0].rows == 400
    assert np.ptp(result.interval) < 1.3 * np.ptp(whole.interval)


@pytest.mark.parametrize("name", CASES)
def test_imputing_finds_the_true_effect(name):
    case = CASES[name]
    result = of_xy(case.sample(400, 0), graph=parse(case.graph))
    assert abs(result.estimate - case.truth) < 0.75 * np.ptp(result.interval)
    assert result.effects[0].rows == 400


def test_the_mediator_mends_what_complete_rows_get_wrong():
    case = CASES["Outcome, by a mediator"]
    data, graph = case.sample(4000, 0), parse(case.graph)
    result = of_xy(data, graph=graph)
    assert (holds(result, 1.5), holds(of_xy(data.dropna(), graph=graph), 1.5)) == (True, False)
    assert (result.missing.columns, result.missing.using) == (("Y",), ("M",))
    assert "depends only on what was seen" in flat(result)


def test_a_seed_gives_one_answer():
    case = CASES["Outcome, by a mediator"]
    data = case.sample(200, 0).dropna()
    data.loc[data.index[:3], "Y"] = np.nan
    first, again, other = (of_xy(data, graph=parse(case.graph), seed=s).estimate for s in (1, 1, 2))
    assert first == again != other


def test_an_arm_with_no_outcomes_is_not_made_up():
    data = CASES["Confounder, by the outcome"].sample(300, 0)
    data.loc[data["X"] == 1, "Y"] = np.nan
    assert of_xy(data, graph=CONFOUNDED).estimate is None


def test_a_category_is_imputed():
    rng = np.random.default_rng(0)
    z = rng.integers(3, size=450)
    x = rng.random(450) < np.array([0.3, 0.7, 0.4])[z]
    y = x + np.array([0, 3, -1])[z] + rng.normal(size=450)
    labels = np.where((y > 1) & (rng.random(450) < 0.3), None, np.array(["a", "b", "c"])[z])
    result = of_xy(confounded(450).assign(X=x, Y=y, Z=labels), graph=CONFOUNDED)
    assert (holds(result, 1), result.effects[0].rows) == (True, 450)


def test_pooling_follows_rubin():
    # Within 1 and between 1, so the total is 1 + 4/3; with endless rows the degrees are 2 (1 + 3/4)².
    found = pooled([Estimate(value, np.array([0.6, -0.8]), 1e12) for value in (1.0, 2.0, 3.0)])
    assert (found.value, found.variance, found.degrees) == pytest.approx((2, 7 / 3, 6.125))
