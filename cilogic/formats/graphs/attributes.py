"""What the attributes of nodes and edges mean, in the formats that have them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cilogic.core.errors import InputError
from cilogic.formats.models.drawings import MARKS
from cilogic.formats.models.model_file import build_model, require_known
from cilogic.formats.models.syntax import Draft
from cilogic.formats.tokens import Line
from cilogic.sources.model import Model

MARK_KEYS = ("source_mark", "target_mark")
_NO = ("false", "0", "0.0", "no")


class Item(NamedTuple):
    """A node or an edge. The keys of its attributes are in lower case."""

    attributes: Mapping[str, str]
    line: Line

    def says(self, key: str, default: bool = False) -> bool:
        value = self.attributes.get(key, "").strip().lower()
        return value not in _NO if value else default

    def need(self, key: str) -> str:
        return self.attributes.get(key) or self.line.fail(f"this node or edge has no {key}. Give it one.")


def add_node(draft: Draft, name: str, node: Item) -> None:
    """Add a node, with the marks by which dagitty and DoWhy say that it is not observed."""
    if name in draft.nodes:
        node.line.fail(f"the node {name!r} is already on line {draft.nodes[name].number}. Give each its own name.")
    draft.nodes[name] = node.line
    if node.says("latent") or node.says("unobserved") or not node.says("observed", default=True):
        draft.hide(name, "latent", node.line)
    if node.says("selected"):
        draft.hide(name, "selection", node.line)


def marked_sign(attributes: Mapping[str, object]) -> str | None:
    """Return the sign of an edge whose attributes give the mark at each end."""
    stated = tuple(map(attributes.get, MARK_KEYS))
    return next((sign for sign, marks in MARKS.items() if marks == stated), None)


def listed_model(place: str, nodes: Sequence[tuple[str, Item]], edges: Sequence[Item], directed: bool) -> Model:
    """Return the graph of named nodes that each have an `id`, and of edges that each have a `source` and a `target`."""
    if not nodes:
        raise InputError(f"{place}: the graph has no nodes. List each node inside the graph.")
    draft, names = Draft(place), dict[str, str]()
    for name, node in nodes:
        if names.setdefault(node.need("id"), name) != name:
            node.line.fail(f"two nodes have the id {node.need('id')!r}. Give each its own.")
        add_node(draft, name, node)
    for edge in edges:
        for end in ("source", "target"):
            require_known(edge.need(end), names, edge.line)
        a, b = names[edge.need("source")], names[edge.need("target")]
        plain = edge.says("undirected") or not edge.says("directed", default=directed)
        sign = marked_sign(edge.attributes)
        if sign is None and all(map(edge.attributes.get, MARK_KEYS)):
            edge.line.fail(f"the edge from {a!r} to {b!r} has an unknown mark. Use tail, arrow or circle.")
        sign = sign or ("<->" if edge.says("bidirected") else "--" if plain else "->")
        if not (sign == "--" and (b, a) in draft.edges):
            draft.add_edge(a, sign, b, edge.line)
    return build_model(draft)
