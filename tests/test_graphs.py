from itertools import permutations

import brute
import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

import cilogic
from cilogic.core.graphs import cycles


@given(brute.dags(2, 6))
def test_d_separation_equals_networkx(case):
    variables, dag = case
    found = cilogic.facts(brute.digraph(variables, dag)).facts
    assert len(found) == len(brute.statements(variables))
    assert {brute.key(*fact.pair, fact.given) for fact in found if fact.independent} == brute.separations(*case)


@given(brute.dags(2, 5))
def test_a_graph_goes_straight_to_its_class(case):
    variables, dag = case
    equivalent = {
        other for other in brute.orientations(brute.edges_of(dag)) if brute.class_of(other) == brute.class_of(dag)
    }
    graph, facts = brute.digraph(variables, dag), brute.separations(*case)
    result = cilogic.learn(graph)
    assert set(result.graph.directed) == frozenset.intersection(*equivalent)
    assert {frozenset(found.directed) for found in cilogic.iter_dags(graph)} == equivalent
    assert {triple.nodes: triple.label for triple in result.triples} == brute.labels(variables, facts)
    for fact in (fact for triple in result.triples for fact in triple.evidence):
        assert (brute.key(*fact.pair, fact.given) in facts) == fact.independent


@given(st.sets(st.sampled_from(list(permutations(range(7), 2))), max_size=14))
def test_cycles_are_real_and_missing_only_from_dags(arrows):
    found = list(cycles(arrows))
    assert (not found) == nx.is_directed_acyclic_graph(nx.DiGraph(list(arrows)))
    for cycle in found:
        assert set(cycle) <= arrows
        assert [b for _, b in cycle] == [a for a, _ in cycle[1:] + cycle[:1]]


def test_a_large_graph_needs_no_search():
    result = cilogic.learn(nx.path_graph(3000, nx.DiGraph))
    assert (result.status, result.scope, len(result.graph.undirected)) == ("unique", "all", 2999)
