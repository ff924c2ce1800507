"""Effects by a formula, against intervening and against the textbook's estimators."""

from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest

from benchmarks.effects_formulas import DOOR, MODELS, NAPKIN, coverage, estimates, identified, truth
from cilogic import load, parse
from cilogic.core.clock import Clock
from cilogic.data.table import Covariance
from cilogic.effects.estimate.estimates import Target
from cilogic.effects.estimate.formulas import formula_estimate
from cilogic.sources.distributions.discrete import DiscreteDistribution
from cilogic.sources.distributions.gaussian import GaussianDistribution, LinearEquation
from conftest import ROOT

ROWS = pd.read_csv(ROOT / "tests" / "cases" / "effects" / "front-door.csv")


def size(numbers, text=DOOR, **target):
    graph, numbers = parse(text).graph, load(numbers).content if isinstance(numbers, pd.DataFrame) else numbers
    return formula_estimate(numbers, identified(graph).formula, graph.nodes, Clock(), Target(**target))


def sample(name, rows=1000):
    return pd.DataFrame(MODELS[name][1](np.random.default_rng(0), rows, lambda x: x))


@pytest.mark.parametrize("name", MODELS)
def test_the_interval_covers_and_is_as_wide_as_the_spread(name):
    text, model = MODELS[name]
    found = estimates(text, model, 600, 40)
    assert coverage(found, truth(model, 100_000)) >= 0.85
    assert 0.7 < np.mean([one.error for one in found]) / np.std([one.estimate for one in found]) < 1.4


def test_categories_are_plugged_in():
    rows = sample("Front door, all yes/no")
    passed = rows.groupby(["m", "x"]).y.mean().unstack() @ rows.x.value_counts(normalize=True)
    assert size(rows).estimate == pytest.approx(rows.m.map(passed).groupby(rows.x).mean().diff()[1])


def test_a_correlation_matrix_gives_sobels_interval():
    matrix, rows = ROWS[["m", "x", "y"]].corr().to_numpy(), len(ROWS)
    a, inverse = matrix[0, 1], np.linalg.inv(matrix[:2, :2])
    weights = inverse @ matrix[:2, 2]
    variance = (weights[0] ** 2 * (1 - a**2) + a**2 * (1 - weights @ matrix[:2, 2]) * inverse[0, 0]) / rows
    found = size(Covariance.of(("m", "x", "y"), matrix, rows))
    assert (found.estimate, found.error) == pytest.approx((a * weights[0], variance**0.5), rel=0.005)


def test_levels_are_set_against_the_baseline():
    rng = np.random.default_rng(0)
    u, b, e = rng.normal(size=(3, 20_000))
    x = np.digitize(u + rng.normal(size=len(u)), [-0.5, 0.5])
    for m in (x**2 + b, np.array([0, 1, 4])[x] + (b > 0) - rng.binomial(4, 0.5, len(u))):
        rows = pd.DataFrame({"x": np.array(["a", "b", "c"])[x], "m": m, "y": m + u + e})
        found = size(rows, baseline="b").contrasts
        assert {one.level: one.estimate for one in found} == pytest.approx({"a": -1, "c": 3}, abs=0.15)


def test_a_toy_model_has_an_exact_value():
    half, tenth = Fraction(1, 2), Fraction(1, 10)
    joint = dict.fromkeys(product((0, 1), repeat=3), 0)
    for u, m, x, y in product((0, 1), repeat=4):
        chances = {"x": (2 + 6 * u) * tenth, "m": (1 + 7 * x) * tenth, "y": (1 + 3 * m + 5 * u) * tenth}
        joint[m, x, y] += half * np.prod([p if v else 1 - p for v, p in zip((x, m, y), chances.values(), strict=True)])
    assert size(DiscreteDistribution("mxy", joint)).fraction == "21/100"
    equations = [LinearEquation(3, {}), LinearEquation(1, {3: half}), LinearEquation(0, {1: 3 * tenth})]
    assert size(GaussianDistribution("mxyz", [*equations, LinearEquation(2, {0: half, 3: half})])).fraction == "3/20"


def test_where_there_is_no_value_a_note_says_why():
    copied = DiscreteDistribution("mxy", {(x, x, y): Fraction(1, 4) for x in (0, 1) for y in (0, 1)})
    one, binary = Fraction(1), sample("Front door, all yes/no")
    exact = [LinearEquation(1, {}), LinearEquation(0, {1: one}, variance=Fraction(0)), LinearEquation(2, {0: one})]
    for found, words in [
        (size(copied), "never occurs"),
        (size(GaussianDistribution("mxy", exact)), "determine another"),
        (size(ROWS.assign(m=2 * ROWS.x)), "no room to vary"),
        (size(binary.assign(m=binary.m * binary.x)), "no room to vary"),
        (size(ROWS.assign(m=1.5)), "never varies"),
        (size(ROWS[:4]), "cannot fit"),
        (size(binary, among="treated"), "not for the treated"),
        (size(ROWS.assign(w=ROWS.m**2, z=ROWS.m), NAPKIN), "only the front door"),
    ]:
        assert found.estimate is None
        assert words in found.note
