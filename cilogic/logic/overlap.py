"""Finds quantifiers that ask whether their own names overlap, which what is bound together never does."""

from collections.abc import Iterable
from itertools import combinations, product
from typing import NamedTuple

from cilogic.logic.syntax import Definition, Node


class Link(NamedTuple):
    """A formula asks that one name be in, or share members with, another; or, if not `wanted`, that it not."""

    one: str
    other: str
    wanted: bool


def overlap_warnings(definitions: Iterable[Definition]) -> tuple[str, ...]:
    """Return a warning for each such quantifier in the definitions, and in those that they use."""
    reader = _Reader()
    for definition in definitions:
        reader.definition(definition)
    return tuple(reader.warnings)


class _Reader:
    def __init__(self) -> None:
        self.warnings: list[str] = []
        self._read: dict[Definition, set[Link]] = {}

    def definition(self, definition: Definition) -> set[Link]:
        if definition not in self._read:
            self._read[definition] = self.links(definition.body)
        return self._read[definition]

    def links(self, node: Node) -> set[Link]:
        """Return the links among the free names of a formula."""
        parts = [self.links(operand) for operand in node.operands]
        if node.operator == "outside":
            return set()
        if node.target and node.target.built_in and node.target.name == "separated":
            return set()  # Like `indep`, it refuses arguments that overlap.
        if node.target:
            given = {b.name: _names(term) for b, term in zip(node.target.parameters, node.operands, strict=True)}
            inner = self.definition(node.target)
            return {Link(a, b, wanted) for x, y, wanted in inner for a, b in product(given[x], given[y])}
        if node.operator == "in" or (node.operator in ("=", "!=", "<=", ">=", "<", ">") and node.word == "set"):
            left, right = map(_names, node.operands)
            return {Link(a, b, node.operator != "!=") for a, b in product(left, right) if left != right}.union(*parts)
        if node.operator == "&":
            pairs = (pair for sides in combinations(map(_names, node.operands), 2) for pair in product(*sides))
            return {Link(a, b, wanted) for a, b in pairs for wanted in (True, False)}
        if node.binders:
            return self._quantifier(node, *parts[1:])
        match node.operator:
            case "not":
                return _negated(parts[0])
            case "and":
                return _together(parts)
            case "or":
                return _negated(_together(map(_negated, parts)))
            case "implies":
                return _negated(_together([parts[0], _negated(parts[1])]))
        return _together(part | _negated(part) for part in parts)

    def _quantifier(self, node: Node, guard: set[Link], body: set[Link]) -> set[Link]:
        case = _together([guard, _negated(body) if node.operator == "forall" else body])
        types = {binder.name: binder.type for binder in node.binders}
        for a, b, wanted in sorted(case):
            if wanted and a != b and {a, b} <= types.keys() and "set" in (types[a], types[b]):
                self.warnings.append(_warning(node, *(name for name in types if name in (a, b))))
                break
        free = {link for link in case if link.one not in types and link.other not in types}
        return _negated(free) if node.operator == "forall" else free


def _names(term: Node) -> set[str]:
    """Return the names whose own members it is made of."""
    if term.is_computed_set:
        return set()
    return {term.word} if term.operator == "name" else {name for part in term.operands for name in _names(part)}


def _negated(links: set[Link]) -> set[Link]:
    return {Link(one, other, not wanted) for one, other, wanted in links}


def _together(parts: Iterable[set[Link]]) -> set[Link]:
    """Return the links of a conjunction. To ask of a member of one set whether it is in another links the two sets."""
    links: set[Link] = set()
    for part in parts:
        pairs = [(a.other, b.other) for a, b in product(links, part) if a.one == b.one and (a.wanted or b.wanted)]
        links |= part | {Link(*pair, wanted) for pair in pairs for wanted in (True, False)}
    return links


def _warning(node: Node, first: str, second: str) -> str:
    start = (
        f"{node.place}: {first} and {second} are bound together, so they are disjoint, yet the formula relates them."
    )
    if node.operator == "count":
        return f"{start} No case in which they overlap is counted."
    outer, excluded = [b.name for b in node.binders if b.name != second], sorted(_names(node.operands[0]))
    apart = [*(name for name in outer if name != first), *excluded]
    nested = f"{_head(node, outer, excluded)}: {_head(node, [second], apart)} …"
    return f"{start} No case in which they overlap is tried. To try those too, nest them: `{nested}`."


def _head(node: Node, names: list[str], excluded: list[str]) -> str:
    return f"{node.operator} {', '.join(names)}" + (f" without {', '.join(excluded)}" if excluded else "")
