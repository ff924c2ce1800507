"""Sets, arithmetic and undirected graphs in the definition language."""

import operator
from itertools import combinations, product

import networkx as nx
import pytest

import cilogic
from conftest import refusal

RELATIONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
SETS = [set(members) for size in range(4) for members in combinations(range(3), size)]


def status(claim, n=3, **options):
    return cilogic.prove(claim, n=n, realise_time=0, **options).results[0].status.split("_")[0]


def holds_on_three(formula):
    return cilogic.find(formula, n=3, count=True).count > 0


@pytest.mark.parametrize("sign", RELATIONS)
def test_sets_and_numbers_compare_as_in_python(sign):
    related = RELATIONS[sign]
    for b_is, fixed in (("size(B) = 2", {0, 1}), ("B = {}", set())):
        subsets = sum(related(a, fixed) for a in SETS)
        sums = sum(related(len(a - fixed) - 2 - len(a), 1 - 3 + len(fixed) - 1) for a in SETS)
        assert holds_on_three(
            f"forall B where {b_is}: count(A: A {sign} B) = {subsets} "
            f"and count(A: size(A - B) - 2 - size(A) {sign} 1 - 3 + size(B) - 1) = {sums}"
        )


def test_unknown_numbers_add_and_subtract():
    graphs = list(product(range(2), repeat=3))
    expected = sum(sum(first) - sum(second) + 1 < 0 for first in graphs for second in graphs)
    formula = "exists U: ug, W: ug: edges(U) - edges(W) + 1 < 0"
    assert expected > 0 and holds_on_three(formula) and not holds_on_three(formula.replace("+ 1", "+ 3"))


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


def test_each_undirected_graph_has_its_own_structure():
    assert cilogic.find("exists U: ug: faithful(U)", n=4, count=True).count == 2**6


def test_separation_in_an_undirected_graph_is_its_text():
    cut = "exists S without j, C where i in S: forall u, v where u in S and not v in S + C: not edge(U, u, v)"
    assert status(f"forall U: ug: forall i, j, C: separated(U, i, j | C) iff {cut}", n=4, over="any") == "proved"


def test_only_chordal_graphs_have_a_dags_separations():
    claim = "forall U: ug: exists G: dag: keeps_separations(U, G) and keeps_separations(G, U)"
    assert status(claim, n=3) == "proved"
    found = cilogic.prove(claim, n=4, realise_time=0).results[0]
    assert (found.variables, found.counterexample.count("--")) == (4, 4)


def test_the_new_words_are_still_free(write):
    words = "define ug: true\ndefine graph: forall i: ug\ndefine size(C): false\ndefine edge: (forall i: graph)\n"
    assert status("edge and forall C: not size(C)", definitions=write(words, "own.cil")) == "proved"


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("forall A: forall B: indep(A, B)", "must not overlap"),
        ("forall U: ug: v_ous(U)", "expected a dag"),
        ("forall i, j: edge(G, i, j)", "unknown name 'G'"),
        ("forall G: graph: markov(G)", "one kind of graph"),
        ("forall C: size(C) + C = 1", "expected a number"),
    ],
)
def test_a_mistake_is_named(claim, message):
    assert message in refusal("prove", claim, "-n", 2)
