"""Other tools' files mean here what they mean there, or are refused with their line."""

import gzip
import re
from fractions import Fraction

import networkx as nx
import pytest

import cilogic
from benchmarks import fuzz
from cilogic.core.errors import InputError
from cilogic.formats import registry
from cilogic.formats.graphs.writers import graph_writer
from cilogic.formats.knowledge import read_knowledge
from conftest import CASES, run_json

CHAIN = {("rain", "wet"), ("wet", "slip")}
XML = '<graphml>\n<key id="k" for="node" attr.name="{}">{}</key>\n<graph>\n{}</graph></graphml>'


def drawn(path):
    """Return the arrows, and the variables that have none."""
    model = cilogic.load(path)
    arrows = set(model.graph.directed)
    return arrows | (set(model.variables) - {name for arrow in arrows for name in arrow})


@pytest.mark.parametrize("name", ["named.dagitty", "older.dagitty", "chain.gml", "spaces.graph.txt"])
def test_a_chain_is_known_by_its_content(write, name):
    assert drawn(CASES / name) == drawn(write((CASES / name).read_bytes(), "any.txt")) == CHAIN


def test_a_list_of_nodes_stands_for_each(write):
    assert drawn(CASES / "node-list.dot") == CHAIN | {("sprinkler", "wet")}
    assert drawn(write("digraph { a, /* and */ b -> c, d }", "g.dot")) == {(x, y) for x in "ab" for y in "cd"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.dot", 'digraph { "ra" + "in" -> wet -> slip; gap [style=invis]; gap -> wet [style=invis] }'),
        ("g.dot", "digraph { node [observed=no]; rain, wet, slip [observed=yes]; rain -> wet -> slip }"),
        ("g.dagitty", 'dag "my study" { graph [bb="0,0,1,1"] rain [e] wet [a] slip [o] rain -> wet, wet -> slip }'),
        ("g.dagitty", "digraph G { rain -> wet -> slip }"),
        ("g.dagitty", "rain\nwet\nslip\n\nrain w%65t @1,2\nwet slip"),
        ("g.dagitty", "rain E\nwet 1\nslip O\n\n0 1 0\n0 0 1\n0 0 0"),
        (
            "g.txt",
            'graph[directed 1node[id "rain"]node[id "wet"]node[id 2 name "slip"]'
            'edge[source "rain" target "wet"]edge[source "wet" target 2]]',
        ),
        (
            "g.graphml",
            XML.format(
                "name",
                "",
                "".join(
                    f'<node id="n{v}"><data key="k">{x}</data></node>' for v, x in enumerate(["rain", "wet", "slip"])
                )
                + '<edge source="n0" target="n1"/><edge source="n1" target="n2"/>',
            ),
        ),
    ],
    ids=range(8),
)
def test_each_spelling_of_a_chain(write, name, text):
    assert drawn(write(text, name)) == CHAIN


GML = 'graph [ directed 1 node [ id 0 label "a" {} ] node [ id 1 label "b" ] edge [ source 0 target 1 {} ] ]'
YED = (
    '<graphml xmlns:y="y"><graph edgedefault="directed">'
    + "".join(
        f'<node id="n{v}"><data key="d"><y:ShapeNode><y:NodeLabel>{name}</y:NodeLabel></y:ShapeNode></data></node>'
        for v, name in enumerate("ab")
    )
    + '<edge source="n0" target="n1"><data key="e"><y:PolyLineEdge><y:Arrows source="{}" target="{}"/>'
    "</y:PolyLineEdge></data></edge></graph></graphml>"
)
BIF = """variable a x { type discrete [ 2 ] { y, n }; } variable b { type discrete [ 2 ] { y, n }; }
probability ( a x ) { table 0.5, 0.5; } probability ( b | a x ) { ( y ) 0.1, 0.9; ( n ) 0.5, 0.5; }"""


