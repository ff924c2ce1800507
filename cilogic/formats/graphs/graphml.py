"""GraphML, read with expat because it gives each element's line."""

import re
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from cilogic.core.errors import InputError
from cilogic.formats.grammars import line_at
from cilogic.formats.graphs.attributes import Item, listed_model
from cilogic.formats.tokens import Line
from cilogic.sources.model import Model

OPENING = r"(?:<[?!][^>]*>\s*)*<graphml\b"


@dataclass
class _Element:
    tag: str
    attributes: dict[str, str]
    line: Line
    text: str = ""
    children: list["_Element"] = field(default_factory=list)


def read_graphml(text: str, place: str) -> Model:
    elements = _elements(text, place)
    graphs, keys = ([element for element in elements if element.tag == tag] for tag in ("graph", "key"))
    if not graphs:
        raise InputError(f"{place}: the graph has no nodes. List each as a <node> in a <graph>.")
    graph = graphs[0]
    inside = {id(element) for element in graph.children}
    for element in elements:
        known = element.tag in ("node", "edge", "data", "desc", "key")
        stray = element.tag in ("graph", "node", "edge", "hyperedge") and element is not graph
        misplaced = not known if id(element) in inside else stray
        if misplaced:
            element.line.fail(f"this <{element.tag}> is not part of one plain graph. Remove it.")
    default = graph.attributes.get("edgedefault", "directed")
    if default not in ("directed", "undirected"):
        graph.line.fail(f"edgedefault={default!r} is not a direction. Use directed or undirected.")
    nodes, edges = (_items(graph, tag, keys) for tag in ("node", "edge"))
    return listed_model(place, list(zip(_names(nodes), nodes, strict=True)), edges, default == "directed")


def _items(graph: _Element, tag: str, keys: list[_Element]) -> list[Item]:
    """An element's attributes are its own, then its <data>, then the defaults of their keys."""
    meanings, defaults = dict[str, str](), dict[str, str]()
    for key in keys:
        name = key.attributes.get("id", "")
        meanings[name] = key.attributes.get("attr.name", name).lower()
        if key.attributes.get("for", "all") in (tag, "all"):
            defaults |= [(meanings[name], child.text) for child in key.children if child.tag == "default"]
    items = []
    for element in (element for element in graph.children if element.tag == tag):
        data = ((child.attributes.get("key", ""), child.text) for child in element.children)
        stated = {meanings.get(key, key): text for key, text in data}
        items.append(Item(defaults | stated | element.attributes, element.line))
    return items


def _names(nodes: list[Item]) -> list[str]:
    """igraph and Gephi number their nodes, and keep the names as data."""
    ids = [node.need("id") for node in nodes]
    labels = [(node.attributes.get("name") or node.attributes.get("label", "")).strip() for node in nodes]
    numbered = all(re.fullmatch(r"n?[0-9]+", name) for name in ids)
    return labels if numbered and all(labels) and len(set(labels)) == len(ids) else ids


def _elements(text: str, place: str) -> list[_Element]:
    """Return every element, in the order of the file."""
    parser = expat.ParserCreate(namespace_separator=" ")
    elements, inside = list[_Element](), [_Element("", {}, line_at(place, 1))]

    def enter(tag: str, attributes: dict[str, str]) -> None:
        element = _Element(tag.split(" ")[-1], attributes, line_at(place, parser.CurrentLineNumber))
        for holder in (elements, inside[-1].children, inside):
            holder.append(element)

    def keep(characters: str) -> None:
        inside[-1].text += characters

    def refuse_entity(*_: object) -> NoReturn:
        line_at(place, parser.CurrentLineNumber).fail("GraphML declares no entities. Write the text in its place.")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = enter, lambda _: inside.pop()
    parser.CharacterDataHandler, parser.EntityDeclHandler = keep, refuse_entity
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        line_at(place, error.lineno).fail(f"this is not XML: {expat.ErrorString(error.code)}. Export the graph again.")
    return elements
