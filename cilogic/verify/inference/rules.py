"""Finds a rule of a class that a structure breaks. This is the one place that says "no distribution has these facts"."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import Key, members_of, statement_of
from cilogic.logic.library import rule_definitions
from cilogic.logic.syntax import Node
from cilogic.verify.inference.classes import Over
from cilogic.verify.inference.shannon import identity_against

TITLES = {
    "semigraphoid": "the semigraphoid axioms",
    "intersection": "intersection",
    "composition": "composition",
    "singleton_transitive": "singleton transitivity",
    "studeny": "Studený's rule",
    "shannon_rules": "Shannon's inequalities",
    "ingleton_rules": "a conditional Ingleton inequality",
}
MOST_FOR_ENTROPY = 8
"""Past this many variables, testing a whole structure against Shannon's inequalities takes too long."""
MOST_BREACHES = 256
"""One breach is reported, and the simplest of so many is simple enough."""


class Rule(NamedTuple):
    """If all the premises hold, so does one of the conclusions."""

    name: str
    premises: tuple[Key, ...]
    conclusions: tuple[Key, ...]


def broken_rule(independent: Collection[Key], size: int, over: Over, clock: Clock) -> Rule | None:
    """Return the simplest rule whose premises are among the independencies, and whose conclusions are not.

    >>> broken_rule({(0, 1, 0), (0, 2, 2)}, 3, Over("", ("semigraphoid",)), Clock())
    Rule(name='semigraphoid', premises=((0, 1, 0), (0, 2, 2)), conclusions=((0, 2, 0),))
    """
    holds = np.zeros((size, size, 1 << size), dtype=np.bool_)
    for x, y, given in independent:
        holds[x, y, given] = holds[y, x, given] = True
    for name in over.rules:
        found = [rule for pattern in clock.watched(patterns(name)) for rule in _breaches(pattern, holds)]
        if found:
            return min(found, key=lambda rule: statement_of(rule.premises[0]))
    # On four variables, the rules say all that the inequalities do.
    if over.has_entropy and 4 < size <= MOST_FOR_ENTROPY and (weights := identity_against(independent, size, clock)):
        keys = {term: next(term.elementary()) for term in weights}
        conclusion = min(key for key in keys.values() if key not in independent)
        return Rule("shannon_rules", tuple(keys[term] for term in weights if weights[term] > 0), (conclusion,))
    return None


@cache
def patterns(name: str) -> list[Rule]:
    """Read a definition of the form "for all variables and L, these imply those" as rules on 0, 1, 2, … with L empty."""
    outer = rule_definitions()[name].body
    number = {binder.name: v for v, binder in enumerate(outer.binders)}

    def mask(node: Node) -> int:
        return 1 << number[node.word] if node.word in number else sum(map(mask, node.operands))

    def keys(node: Node) -> tuple[Key, ...]:
        if node.operator != "indep":
            return tuple(key for operand in node.operands for key in keys(operand))
        x, y, given = node.operands
        return ((number[x.word], number[y.word], mask(given)),)

    def rules(node: Node) -> Iterator[Rule]:
        if node.operator == "and":
            yield from (rule for operand in node.operands for rule in rules(operand))
        else:
            premises, then = keys(node.operands[0]), keys(node.operands[1])
            sides = [then] if node.operands[1].operator == "or" else [(key,) for key in then]
            yield from (Rule(name, premises, side) for side in sides)

    return list(rules(outer.operands[2].operands[2]))


def _breaches(pattern: Rule, holds: NDArray[np.bool_]) -> list[Rule]:
    """Return a few of the ways to place a pattern, given a further set, in which the structure breaks it."""
    count = max(max(x + 1, y + 1, given.bit_length()) for x, y, given in pattern.premises)
    ways = _placements(len(holds), count)
    for place, (x, y, given) in enumerate(pattern.premises + pattern.conclusions):
        sets = ways[-1] + sum(1 << ways[v] for v in members_of(given))
        ways = ways[:, holds[ways[x], ways[y], sets] == (place < len(pattern.premises))]
    return [renamed(pattern, order, further) for *order, further in ways[:, :MOST_BREACHES].T.tolist()]


@cache
def _placements(size: int, count: int) -> NDArray[np.int16]:
    """Return a column for each choice of `count` variables in order, followed by a set of the others."""
    orders = np.array(list(permutations(range(size), count)), dtype=np.int16).reshape(-1, count)
    taken, sets = np.nonzero(
        (1 << orders).sum(axis=1, dtype=np.int16)[:, None] & np.arange(1 << size, dtype=np.int16) == 0
    )
    return np.vstack([orders[taken].T, sets.astype(np.int16)])


def renamed(rule: Rule, order: list[int] | tuple[int, ...], further: int = 0) -> Rule:
    """Return the rule with each variable v replaced by `order[v]`, and given a further set."""

    def moved(key: Key) -> Key:
        x, y = sorted((order[key[0]], order[key[1]]))
        return x, y, further + sum(1 << order[v] for v in members_of(key[2]))

    return Rule(rule.name, tuple(map(moved, rule.premises)), tuple(map(moved, rule.conclusions)))