@pytest.mark.parametrize(
    ("ending", "text", "meaning"),
    [
        ("gml", GML.format("latent NaN low -Inf", 'bidirected "NA"'), "a -> b"),
        ("gml", GML.format("SUID 7 selected 1", ""), "a -> b"),
        ("gml", GML.format("", 'graphics [ sourceArrow "standard" ]'), "b -> a"),
        ("gml", GML.format("", "").replace('"a"', '"a&notes&amp;"'), '"a&notes&" -> b'),
        ("graphml", YED.format("none", "standard"), "a -> b"),
        ("graphml", YED.format("standard", "none"), "b -> a"),
        ("graphml", YED.format("standard", "standard"), "a <-> b"),
        ("graphml", YED.format("none", "none"), "a -- b"),
        ("dot", "strict digraph { a -> b; a -> b [dir=both] }", "a <-> b"),
        ("dot", "strict digraph { a -> b; edge [dir=none]; a -> b }", "a -> b"),
        ("dot", "digraph { subgraph s { a b } c -> subgraph s {} }", "c -> a, c -> b"),
        ("dot", "digraph { subgraph s { edge [dir=back] } subgraph s { a -> b } b -> c }", "b -> a, b -> c"),
        ("dot", 'digraph { 1 [label=<<b>a</b>>]; 2 [label=<b>]; 1 -> 2 [dir=""] }', "a -> b"),
        ("dagitty", "dag { a -> b; c [style=invis] }", "a -> b, c"),
        ("bif", BIF, '"a x" -> b'),
    ],
    ids=range(15),
)
def test_a_file_means_what_its_tool_shows(write, ending, text, meaning):
    model, expected = cilogic.load(write(text, f"g.{ending}")), cilogic.parse(f"graph {meaning}")
    assert set(model.variables) == set(expected.variables)
    assert set(str(model.graph).split(", ")) == set(str(expected.graph).split(", "))


def test_opposite_entries_of_dagittys_matrix_are_a_cycle(write):
    with pytest.raises(InputError, match="cycle"):
        cilogic.load(write("a 1\nb 1\n\n0 1\n1 0", "g.dagitty"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.dot", "digraph {\na → b }", ":2: cannot read '→'"),
        ("g.dot", "digraph {\nx-1 -> b }", ":2:2: cannot read"),
        ("g.dot", "digraph {\nsubgraph s; a }", ":2: cannot read 'subgraph'"),
        ("g.dagitty", "dag {\na [latnet] }", ":2: unknown mark 'latnet'. Did you mean 'latent'"),
        ("g.dagitty", "dag {\na, b -> c }", ":2: a comma joins"),
        ("g.dagitty", "\ncpdag { a -> b }", ":2: 'cpdag' is not a kind of graph"),
        ("g.dagitty", "a 1\nb 1\n\na c", ":4: unknown variable 'c'"),
        ("g.gml", "graph [ node [ id 0 ]\negde [ source 0 target 0 ] ]", ":2: `egde` is neither"),
        ("g.gml", 'graph [ node [ id 0 label "a" ]\nnode [ id 1 label "a" ] ]', ":2: the node 'a' is already"),
        ("g.graphml", XML.format("x", "", '<node id="a"/><Edge/>'), ":4: this <Edge>"),
        ("g.txt", "Graph Nodes:\nA;B\n1. A --> B", ":3: .* outside the edges"),
        ("g.txt", "Graph Nodes:\nA\nGraph Nodes:\nB", ":3: a second graph"),
        ("f.txt", "A B\nA _||_ B | C", ":2: unknown variable 'C'"),
        ("f.txt", "variables A, B\nA _||_ B", ":1: .* end it in .ci"),
        ("d.sav", "$FL2", "cannot read it as an SPSS file"),
        ("d.csv.zip", "PK", "archives are not read. Unpack it"),
        ("d.bin", b"\x89HDF\0", "binary format is not read"),
        ("n.xml", '<?xml version="1.0"?><BIF/>', "not read. Save it as BIF"),
        ("n.bif.gz", gzip.compress(b"network n {}")[:-9], "cut short"),
        ("n.bif.gz", "network n {}", "Not a gzipped file"),
    ],
    ids=range(20),
)
def test_what_is_not_understood_is_refused(write, name, text, message):
    with pytest.raises(InputError, match=message):
        cilogic.load(CASES / name if text is None else write(text, name))


