"""Graphviz's DOT, and dagitty's dialect of it."""

import re
import unicodedata
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from cilogic.core.errors import InputError, suggestion
from cilogic.formats.grammars import line_at, parse_tree
from cilogic.formats.graphs import older_dagitty
from cilogic.formats.graphs.attributes import DIRECTIONS, Arc, Item, attributed_draft, is_invisible, node_names
from cilogic.formats.models.model_file import build_model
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
group: OPEN _item* "}"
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
OPEN.2: /subgraph{_TITLE}|\{{/i
MARK.2: /<->|->|<-|--/
{_SHARED}"""
_DAGITTY = rf"""
start: HEADER _item* "}}" | _item*
nodes: node
node: _name
HEADER.2: /{DAGITTY_OPENING}|{DOT_OPENING}/i
OPEN: "{{"
MARK.2: /[<@]-[>@]|--@|@--|->|<-|--/
{_SHARED}"""
# dagitty's marks for a node. Only the first three bear on the facts; the rest describe a question.
_LETTERS = {"l": "latent", "u": "unobserved", "s": "selected", "e": "exposure", "o": "outcome", "a": "adjusted"}
_FLAGS = (*_LETTERS.values(), "source", "target", "observed")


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


def opens_a_line(opening: str, text: str) -> bool:
    return re.search(rf"(?im)^[ \t]*{opening}", text) is not None


def _below_prose(text: str, place: str) -> str:
    """Blank out the title or the sentences above the graph, and keep the numbers of the lines."""
    comments = r"(?://|#).*|/\*[\s\S]*?\*/"
    bare = re.sub(comments, lambda comment: re.sub(".", " ", comment[0]), text)
    opening = re.search(rf"(?im)^[ \t]*(?:{DAGITTY_OPENING}|{DOT_OPENING})", bare)
    above = bare[: opening.start()] if opening else ""
    if edge := re.search(r"->|<-|\w *-- *\w|[{}]", above):
        line_at(place, above.count("\n", 0, edge.start()) + 1).fail(
            "this looks like part of a graph, above the line that opens one. Move it inside, or start it with `#`."
        )
    return "\n" * above.count("\n") + text[len(above) :]


def read_dot(text: str, place: str) -> Model:
    text = _below_prose(text, place)
    header, *items = parse_tree(_DOT, text, place, "DOT looks like `digraph { A -> B; B -> C [dir=none] }`.").children
    return _Walk(place, dot=True, strict=header.lower().startswith("strict")).model(items, header)


def read_dagitty(text: str, place: str) -> Model:
    if older_dagitty.is_older(text):
        return older_dagitty.read_older(text, place)
    text = _below_prose(text, place)
    items = parse_tree(_DAGITTY, text, place, "dagitty looks like `dag { A -> B; B -- C }`.").children
    header = items.pop(0) if items and isinstance(items[0], str) else None
    if not header and (title := re.match(r'\s*([\w." \t]+?)[ \t]*\{[^{}]*(?:->|<-|--)', text)) and title[1].strip():
        line = line_at(place, text.count("\n", 0, title.start(1)) + 1)
        line.fail(f"{title[1]!r} is not a kind of graph. Open it with `dag {{`, `pdag {{`, `mag {{` or `pag {{`.")
    return _Walk(place, dot=False).model(items, header)


def _text(token: str) -> str:
    if token.startswith("<"):
        return re.sub(r"<[^<>]*>", "", token[1:-1])
    if not token.startswith('"'):
        return str(token)
    return re.sub(r'\\(["\\])|\\\n', r"\1", "".join(re.findall(r'(?s)"((?:[^"\\]|\\.)*)"', token)))


@dataclass
class _Scope:
    """The graph or a subgraph. A subgraph whose name comes again goes on with its nodes and standing attributes."""

    standing: dict[str, ChainMap[str, str]]
    members: dict[str, None] = field(default_factory=dict)
    named: dict[str, "_Scope"] = field(default_factory=dict)

    def inner(self, opening: str) -> "_Scope":
        name = _text(opening[len("subgraph") : -1].strip())
        fresh = _Scope({keyword: stated.new_child() for keyword, stated in self.standing.items()})
        return self.named.setdefault(name, fresh) if name else fresh


@dataclass
class _Walk:
    place: str
    dot: bool
    strict: bool = False
    nodes: dict[str, Item] = field(default_factory=dict)
    edges: list[Arc] = field(default_factory=list)
    positions: dict[tuple[str, ...], int] = field(default_factory=dict)

    def model(self, items: list[Any], header: Any) -> Model:
        self._group(items, _Scope({keyword: ChainMap() for keyword in ("node", "edge", "graph")}), 0)
        # An invisible node with no visible edge serves only the layout.
        joined = {name for a, _, b, edge in self.edges if not is_invisible(edge) for name in (a, b)}
        nodes = {
            key: node for key, node in self.nodes.items() if key in joined or not (self.dot and is_invisible(node))
        }
        if not nodes:
            raise InputError(f"{self.place}: the graph has no nodes. Write an edge such as `A -> B`.")
        names = node_names(list(nodes), list(nodes.values()), ("label", "name"))
        named = dict(zip(nodes, zip(names, nodes.values(), strict=True), strict=True))
        draft = attributed_draft(self.place, Item(self._settings(items), line_at(self.place, 1)), named, self.edges)
        if header and (kind := re.match(r"(?:strict\s+)?([mp]ag)", header.lower())):
            draft.take_kind(kind[1])
        if not self.dot:
            draft.exposures = [name for name, node in named.values() if node.says("exposure") or node.says("source")]
            draft.outcomes = [name for name, node in named.values() if node.says("outcome") or node.says("target")]
            draft.adjusted = [name for name, node in named.values() if node.says("adjusted")]
            for name, node in named.values():
                draft.take_position(name, node.attributes.get("pos", ""))
        return build_model(draft)

    def _settings(self, items: list[Any]) -> dict[str, str]:
        """Return the graph's own attributes, written as `key=value` or as `graph [key=value]`."""
        settings = {}
        for item in items:
            if item.data == "setting":
                settings[_text(item.children[0]).lower()] = _text(item.children[1])
            elif item.data == "chain" and self._keyword(item.children[:-1], item.children[-1]) == "graph":
                settings |= self._attributes(item.children[-1], of_node=False)
        return settings

    def _group(self, items: list[Any], scope: _Scope, depth: int) -> list[str]:
        """Return the nodes between a pair of braces. A standing `edge [...]` or `node [...]` lasts until they close."""
        if depth > MOST_NESTED:
            raise InputError(f"{self.place}: braces nest past the limit of {MOST_NESTED}. Remove some.")
        if not self.dot:
            self._refuse_lists(items)
        standing = scope.standing
        for *parts, listed in (item.children for item in items if item.data == "chain"):
            if keyword := self._keyword(parts, listed):
                standing[keyword] |= self._attributes(listed, of_node=keyword == "node")
                continue
            ends = [
                self._group(end.children[1:], scope.inner(end.children[0]), depth + 1)
                if end.data == "group"
                else [self._node(node.children[0], standing["node"]) for node in end.children]
                for end in parts[::2]
            ]
            stated = self._attributes(listed, of_node=len(parts) == 1)
            for left, mark, right in zip(ends, parts[1::2], ends[1:], strict=False):
                self._join(left, mark, right, standing["edge"], stated)
            if len(parts) == 1 and stated:
                line = line_at(self.place, listed.children[0].children[0].line)
                self.nodes |= {name: Item({**self.nodes[name].attributes, **stated}, line) for name in ends[0]}
            scope.members |= dict.fromkeys(name for end in ends for name in end)
        return list(scope.members)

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
        self.nodes.setdefault(name, Item(dict(standing), line))
        return name

    def _join(
        self, left: list[str], token: Any, right: list[str], standing: Mapping[str, str], own: Mapping[str, str]
    ) -> None:
        stated = {**standing, **own}
        line, mark = line_at(self.place, token.line), token.replace("@", "o")
        if len(self.edges) + len(left) * len(right) > MOST_EDGES:
            line.fail(f"the graph passes the limit of {MOST_EDGES:,} edges. Use fewer.")
        if self.dot and stated.get("dir", "").lower() not in ("", *DIRECTIONS):
            line.fail(f"dir={stated['dir']!r} is not a direction. Use forward, back, both or none.")
        edge = Item(stated if self.dot else {}, line)
        for a, b in product(left, right):
            # In a strict graph, an edge that comes again only adds attributes to the first.
            key = (mark, *(sorted((a, b)) if mark == "--" else (a, b)))
            if self.strict and (at := self.positions.setdefault(key, len(self.edges))) < len(self.edges):
                self.edges[at] = self.edges[at]._replace(edge=Item({**self.edges[at].edge.attributes, **own}, line))
            else:
                self.edges.append(Arc(a, mark, b, edge))
