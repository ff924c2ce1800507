"""The Hasse diagram of a transitive relation."""

from collections.abc import Collection, Sequence
from itertools import permutations

from cilogic.verify.hierarchy.pairs import Pair


def groups_of(names: Sequence[str], implies: Collection[Pair]) -> list[tuple[str, ...]]:
    """Return the groups of names that imply each other, each before any that it implies.

    >>> groups_of("cab", {("a", "b"), ("b", "a"), ("a", "c"), ("b", "c")})
    [('a', 'b'), ('c',)]
    """
    groups = (tuple(b for b in names if a == b or ((a, b) in implies and (b, a) in implies)) for a in names)
    return sorted(
        dict.fromkeys(groups), key=lambda group: -sum((group[0], b) in implies for b in set(names) - {*group})
    )


def covers(groups: Sequence[Sequence[str]], implies: Collection[Pair]) -> list[Pair]:
    """Return the implications between groups that pass through no third. A group's first name stands for it."""
    heads = [group[0] for group in groups]
    return [
        (a, b)
        for a, b in permutations(heads, 2)
        if (a, b) in implies and not any((a, c) in implies and (c, b) in implies for c in heads)
    ]