def test_states_may_have_brackets_spaces_and_commas(write, monkeypatch):
    text = (CASES / "intervals.bif").read_text()
    packed = write(gzip.compress(text.encode()), "n.bif.gz")
    # The states of risk sort as high, very low.
    joint = {(0, 1): Fraction(9, 20), (0, 0): Fraction(1, 20), (1, 1): Fraction(1, 5), (1, 0): Fraction(3, 10)}
    commented = text.replace("_", ",").replace("0.9,", "0.9, /* (a); */")
    for path in (CASES / "intervals.bif", packed, write(commented, "n.bif")):
        assert drawn(path) == {("age", "risk")}
        assert cilogic.load(path).content.marginal([0, 1]) == joint
    monkeypatch.setattr(registry, "MOST_BYTES", len(text) - 1)
    with pytest.raises(InputError, match="unpacks to more than"):
        cilogic.load(packed)


@pytest.mark.parametrize("name", ["group.knowledge.txt", "wildcard.knowledge.txt"])
def test_knowledge_orients_a_chain(name):
    graph = run_json("learn", CASES / "chain.csv", "--knowledge", CASES / name)["graph"]
    assert set(map(tuple, graph["directed"])) == CHAIN


@pytest.mark.parametrize(
    ("text", "forbidden", "required"),
    [
        ("/knowledge\naddtemporal\n1- a\n2 b\n3 c", "ba ca cb ac", ""),
        ("/knowledge\naddtemporal\n1*- a b\n3 c", "ab ba ac bc ca cb", ""),
        ("/knowledge\nforbiddirect\n* a\nrequiredgroup\na b\nc", "ba ca", "ac bc"),
        ('/knowledge comma\ntierstructure time\n1 a, "b"\n2 c\nforbiddirect\na, b', "ca cb ab", ""),
    ],
)
def test_tetrads_knowledge(write, text, forbidden, required):
    known = read_knowledge(write(text, "k.txt"), "abc")
    assert {"abc"[a] + "abc"[b] for a in range(3) for b in range(3) if a != b and known.forbidding(a, b)} == set(
        forbidden.split()
    )
    assert ["abc"[rule.a] + "abc"[rule.b] for rule in known.rules if rule.required] == required.split()


@pytest.mark.parametrize(("text", "message"), [("forbiddirect\nx* a", "matches no"), ("requiredgroup\na", "one line")])
def test_no_knowledge_vanishes(write, text, message):
    with pytest.raises(InputError, match=f":2: .*{message}"):
        read_knowledge(write(text, "k.txt"), "abc")


def test_tetrads_facts(write):
    text = "A\tB\tC\tD\nA _||_ B\nA _||_ D | C\nA _||_ D | B, C\nB _||_ D | C\nB _||_ D | A, C\n"
    graph = run_json("learn", write(text, "facts.txt"))["graph"]
    assert graph == {"directed": [["A", "C"], ["B", "C"], ["C", "D"]], "undirected": []}


@pytest.mark.parametrize(
    ("name", "save"), [("n.graphml", nx.write_graphml), ("x.graphml", nx.write_graphml_xml), ("n.gml", nx.write_gml)]
)
def test_our_graphml_survives_networkx(tmp_path, name, save):
    text = graph_writer("--output", tmp_path / "g.graphml", "ABCDE雨")(
        cilogic.parse("graph A -> C <- B, D -- 雨, E").graph
    )
    save(nx.parse_graphml(text), tmp_path / name)
    learnt = run_json("learn", tmp_path / name)
    assert learnt["graph"] == {"directed": [["A", "C"], ["B", "C"]], "undirected": [["D", "雨"]]}
    assert cilogic.load(tmp_path / name).variables == tuple("ABCDE雨")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("graph " + " -> ".join(f"v{v % 300}" for v in range(301)), "has the cycle v.* reverse an edge"),
        (f"graph {'a' * 999} o-- {'b' * 999}", "only selection .* selection node"),
        ("variables a\n" + "\n".join(f"forbid a -> {'b' * v}" for v in range(99, 150)), "51 unknown names"),
    ],
    ids=range(3),
)
def test_a_refusal_is_short_and_keeps_its_cause(text, message):
    with pytest.raises(InputError) as caught:
        cilogic.facts(cilogic.parse(text))
    assert re.search(message, str(caught.value))
    assert len(str(caught.value)) < 450


@pytest.mark.parametrize("name", ["older.dagitty", "g.gml", "facts.txt", "knowledge.txt", "n.bif"])
def test_mutated_files_are_read_or_refused(tmp_path, name):
    assert {result for _, result in fuzz.trials(name, tmp_path, 150)} == {"read", "refused"}
