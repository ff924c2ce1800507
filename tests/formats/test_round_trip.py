"""A graph of any kind comes back the same from every format and object, or is refused when it is written."""

import json
import random
from collections import Counter
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cilogic
from cilogic import Graph, InputError
from cilogic.core.names import in_name_order
from cilogic.formats.graphs.writers import graph_writer
from cilogic.graphs.ancestral import mag_of, projection
from cilogic.graphs.marked import Dag
from cilogic.graphs.pags import pag_of

ENDINGS = [".txt", ".dagitty", ".dot", ".gv", ".graphml", ".ci", ".json"]
KINDS = ["dag", "class", "mag", "pag", "pag with no circle", "drawn"]
CARRIED = [
    *("A", "X10", "U1", "o", "0", "1", "n0", "n1", "1.", "-1", "..."),
    *("雨", "é", "a.b", "a:b", "a[t-1]", "x(1)", "[", "]"),
    *("pl", "nl", "kind", "pag", "latent", "select", "edge", "strict", "subgraph", "addtemporal", "nan", "None", "->"),
    *('a"b', '"a"', "'", "#", "<b>", "a=b", "_||_", "{", "/*", "*/", "a//b", "@"),
]
"""Names that every format can carry."""
AWKWARD = [
    "[Na]",
    "&lt;",
    "(a)",
    "a b",
    " a",
    "a,b",
    "a;b",
    "a\\",
    "\\N",
    "a\nb",
    "a\tb",
    "//",
    "-->",
    "node",
    "graph",
    "dag {",
]


def random_graph(rng, kind):
    names = in_name_order(
        rng.sample(CARRIED + AWKWARD * rng.randint(0, 1), rng.randint(2 if kind == "class" else 1, 5))
    )
    size = len(names) + (2 if kind.startswith(("mag", "pag")) else 0)
    pairs = list(combinations(rng.sample(range(size), size), 2))
    dag = Dag(size, [pair for pair in pairs if rng.random() < 0.5])
    if kind == "dag":
        return Graph.of(dag, names, "dag")
    if kind == "class":
        # With no undirected edge a class has one DAG, and is read as that DAG.
        return Graph.of(dag.cpdag(), names) if dag.cpdag().undirected else random_graph(rng, kind)
    if kind == "drawn":
        hidden = rng.sample(names, rng.randrange(len(names)))
        edges = [[(names[a], names[b]) for a, b in some] for some in (dag.directed, pairs[: rng.randint(0, 2)])]
        graph = Graph(edges[0], bidirected=edges[1], nodes=names, latent=hidden[::2], selected=hidden[1::2])
        return graph if graph.kind == kind else random_graph(rng, kind)
    mag = mag_of(projection(dag, len(names)))
    return Graph.of(pag_of(mag) if kind == "pag" else mag, names, kind[:3])


@pytest.mark.parametrize("kind", KINDS)
def test_every_graph_comes_back_the_same_or_is_refused_when_written(tmp_path, kind):
    rng, refused = random.Random(kind), Counter()
    for _ in range(25):
        graph = random_graph(rng, kind)
        order = rng.sample(graph.observed, len(graph.observed))
        for ending in ENDINGS:
            path = tmp_path / f"g{ending}"
            try:
                text = graph_writer("--output", path, order)(graph)
            except InputError:
                assert not set(graph.nodes).isdisjoint(AWKWARD)
                refused[ending] += 1
                continue
            path.write_text(text, encoding="utf-8")
            model = cilogic.load(path)
            assert (model.graph, list(model.variables)) == (graph, order), text
            if ending == ".graphml":
                assert cilogic.load(nx.parse_graphml(text)).graph == graph, text
        assert cilogic.load(graph).graph == cilogic.load(graph.to_networkx()).graph == graph
        if set(graph.nodes).isdisjoint(AWKWARD):
            for save, name in ((nx.write_graphml_xml, "n.graphml"), (nx.write_gml, "n.gml")):
                save(graph.to_networkx(), tmp_path / name)
                assert cilogic.load(tmp_path / name).graph == graph, name
    assert refused[".txt"] > refused[".ci"] == refused[".json"] == 0


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_saved_pag_with_no_circle_identifies_no_effect(tmp_path, ending):
    hidden, price, sales = np.random.default_rng(0).normal(size=(3, 200))
    rows = pd.DataFrame({"price": hidden + price, "sales": 1.5 * hidden + price / 2 + sales})
    cilogic.learn(rows, latent=True, knowledge=["require price -> sales"], output=tmp_path / f"g{ending}")
    assert cilogic.effect(rows, graph=tmp_path / f"g{ending}", cause="price", outcome="sales").status == "unidentified"


def test_the_json_of_a_graph_keeps_its_hidden_nodes(write):
    graph = Graph([("U", "A"), ("U", "B"), ("A", "S")], bidirected=[("A", "B")], latent=["U"], selected=["S"])
    assert cilogic.load(write(json.dumps(graph.to_dict()), "g.json")).graph == graph


def test_a_cause_that_stood_for_an_edge_stays_a_node_once_it_is_changed():
    exported = Graph(bidirected=[("A", "B")], nodes=["C"]).to_networkx()
    exported.add_edge("U1", "C")
    assert cilogic.load(exported).graph == Graph([("U1", v) for v in "ABC"], latent=["U1"])


def test_a_name_that_tetrad_would_take_for_a_selection_node_is_refused():
    with pytest.raises(InputError, match=r"cannot carry the name '\[Na\]'"):
        graph_writer("--output", Path("g.txt"), ["[Na]"])
