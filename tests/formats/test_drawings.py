"""What a file's edges mean: one graph, a class of DAGs, or a PAG. Expected values come from brute force."""

import random
from pathlib import Path

import networkx as nx
import pytest

import cilogic
from cilogic.core.errors import InputError
from cilogic.core.facts import Statement
from cilogic.formats.graphs.dot import read_dagitty, read_dot
from cilogic.formats.graphs.graphml import read_graphml
from cilogic.formats.graphs.tetrad import read_graph
from cilogic.formats.graphs.writers import graph_writer
from cilogic.formats.models.model_file import parse_model
from cilogic.graphs.ancestral import mag_of, projection
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import Dag, MarkedGraph
from cilogic.graphs.pags import pag_of
from oracles.brute_mags import common_marks, heads, mag_classes, statements


@pytest.mark.parametrize(
    ("text", "kind", "marks"),
    [
        ("dag { a -> b }", "dag", ("tail", "arrow")),
        ("dag { a <-> b }", "drawn", ("arrow", "arrow")),
        ("mag { a -> b }", "mag", ("tail", "arrow")),
        ("pdag { a -- b }", "class", ("tail", "tail")),
        ("pag { a <-@ b }", "pag", ("arrow", "circle")),
        ("pag { a -> b }", "pag", ("tail", "arrow")),
    ],
)
def test_the_graph_is_kept_as_drawn(write, text, kind, marks):
    model = cilogic.load(write(text, "g.dagitty"))
    assert (model.graph.kind, model.graph.numbered.marks(0, 1)) == (kind, marks)
    assert (model.mag is None) == (kind in ("class", "pag"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pag { a @-> b @-@ c }", "a o-> b o-o c leaves open whether b is a collider"),
        ("pag { a @-@ b @-@ c @-@ d @-@ a }", "chordless cycle a o-o b o-o c o-o d o-o a"),
        ("pag { a -> b -> c; a <-> c }", "a is an ancestor of c"),
        ("pag { a @-> b <-@ c; b @-> d }", "whether b is a collider"),
        ("pag { {a c} @-> b; {a b c} @-@ d }", "d o-o b has a circle at b.* d o-> b"),
        ("pag { a @-> b; b <-> c; b -> d; c @-> d }", "has a circle at c"),
        ("pag { a @-> b; b @-> a }", "two edges"),
        ("pag { a -- b }", "only selection"),
        ("mag { a -- b }", "only selection"),
        ("pag { u [latent] u @-> b }", "only observed"),
        ("mag { a -> b; a <-> b }", "no MAG, because a is an ancestor of b"),
        ("mag { a <-> b <-> c <-> d; b -> d; c -> a }", "no set separates a and d"),
    ],
)
def test_what_is_no_pag_or_mag_is_refused_with_the_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        cilogic.facts(write(text, "g.dagitty"))


READERS = {".txt": read_graph, ".dagitty": read_dagitty, ".dot": read_dot, ".graphml": read_graphml, ".ci": parse_model}


def reloaded(graph, names, ending):
    return READERS[ending](graph_writer("--output", Path("g" + ending), names)(Graph.of(graph, names, "pag")), "g")


def pag_over(members):
    common, circles = common_marks(members)
    return MarkedGraph.of(heads(*members[0]), common, circles)


def marks_of(graph):
    return graph.edges, graph.heads, graph.circles


@pytest.mark.parametrize("ending", READERS)
def test_every_pag_on_four_variables_loads_again(ending):
    for found, members in mag_classes(4).items():
        model = reloaded(pag := pag_over(members), "ABCo", ending)
        assert marks_of(model.graph.numbered) == marks_of(pag)
        assert {claim for claim in statements(4) if model.content.independent(Statement(*claim))} == found
        assert not model.knowledge.rules


@pytest.mark.parametrize("seed", range(15))
def test_larger_pags_load_again(seed):
    dag = nx.gnp_random_graph(30, 0.1, seed=seed)
    order = random.Random(seed).sample(range(30), 30)
    mag = mag_of(projection(Dag(30, [(order[a], order[b]) for a, b in dag.edges]), 22))
    model = reloaded(pag := pag_of(mag), [f"V{v:02}" for v in range(22)], list(READERS)[seed % 5])
    assert model.graph.numbered == pag == pag_of(model.graph.mag)


def test_marks_beyond_the_class_are_kept_as_knowledge():
    rng = random.Random(0)
    for found, members in mag_classes(4).items():
        if not (circles := sorted(common_marks(members)[1])):
            continue
        for _ in range(4):
            known, truth = rng.sample(circles, min(len(circles), rng.randint(1, 3))), heads(*rng.choice(members))
            fitting = [mag for mag in members if all((end in heads(*mag)) == (end in truth) for end in known)]
            model = reloaded(pag_over(fitting), "ABCD", ".dagitty")
            assert {claim for claim in statements(4) if model.content.independent(Statement(*claim))} == found
            rules = model.knowledge.rules
            assert [mag for mag in members if all(((r.a, r.b) in mag[0]) == r.required for r in rules)] == fitting


def test_networkx_keeps_the_marks_of_our_graphml():
    pag = MarkedGraph.of((), [(0, 1), (1, 2), (2, 1), (3, 2)], [(1, 0), (2, 3)])
    read = nx.parse_graphml(graph_writer("--output", Path("g.graphml"), "ABCD")(Graph.of(pag, "ABCD", "pag")))
    assert read.edges["A", "B"] == {"undirected": False, "source_mark": "circle", "target_mark": "arrow"}
    assert cilogic.load(read).graph.numbered == pag
    assert cilogic.load(cilogic.learn(read, latent=True).to_networkx()).graph.numbered == pag
