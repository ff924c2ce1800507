"""`check` with a graph from another file, untestable statements and a time limit."""

import pytest

import cilogic
from conftest import ROOT, refusal, run, run_json

EXAMPLE = ROOT / "examples" / "example1.ci"


def test_the_command_takes_a_graph_and_equals_the_function(write):
    graph = write("graph X1 -> X2 -> X3 -> X4", "graph.ci")
    assert run_json("check", EXAMPLE, "--graph", graph) == cilogic.check(EXAMPLE, graph=graph).to_dict()
    assert (
        run_json("check", EXAMPLE, "--graph", graph, "--only", "markov")["assumptions"]["markov"]["verdict"] == "fails"
    )
    assert run_json("check", EXAMPLE, "--graph-only")["assumptions"]["faithful"]["verdict"] == "holds"
    assert "lacks X3, X4" in refusal("check", EXAMPLE, "--graph", write("graph X1 -> X2", "part.ci"))
    assert "Did you mean 'smr'" in refusal("check", EXAMPLE, "--only", "SMR")


def test_an_untestable_statement_decides_no_verdict(write):
    """The three columns are identical, so no statement given the third can be tested."""
    arguments = ("check", ROOT / "tests/cases/identical-columns.csv", "--graph", write("graph x -> y -> z"))
    verdicts = {name: found["verdict"] for name, found in run_json(*arguments)["assumptions"].items()}
    assert (verdicts["markov"], verdicts["adjacency_faithful"], verdicts["composition"]) == (
        "undetermined",
        "undetermined",
        "holds",
    )
    assert "rest on χ² tests at level 0.05" in run(*arguments).stdout


def test_a_time_limit_leaves_the_other_verdicts(write, counted_time):
    slow = write("define slow: forall A, B: forall C, D: forall E, F: forall H, I: true", "slow.cil")
    result = cilogic.check(EXAMPLE, definitions=slow, only="markov,slow", time_limit=0.5).to_dict()
    assert [found["verdict"] for found in result["assumptions"].values()] == ["holds", "unknown"]
    assert not result["complete"]


@pytest.mark.parametrize(("facts", "verdict"), [("A _||_ C | B", "holds"), ("A _||_ C", "fails")])
def test_only_takes_a_built_in_formula_that_is_not_listed_by_default(facts, verdict):
    chain = cilogic.parse(f"graph A -> B -> C\n{facts}\notherwise dependent")
    found = cilogic.check(chain, only="directed_local_markov").assumptions
    assert found["directed_local_markov"].verdict.value == verdict
