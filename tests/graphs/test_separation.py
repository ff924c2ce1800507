"""Marks, and the walks over them, against networkx."""

from itertools import combinations

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from cilogic.graphs import walks
from cilogic.graphs.marked import MarkedGraph
from oracles import brute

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
