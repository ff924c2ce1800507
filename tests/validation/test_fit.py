"""`learn` tests its graph against the data, and says when the data lie outside its assumptions."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cilogic
import samples
from benchmarks.validation import two_effects_of_age
from cilogic.commands.shared.fit import Fit, misfit_lines
from cilogic.commands.shared.opening import open_input
from cilogic.commands.shared.options import Questioning
from cilogic.graphs.marked import Dag
from cilogic.validation.fit import fit_of
from conftest import CASES, run_json


def fit(frame, arrows, **options):
    opened = open_input(frame, Questioning(**options))
    place = opened.source.names.index
    return fit_of(Dag(frame.shape[1], [(place(a), place(b)) for a, b in arrows]), opened.source, opened.clock)


def opening(result):
    return " ".join(str(result).split("\n\n")[0].split())


def holm_by_regression(frame, arrows, level):
    """Return the p-values that Holm's procedure rejects, the least first."""
    graph = nx.DiGraph(arrows)
    graph.add_nodes_from(frame)
    found = []
    for u, v in combinations(nx.lexicographical_topological_sort(graph), 2):
        if u not in (parents := list(graph.predecessors(v))):
            design = np.column_stack([np.ones(len(frame)), frame[parents]])
            left = frame[[u, v]] - design @ np.linalg.lstsq(design, frame[[u, v]], rcond=None)[0]
            z = np.arctanh(abs(left.corr().iloc[0, 1])) * np.sqrt(len(frame) - len(parents) - 3)
            found.append(2 * stats.norm.sf(z))
    passed = [p * (len(found) - rank) <= level for rank, p in enumerate(sorted(found))]
    return len(found), sorted(found)[: [*passed, False].index(False)]


@pytest.mark.parametrize("seed", range(12))
def test_the_failures_are_holms(seed):
    frame, arrows = samples.gaussian(8, 120, seed, weights=(0.15, 0.5))
    tests, rejected = holm_by_regression(frame, arrows[seed % 7 :], 0.05)
    found = fit(frame, arrows[seed % 7 :])
    assert found.tests == tests
    assert [fact.p for fact in found.worst] == pytest.approx(rejected[:5], rel=1e-6)


def test_a_true_graph_is_rarely_rejected_at_any_level():
    # The chance of more than 10 in 100, at one in twenty, is about 1%.
    assert sum(bool(fit(*samples.gaussian(8, 200, seed), alpha=0.3).worst) for seed in range(100)) <= 10


def test_one_rare_cell_rejects_no_graph():
    frame = pd.DataFrame({"A": [1] + [0] * 199, "B": [1] * 12 + [0] * 188})
    table = pd.crosstab(frame.A, frame.B)
    assert stats.chi2_contingency(table, correction=False).pvalue < 1e-4 and stats.fisher_exact(table).pvalue > 0.05
    assert fit(frame, [], alpha=0.01) == (1, [], [])


def test_a_dense_graph_is_said_to_be_wrong():
    result = cilogic.learn(samples.gaussian(14, 2000, 0, degree=8)[0], algorithm="melons")
    assert result.fit.rejected is True
    assert opening(result).startswith("The data reject the graph")
    assert "--algorithm sp" in opening(result)


def test_clashing_colliders_point_to_a_hidden_cause():
    result = cilogic.learn(CASES / "hidden-cause.csv", algorithm="melons")
    assert result.fit.rejected is True
    assert "Two strong colliders clash on sleep -- weight, as a hidden common cause" in opening(result)


def test_fit_is_null_where_nothing_can_be_tested():
    assert cilogic.learn(cilogic.parse("graph A -> B, C")).fit is None
    untested = {"rejected": None, "tests": 0, "worst": [], "misfits": []}
    assert run_json("learn", CASES / "triangle.csv")["fit"] == untested
    assert run_json("learn", CASES / "text-levels.csv", "--test", "canonne")["fit"] == untested


def test_a_curve_is_named_in_the_first_lines():
    result = cilogic.learn(CASES / "u-shape.csv")
    assert result.curved == (("dose", "harm"),)
    assert "dose and harm are dependent along a curve" in " ".join(str(result).splitlines()[:4])
    assert repr(result).count("--test kernel") == 1
    assert any(
        "but not linearly: dose and harm" in warning for warning in cilogic.count(CASES / "u-shape.csv").warnings
    )


@pytest.mark.parametrize("curve", [np.abs, np.cos, lambda x: np.sin(3 * x)])
def test_curves_are_found_among_missing_cells_and_categories(curve):
    rng = np.random.default_rng(0)
    x, noise, other = rng.normal(size=(3, 600))
    frame = pd.DataFrame({"x": x, "y": curve(x) + noise / 3, "z": other, "g": rng.choice(list("abc"), 600)})
    frame.loc[:50, "z"] = np.nan
    assert cilogic.learn(frame).curved == (("x", "y"),)


def test_a_curve_along_an_edge_changes_nothing():
    x, noise = np.random.default_rng(0).normal(size=(2, 600))
    result = cilogic.learn(pd.DataFrame({"x": x, "y": x + x * x + noise / 3}))
    assert (result.skeleton, result.fit.misfits, result.curved) == ((("x", "y"),), (), ())


@pytest.mark.parametrize(("weight", "kinds"), [(0.05, []), (0.3, ["missing"])])
def test_a_sure_failure_is_a_misfit_only_if_it_is_large(weight, kinds):
    x, noise = np.random.default_rng(0).normal(size=(2, 20_000))
    frame = pd.DataFrame({"x": x, "y": weight * x + noise})
    found = fit(frame, [])
    assert len(found.worst) == 1 and [misfit.kind for misfit in found.misfits] == kinds
    assert all(misfit.size == pytest.approx(frame.x.corr(frame.y)) for misfit in found.misfits)


def test_an_edge_that_a_curve_explains_is_named_and_a_real_one_is_not():
    frame, arrows, _ = two_effects_of_age(0)
    triangle = [*arrows, ("glasses", "retired")]
    lines = misfit_lines(Fit.of(fit(frame, triangle), sorted(frame)))
    assert "between glasses and retired may be false" in lines[0] and "curves in age" in lines[0]
    assert "--test kernel" in lines[1]
    frame.loc[::3, "retired"] = frame.glasses
    assert not fit(frame, triangle).misfits


def test_straight_lines_are_rarely_called_curved():
    frames = [samples.gaussian(10, 300, seed)[0] for seed in range(100)]
    skewed = np.random.default_rng(0).exponential(size=(20, 2000, 4)).cumsum(axis=2)
    frames += [pd.DataFrame(values, columns=list("abcd")) for values in skewed]
    assert sum(bool(open_input(frame, Questioning()).source.test.curved) for frame in frames) <= 6


def test_the_default_still_points_to_a_hidden_cause():
    assert any("--latent" in warning for warning in cilogic.learn(CASES / "hidden-cause.csv").warnings)
