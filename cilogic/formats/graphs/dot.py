"""Graphviz's DOT, and dagitty's dialect of it."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from cilogic.core.errors import InputError, suggestion
from cilogic.formats.grammars import line_at, parse_tree
from cilogic.formats.graphs import older_dagitty
from cilogic.formats.graphs.attributes import Item, add_node
from cilogic.formats.models.drawings import SIGNS
from cilogic.formats.models.model_file import build_model
from cilogic.formats.models.syntax import Draft
from cilogic.formats.tokens import Line
from cilogic.graphs.marked import Mark
from cilogic.sources.model import Model

_TITLE = r'\b\s*(?:"(?:[^"\\]|\\.)*"|[\w.-]*)\s*\{'
DOT_OPENING = r"(?:strict\s+)?(?:di)?graph" + _TITLE
DAGITTY_OPENING = r"(?:strict\s+)?(?:dag|pdag|mag|pag)" + _TITLE
MOST_NESTED = 50
"""Each pair of braces is a recursive call, and this keeps well inside Python's stack."""
MOST_EDGES = 1_000_000
"""An edge between two groups multiplies, so a short file could otherwise fill the memory."""

_SHARED = r"""
_item: chain | setting | comma | ";"
comma: ","
setting: _name "=" _value
chain: _end (MARK _end)* attributes
_end: nodes | group
group: _OPEN _item* "}"
attributes: ("[" (attribute | "," | ";")* "]")*
attribute: _name ("=" _value)?
_name: WORD | STRING
_value: _name | HTML
WORD: /(?<![\w.])-[0-9.][\w.]*|(?:[\w.]|[^\x00-\x7f\s])+/
STRING: /"(?:[^"\\]|\\.)*"(?:\s*\+\s*"(?:[^"\\]|\\.)*")*/s
HTML: /<(?:[^<>]|<[^<>]*>)*>/
%ignore /\s+|(?:\/\/|#)[^\n]*|\/\*.*?\*\//s
"""
_DOT = rf"""
start: HEADER _item* "}}"
nodes: node ("," node)* ","?
node: _name (":" _name)*
HEADER: /{DOT_OPENING}/i
_OPEN.2: /subgraph{_TITLE}|\{{/i
MARK.2: /<->|->|<-|--/
{_SHARED}"""
_DAGITTY = rf"""
start: HEADER _item* "}}" | _item*
nodes: node
node: _name
HEADER.2: /{DAGITTY_OPENING}|{DOT_OPENING}/i
_OPEN: "{{"
MARK.2: /[<@]-[>@]|--@|@--|->|<-|--/
{_SHARED}"""
# dagitty's marks for a node. Only the first three bear on the facts; the rest describe a question.
_LETTERS = {"l": "latent", "u": "unobserved", "s": "selected", "e": "exposure", "o": "outcome", "a": "adjusted"}
_FLAGS = (*_LETTERS.values(), "source", "target", "observed")
_SHAPES: dict[str, Mark] = {"none": "tail", "odot": "circle"}


def is_bare_graph(body: str) -> bool:
    """Whether there is an arrow, and each line has an edge or a single name. No table's rows all look like that."""
    bare = re.sub(r"\[[^\]]*\]?", "", re.sub(r'"[^"\n]*"', "name", body))
    statements = re.split(r"[\n;]", bare)
    return (
        re.search(r"->|<-|[^\W\d]\w* -- [^\W\d]", bare) is not None
        and "," not in bare
        and all(
            re.search(r"->|<-|--|[{}]", part) or re.fullmatch(r"(?:[^\W\d][\w.]*(?:=name)?)?", part.strip())
            for part in statements[: max(1, len(statements) - 1)]
        )
    )


def read_dot(text: str, place: str) -> Model:
    header, *items = parse_tree(_DOT, text, place, "DOT looks like `digraph { A -> B; B -> C [dir=none] }`.").children
    return _Walk(place, dot=True).model(items, header)


def read_dagitty(text: str, place: str) -> Model:
    if older_dagitty.is_older(text):
        return older_dagitty.read_older(text, place)
    items = parse_tree(_DAGITTY, text, place, "dagitty looks like `dag { A -> B; B -- C }`.").children
    header = items.pop(0) if items and isinstance(items[0], str) else None
    if not header and (title := re.match(r'\s*([\w." \t]+?)[ \t]*\{[^{}]*(?:->|<-|--)', text)) and title[1].strip():
        line = line_at(place, text.count("\n", 0, title.start(1)) + 1)
        line.fail(f"{title[1]!r} is not a kind of graph. Open it with `dag {{`, `pdag {{`, `mag {{` or `pag {{`.")
    return _Walk(place, dot=False).model(items, header)


def _text(token: str) -> str:
    if not token.startswith('"'):
        return str(token)
    return re.sub(r'\\(["\\])|\\\n', r"\1", "".join(re.findall(r'(?s)"((?:[^"\\]|\\.)*)"', token)))


