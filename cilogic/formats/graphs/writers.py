"""A graph, written for another tool."""

import html
import json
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

    def require_carried(names: Sequence[str]) -> None:
        for name in names:
            if re.search(chosen.refused, name):
                raise InputError(
                    f"{option}: {chosen.title} cannot carry the name {name!r}, since its names have no {chosen.reason}. "
                    "Rename the variable, or choose another format."
                )

    def text(graph: Graph) -> str:
        hidden = [*graph.latent, *graph.selected]
        require_carried(hidden)
        return "\n".join(chosen.lines(graph, [*variables, *hidden])) + "\n"

    require_carried(variables)
    return text


def _needs_kind(graph: Graph) -> bool:
    """Whether the edges alone would be read as another kind: a PAG with no circle would claim that nothing is hidden."""
    return graph.kind in ("mag", "pag") and not graph.circled


def _roles(graph: Graph) -> dict[str, str]:
    return dict.fromkeys(graph.latent, "latent") | dict.fromkeys(graph.selected, "selected")


def _quoted(name: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", name) + '"'


def _tetrad(graph: Graph, names: Sequence[str]) -> list[str]:
    edges = (f"{n}. {a} {sign:->3} {b}" for n, (a, sign, b) in enumerate(signed_edges(graph), 1))
    hidden = {name: f"({name})" for name in graph.latent} | {name: f"[{name}]" for name in graph.selected}
    kind = ["", "Graph Attributes:", f"Kind: {graph.kind.upper()}"] if _needs_kind(graph) else []
    return ["Graph Nodes:", ";".join(hidden.get(name, name) for name in names), "", "Graph Edges:", *edges, *kind]


def _dagitty(graph: Graph, names: Sequence[str]) -> list[str]:
    edges = (f"{_quoted(a)} {sign.replace('o', '@')} {_quoted(b)}" for a, sign, b in signed_edges(graph))
    kind = graph.kind if graph.kind in ("mag", "pag") else "pdag" if graph.undirected else "dag"
    marks = {name: f" [{role}]" for name, role in _roles(graph).items()}
    return [kind + " {", *(_quoted(name) + marks.get(name, "") for name in names), *edges, "}"]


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
    marks = {name: f" [{role}=true, observed=no]" for name, role in _roles(graph).items()}
    return [
        "digraph {",
        *([f"  kind={graph.kind};"] if _needs_kind(graph) else []),
        *(f"  {_quoted(name)}{labels.get(name, '')}{marks.get(name, '')};" for name in names),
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
    roles = _roles(graph)
    declared = [(key, "edge", kind) for key, kind in ({"undirected": "boolean"} | keys).items()]
    declared += [(role, "node", "boolean") for role in dict.fromkeys(roles.values())]
    declared += [("kind", "graph", "string")] if _needs_kind(graph) else []
    endings = {name: f'><data key="{role}">true</data></node>' for name, role in roles.items()}
    return [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(f'  <key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>' for key, owner, kind in declared),
        '  <graph edgedefault="directed">',
        *([f'    <data key="kind">{graph.kind}</data>'] if _needs_kind(graph) else []),
        *(f'    <node id="{html.escape(name)}"{endings.get(name, "/>")}' for name in names),
        *arcs,
        "  </graph>",
        "</graphml>",
    ]


def _model_file(graph: Graph, names: Sequence[str]) -> list[str]:
    joined = {name for a, _, b in signed_edges(graph) for name in (a, b)}
    return [
        "variables " + ", ".join(map(written, names)),
        *([f"kind {graph.kind}"] if _needs_kind(graph) else []),
        *(f"latent {written(name)}" for name in graph.latent),
        *(f"select {written(name)}" for name in graph.selected),
        *(f"graph {written(a)} {sign} {written(b)}" for a, sign, b in signed_edges(graph)),
        *(f"graph {written(name)}" for name in names if name not in joined),
    ]


def _json(graph: Graph, names: Sequence[str]) -> list[str]:
    return [json.dumps({"kind": graph.kind, "nodes": list(names)} | graph.to_dict(), ensure_ascii=False)]


_FORMATS = {
    ".txt": _Format(
        "Tetrad's format",
        _tetrad,
        _CONTROL + r"|[\s,;]|^//|^\(.*\)$|^\[.*\]$|^Nodes:$|^[-<o]-[->o]$",
        "spaces, commas, semicolons, control characters, enclosing brackets or leading `//`, and none is an edge's mark",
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
    ".json": _Format("JSON", _json, _NOT_TEXT, "broken characters"),
}
