"""GraphML, read with expat because it gives each element's line."""

from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from cilogic.core.errors import InputError
from cilogic.formats.grammars import line_at
from cilogic.formats.graphs.attributes import Item, listed_model, node_names, yed_direction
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
    nodes, edges = ([_item(child, keys) for child in graph.children if child.tag == tag] for tag in ("node", "edge"))
    names = node_names([node.need("id") for node in nodes], nodes)
    return listed_model(place, _item(graph, keys), list(zip(names, nodes, strict=True)), edges, default == "directed")


def _item(element: _Element, keys: list[_Element]) -> Item:
    """An element's attributes are its own, then its <data>, then the defaults of their keys."""
    meanings, defaults = dict[str, str](), dict[str, str]()
    for key in keys:
        name = key.attributes.get("id", "")
        meanings[name] = key.attributes.get("attr.name", name).lower()
        if key.attributes.get("for", "all") in (element.tag, "all"):
            defaults |= [(meanings[name], child.text) for child in key.children if child.tag == "default"]
    data = ((child.attributes.get("key", ""), child.text) for child in element.children if child.tag == "data")
    stated = {meanings.get(key, key): text for key, text in data}
    return Item(defaults | _drawn_by_yed(element) | stated | element.attributes, element.line)


def _drawn_by_yed(element: _Element) -> dict[str, str]:
    """yEd keeps a node's label and an edge's arrowheads in a shape inside the <data>."""
    for part in (part for data in element.children for shape in data.children for part in shape.children):
        if part.tag == "NodeLabel" and part.text.strip():
            return {"label": part.text}
        if part.tag == "Arrows":
            return yed_direction(part.attributes.get("source"), part.attributes.get("target"))
    return {}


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
