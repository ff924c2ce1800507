"""The inputs, options and text of `budget`."""

import math

import pytest

from cilogic import budget, parse
from conftest import ROOT, refusal, run, run_json


def test_inputs():
    stated = budget(parse("graph B -> A -> C"), levels="5,3,2")
    assert (stated.variables, stated.levels) == (("B", "A", "C"), (5, 3, 2))
    assert budget(ROOT / "examples" / "xor.ci").levels == (2, 2, 2)
    continuous = budget(ROOT / "examples" / "sem1.ci")
    assert (continuous.equation5, continuous.practical is None) == (None, False)
    assert "continuous" in str(continuous)


def test_huge_counts_print():
    result = budget(variables=20_000, levels=2)
    assert result.tests == math.comb(20_000, 2) << 19_998
    assert "×10^6028 tests" in str(result)


def test_a_time_limit_cuts_it_short():
    assert run("budget", "--levels", "2,3,4", "--time-limit", 1e-9).exit_code == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "--levels is missing"),
        ("--levels 2", "2 variables or more"),
        ("--levels 2,1", "'1' is no level count"),
        ("--levels 2,x", "'x' is no level count"),
        ("--levels 2,3 --variables 3", "one for each"),
        ("--levels 2,2 --epsilon 1", "between 0 and 1"),
        ("--levels 2,2 --confidence nan", "between 0 and 1"),
        ("--levels 2,2 --constant inf", "positive"),
        ("--levels 2,2 --rows 0", "too small"),
        ("--levels 2,2 --cost-limit 1", "go together"),
        ("examples/sem1.ci --test canonne", "continuous"),
        ("examples/xor.ci --levels 2", "Leave --levels out"),
    ],
)
def test_refusals(arguments, message, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert message in refusal("budget", *arguments.split())


def test_variables_and_levels_keep_the_order_of_the_input():
    result = budget(parse("Z = choice([0, 1, 2])\nA = bernoulli(1/2)"))
    assert (result.variables, result.levels) == (("Z", "A"), (3, 2))


def test_graph_only_sets_the_distribution_aside():
    result = run_json("budget", ROOT / "examples" / "or3.ci", "--graph-only", "--levels", 4)
    assert (result["levels"], result["tests"], result["practical"]) == ([4, 4, 4], 6, None)
    assert "no input" in refusal("budget", "--levels", "2,2", "--graph-only")


def test_a_budget_leads_with_the_practical_figure():
    result = budget(ROOT / "examples" / "or3.ci")
    assert str(result).startswith(f"About {result.practical.rows:,} rows")
