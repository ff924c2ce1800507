"""What Tetrad, causal-learn, DoWhy and networkx really print or pass."""

import networkx as nx
import pytest

import cilogic
from cilogic import Graph, InputError
from conftest import CASES, refusal

GRAPHS = CASES / "graphs"


def tetrad(nodes, *edges, below=""):
    numbered = "".join(f"{number}. {edge}\n" for number, edge in enumerate(edges, 1))
    return f"Graph Nodes:\n{nodes}\n\nGraph Edges:\n{numbered}\n{below}"


@pytest.mark.parametrize(
    ("name", "graph"),
    [
        ("selection.txt", Graph([("X", "S"), ("Y", "S")], selected=["S"])),
        ("bootstrap.txt", Graph([("X", "Y")], nodes=["Z"])),
        ("named-nodes.dot", Graph([("Z", "X"), ("Z", "Y"), ("X", "Y")])),
        ("square-node.dot", Graph([("U", "X"), ("U", "Y"), ("X", "Y")], latent=["U"])),
        ("unobserved.dot", Graph([("U", "ad"), ("U", "sale"), ("ad", "sale")], latent=["U"])),
        ("bidirected.graphml", Graph([("X", "Y")], bidirected=[("X", "Z"), ("Y", "Z")])),
    ],
)
def test_a_file_means_what_its_program_meant(name, graph):
    assert cilogic.load(GRAPHS / name).graph == graph


@pytest.mark.parametrize(
    "text",
    [
        "digraph { 0 [label=U, shape=square]; 1 [label=X]; 0 -> 1 }",
        "digraph { fontsize=18; dpi=200; U [shape=square]; U -> X }",
        'digraph { U [label="Unobserved Confounders", observed=yes]; U -> X }',
        "My study, as of May\ndag { U -> X }",
        "The graph is below.\n// a -> b\n\ndigraph {\nX -> U [dir=back] }",
    ],
)
def test_what_only_looks_special_is_a_plain_graph(write, text):
    assert cilogic.load(write(text, "g.txt")).graph == Graph([("U", "X")])


def test_prose_adds_no_node_and_hides_no_edge(write):
    assert cilogic.load(write("My study\ndag { a -> b }", "g.dagitty")).variables == ("a", "b")
    with pytest.raises(InputError, match=":2: this looks like part of a graph"):
        cilogic.load(write("My study\nb -> c\ndag { a -> b }", "g.dagitty"))


def test_an_objects_attributes_mean_what_a_files_do():
    path = GRAPHS / "bidirected.graphml"
    assert cilogic.load(nx.read_graphml(path)).graph == cilogic.load(path).graph
    dowhy = nx.parse_gml(
        'graph [ directed 1 node [ id 0 label "Unobserved Confounders" ] node [ id 1 label "X" ] '
        'node [ id 2 label "W" observed "no" ] edge [ source 0 target 1 ] ]'
    )
    assert cilogic.load(dowhy).graph.latent == ("Unobserved Confounders", "W")
    styled = nx.DiGraph([("A", "B", {"dir": '"both"'}), ("B", "C", {"bidirected": float("nan")})])
    assert cilogic.load(styled).graph == Graph([("B", "C")], bidirected=[("A", "B")])
    defaults = nx.DiGraph([("A", "B")], edge_default={"undirected": True})
    assert cilogic.load(defaults).graph == Graph(undirected=[("A", "B")])


@pytest.mark.parametrize(
    ("edge", "status"),
    [
        ("pl --> Y dd pl", "unidentified"),
        ("pl --> Y [pl --> Y dd pl]:0.9000;[no edge]:0.1000;[edge]:0.9000", "unidentified"),
        ("pl --> Y [pl --> Y]:0.6000;[pl o-> Y]:0.4000;[edge]:1.0000", "unidentified"),
        ("pl --> Y [pl --> Y]:0.9000;[no edge]:0.1000;[edge]:0.9000", "identified"),
        ("pl --> Y dd nl", "identified"),
    ],
)
def test_tetrads_marks_say_whether_an_arrow_may_be_confounded(write, edge, status):
    assert cilogic.effect(write(tetrad("pl;Y", edge), "g.txt"), cause="pl", outcome="Y").status == status


def test_brackets_that_an_edge_keeps_are_part_of_the_name(write):
    graph = cilogic.load(write(tetrad("X;[Na]", "X --> [Na] dd nl"), "g.txt")).graph
    assert graph == Graph([("X", "[Na]")])


OLDER_HEADING = (
    "Ambiguous triples (i.e. list of triples for which there is ambiguous data\nabout whether they are or not): \n"
)


@pytest.mark.parametrize(
    ("text", "edges", "fault"),
    [
        ((GRAPHS / "fci.txt").read_text(), "A o→ B, B o-o C, D o→ B", "leaves open whether B is a collider"),
        ((GRAPHS / "ambiguous.txt").read_text(), "A → X, B → X, X -- Y", ":11: the ambiguous triple <A, X, Y>"),
        (tetrad("A;B;C", "A --- B", "B --- C", below=OLDER_HEADING + "<A, B, C>"), "A -- B, B -- C", "<A, B, C>"),
        (tetrad("A;B;C", "A o-o B", "B o-o C", below=OLDER_HEADING + "<A, B, C>"), "A o-o B, B o-o C", "<A, B, C>"),
        (tetrad("A;B;C", "A --> B", "B --> C", "C --> A"), "A → B, B → C, C → A", "cycle A -> B -> C -> A"),
        (tetrad("A;B;C", "A <-> B", "B --- C"), "A ↔ B, B -- C", "two-headed edges"),
        (tetrad("A;B;C", "A o-- B", "B --- C"), "B --o A, B -- C", "only selection"),
        ("dag { A -> B -> C -> A; A <-> B }", "A ↔ B, A → B, B → C, C → A", "cycle"),
    ],
    ids=range(8),
)
def test_a_graph_that_stands_for_no_class_loads_with_its_fault(write, text, edges, fault):
    path = write(text, "g.txt")
    graph = cilogic.load(path).graph
    assert (str(graph), graph.member) == (edges, None)
    assert fault in graph.fault
    assert cilogic.load(graph).graph == graph
    assert cilogic.load(graph).graph.fault
    for command in (["learn"], ["facts"], ["count"], ["validate"], ["effect", "--cause", "A", "--outcome", "B"]):
        assert fault in refusal(command[0], path, *command[1:])


def test_a_cycle_is_no_true_graph_and_no_knowledge(write):
    cycle = write("dag { rain -> wet -> slip -> rain }", "g.dagitty")
    for command, flag in (("check", "--graph"), ("validate", "--graph"), ("learn", "--knowledge")):
        assert "has the cycle" in refusal(command, CASES / "chain.csv", flag, cycle)
    assert "has the cycle" in refusal("implies", cycle, "rain _||_ wet")
    with pytest.raises(InputError, match="has the cycle"):
        cilogic.parse("graph A -> B -> C -> A\nmarkov\nA _||_ C")
    assert len(cilogic.load(GRAPHS / "pc-cycle.txt").graph.edges) == 11


def test_an_ambiguous_triple_that_an_arrow_settles_is_no_fault(write):
    text = tetrad("A;B;C", "B --> A", "B --- C", below="Ambiguous triples:\n<A, B, C>")
    assert cilogic.load(write(text, "g.txt")).graph.fault is None
