"""Graphs written for other tools, and read back by us and by networkx."""

import tempfile
from itertools import combinations
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import cilogic
from cilogic.core.errors import InputError
from cilogic.formats.graphs.writers import graph_writer
from cilogic.formats.models.model_file import build_model
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import MarkedGraph


@st.composite
def graphs(draw):
    awkward = ["a b", 'a"b', "a,b", "<script>", "a\\", "\\N", "&lt;", "雨", "node", "graph", "1", "->", "(a)", "#"]
    names = draw(
        st.lists(st.sampled_from(awkward) | st.text(min_size=1, max_size=3), min_size=1, max_size=5, unique=True)
    )
    kinds = {pair: draw(st.integers(0, 2)) for pair in combinations(names, 2)}
    return names, *([pair for pair in kinds if kinds[pair] == kind] for kind in (1, 2))


def text_of(ending, names, directed, undirected):
    graph = MarkedGraph.of(*([tuple(map(names.index, edge)) for edge in edges] for edges in (undirected, directed)))
    try:
        return graph_writer("--output", Path("g" + ending), names)(Graph.of(graph, names))
    except InputError:
        beyond_dagitty = "\\" in "".join(names) or {"graph", "node", "constructor"} & set(names)
        assert ending == ".txt" or not all(map(str.isprintable, names)) or (ending == ".dagitty" and beyond_dagitty)
        return assume(False)


@pytest.mark.parametrize("ending", [".txt", ".dagitty", ".dot", ".graphml", ".ci"])
@given(graphs())
def test_a_graph_survives_the_round_trip(ending, graph):
    names, directed, undirected = graph
    drafts = []
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        for module in ("graphs.tetrad", "graphs.dot", "graphs.attributes", "models.model_file"):
            patch.setattr(f"cilogic.formats.{module}.build_model", lambda d: drafts.append(d) or build_model(d))
        path = Path(folder) / f"g{ending}"
        path.write_text(text_of(ending, *graph), encoding="utf-8")
        assert list(cilogic.load(path).variables) == names
    assert (list(drafts[-1].arrows), list(drafts[-1].edges)) == (directed, undirected)


@given(graphs())
def test_networkx_reads_our_graphml(graph):
    names, directed, undirected = graph
    read = nx.parse_graphml(text_of(".graphml", *graph))
    both_ways = {(*arc, True) for edge in undirected for arc in (edge, edge[::-1])}
    assert list(read) == names
    assert set(read.edges(data="undirected")) == {(*arrow, False) for arrow in directed} | both_ways


@pytest.mark.parametrize(
    ("file", "name", "message"),
    [
        ("g.png", "a", "no known ending"),
        ("g.txt", "a b", "cannot carry the name 'a b'"),
        ("g.dagitty", "node", "cannot carry the name 'node'"),
        ("g.dagitty", "a\\b", "backslashes"),
    ],
)
def test_a_writer_refuses_before_the_work(file, name, message):
    with pytest.raises(InputError, match=message):
        graph_writer("--output", Path(file), [name])


def test_the_variables_keep_the_order_of_the_input(tmp_path):
    cilogic.learn(cilogic.parse("graph C -> A <- B"), output=tmp_path / "g.dot")
    assert cilogic.load(tmp_path / "g.dot").variables == ("C", "A", "B")
