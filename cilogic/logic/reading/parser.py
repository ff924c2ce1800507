"""From text to a tree."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from textwrap import shorten
from typing import Any, NoReturn, cast

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from cilogic.core.errors import InputError, suggestion
from cilogic.logic.reading.colons import KIND_WORDS, KindMarker
from cilogic.logic.reading.hints import about_kind, about_sign
from cilogic.logic.syntax import Binder, Definition, Node, Place, Type

MOST_CHARACTERS = 100_000
"""Far more than all the built-in definitions have together, and still read in a second or two."""
MOST_DEPTH = 60
"""Later stages recurse a few calls for each level, and must stay within Python's stack."""
LONGEST_QUOTED = 120
"""A message quotes each side of a connective twice, and must stay within the length of an error."""
_WORDS = {"NAME": "a name", "NUMBER": "a number", "COMPARE": "a comparison", "_OF_KIND": "`: dag`"}


@cache
def _lark() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(
        grammar, parser="lalr", lexer="basic", postlex=KindMarker(), start=["file", "claim"], propagate_positions=True
    )


def parse_file(text: str, file: str) -> list[Definition]:
    builder = _Builder(text, file, is_stored=True)
    return [builder.declaration(tree) for tree in _parse(text, file, "file").children]


def parse_formula(text: str, file: str) -> tuple[tuple[Binder, ...], Node, tuple[str, ...]]:
    """Return the free graphs that it declares, as in `M: mag: markov(M)`, the formula, and its cautions."""
    builder, (declared, formula) = _Builder(text, file, is_stored=False), _parse(text, file, "claim").children
    return builder.binders(declared), builder.node(formula), tuple(builder.cautions)


def _parse(text: str, file: str, start: str) -> Any:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{file}: {len(text):,} characters is past the limit of {MOST_CHARACTERS:,}. Shorten it.")
    try:
        return _lark().parse(text, start=start)
    except UnexpectedCharacters as error:
        hint = about_sign(text, error.pos_in_stream or 0)
        Place(file, error.line, error.column).fail(
            hint or f"unexpected {error.char!r}. The connectives are the words not, and, or, implies and iff."
        )
    except UnexpectedToken as error:
        _refuse_token(error.token, set(error.accepts or error.expected), text, file)


def _refuse_token(token: Token, expected: set[str], text: str, file: str) -> NoReturn:
    spelt = {terminal.name: terminal.pattern.value for terminal in _lark().terminals}
    words = sorted(_WORDS.get(name) or f"`{spelt[name]}`" for name in expected - {"$END"})
    wanted = "a formula" if "FORALL" in expected else " or ".join(words) or "a connective or the end of the formula"
    if token.type == "$END":
        Place(file, token.end_line or 1, token.end_column or 1).fail(f"the text ends too soon. Continue with {wanted}.")
    place, at = Place(file, token.line or 1, token.column or 1), token.start_pos or 0
    code = re.sub("#.*", lambda comment: " " * len(comment[0]), text)
    if meant := about_sign(code, at) or about_kind(code, at, [*KIND_WORDS, *spelt.values()]):
        place.fail(meant)
    keywords = [spelt[name] for name in sorted(expected & spelt.keys()) if spelt[name].isalpha()]
    hint = suggestion(token, keywords) if keywords else ""
    place.fail(f"unexpected {str(token)!r}. {hint if hint.startswith('Did') else f'Expected {wanted}.'}")


