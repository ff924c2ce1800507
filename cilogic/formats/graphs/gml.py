"""GML, as networkx, igraph and DoWhy write it."""

import html
import re
from typing import Any

from cilogic.formats.grammars import line_at, parse_tree
from cilogic.formats.graphs.attributes import Item, listed_model, yed_direction
from cilogic.sources.model import Model

OPENING = r'(?:(?:creator|version)\s+(?:"[^"]*"|\S+)\s+)*graph\s*\[\s*(?:#.*\n\s*)*\w++\s*[\w"\[]'

# DoWhy writes `directed 1node[`, so a number needs no blank after it.
_GRAMMAR = r"""
start: _entry*
_entry: pair | block
pair: KEY (VALUE | KEY)
block: KEY "[" _entry* "]"
KEY: /[^\W\d]\w*/
VALUE: /"[^"]*"|[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|[+-](?:INF|Inf)/
%ignore /\s+|#[^\n]*/
"""
_ADVICE = 'GML looks like `graph [ directed 1 node [ id 0 label "A" ] node [ id 1 ] edge [ source 0 target 1 ] ]`.'
_SINGLE = ("id", "label", "source", "target", "directed")


def read_gml(text: str, place: str) -> Model:
    graphs = _blocks(parse_tree(_GRAMMAR, text, place, _ADVICE))
    if not graphs:
        line_at(place, 1).fail(f"there is no graph. {_ADVICE}")
    for block in graphs:
        if block is not graphs[0] or block.children[0].lower() != "graph":
            _item(block, place).line.fail(f"this `{block.children[0]}` is not part of one plain graph. Remove it.")
    nodes, edges = list[tuple[str, Item]](), list[Item]()
    for block in _blocks(graphs[0]):
        kind, item = block.children[0].lower(), _item(block, place)
        if kind == "node":
            nodes.append((item.attributes.get("label") or item.attributes.get("name") or item.need("id"), item))
        elif kind == "edge":
            edges.append(_as_drawn(item, block))
        elif _blocks(block) or item.attributes.keys() & {"id", "source", "target"}:
            item.line.fail(f"`{kind}` is neither `node` nor `edge`. Correct or remove it.")
        for inner in _blocks(block):
            if inner.children[0].lower() in ("graph", "node", "edge"):
                _item(inner, place).line.fail(f"this `{inner.children[0]}` is inside a `{kind}`. Close that with `]`.")
    graph = _item(graphs[0], place)
    return listed_model(place, graph, nodes, edges, graph.says("directed"))


def _blocks(tree: Any) -> list[Any]:
    return [child for child in tree.children if getattr(child, "data", "") == "block"]


def _as_drawn(edge: Item, block: Any) -> Item:
    for inner in _blocks(block):
        if inner.children[0] == "graphics":
            shapes = dict(child.children for child in inner.children[1:] if child.data == "pair")
            ends = (shapes.get(key, "").strip('"') or None for key in ("sourceArrow", "targetArrow"))
            return Item({**yed_direction(*ends), **edge.attributes}, edge.line)
    return edge


def _item(block: Any, place: str) -> Item:
    attributes: dict[str, str] = {}
    for key, value in (child.children for child in block.children[1:] if child.data == "pair"):
        if key.lower() in attributes and key.lower() in _SINGLE:
            line_at(place, key.line).fail(f"`{key}` is given twice. Give it once.")
        attributes[key.lower()] = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), value.strip('"'))
    return Item(attributes, line_at(place, block.children[0].line))