@dataclass
class _Walk:
    place: str
    dot: bool
    nodes: dict[str, Item] = field(default_factory=dict)
    edges: list[tuple[str, str, str, Line]] = field(default_factory=list)

    def model(self, items: list[Any], header: Any) -> Model:
        self._group(items, {"node": {}, "edge": {}, "graph": {}}, 0)
        # An invisible node with no visible edge serves only the layout.
        joined = {name for a, _, b, _ in self.edges for name in (a, b)}
        nodes = {name: node for name, node in self.nodes.items() if name in joined or not _invisible(node.attributes)}
        if not nodes:
            raise InputError(f"{self.place}: the graph has no nodes. Write an edge such as `A -> B`.")
        # Programs often number their nodes, and keep the names in the labels.
        labels = {name: node.attributes.get("label", "") for name, node in nodes.items()}
        numbered = all(map(str.isdigit, nodes)) and len(set(labels.values()) - {"", "\\N"}) == len(nodes)
        names, draft = labels if numbered else {name: name for name in nodes}, Draft(self.place)
        if header and (kind := re.match(r"(?:strict\s+)?([mp]ag)", header.lower())):
            draft.kind = "mag" if kind[1] == "mag" else "pag"
        for name, node in nodes.items():
            add_node(draft, names[name], node)
            if not self.dot and (node.says("exposure") or node.says("source")):
                draft.exposures.append(names[name])
            if not self.dot and (node.says("outcome") or node.says("target")):
                draft.outcomes.append(names[name])
        for a, mark, b, line in self.edges:
            draft.add_edge(names[a], mark, names[b], line)
        return build_model(draft)

    def _group(self, items: list[Any], outer: Mapping[str, dict[str, str]], depth: int) -> list[str]:
        """Return the nodes between a pair of braces. A standing `edge [...]` or `node [...]` lasts until they close."""
        if depth > MOST_NESTED:
            raise InputError(f"{self.place}: braces nest past the limit of {MOST_NESTED}. Remove some.")
        if not self.dot:
            self._refuse_lists(items)
        standing, members = dict(outer), list[str]()
        for *parts, listed in (item.children for item in items if item.data == "chain"):
            if keyword := self._keyword(parts, listed):
                standing[keyword] = standing[keyword] | self._attributes(listed, of_node=keyword == "node")
                continue
            ends = [
                self._group(end.children, standing, depth + 1)
                if end.data == "group"
                else [self._node(node.children[0], standing["node"]) for node in end.children]
                for end in parts[::2]
            ]
            stated = self._attributes(listed, of_node=len(parts) == 1)
            for left, mark, right in zip(ends, parts[1::2], ends[1:], strict=False):
                self._join(left, mark, right, standing["edge"] | stated)
            if len(parts) == 1 and stated:
                line = line_at(self.place, listed.children[0].children[0].line)
                self.nodes |= {name: Item({**self.nodes[name].attributes, **stated}, line) for name in ends[0]}
            members += (name for end in ends for name in end)
        return list(dict.fromkeys(members))

    def _refuse_lists(self, items: list[Any]) -> None:
        """`A, B -> C` has two arrows in DOT, and dagitty has no such lists."""
        for before, between, after in zip(items, items[1:], items[2:], strict=False):
            if (before.data, between.data, after.data) == ("chain", "comma", "chain"):
                lone, edge = sorted((before.children, after.children), key=len)
                if len(lone) == 2 < len(edge):
                    line_at(self.place, edge[1].line).fail("a comma joins a name to an edge. Write `{A B} -> C`.")

    def _keyword(self, parts: list[Any], listed: Any) -> str:
        """Return `graph`, `node` or `edge` if the statement gives their standing attributes."""
        if len(parts) > 1 or parts[0].data == "group" or len(parts[0].children) > 1:
            return ""
        token = parts[0].children[0].children[0]
        if self.dot and token.lower() in ("graph", "node", "edge"):
            return str(token.lower())
        return str(token) if token in ("graph", "node") and listed.children else ""

    def _attributes(self, listed: Any, of_node: bool) -> dict[str, str]:
        stated = {}
        for token, *value in (pair.children for pair in listed.children):
            key = _text(token).lower()
            if of_node and not (self.dot and value and key not in ("l", "u")):
                key = _LETTERS.get(key, key)
            if of_node and not value and key not in _FLAGS:
                line_at(self.place, token.line).fail(f"unknown mark {key!r}. {suggestion(key, _FLAGS)}")
            stated[key] = _text(value[0]) if value else "true"
        return stated

    def _node(self, token: Any, standing: Mapping[str, str]) -> str:
        name, line = _text(token), line_at(self.place, token.line)
        if not name:
            line.fail("a node has an empty name. Name it.")
        # Word processors put in arrows, dashes and curly quotation marks, which Graphviz takes for letters.
        symbols = not name.isascii() and {"Sm", "Pd", "Pi", "Pf"} & set(map(unicodedata.category, name))
        if token.type == "WORD" and (symbols or name.lower() in ("subgraph", "digraph")):
            line.fail(f"cannot read {name!r}. Write an arrow as `->`, and put such a name in straight double quotes.")
        self.nodes.setdefault(name, Item(standing, line))
        return name

    def _join(self, left: list[str], token: Any, right: list[str], stated: Mapping[str, str]) -> None:
        line, mark = line_at(self.place, token.line), token.replace("@", "o")
        if len(self.edges) + len(left) * len(right) > MOST_EDGES:
            line.fail(f"the graph passes the limit of {MOST_EDGES:,} edges. Use fewer.")
        if self.dot and mark in ("->", "--"):
            if _invisible(stated):
                return
            mark = _drawn(mark, stated, line)
        self.edges += ((a, mark, b, line) for a, b in product(left, right))


def _invisible(attributes: Mapping[str, str]) -> bool:
    return "invis" in attributes.get("style", "")


def _drawn(mark: str, stated: Mapping[str, str], line: Line) -> str:
    """Return the mark of the edge that Graphviz would draw."""
    direction = stated.get("dir", "forward" if mark == "->" else "none").lower()
    if direction not in ("forward", "back", "both", "none"):
        line.fail(f"dir={direction!r} is not a direction. Use forward, back or none.")
    tail = stated.get("arrowtail", "normal") if direction in ("back", "both") else "none"
    head = stated.get("arrowhead", "normal") if direction in ("forward", "both") else "none"
    return SIGNS[_SHAPES.get(tail, "arrow"), _SHAPES.get(head, "arrow")]
