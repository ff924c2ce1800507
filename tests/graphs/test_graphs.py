from itertools import combinations, permutations

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cilogic
from cilogic.core.errors import InternalError
from cilogic.graphs import walks
from cilogic.graphs.cycles import cycles
from cilogic.graphs.marked import Dag, MarkedGraph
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


MARKS = ("tail", "arrow", "circle")


@given(st.dictionaries(st.sampled_from(list(combinations(range(6), 2))), st.tuples(*[st.sampled_from(MARKS)] * 2)))
def test_marks_read_back_and_walks_equal_networkx(marked):
    ends = {end: mark for (a, b), marks in marked.items() for end, mark in zip([(b, a), (a, b)], marks, strict=True)}
    graph = MarkedGraph.of(marked, *([end for end in ends if ends[end] == mark] for mark in MARKS[1:]))
    assert {edge: graph.marks(*edge) for edge in graph.edges} == marked
    assert set(graph.undirected) == {edge for edge in marked if marked[edge] == ("tail", "tail")}
    steps = {(a, b): (ends[b, a], ends[a, b]) for a, b in ends}
    down = brute.digraph(range(6), [step for step in steps if steps[step] == ("tail", "arrow")])
    maybe = [step for step, (near, far) in steps.items() if near != "arrow" and (far == "arrow" or far == near)]
    assert set(graph.directed) == set(down.edges)
    for rules, twin in (
        (walks.DESCENDANTS, down),
        (walks.ANCESTORS, down.reverse()),
        (walks.POSSIBLE_DESCENDANTS, brute.digraph(range(6), maybe)),
    ):
        lengths = nx.shortest_path_length(twin, 0)
        assert walks.reach(graph, 0, rules) == set(lengths)
        path = walks.walk(graph, 0, 5, rules)
        assert (len(path), set(path) - set(twin.edges)) == (lengths.get(5, 0), set())


@given(brute.dags(3, 5), st.data())
def test_a_two_headed_edge_separates_as_a_hidden_cause_does(case, data):
    size, arrows = len(case[0]), {(int(a) - 1, int(b) - 1) for a, b in case[1]}
    apart = [pair for pair in combinations(range(size), 2) if pair not in arrows and pair[::-1] not in arrows]
    shared = [pair for pair in apart if data.draw(st.booleans())]
    graph = MarkedGraph.of((), [*arrows, *shared, *(pair[::-1] for pair in shared)])
    twin = brute.digraph(range(size), [*arrows, *((pair, v) for pair in shared for v in pair)])
    for pair, others in brute.statements(range(size)):
        assert walks.is_separated(graph, *pair, others) == nx.is_d_separator(twin, *pair, set(others))


def test_a_dag_refuses_a_cycle():
    with pytest.raises(InternalError, match="cycle"):
        Dag(3, [(0, 1), (1, 2), (2, 0)])
