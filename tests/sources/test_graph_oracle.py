"""A graph as a source of facts, against networkx and brute force."""

import networkx as nx
from hypothesis import given

import cilogic
from oracles import brute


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


def test_a_large_graph_needs_no_search():
    result = cilogic.learn(nx.path_graph(3000, nx.DiGraph))
    assert (result.status, result.scope, len(result.graph.undirected)) == ("unique", "all", 2999)
