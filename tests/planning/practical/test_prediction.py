"""The practical budget, against simulation, and where it must give no figure."""

import json
import math
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest

import cilogic
from cilogic.commands.budget.text import practical_lines
from cilogic.core.errors import InputError
from cilogic.planning.practical import deciding
from conftest import CASES, ROOT, refusal, run_json

EXAMPLES = ROOT / "examples"
CHAIN = "A = normal()\nB = A + normal()\nC = 0.2*B + normal()\n"


def plan(source, algorithm="melons", **options):
    return cilogic.budget(source, algorithm=algorithm, **options).practical


def text(found):
    json.dumps(found.to_dict(), allow_nan=False)
    return " ".join(practical_lines(found))


@pytest.mark.parametrize(("size", "measured"), [(3, 31), (4, 74), (5, 175)])
def test_the_or_model_is_near_its_measured_rows(size, measured):
    found = plan(EXAMPLES / f"or{size}.ci", "ic")
    assert measured <= found.rows <= 2.5 * measured
    assert (found.test, found.scope, found.assumption_1) == ("g2", "all", "holds" if size == 3 else "fails")
    assert "predictions, not guarantees" in text(found)


@pytest.mark.parametrize(("name", "algorithm"), [("or4", "ic"), ("or4", "melons"), ("or4", "cpc"), ("sem1", "melons")])
def test_the_rows_reach_the_promise_in_simulation(name, algorithm):
    model = cilogic.load(EXAMPLES / f"{name}.ci")
    found = plan(model, algorithm, confidence=0.9)
    options = {"algorithm": algorithm, "scope": found.scope, "test": found.test, "alpha": found.alpha, "jobs": 1}
    few, enough = cilogic.simulate(model, rows=[found.rows // 3, found.rows], trials=200, seed=1, **options).results
    assert few.recovered < 0.9 <= enough.interval[1]


@pytest.mark.parametrize(
    ("equations", "most"),
    [
        # C and D are all but independent, which spoils only non-collider labels.
        ("C = A + B + normal()\nD = 0.51*A - 0.5*B + normal()", 5000),
        # Here A and B are also all but independent given both, so the true colliders are light too.
        ("C = A + B + normal()\nD = 1.05*A - 0.9*B + normal()", 50_000),
    ],
)
def test_the_budget_counts_on_the_repair_only_where_it_works(equations, most):
    model = cilogic.parse(f"A = normal()\nB = normal()\n{equations}")
    found = plan(model)
    (point,) = cilogic.simulate(model, rows=found.rows, alpha=found.alpha, trials=300, seed=1, scope="local").results
    assert found.rows < most
    assert point.interval[1] >= 0.95


def test_the_weakest_dependency_is_named_with_its_effect():
    found = plan(cilogic.parse(CHAIN))
    weakest = next(dependency for dependency in found.weakest if dependency.pair == ("B", "C"))
    # Given A, B has variance 1 and C has 1.04.
    assert (weakest.given, weakest.effect) == (("A",), pytest.approx(0.2 / math.sqrt(1.04)))
    assert (found.test, found.scope, found.assumption_1) == ("fisherz", "local", None)


def test_what_an_expert_settles_costs_nothing(write):
    facts = write("B not _||_ C\nB not _||_ C | A\nA not _||_ C\nA _||_ C | B\n")
    helped = plan(cilogic.parse(CHAIN), knowledge=facts)
    assert [dependency.pair for dependency in helped.weakest] == [("A", "B")]
    assert helped.rows < plan(cilogic.parse(CHAIN)).rows / 10


@pytest.mark.parametrize(
    ("name", "algorithm"), [("xor", "melons"), ("triangle", "melons"), ("diamond", "melons"), ("sem1", "cpc")]
)
def test_no_number_of_rows_mends_a_violated_condition(name, algorithm):
    found = plan(EXAMPLES / f"{name}.ci", algorithm, scope="all")
    assert (found.rows, found.alpha) == (None, None)
    assert "No number of rows will do" in text(found)


def test_a_table_with_no_graph_is_held_to_the_markov_property():
    assert "false" in plan(cilogic.parse("table A B C\n0 0 0 1/4\n0 1 1 1/4\n1 0 1 1/4\n1 1 0 1/4\n")).reason


def test_a_vanishing_dependence_gets_no_figure():
    assert "too weak" in text(plan(cilogic.parse("A = normal()\nB = 0.000000001*A + normal()")))


def test_independent_variables_need_only_a_level():
    found = plan(cilogic.parse("A = normal()\nB = normal()\nC = normal()"))
    assert (found.weakest, found.reason) == ((), None)
    assert 3 * found.alpha <= 0.05


@pytest.mark.parametrize("name", ["sem1", "or4"])
def test_a_large_pilot_agrees_with_its_model(name):
    path = EXAMPLES / f"{name}.ci"
    found = plan(cilogic.sample(path, 20_000, seed=4))
    assert found.rows == pytest.approx(plan(path).rows, rel=0.25)
    assert found.rows < found.cautious_rows
    assert "pilot of 20,000 rows" in text(found)


@pytest.mark.parametrize("correlation", [0.0, 0.3])
def test_a_small_pilot_cannot_tell(correlation):
    a, noise = np.tile([1.0, 1, -1, -1], 25), np.tile([1.0, -1, 1, -1], 25)
    found = plan(pd.DataFrame({"A": a, "B": correlation * a + math.sqrt(1 - correlation**2) * noise}), test="fisherz")
    assert found.rows is None
    assert "too small to tell" in found.reason


def test_assumption_1_is_undecided_between_its_bounds():
    # A copied fair bit is 1/4 from a singular table, and 1/2 from the product of its margins.
    model = cilogic.parse("A = bernoulli(1/2)\nB = A")
    assert [plan(model, epsilon=e).assumption_1 for e in (0.2, 0.4, 0.6)] == ["holds", "undecided", "fails"]


def test_a_graph_has_no_practical_budget():
    assert plan(cilogic.parse("graph A -> B"), levels=2) is None


def test_limits_and_refusals(monkeypatch):
    with pytest.raises(InputError, match="confidence"):
        plan(EXAMPLES / "or3.ci", confidence=1)
    assert plan(EXAMPLES / "or5.ci", time_limit=1e-9) is None
    monkeypatch.setattr(deciding, "MOST_STATEMENTS", 5)
    assert "max conditioning" in plan(EXAMPLES / "or5.ci").reason


SUM = "A = normal()\nB = normal()\nC = A + B\nD = C + normal()"


def test_a_collider_that_no_test_can_see_gets_no_promise():
    model = cilogic.parse(SUM)
    assert cilogic.simulate(model, rows=2000, trials=10, alpha=0.005).results[0].recovered == 0
    assert plan(model).rows is None
    assert "untestable" in plan(model).reason


@pytest.mark.parametrize("name", ["same-quantity-twice.csv", "identical-columns.csv"])
def test_a_pilot_with_untestable_edges_gives_no_figure(name):
    found = plan(CASES / name)
    assert found.rows is None
    assert "untestable" in found.reason


def test_wrong_knowledge_shares_the_blame(write):
    assert "with this knowledge" in plan(cilogic.parse(CHAIN), knowledge=write("require A -> C")).reason


def test_a_network_past_the_limit_points_to_simulate(write):
    block = "variable V{0} {{ type discrete [ 2 ] {{ a, b }}; }}\nprobability ( V{0} ) {{ table 0.5, 0.5; }}\n"
    found = plan(write("".join(map(block.format, range(21))), "wide.bif"))
    assert "too many outcomes" in found.reason
    assert "`simulate`" in found.reason


def test_a_stated_level_is_planned_for(write):
    pair = write("A = normal()\nB = 0.75*A + normal()")
    found = run_json("budget", pair, "--alpha", 0.01, "--confidence", 0.8, "--test", "fisherz")["practical"]
    z = NormalDist().inv_cdf
    assert (found["rows"], found["alpha"]) == (math.ceil(((z(0.995) + z(0.8)) / math.atanh(0.6)) ** 2 + 3), 0.01)
    assert "Lower --alpha" in cilogic.budget(cilogic.parse(CHAIN), alpha=0.1).practical.reason
    assert "--alpha plays no part" in cilogic.budget(levels="2,2", alpha=0.1).warnings[0]
    assert "is for fisherz" in refusal("budget", pair, "--test", "g2")
