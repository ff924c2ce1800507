"""`--refine`: the search of `--algorithm sp`, with the paper's outcome beside it."""

import pytest

import cilogic
import samples
from conftest import ROOT, refusal, run, run_json
from oracles import brute

FRAME = samples.gaussian(12, 300, 2)[0]


def errors(arrows, truth):
    found, expected = brute.cpdag(arrows), brute.cpdag(truth)
    return sum(found.get(pair, 0) != expected.get(pair, 0) for pair in found.keys() | expected.keys())


def test_refining_removes_most_errors():
    cases = [samples.gaussian(10, 3000, seed) for seed in range(8)]
    plain, refined = (
        sum(errors(cilogic.learn(frame, alpha=0.01, refine=refine).dag, truth) for frame, truth in cases)
        for refine in (False, True)
    )
    assert refined < plain / 2


@pytest.mark.parametrize("rules", ["", "require X1 -> X2\nforbid X3 ~> X4\ntiers X5, X6 < X7, X8"])
def test_the_search_is_that_of_sp(write, rules):
    options = {"penalty": 2, "knowledge": write(rules) if rules else None}
    refined, sparsest = cilogic.learn(FRAME, refine=True, **options), cilogic.learn(FRAME, algorithm="sp", **options)
    assert (refined.dag, refined.graph, refined.search) == (sparsest.dag, sparsest.graph, sparsest.search)


def test_only_the_graph_describes_the_search():
    plain, refined = (cilogic.learn(FRAME, refine=refine).to_dict() for refine in (False, True))
    differing = {key for key in plain if plain[key] != refined[key]}
    assert differing - {"fit", "warnings"} == {"dag", "graph", "refined", "search"}
    before, after = (brute.edges_of(result["dag"]) for result in (plain, refined))
    turned = brute.edges_of({*map(tuple, plain["graph"]["directed"])} ^ {*map(tuple, refined["graph"]["directed"])})
    changes = {change: brute.edges_of(edges) for change, edges in refined["refined"].items()}
    assert changes == {"added": after - before, "removed": before - after, "turned": turned & before & after}


def test_an_explanation_says_what_the_search_did_to_its_pair():
    changes = {change: edges for change, edges in vars(cilogic.learn(FRAME, refine=True).refined).items() if edges}
    assert changes
    for change, edges in changes.items():
        text = str(cilogic.learn(FRAME, refine=True, explain=edges[0]))
        assert "before the search:" in text
        assert f"The search then {change} that edge." in text


def test_the_command_marks_its_result(tmp_path):
    garden, files = ROOT / "examples" / "garden.csv", ("--report", tmp_path / "r.html", "--plot", tmp_path / "r.svg")
    assert "not the paper's rule" in run("learn", garden, "--refine", *files).stdout
    assert run_json("learn", garden, "--refine", "--bootstrap", 3)["bootstrap"]["resamples"] == 3
    assert "holds exact facts" in refusal("learn", ROOT / "examples" / "sem1.ci", "--refine")
    assert "that search already" in refusal("learn", garden, "--refine", "--algorithm", "sp")
