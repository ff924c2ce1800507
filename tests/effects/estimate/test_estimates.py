"""Estimates against closed forms, least squares and SciPy."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from cilogic import effect, parse
from cilogic.commands.shared.inputs import model_of
from cilogic.effects.estimate.estimates import best_estimate
from cilogic.formats.tables.options import TableOptions
from effect_cases import CONFOUNDED, confounded, flat, of_xy, slope


def test_equations_give_the_exact_sum_over_paths():
    model = "Z = normal()\nX = 2*Z + normal()\nM = X/3 + normal()\nY = 2*M + X/2 + 5*Z + normal()"
    assert of_xy(model).effects[0].fraction == str(Fraction(2, 3) + Fraction(1, 2))
    assert effect(parse(model), cause="Y", outcome="X").effects[0].to_dict()["estimate"] == 0
    wrong = of_xy(model, graph=parse("graph X -> Y, Z -> Y"))
    assert str(wrong).startswith("The distribution breaks the graph")
    symbolic = of_xy("parameter a\nX = normal()\nY = a*X + normal()")
    assert (symbolic.identified, symbolic.effects[0].estimate) == (True, None)


def test_a_discrete_model_averages_over_the_strata():
    model = "Z = bernoulli(1/4)\nA = bernoulli(1/2)\nB = bernoulli(1/3)\nX = Z ^ B\nY = X and Z and A"
    assert of_xy(model).effects[0].fraction == "1/8"


def test_a_covariance_file_keeps_its_units(write):
    data = confounded().assign(A=np.random.default_rng(1).normal(size=400))
    file = write("400\nX Y Z A\n" + data.cov().to_csv(sep=" ", header=False, index=False), "data.cov.txt")
    found = of_xy(file, graph=CONFOUNDED).effects[0]
    design = np.column_stack([data["X"], data["Z"], np.ones(400)])
    slopes, squares, *_ = np.linalg.lstsq(design, data["Y"], rcond=None)
    error = np.sqrt(squares[0] / 397 * np.linalg.inv(design.T @ design)[0, 0])
    assert found.interval == pytest.approx(stats.t.interval(0.95, 397, slopes[0], error))


def test_two_levels_have_a_baseline_and_many_become_indicators():
    rng = np.random.default_rng(0)
    z = rng.integers(3, size=600)
    x = rng.random(600) < np.array([0.2, 0.8, 0.4])[z]
    y = rng.random(600) < 0.2 + 0.3 * x + 0.4 * (z == 1)
    data = pd.DataFrame({"X": np.where(x, "pill", "none"), "Y": 5 * y + 1, "Z": z, "W": 0})
    result = of_xy(data, graph=CONFOUNDED)
    by_stratum = [(z == v).mean() * (y[x & (z == v)].mean() - y[~x & (z == v)].mean()) for v in range(3)]
    assert result.effects[0].estimate == pytest.approx(sum(by_stratum))
    assert "the chance that Y is 6 when X is pill rather than none" in flat(result)
    many = effect(data, graph=CONFOUNDED, cause="Z", outcome="Y")
    assert (many.sets, many.effects[0].estimate) == (((),), None)
    found = {one.level: one.estimate for one in many.effects[0].contrasts}
    assert found == pytest.approx({str(v): y[z == v].mean() - y[z == 0].mean() for v in (1, 2)})


def test_the_interval_of_two_groups_has_welchs_error():
    rng = np.random.default_rng(0)
    small, large = rng.normal(0, 5, 2000), rng.normal(1, 1, 8000)
    data = pd.DataFrame({"X": [0] * 2000 + [1] * 8000, "Y": [*small, *large]})
    expected = stats.ttest_ind(large, small, equal_var=False).confidence_interval()
    assert of_xy(data, graph=parse("graph X -> Y")).effects[0].interval == pytest.approx(expected, rel=1e-4)


def test_awkward_rows():
    data = confounded()
    with_gaps = data.assign(Z=data["Z"].where(data.index >= 50))
    complete = best_estimate(model_of(with_gaps, TableOptions()).content, "X", "Y", [("Z",)])
    assert (complete.rows, complete.estimate) == (350, pytest.approx(slope(data[50:], data["Z"][50:])))
    imputed = of_xy(with_gaps, graph=CONFOUNDED).effects[0]
    assert (imputed.rows, imputed.estimate) == (400, pytest.approx(slope(data, data["Z"]), abs=imputed.error))
    assert "determines the cause" in flat(of_xy(data.assign(Z=data["X"] * 2), graph=CONFOUNDED))
    assert "cannot fit" in flat(of_xy(data[:4], graph=CONFOUNDED))
    assert "never varies" in flat(of_xy(data.assign(X=1), graph=CONFOUNDED))
    assert "single row" in flat(of_xy(data.assign(X=data.index == 0), graph=CONFOUNDED))
    twice = of_xy(data.assign(W=data["Z"]), graph=parse("graph X <- Z -> Y, X -> Y, X <- W -> Y, Z -> W"))
    assert twice.effects[0].estimate == pytest.approx(slope(data, data["Z"]))
    huge = of_xy(data.assign(Y=data["Y"] * 1e150), graph=CONFOUNDED).effects[0]
    assert huge.estimate == pytest.approx(slope(data, data["Z"]) * 1e150)


def test_a_minimal_set_stands_in_where_the_optimal_one_has_no_rows():
    data = confounded().assign(W=[0.5, 1.5, 0.7] + [np.nan] * 397)
    result = of_xy(data, graph=parse("graph X <- Z -> Y, X -> Y <- W"))
    assert (result.optimal, result.effects[0].adjust, result.effects[0].rows) == (("W", "Z"), ("Z",), 400)
