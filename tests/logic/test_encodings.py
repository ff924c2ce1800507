"""The theorems of `encodings/` on undirected graphs and MAGs, with their counterexamples checked by brute force."""

import re

import networkx as nx

import cilogic
from conftest import ROOT
from oracles.brute_mag_conditions import BY_HEADS, MAGS, Brute, numbered
from oracles.brute_mags import heads


def status(claim, n=3, **options):
    return cilogic.prove(claim, n=n, realise_time=0, **options).results[0].status.split("_")[0]


def test_the_textbooks_results_hold():
    results = cilogic.prove("encodings/textbook.cil", n=4, over="any").results
    assert [(proof.status, proof.vacuous) for proof in results] == [("proved", False)] * 6


def test_pairwise_markov_needs_intersection():
    found = cilogic.prove("forall U: ug: pairwise_markov(U) implies global_markov(U)", n=3).results[0]
    assert found.status == "refuted"
    facts = {
        (fact.pair, fact.given): fact.independent for fact in cilogic.facts(cilogic.parse(found.counterexample)).facts
    }
    graph = nx.empty_graph(["X1", "X2", "X3"])
    graph.add_edges_from(
        edge.split(" -- ") for edge in found.counterexample.split("graph ")[1].strip().split(", ") if "--" in edge
    )
    assert all(holds for (pair, given), holds in facts.items() if given and not graph.has_edge(*pair))
    assert any(not holds and not nx.has_path(graph, *pair) for (pair, _), holds in facts.items())


def test_separation_in_an_undirected_graph_is_its_text():
    cut = "exists S without j, C where i in S: forall u, v where u in S and not v in S + C: not edge(U, u, v)"
    assert status(f"forall U: ug: forall i, j, C: separated(U, i, j | C) iff {cut}", n=4, over="any") == "proved"


def test_only_chordal_graphs_have_a_dags_separations():
    claim = "forall U: ug: exists G: dag: keeps_separations(U, G) and keeps_separations(G, U)"
    assert status(claim, n=3) == "proved"
    found = cilogic.prove(claim, n=4, realise_time=0).results[0]
    assert (found.variables, found.counterexample.count("--")) == (4, 4)


def colliders(mag):
    ends = heads(*mag)
    return {(i, k, j) for i, k in ends for j, m in ends if m == k and i != j and not {(i, j), (j, i)} & ends}


REFUTES = {
    "proposition_1": lambda p, g, h: p.markov(g) and p.v_stable() and p.natural(g) and p.natural(h),
    "proposition_6": lambda p, g, h: p.v_stable() and p.follows_rule(g) and p.pc_output(h),
    "proposition_8": lambda p, g, h: Brute(MAGS[g]).has_skeleton(h) and colliders(g) == colliders(h),
    "v_stable_implies_modified": lambda p, g, h: p.v_stable() and p.follows_rule(g) and p.follows_rule(h),
    "restricted_implies_theorem_1": lambda p, g: p.markov(g) and p.restricted(g),
    "proposition_1_implies_theorem_1": lambda p, g: p.markov(g) and p.v_stable() and p.natural(g),
}


def independencies(text):
    return {(*numbered(f.pair), numbered(f.given)) for f in cilogic.facts(cilogic.parse(text)).facts if f.independent}


def mags_in(text):
    for line in re.findall(r"^(?:# \w+ is the )?graph (.*)", text, re.MULTILINE):
        ends = [numbered(pair) for pair in re.findall(r"(X\d) <?-> (X\d)", line)]
        ends += [numbered(pair)[::-1] for pair in re.findall(r"(X\d) <-> (X\d)", line)]
        pairs = [numbered(found[1:]) for found in re.findall(r"(U\d) -> (X\d), \1 -> (X\d)", line)]
        yield BY_HEADS[heads(ends, pairs)]


def test_the_papers_results_for_mags(counted_time):
    results = cilogic.prove("encodings/ancestral.cil", n=4, realise_time=600).results
    assert {proof.name for proof in results if proof.status != "proved" or proof.vacuous} == set(REFUTES)
    for proof in (proof for proof in results if proof.name in REFUTES):
        assert (proof.status, proof.variables) == ("refuted", 4)
        brute = Brute(independencies(proof.counterexample))
        mags = list(mags_in(proof.counterexample))
        assert REFUTES[proof.name](brute, *mags), proof.name
        assert MAGS[mags[0]] != MAGS[mags[1]] if mags[1:] else len(brute.classes_by_rule()) > 1


def test_the_counterexamples_of_the_docs():
    g, h = BY_HEADS[heads([(0, 1), (2, 1), (1, 3), (2, 3)], [])], BY_HEADS[heads([(0, 1), (1, 3)], [(1, 2), (2, 3)])]
    table = re.search(r"file=both.ci\n(.*?)```", next((ROOT / "docs").rglob("papers.md")).read_text(), re.DOTALL)[1]
    assert MAGS[g] == {(0, 2, ()), (0, 3, (1, 2))} and MAGS[h] == {(0, 2, ()), (0, 3, (1,))}
    assert independencies(table) == MAGS[g] | MAGS[h]
    for name, refutes in REFUTES.items():
        brute = Brute(MAGS[g] | MAGS[h] if name == "proposition_1" else MAGS[g])
        assert refutes(brute, *[g] if name.endswith("theorem_1") else [g, h]) and len(brute.classes_by_rule()) > 1


def test_a_counterexample_has_its_latent_variables_in_every_view(tmp_path):
    claim = "M: mag, H: mag: faithful(M) and has_bidirected(H) implies exists G: dag: faithful(G)"
    result = cilogic.prove(claim, n=4, certificate=tmp_path)
    text = result.results[0].counterexample
    assert "latent U1" in text and (tmp_path / "claim-3.drat").exists()
    assert cilogic.check(cilogic.parse(text)).assumptions["faithful"].verdict.value == "holds"
    assert "{$U_1$}" in result.to_latex() and "stealth-stealth" in result.to_latex()
