"""An example's independencies as a few comments of its model file, split by whether its graph explains them."""

from collections.abc import Sequence, Set
from itertools import product
from typing import NamedTuple

from cilogic.core.facts import Statement, statement, subsets
from cilogic.core.names import written
from cilogic.graphs.marked import MarkedGraph
from cilogic.graphs.walks import is_separated

ALL = "The independencies:"
EXPLAINED = "Independencies that the graph explains:"
UNEXPLAINED = "Independencies that the graph does not explain:"
WIDTH = 110
"""Indented under a verdict, a comment still fits in 120 columns."""


class SetStatement(NamedTuple):
    left: frozenset[int]
    right: frozenset[int]
    given: frozenset[int]

    def parts(self) -> set[Statement]:
        """Return the statements about two variables that follow by decomposition and weak union."""
        both = self.left | self.right
        return {
            statement(x, y, (*self.given, *more))
            for x, y in product(self.left, self.right)
            for more in subsets(sorted(both - {x, y}), len(both) - 2)
        }


def independence_lines(
    independent: Set[Statement], graph: MarkedGraph | None, names: Sequence[str], *, listed: bool
) -> list[str]:
    """Return the comments. Where the file has `listed` its facts already, only the unexplained ones are repeated."""
    if graph is None:
        return [] if listed else _comments(ALL, independent, names)
    explained = {claim for claim in independent if is_separated(graph, *claim)}
    unexplained = _comments(UNEXPLAINED, independent - explained, names)
    return unexplained if listed else _comments(EXPLAINED, explained, names) + unexplained


def set_statements(independent: Set[Statement], size: int) -> list[SetStatement]:
    """Return a few statements about sets, whose parts are exactly these. Each is widened greedily."""
    found: dict[SetStatement, set[Statement]] = {}
    for claim in sorted(independent, key=lambda claim: (len(claim.given), claim)):
        if not any(claim in parts for parts in found.values()):
            widest = _widened(claim, independent, size)
            found[widest] = widest.parts()
    for spare in sorted(found, key=lambda each: len(found[each])):
        if found[spare] <= set().union(*(parts for other, parts in found.items() if other != spare)):
            del found[spare]
    return list(found)


def _widened(claim: Statement, independent: Set[Statement], size: int) -> SetStatement:
    left, right, given = frozenset({claim.x}), frozenset({claim.y}), frozenset(claim.given)
    for v in sorted(set(range(size)) - left - right):
        for wider in SetStatement(left, right | {v}, given - {v}), SetStatement(left | {v}, right, given - {v}):
            if wider.parts() <= independent:
                left, right, given = wider
                break
    return SetStatement(left, right, given)


def _comments(heading: str, independent: Set[Statement], names: Sequence[str]) -> list[str]:
    """Return the heading and the statements, each closed by a semicolon but the last. None is split over two lines."""
    facts = [_line(each, names) for each in set_statements(independent, len(names))] or ["none"]
    lines = [f"# {heading}"]
    for fact in [*(f"{fact};" for fact in facts[:-1]), facts[-1]]:
        if len(lines[-1]) + len(fact) >= WIDTH:
            lines.append("#  ")
        lines[-1] += f" {fact}"
    return lines


def _line(fact: SetStatement, names: Sequence[str]) -> str:
    left, right, given = (", ".join(written(names[v]) for v in sorted(part)) for part in fact)
    return f"{left} _||_ {right}" + (f" | {given}" if given else "")
