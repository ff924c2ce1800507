"""The picture of `learn`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from cilogic.commands.learn.first_lines import algorithm_used
from cilogic.commands.learn.result import LearnRecord
from cilogic.commands.learn.text import commonest_first
from cilogic.core.names import counted
from cilogic.graphs.layering import Pair
from cilogic.report.chances import leans
from cilogic.report.pictures.arrangement import Arrangement
from cilogic.report.pictures.drawing import POSSIBLE, REPAIRED, Edge, Scene, Shares, Stroke, highlight
from cilogic.report.pictures.learnt import LEAN_NOTE, likely_strokes
from cilogic.report.pictures.scenes import marked_strokes, plain_edges, scene_picture
from cilogic.report.records import LabelledTriple
from cilogic.report.wording import triple_text

MOST_TRIPLES = 6
"""More lines of notes would take more room than the graph."""


def learn_picture(result: LearnRecord, kind: str) -> bytes:
    """Draw the result of `learn`: its graph, or its skeleton if it has none, with the minimal conflict highlighted."""
    return scene_picture(learn_scene(result), kind)


def plain_picture(signs: Mapping[frozenset[str], int], result: LearnRecord, kind: str) -> bytes:
    return scene_picture(plain_scene(signs, result), kind)


def plain_scene(signs: Mapping[frozenset[str], int], result: LearnRecord) -> Scene:
    """Show the graph of `learn` alone, with the signs of its edges. A mere skeleton keeps the note that says so."""
    labels = {pair: "+" if sign > 0 else "−" for pair, sign in signs.items()}
    edges = [replace(edge, sign=labels.get(frozenset(edge.pair), "")) for edge in _learned_edges(result)]
    possible = _unordered(result.edges.possible if result.edges else ())
    edges = [replace(edge, stroke=POSSIBLE) if frozenset(edge.pair) in possible else edge for edge in edges]
    notes = [] if result.has_graph else _learn_notes(result, ())[:1]
    return Scene(_drawn(result, edges), edges, notes=notes, legend=bool(possible), arrangement=_arrangement(result))


def learn_scene(result: LearnRecord) -> Scene:
    triples = result.conflict.labels if result.conflict else ()
    conflicting = _unordered(side for triple in triples for side in (triple.nodes[:2], triple.nodes[1:]))
    strokes, shares = _special_strokes(result), _shares(result)
    edges = [
        replace(
            edge,
            stroke=strokes.get(frozenset(edge.pair), edge.stroke),
            highlighted=frozenset(edge.pair) in conflicting,
            shares=shares.get(edge.pair, Shares(0, 0, 0)) if result.bootstrap else None,
        )
        for edge in _learned_edges(result)
    ]
    fills = {name: highlight("in the minimal conflict") for triple in triples for name in triple.nodes}
    return Scene(_drawn(result, edges), edges, fills, _learn_notes(result, triples), arrangement=_arrangement(result))


def _drawn(result: LearnRecord, edges: Sequence[Edge]) -> list[str]:
    """Return the present, and of the past only what acts on it."""
    idle = set(result.past).difference(*(edge.pair for edge in edges))
    return [name for name in result.variables if name not in idle]


def _arrangement(result: LearnRecord) -> Arrangement:
    return Arrangement.of(result.tiers, result.positions)


def _unordered(pairs: Iterable[Sequence[str]]) -> set[frozenset[str]]:
    return set(map(frozenset, pairs))


def _learned_edges(result: LearnRecord) -> list[Edge]:
    graph = result.graph
    if result.pag is not None:
        return marked_strokes(result.pag)
    if result.firm is not None:
        return likely_strokes(result.likely, result.past)
    if graph is None:
        meaning = "edge not yet removed" if result.status == "unknown" else "edge of the skeleton"
        edges = plain_edges(result.skeleton, Stroke(meaning))
    else:
        edges = plain_edges(
            graph.directed, Stroke("arrow" if algorithm_used(result).shows_one_class else "forced arrow"), directed=True
        )
        edges += plain_edges(graph.undirected, Stroke("undirected edge"))
    drawn = _unordered(edge.pair for edge in edges)
    possible = result.edges.possible if result.edges else []
    return edges + plain_edges((pair for pair in possible if frozenset(pair) not in drawn), POSSIBLE)


def _special_strokes(result: LearnRecord) -> dict[frozenset[str], Stroke]:
    marked = []
    if result.repair:
        marked.append((result.repair.edges, REPAIRED))
    if result.edges:
        marked.append((result.edges.possible, POSSIBLE))
    return {frozenset(pair): stroke for pairs, stroke in marked for pair in pairs}


def _shares(result: LearnRecord) -> dict[Pair, Shares]:
    shares = {}
    for found in commonest_first(result):
        a, b = found.pair
        shares[a, b] = Shares(found.edge, found.forward, found.backward)
        shares[b, a] = Shares(found.edge, found.backward, found.forward)
    return shares


def _learn_notes(result: LearnRecord, triples: Sequence[LabelledTriple]) -> list[str]:
    notes, algorithm, conflict = [], algorithm_used(result), result.conflict
    if not result.has_graph:
        why = (
            f"No {'MAG' if result.latent else 'DAG'} fits"
            if result.status == "conflict" and result.complete
            else "The work was cut short"
        )
        drawn = "the variables are" if not algorithm.label_rule and not result.skeleton else "the skeleton is"
        notes.append(f"{why}, so only {drawn} drawn.")
    if algorithm.shows_one_class and result.status == "ambiguous" and result.firm is None:
        notes.append("This is one of several classes that are equally good.")
    if conflict:
        dropped = [triple.nodes for triple in result.repair.dropped] if result.repair else []
        reasons = [
            triple_text(triple) + (" (dropped by the repair)" if triple.nodes in dropped else "")
            for triple in triples[:MOST_TRIPLES]
        ]
        rest = [
            (len(triples) - len(reasons), "more label", None),
            (len(conflict.knowledge), "line of knowledge", "lines of knowledge"),
            (len(conflict.facts), "fact", None),
        ]
        reasons += [counted(number, noun, plural) for number, noun, plural in rest if number]
        notes += ["A minimal conflict:", *(f"• {reason}" for reason in reasons)]
    if result.bootstrap:
        notes.append(
            f"On each edge: the share of {counted(result.bootstrap.resamples, 'resample')} that hold it, "
            "then the shares in which it points each way."
        )
    elif any(leans(found) and found.pair[0] not in result.past for found in result.lines):
        notes.append(LEAN_NOTE)
    return notes
