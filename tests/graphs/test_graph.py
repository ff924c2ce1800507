"""The public `Graph`. Expected values come from networkx and brute force."""

import pickle
import random
import subprocess
import sys
from dataclasses import FrozenInstanceError
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given

import cilogic
from cilogic import Graph, InputError
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.pags import pag_of
from oracles import brute
from oracles.brute_mags import mag_classes, statements

KINDS = {
    "dag": "dag { A -> B <- C; D }",
    "class": "pdag { A -- B -- C; D }",
    "mag": "mag { A -> B <-> C; D }",
    "pag": "pag { A @-> B <-@ C; D }",
    "drawn": "dag { U [latent] S [selected] A <- U -> B -> C -> S; B <-> C; D }",
}


def graph_of(text):
    return cilogic.parse(text).graph


@given(brute.dags(2, 5))
def test_a_dag_and_its_class_separate_as_networkx_does(case):
    twin = brute.digraph(*case)
    dag, pattern = cilogic.load(twin).graph, cilogic.learn(twin).graph
    assert (dag.kind, pattern.kind) == ("dag", "class")
    assert set(dag.nodes) == set(pattern.nodes) == set(pattern.to_networkx()) == set(twin)
    assert all(set(dag.parents(node)) == set(twin.predecessors(node)) for node in twin)
    for (x, y), others in brute.statements(case[0]):
        expected = nx.is_d_separator(twin, x, y, set(others))
        assert dag.is_separated(x, y, given=others) == pattern.is_separated(x, y, given=others) == expected


def test_every_mag_on_four_variables_and_its_pag_have_its_separations():
    for found, members in mag_classes(4).items():
        mag = Mag(4, *members[-1])
        for numbered, kind in ((mag, "mag"), (pag_of(mag), "pag")):
            graph = Graph.of(numbered, "0123", kind)
            assert graph.numbered == numbered
            assert Graph.with_marks(graph.edges, "3210", kind) == graph
            assert found == {
                (x, y, rest) for x, y, rest in statements(4) if graph.is_separated(str(x), str(y), given=map(str, rest))
            }


@pytest.mark.parametrize("seed", range(10))
def test_hidden_nodes_and_two_headed_edges_separate_as_in_the_full_dag(seed):
    rng = random.Random(seed)
    pairs = list(combinations(rng.sample("ABCDLS", 6), 2))
    arrows, shared = rng.sample(pairs, 5), rng.sample(pairs, 2)
    edges = [f"{a} -> {b}" for a, b in arrows] + [f"{a} <-> {b}" for a, b in shared]
    graph = graph_of(f"graph A, B, C, D, L, S, {', '.join(edges)}\nlatent L\nselect S")
    assert (graph.observed, graph.latent, graph.selected) == (tuple("ABCD"), ("L",), ("S",))
    exported = graph.to_networkx()
    assert {node for node, latent in exported.nodes(data="latent") if latent} == {"L", "U1", "U2"}
    twin = brute.digraph("ABCDLS", [*arrows, *((pair, v) for pair in shared for v in pair)])
    for (x, y), others in brute.statements("ABCD"):
        expected = nx.is_d_separator(twin, x, y, {*others, "S"})
        assert graph.is_separated(x, y, given=others) == nx.is_d_separator(exported, x, y, {*others, "S"}) == expected


@pytest.mark.parametrize("kind", KINDS)
def test_a_graph_keeps_its_kind_and_its_nodes(write, kind):
    graph = cilogic.load(write(KINDS[kind], "g.dagitty")).graph
    assert (graph.kind, graph.observed) == (kind, tuple("ABCD"))
    assert cilogic.load(graph).graph == pickle.loads(pickle.dumps(graph)) == graph
    keys = {"pag": ["edges"], "mag": ["edges", "kind"], "drawn": ["edges", "kind", "latent", "selected"]}
    assert list(graph.to_dict()) == keys.get(kind, ["directed", "undirected"])


def test_an_arrow_beside_a_two_headed_edge_is_kept():
    graph = graph_of("graph A -> B, A <-> B")
    assert (str(graph), graph.parents("B"), graph.parents("A")) == ("A ↔ B, A → B", ("A",), ())
    assert graph.numbered != graph_of("graph A <-> B").numbered


def test_a_listed_dag_is_the_same_frozen_value():
    (listed,) = Graph.each_dag("ABC", [(("A", "B"),)])
    assert {listed} == {graph_of("graph A -> B, C")}
    with pytest.raises(FrozenInstanceError):
        listed.directed = ()


def test_one_name_may_be_given_alone():
    assert graph_of("graph rain -> wet -> slip").is_separated("rain", "slip", given="wet")


@pytest.mark.parametrize(
    ("text", "x", "y", "others", "message"),
    [
        ("graph rain -> wet", "rian", "wet", [], "no node 'rian'. Did you mean 'rain'"),
        ("graph A -> B", "A", "A", [], "'A' appears twice"),
        ("graph A -> B", "A", "B", ["B"], "'B' appears twice"),
        ("graph A -- B -- C -- D -- A", "A", "C", [], "chordless cycle A -- B -- C -- D -- A"),
    ],
)
def test_a_question_with_no_answer_is_refused(text, x, y, others, message):
    with pytest.raises(InputError, match=message):
        graph_of(text).is_separated(x, y, given=others)


@pytest.mark.parametrize(
    ("made", "text"),
    [
        (Graph([["X10", "X2"], ["X1", "X2"]], nodes=["A"]), "graph X10 -> X2 <- X1, A"),
        (Graph([("A", "B")], [("C", "B")]), "graph A -> B -- C"),
        (Graph([("A", "Z")], bidirected=[("Z", "B")], latent=["A"]), "graph A -> Z <-> B\nlatent A"),
    ],
)
def test_a_graph_made_by_hand_equals_its_file(made, text):
    assert made == graph_of(text)


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ({"directed": [("A", "B"), ("B", "A")]}, "cycle A -> B -> A"),
        ({"directed": ("AB", "CD")}, "'AB' is no edge"),
        ({"undirected": [("A", "A")]}, "is no edge"),
        ({"directed": [(1, 2)]}, "1 is no name"),
        ({"directed": [("B", "A")], "undirected": [("A", "B")]}, "both an arrow and an undirected edge"),
        ({"undirected": [("A", "B")], "latent": ["A"]}, "do not go with hidden nodes"),
    ],
)
def test_what_is_no_graph_is_refused(edges, message):
    with pytest.raises(InputError, match=message):
        Graph(**edges)


def test_a_notebook_gets_a_picture_though_no_command_has_run():
    program = "import cilogic; print(cilogic.parse('graph A -> B, lonely').graph._repr_svg_())"
    assert (
        ">lonely<" in subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    )
