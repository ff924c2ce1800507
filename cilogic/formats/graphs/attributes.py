"""What the attributes of graphs, nodes and edges mean. They mean the same in DOT, GML, GraphML and networkx."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cilogic.core.errors import InputError
from cilogic.formats.models.drawings import MARKS, SIGNS
from cilogic.formats.models.model_file import build_model, require_known
from cilogic.formats.models.syntax import Draft
from cilogic.formats.tokens import Line
from cilogic.graphs.marked import Mark
from cilogic.sources.model import Model

MARK_KEYS = ("source_mark", "target_mark")
DIRECTIONS = ("forward", "back", "both", "none")
_NO = ("false", "0", "0.0", "no")
_MISSING = ("", "nan", "na", "<na>", "none")
"""What a flag holds on the other nodes or edges, when a data frame or igraph gave it to only some."""
_SHAPES: dict[str, Mark] = {"none": "tail", "odot": "circle"}


class Item(NamedTuple):
    """A node or an edge. The keys of its attributes are in lower case."""

    attributes: Mapping[str, str]
    line: Line

    def says(self, key: str, default: bool = False) -> bool:
        value = self.attributes.get(key, "").strip().lower()
        return default if value in _MISSING else value not in _NO

    def need(self, key: str) -> str:
        return self.attributes.get(key) or self.line.fail(f"this node or edge has no {key}. Give it one.")


class Arc(NamedTuple):
    """An edge between the ids of two nodes, with the sign that it has unless its attributes say otherwise."""

    source: str
    sign: str
    target: str
    edge: Item


def is_invisible(item: Item) -> bool:
    return "invis" in item.attributes.get("style", "")


def yed_direction(source: str | None, target: str | None) -> dict[str, str]:
    """yEd keeps an edge's arrowheads apart from its source and target. Return them as DOT's attributes."""
    tail, head = ("none" if shape in (None, "none") else "normal" for shape in (source, target))
    return {"dir": "both", "arrowtail": tail, "arrowhead": head} if source or target else {}


def node_names(ids: Sequence[str], nodes: Sequence[Item], keys: Sequence[str] = ("name", "label")) -> list[str]:
    """Programs often number their nodes, and keep the names as attributes. In DOT the label `\\N` means the id."""
    stated = ([node.attributes.get(key, "").strip() for key in keys] for node in nodes)
    names = [next((name for name in choices if name not in ("", "\\N")), "") for choices in stated]
    numbered = all(re.fullmatch(r"n?[0-9]+", name) for name in ids)
    return names if numbered and all(names) and len(set(names)) == len(ids) else list(ids)


def listed_model(
    place: str, graph: Item, nodes: Sequence[tuple[str, Item]], edges: Sequence[Item], directed: bool
) -> Model:
    """Return the graph of named nodes that each have an `id`, and of edges that each have a `source` and a `target`."""
    if not nodes:
        raise InputError(f"{place}: the graph has no nodes. List each node inside the graph.")
    by_id = dict[str, tuple[str, Item]]()
    for name, node in nodes:
        if node.need("id") in by_id:
            node.line.fail(f"two nodes have the id {node.need('id')!r}. Give each its own.")
        by_id[node.need("id")] = name, node
    for edge in edges:
        for end in ("source", "target"):
            require_known(edge.need(end), by_id, edge.line)
    arcs = [Arc(edge.need("source"), "->" if directed else "--", edge.need("target"), edge) for edge in edges]
    return build_model(attributed_draft(place, graph, by_id, arcs))


def attributed_draft(place: str, graph: Item, nodes: Mapping[str, tuple[str, Item]], arcs: Sequence[Arc]) -> Draft:
    """Return what the attributes say. Each node is listed under its id, with its name."""
    draft = Draft(place)
    far_marks = {(arc.source, arc.target): arc.edge.attributes.get("mark") for arc in arcs}
    arcs = [arc._replace(sign=_sign(arc, far_marks)) for arc in arcs if not is_invisible(arc.edge)]
    if any(_paired_sign(arc, far_marks) for arc in arcs):
        draft.kind = "pag"
    draft.take_kind(graph.attributes.get("kind"))
    shared = dict(_two_headed(nodes, arcs))
    # causal-learn numbers its nodes, sets these two, and draws only latent nodes as squares.
    by_causal_learn = graph.attributes.get("fontsize") == "18" and "dpi" in graph.attributes
    for key, (name, node) in nodes.items():
        if key not in shared:
            square = by_causal_learn and key.isdigit() and node.attributes.get("shape") == "square"
            _add_node(draft, name, node, square)
    for source, sign, target, edge in [*(arc for arc in arcs if arc.source not in shared), *shared.values()]:
        a, b = nodes[source][0], nodes[target][0]
        if not (sign == "--" and (b, a) in draft.edges):
            draft.add_edge(a, sign, b, edge.line)
    return draft


def _add_node(draft: Draft, name: str, node: Item, looks_latent: bool) -> None:
    """Add a node, with the marks by which dagitty and DoWhy say that it is not observed."""
    if name in draft.nodes:
        node.line.fail(f"the node {name!r} is already on line {draft.nodes[name].number}. Give each its own name.")
    draft.nodes[name] = node.line
    labelled = re.fullmatch(r"unobserved confounders?", node.attributes.get("label", "").strip().lower())
    if node.says("latent") or node.says("unobserved") or not node.says("observed", not (looks_latent or labelled)):
        draft.hide(name, "latent", node.line)
    # Cytoscape gives each node a SUID, and its `selected` says only that the node was highlighted.
    if node.says("selected") and "suid" not in node.attributes:
        draft.hide(name, "selection", node.line)


def _two_headed(nodes: Mapping[str, tuple[str, Item]], arcs: Sequence[Arc]) -> Iterator[tuple[str, Arc]]:
    """Yield each latent cause that `Graph.to_networkx` put in place of an edge, with that edge, unless it was changed."""
    touching = defaultdict(list)
    for arc in arcs:
        touching[arc.source].append(arc)
        touching[arc.target].append(arc)
    causes = dict.fromkeys(key for key, (_, node) in nodes.items() if node.says("two_headed") and node.says("latent"))
    for cause in causes:
        ends = [arc.target for arc in touching[cause] if arc.sign == "->" and arc.target not in causes]
        if len(ends) == len(touching[cause]) == 2:
            yield cause, Arc(ends[0], "<->", ends[1], nodes[cause][1])


def _sign(arc: Arc, far_marks: Mapping[tuple[str, str], str | None]) -> str:
    edge = arc.edge
    if all(marks := [edge.attributes.get(key) for key in MARK_KEYS]):
        return _marked_sign(*marks) or edge.line.fail(
            f"the edge from {arc.source!r} to {arc.target!r} has an unknown mark. Use tail, arrow or circle."
        )
    if paired := _paired_sign(arc, far_marks):
        return paired
    if edge.says("bidirected"):
        return "<->"
    if arc.sign not in ("->", "--"):
        return arc.sign
    plain = edge.says("undirected") or not edge.says("directed", default=arc.sign == "->")
    return _drawn_sign(edge.attributes, "none" if plain else "forward")


def _paired_sign(arc: Arc, far_marks: Mapping[tuple[str, str], str | None]) -> str | None:
    """`Graph.to_networkx` gives each edge of a MAG or PAG both ways, with the `mark` at its end."""
    return _marked_sign(far_marks.get((arc.target, arc.source)), far_marks[arc.source, arc.target])


def _marked_sign(*stated: str | None) -> str | None:
    return next((sign for sign, marks in MARKS.items() if marks == stated), None)


def _drawn_sign(stated: Mapping[str, str], default: str) -> str:
    """Return the sign of the edge that Graphviz would draw."""
    direction = stated.get("dir", "").lower()
    direction = direction if direction in DIRECTIONS else default
    tail = stated.get("arrowtail", "normal") if direction in ("back", "both") else "none"
    head = stated.get("arrowhead", "normal") if direction in ("forward", "both") else "none"
    return SIGNS[_SHAPES.get(tail, "arrow"), _SHAPES.get(head, "arrow")]
