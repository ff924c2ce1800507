import random
from itertools import combinations

import brute
import networkx as nx
import pytest
import samples
from conftest import CASES, ROOT, refusal, run, run_json

import cilogic


def marks(arrows):
    graph = cilogic.learn(nx.DiGraph(list(arrows))).graph
    return {frozenset(edge): edge for edge in graph.directed} | dict.fromkeys(map(frozenset, graph.undirected))


def errors(arrows, truth):
    found, expected = marks(arrows), marks(truth)
    return sum(found.get(pair, 0) != expected.get(pair, 0) for pair in found.keys() | expected.keys())


def test_refining_removes_most_errors():
    cases = [samples.gaussian(15, 3000, seed) for seed in range(12)]
    plain, refined = (
        sum(errors(cilogic.learn(frame, alpha=0.01, refine=refine).dag, truth) for frame, truth in cases)
        for refine in (False, True)
    )
    assert refined < plain / 2


@pytest.mark.parametrize("test", ["fisherz", "mixed", "chi2", "g2", "canonne"])
def test_each_arrow_passes_its_own_test_in_any_column_order(test):
    frame = samples.categorical(6, 1500, 1)
    result = cilogic.learn(frame, test=test, refine=True)
    graph = nx.DiGraph(list(result.dag))
    answers = {
        brute.key(*fact.pair, fact.given): fact.independent
        for fact in cilogic.facts(frame, test=test, alpha=0.005).facts
    }
    assert nx.is_directed_acyclic_graph(graph)
    assert {answers[brute.key(a, b, set(graph.predecessors(b)) - {a})] for a, b in result.dag} == {False}
    assert cilogic.learn(frame.iloc[:, ::-1], test=test, refine=True).dag == result.dag


def test_only_the_graph_describes_the_search():
    frame = samples.gaussian(20, 500, 2)[0]
    plain, refined = (cilogic.learn(frame, refine=refine).to_dict() for refine in (False, True))
    assert {key for key in plain if plain[key] != refined[key]} == {"dag", "graph", "refined"}
    before, after = (brute.edges_of(result["dag"]) for result in (plain, refined))
    assert (brute.edges_of(refined["refined"]["added"]), brute.edges_of(refined["refined"]["removed"])) == (
        after - before,
        before - after,
    )
    turned = {
        frozenset(a)
        for a in set(map(tuple, plain["graph"]["directed"])) ^ set(map(tuple, refined["graph"]["directed"]))
    }
    assert brute.edges_of(refined["refined"]["turned"]) == turned & before & after


def test_the_search_obeys_knowledge_of_every_kind(write):
    searched = 0
    for seed in range(25):
        frame, truth = samples.gaussian(8, 400, seed)
        rng, names = random.Random(seed), sorted(frame)
        (a, b), (c, d), (e, f), (g, h) = rng.sample(list(combinations(names, 2)), 4)
        tail, head = rng.choice(truth)
        order = list(nx.topological_sort(brute.digraph(names, truth)))
        lines = [
            f"require {a} -- {b}",
            f"forbid {c} -- {d}",
            f"forbid {e} ~> {f}",
            f"{g} _||_ {h} | {a}" if a not in (g, h) else "",
        ]
        lines += [
            f"require {tail} ~> {head}",
            f"tiers {', '.join(order[:3])} < {', '.join(order[5:])}",
            "max conditioning 2",
        ]
        try:
            result = cilogic.learn(frame, knowledge=write("\n".join(lines)), refine=True)
        except cilogic.InputError as error:
            assert "contradicts itself" in str(error)
            continue
        if result.dag is not None:
            graph = brute.digraph(names, result.dag)
            assert frozenset((a, b)) in brute.edges_of(result.dag)
            assert brute.edges_of(result.dag).isdisjoint([frozenset((c, d)), *[frozenset((g, h))] * bool(lines[3])])
            assert (nx.has_path(graph, e, f), nx.has_path(graph, tail, head)) == (False, True)
            assert not any(u in order[5:] and v in order[:3] for u, v in result.dag)
            searched += result.refined is not None
    assert searched > 10


def test_an_untestable_statement_removes_no_edge_in_the_search():
    assert len(cilogic.learn(CASES / "same-quantity-twice.csv", refine=True).dag) == 3
    assert all("site" not in arrow for arrow in cilogic.learn(CASES / "constant-column.csv", refine=True).dag)


def test_the_command_suggests_the_search_and_marks_its_result(tmp_path):
    garden = ROOT / "examples" / "garden.csv"
    assert "--refine" in run("learn", garden).stdout
    assert (
        "not the paper's rule"
        in run("learn", garden, "--refine", "--report", tmp_path / "r.html", "--plot", tmp_path / "r.svg").stdout
    )
    assert run_json("learn", garden, "--refine", "--bootstrap", 3)["bootstrap"]["resamples"] == 3
    assert "holds exact facts" in refusal("learn", ROOT / "examples" / "sem1.ci", "--refine")


def test_an_explanation_says_what_the_search_did_to_its_pair():
    frame = samples.gaussian(20, 500, 2)[0]
    refined = cilogic.learn(frame, refine=True).refined
    for change in ("added", "removed", "turned"):
        text = str(cilogic.learn(frame, refine=True, explain=getattr(refined, change)[0]))
        assert "before the search:" in text
        assert f"The search then {change} that edge." in text


def test_a_stated_independence_that_the_graph_lacks_gets_a_warning(write):
    warned = set()
    for seed in range(12):
        frame = samples.gaussian(6, 1000, seed)[0]
        result = cilogic.learn(frame, knowledge=write("X1 _||_ X2"), refine=True)
        separated = nx.is_d_separator(brute.digraph(list(frame), result.dag), "X1", "X2", set())
        assert any("open path" in warning for warning in result.warnings) != separated
        warned.add(not separated)
    assert warned == {False, True}