class _Builder:
    def __init__(self, text: str, file: str, is_stored: bool) -> None:
        self.text, self.file, self.lines = text, file, text.expandtabs(4).split("\n")
        self.is_stored = is_stored
        self.cautions: list[str] = []

    def place(self, token: Any) -> Place:
        return Place(self.file, token.line, token.column)

    def declaration(self, tree: Any) -> Definition:
        keyword, name, binders, formula = tree.children
        self.cautions = []
        body, cautions = self.node(formula), tuple(self.cautions)
        return Definition(str(name), self.binders(binders), body, self.place(name), keyword == "theorem", cautions)

    def source(self, start: int, end: int) -> str:
        return " ".join(re.sub("#.*", "", self.text[start:end]).split())

    def binders(self, tree: Any) -> tuple[Binder, ...]:
        return tuple(self.binder(*binder.children) for binder in tree.children) if tree else ()

    def binder(self, name: Any, kind: Any) -> Binder:
        if kind is None:
            return Binder(str(name), "set" if name[0].isupper() else "variable", self.place(name))
        word, *like = map(str, kind.children)
        return Binder(str(name), "graph" if like else cast(Type, word), self.place(name), *like)

    def node(self, tree: Any, depth: int = 0) -> Node:
        node = self._node(tree, depth)
        node.text = self.source(tree.meta.start_pos, tree.meta.end_pos)
        return node

    def _node(self, tree: Any, depth: int) -> Node:
        parts = tree.children
        token = next(part for part in parts if isinstance(part, Token))
        place = self.place(token)
        if depth > MOST_DEPTH:
            place.fail(f"this nests deeper than the limit of {MOST_DEPTH}. Name a part with `define`.")

        def nodes(trees: Any) -> list[Node]:
            return [self.node(part, depth + 1) for part in trees if isinstance(part, Tree)]

        def union(terms: Any) -> Node:
            return Node("+", place, nodes(terms.children if terms else []))

        if tree.data == "name":
            return Node("name", place, word=str(token))
        if tree.data == "constant":
            return Node("number" if token.type == "NUMBER" else str(token), place, word=str(token))
        if tree.data == "members":
            return Node("members", place, union(parts[1]).operands, "{…}" if parts[1] else "{}")
        if tree.data == "rule":
            _, name, excluded, body = parts
            operands = [union(excluded), Node("true", place), *nodes([body])]
            return Node("rule", place, operands, "{…}", (self.binder(name, None),))
        if tree.data == "call":
            _, arguments, bar, given = parts
            return Node("call", place, nodes(arguments.children) + ([union(given)] if bar else []), str(token))
        if tree.data == "sum":
            total, *terms = nodes(parts)
            for number, (sign, term) in enumerate(zip(parts[1::2], terms, strict=True)):
                if (sign == "&") != (parts[1] == "&"):
                    self.place(sign).fail(
                        "`&` beside `+` or `-` can be read in two ways. Add brackets, as in `A - (B & C)`."
                    )
                if number and sign == total.operator:
                    total.operands.append(term)
                else:
                    total = Node(str(sign), self.place(sign), [total, term])
            return total
        if tree.data != "quantified":
            return Node(str(token), place, nodes(parts))
        _, binders, excluded, guard, body = parts
        if token != "count":
            self._refuse_misleading_layout(token, tree.meta.end_line)
        operands = [union(excluded), *(nodes([guard]) or [Node("true", place)]), *nodes([body])]
        quantifier = Node(str(token), place, operands, binders=self.binders(binders))
        # A bracket around the body would end after it.
        if token == "exists" and body.meta.end_pos == tree.meta.end_pos:
            self._doubt_scope(quantifier, tree)
        return quantifier

    def _doubt_scope(self, exists: Node, tree: Any) -> None:
        """`exists H: p implies q` looks as if q stood outside, and is true as soon as some H fails p.

        So does `exists H: p iff q`, where q says nothing of H. Only the first is refused, and not in a file,
        which must keep its meaning.
        """
        body, word = exists.operands[2], exists.operands[2].operator
        if word not in ("implies", "iff"):
            return
        could_be_outside = body.operands[1].names().isdisjoint(binder.name for binder in exists.binders)
        if word == "iff" and not could_be_outside:
            return
        span, sign = tree.children[-1].meta, tree.children[-1].children[1]
        cuts = pairwise([tree.children[0].end_pos, span.start_pos, sign.start_pos, sign.end_pos, span.end_pos])
        head, left, _, right = (shorten(self.source(*cut), LONGEST_QUOTED, placeholder=" …") for cut in cuts)
        meant = f"(exists {head} {left}) {word} {right}" if could_be_outside else f"forall {head} {left} {word} {right}"
        message = (
            f"an `{word}` directly under `exists` needs brackets. Write `{meant}`, or else "
            f"`exists {head} ({left} {word} {right})`, which a case that fails the left side can make true."
        )
        if word == "implies" and not self.is_stored:
            body.place.fail(message)
        self.cautions.append(f"{body.place}: {message} It is read as the second.")

    def _refuse_misleading_layout(self, keyword: Any, last: int) -> None:
        """A line that is not indented under its quantifier looks as if it stood outside, and it does not."""
        indents = [len(line) - len(line.lstrip()) for line in self.lines[keyword.line - 1 : last]]
        for offset, line in enumerate(self.lines[keyword.line : last], 1):
            if indents[offset] <= indents[0] and line.strip()[:1] not in "#)}":
                Place(self.file, keyword.line + offset, indents[offset] + 1).fail(
                    f"this line belongs to the `{keyword}` on line {keyword.line}, but is not indented under it. "
                    f"Indent it, or put that `{keyword}` in parentheses."
                )
