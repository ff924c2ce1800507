"""A graph, written for another tool."""

import html
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from cilogic.core.errors import InputError
from cilogic.core.names import written
from cilogic.formats.graphs.attributes import MARK_KEYS
from cilogic.formats.models.drawings import MARKS, signed_edges
from cilogic.graphs.graph import Graph

_NOT_TEXT = r"^\Z|[\ud800-\udfff]"
_CONTROL = _NOT_TEXT + r"|[\x00-\x1f\x7f-\x9f\ufffe\uffff]"


class _Format(NamedTuple):
    title: str
    lines: Callable[[Graph, Sequence[str]], list[str]]
    refused: str = _CONTROL
    reason: str = "control characters"


def graph_writer(option: str, path: Path, variables: Sequence[str]) -> Callable[[Graph], str]:
    """Return what turns a graph into the text for `path`, if its format can carry the names. They keep this order.

    >>> graph = Graph(undirected=[("A", "B")], nodes=["C"])
    >>> print(graph_writer("--output", Path("g.ci"), ["C", "B", "A"])(graph), end="")
    variables C, B, A
    graph A -- B
    graph C
    """
    chosen = _FORMATS.get(path.suffix.lower())
    if chosen is None:
        raise InputError(f"{option}: {path} has no known ending. End it in one of {', '.join(_FORMATS)}.")
    for name in variables:
        if re.search(chosen.refused, name):
            raise InputError(
                f"{option}: {chosen.title} cannot carry the name {name!r}, since its names have no {chosen.reason}. "
                "Rename the variable, or choose another format."
            )
    return lambda graph: "\n".join(chosen.lines(graph, variables)) + "\n"


def _quoted(name: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", name) + '"'


def _tetrad(graph: Graph, names: Sequence[str]) -> list[str]:
    edges = (f"{n}. {a} {sign:->3} {b}" for n, (a, sign, b) in enumerate(signed_edges(graph), 1))
    return ["Graph Nodes:", ";".join(names), "", "Graph Edges:", *edges]


def _dagitty(graph: Graph, names: Sequence[str]) -> list[str]:
    edges = (f"{_quoted(a)} {sign.replace('o', '@')} {_quoted(b)}" for a, sign, b in signed_edges(graph))
    kind = graph.kind if graph.kind in ("mag", "pag") else "pdag" if graph.undirected else "dag"
    return [kind + " {", *map(_quoted, names), *edges, "}"]


_DOT_STYLES = {
    "->": "",
    "--": " [dir=none]",
    "<->": " [dir=both]",
    "o->": " [dir=both, arrowtail=odot]",
    "o-o": " [dir=both, arrowtail=odot, arrowhead=odot]",
    "--o": " [arrowhead=odot]",
}


def _dot(graph: Graph, names: Sequence[str]) -> list[str]:
    # Graphviz expands entities such as `&lt;` in what it draws.
    labels = {name: f" [label={_quoted(name.replace('&', '&amp;'))}]" for name in names if "&" in name}
    return [
        "digraph {",
        *(f"  {_quoted(name)}{labels.get(name, '')};" for name in names),
        *(f"  {_quoted(a)} -> {_quoted(b)}{_DOT_STYLES[sign]};" for a, sign, b in signed_edges(graph)),
        "}",
    ]


def _graphml(graph: Graph, names: Sequence[str]) -> list[str]:
    """networkx refuses a mixed graph, so an undirected edge is two opposite arcs, each marked `undirected`."""
    marked = any(sign not in ("->", "--") for _, sign, _ in signed_edges(graph))
    keys = dict.fromkeys(MARK_KEYS if marked else (), "string")
    arcs = []
    for a, sign, b in signed_edges(graph):
        data = {"undirected": "true" if sign == "--" else "false"} | dict(zip(keys, MARKS[sign], strict=False))
        inside = "".join(f'<data key="{key}">{value}</data>' for key, value in data.items())
        for source, target in [(a, b), (b, a)] if sign == "--" else [(a, b)]:
            arcs.append(f'    <edge source="{html.escape(source)}" target="{html.escape(target)}">{inside}</edge>')
    return [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(
            f'  <key id="{key}" for="edge" attr.name="{key}" attr.type="{kind}"/>'
            for key, kind in ({"undirected": "boolean"} | keys).items()
        ),
        '  <graph edgedefault="directed">',
        *(f'    <node id="{html.escape(name)}"/>' for name in names),
        *arcs,
        "  </graph>",
        "</graphml>",
    ]


def _model_file(graph: Graph, names: Sequence[str]) -> list[str]:
    joined = {name for a, _, b in signed_edges(graph) for name in (a, b)}
    return [
        "variables " + ", ".join(map(written, names)),
        *(f"graph {written(a)} {sign} {written(b)}" for a, sign, b in signed_edges(graph)),
        *(f"graph {written(name)}" for name in names if name not in joined),
    ]


_FORMATS = {
    ".txt": _Format(
        "Tetrad's format",
        _tetrad,
        _CONTROL + r"|[\s,;]|^//|^\(.*\)$|^Nodes:$",
        "spaces, commas, semicolons, control characters, enclosing parentheses or leading `//`",
    ),
    ".dagitty": _Format(
        "dagitty",
        _dagitty,
        _CONTROL + r"|\\|^(graph|node|constructor)$",
        "control characters or backslashes, and none is `graph`, `node` or `constructor`",
    ),
    ".dot": _Format("DOT", _dot),
    ".gv": _Format("DOT", _dot),
    ".graphml": _Format("GraphML", _graphml),
    ".ci": _Format("a model file", _model_file, _NOT_TEXT, "broken characters"),
}
