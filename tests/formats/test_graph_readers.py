"""Other tools' files, in and out."""

import csv
import pickle
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cilogic
from cilogic.core.errors import InputError
from cilogic.formats.graphs import bif as bif_file
from cilogic.formats.graphs import bnlearn as bnlearn_file
from cilogic.formats.graphs import dot as dot_file
from cilogic.formats.graphs import graphml as graphml_file
from cilogic.formats.graphs import tetrad
from cilogic.formats.graphs.writers import graph_writer
from cilogic.formats.registry import File, read_table, reader_of
from cilogic.formats.tables import covariance as covariance_file
from conftest import CASES, refusal, run_json

BIF = """network n { property "a; b"; }
variable B { type discrete [ 2 ] { yes, no }; }
variable A { type discrete [ 3 ] { >=7.5, a/b, <5 }; } // states are any text
probability ( A ) { table 0.333, 0.333, 0.333; }
probability ( B | A ) { (>=7.5) 1, 0; (<5) 0.25, 0.75; default 0.5, 0.5; }
"""
GRAPHML = graph_writer("--output", Path("g.graphml"), "ABC")(cilogic.parse("graph A -> B -- C").graph)
REFUSED = {"Network1_amp": "cycle X1 -> X2 -> X1"}


def arrows(model):
    return {a + b for a, b in model.graph.directed}


def test_each_public_file_gives_an_answer_or_its_refusal(public_data):
    paths = [path for kind in ("*.cov.txt", "*graph*.txt", "*.dagitty") for path in public_data.rglob(kind)]
    assert len(paths) >= 14
    for path in paths:
        if reason := REFUSED.get(path.name.split(".")[0]):
            assert reason in refusal("learn", path)
        else:
            assert run_json("learn", path)["skeleton"], path


def test_the_networks_have_their_published_class_sizes(public_data):
    for row in csv.DictReader((public_data / "bif" / "EXPECTED.tsv").read_text().splitlines(), delimiter="\t"):
        counts = run_json("count", public_data / "bif" / row["file"], "--graph-only")
        assert int(counts["dags"]) == int(row["mec_size"]), row


def test_a_network_past_the_limit_is_sampled_but_not_questioned(public_data):
    path = public_data / "bif" / "child.bif"
    assert "limit of 1,000,000 outcomes. Use --graph-only" in refusal("learn", path)
    assert "Asy/Patch" in set(cilogic.sample(path, 500, seed=1)["ChestXray"])
    assert run_json("simulate", path, "--rows", 200, "--trials", 1, "--jobs", 1)


@pytest.mark.parametrize("text", [BIF, BIF.split("( B | A )")[0] + "( B | A ) { table 1 .5 .25 0 .5 .75; }"])
def test_a_network_is_exact_and_its_sampler_agrees(write, monkeypatch, text):
    # The states sort as <5, >=7.5, a/b and no, yes.
    twelfths = {(0, 0): 3, (0, 1): 1, (1, 1): 4, (2, 0): 2, (2, 1): 2}
    path = write(text, "n.bif")
    assert cilogic.load(path).content.marginal([0, 1]) == {cell: Fraction(n, 12) for cell, n in twelfths.items()}
    monkeypatch.setattr(bif_file, "MOST_JOINT_DIGITS", 0)
    drawn = pickle.loads(pickle.dumps(cilogic.load(path).content)).sample(60_000, np.random.default_rng(0))
    cells, counts = np.unique(drawn, axis=1, return_counts=True)
    assert dict(zip(map(tuple, cells.T.tolist()), counts / 5000, strict=True)) == pytest.approx(twelfths, abs=0.1)


def test_covariance_cases(write):
    chain = [["rain", "wet"], ["slip", "wet"]]
    for path in (CASES / "chain.cov.txt", write("60\nrain wet slip\n1 1 1\n1 2 2\n1 2 3\n", "whole.txt")):
        assert sorted(map(sorted, run_json("learn", path)["skeleton"])) == chain
    assert "no distribution has this covariance" in refusal("learn", CASES / "indefinite.cov.txt")
    with pytest.raises(InputError, match="not symmetric"):
        cilogic.load(write("60\na b\n1 .5\n.4 1\n", "whole.txt"))


def test_an_exponential_search_is_cut_short():
    assert not cilogic.learn(CASES / "one-factor.cov.txt", time_limit=0.5).to_dict()["complete"]


@pytest.mark.parametrize(
    "text",
    [
        'dag { A [exposure,pos="0,1"]; {A B} -> C }',
        "A -> C <- B",
        "A\nA -> C\nB -> C\n",
        "[A][B][C|A:B]\n",
        '[1] "[A][B][C|A:B]"\n',
        "// by hand\nstrict digraph G { rankdir=LR; node [shape=box]; subgraph s { edge [dir=back]; C -> A } B:n -> C }",
        "digraph { 0 [label=A] 1 [label=B] 2 [label=C] {0 1} -> 2 [dir=both, arrowtail=none] 0 -> 1 [style=invis] }",
    ],
)
def test_each_spelling_of_a_collider(write, text):
    assert arrows(cilogic.load(write(text, "graph.txt"))) == {"AC", "BC"}


def test_a_standing_edge_attribute_lasts_until_the_next(write):
    path = write("digraph { edge [dir=none] A -> B; edge [dir=forward] C -> E; D -> E }", "g.dot")
    assert run_json("learn", path)["graph"] == {"directed": [["C", "E"], ["D", "E"]], "undirected": [["A", "B"]]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dag {\nU [latent]\n}", "every variable is hidden"),
        ("digraph {\nA -> A [dir=both] }", ":2: 'A' <-> 'A' joins a variable to itself"),
        ("dag {\nA @-- B }", ":2: .* only selection makes"),
        ("[A|B]\n[B|A]", ":2: the graph has the cycle"),
        ("[A][B|C]", "unknown variable 'C'"),
        ("dag {" + "{" * 2000 + "}" * 2001, "limit of 50"),
        (GRAPHML.replace(">true<", ">false<"), ":10: the graph has the cycle"),
        (BIF.replace("0.25", "0.15"), ":5: .* sum to 0.9"),
        (BIF.replace("default 0.5, 0.5;", ""), r"no row for \(a/b\)"),
    ],
    ids=range(9),
)
def test_refusals_name_the_cause_and_the_line(write, text, message):
    with pytest.raises(InputError, match=message):
        cilogic.facts(write(text, "graph.txt"))


@pytest.mark.parametrize(
    "text",
    [
        "2024\na b\n1 2\n3 4\n5 6\n",
        "5\n3\n4\n",
        "a->b c\n1 2\n3 4\n",
        "[a] [b]\n1 2\n",
        "graph dag\n1 2\n",
        "x y\na->b 1\n",
    ],
)
def test_a_table_is_left_alone(write, text):
    assert reader_of(File(write(text, "data.txt"))) is read_table


PARSERS = {
    "bif": (bif_file.read_bif, BIF),
    "bnlearn": (bnlearn_file.read_bnlearn, "[A][B][C|A:B]"),
    "covariance": (covariance_file.read_covariance, "60\na b c\n1\n1 2\n1 2 3\n"),
    "dagitty": (dot_file.read_dagitty, 'dag { A [exposure,pos="0,1"]; {A B} -> C; C -- D }'),
    "dot": (dot_file.read_dot, 'digraph g { 0 [label="a"]; edge [dir=none]; 0 -> {1 2}; 2 -> 3 [dir=back] }'),
    "graphml": (graphml_file.read_graphml, GRAPHML),
    "tetrad": (tetrad.read_graph, "Graph Nodes:\nA;B\n\nGraph Edges:\n1. A --> B\n"),
    "knowledge": (tetrad.read_knowledge, "/knowledge\naddtemporal\n1* A B\n2 C\nforbiddirect\nA C\nrequiredirect\nB C"),
    "facts": (lambda text, _: cilogic.parse(text), "graph A -> B, C\nmarkov\nA _||_ B | C\ntiers A < B\nforbid A -- C"),
    "equations": (lambda text, _: cilogic.parse(text), "X = choice([1, 2])\nY = (X + 1) % 2\nW = (X, Y)"),
    "linear": (lambda text, _: cilogic.parse(text), "X = normal()\nY = 0.5 * X + normal()"),
    "table": (lambda text, _: cilogic.parse(text), "table A B\n0 0 1/2\n1 1 0.5"),
}
PIECES = st.sampled_from([*'{}[]()|;,:="\\\n\t -.0A#*/<>&\0²', "", "->", "<->", "1e999", "1e-320", "nan"]) | st.text(
    max_size=2
)


@pytest.mark.parametrize("kind", PARSERS)
@settings(max_examples=120)
@given(st.data())
def test_a_parser_gives_a_result_or_an_input_error(kind, data):
    read, text = PARSERS[kind]
    assert read(text, "file") is not None
    edits = st.tuples(st.integers(0, len(text)), st.integers(0, 4), PIECES)
    for at, cut, piece in data.draw(st.lists(edits, min_size=1, max_size=3)):
        text = text[:at] + piece + text[at + cut :]
    with suppress(InputError):
        assert read(text, "file") is not None
