"""The skeleton: two variables are adjacent unless some set separates them (Teh, Sadeghi and Soo, Definition 4)."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Statement
from cilogic.core.graphs import Edge
from cilogic.sources.source import Matrix, Source, pairs_of

ALL_BY_DEFAULT = 14
"""Exact sources with up to this many variables get the scope `all` by default."""


@dataclass(frozen=True)
class Scope:
    """Which conditioning sets are tried: all of them or the neighbours' (`local`), of at most `most` members."""

    name: str
    most: int

    def pools(self, adjacent: Matrix, source: Source) -> Matrix:
        """Mark, for each variable, those that its conditioning sets draw on."""
        if self.name == "local":
            return adjacent
        return _complete(source)


def _complete(source: Source) -> Matrix:
    matrix = ~np.eye(len(source.names), dtype=np.bool_)
    matrix[list(source.isolated)] = matrix[:, list(source.isolated)] = False
    return matrix


class SkeletonSearch:
    """Removes edges by sets of size 0, 1, 2, … Under `local` this is PC-stable (Colombo and Maathuis, 2014).

    If the clock stops `run`, `edges` is what the finished sizes left.
    """

    def __init__(self, source: Source, scope: Scope) -> None:
        self.source, self.scope = source, scope
        self.adjacent = _complete(source)
        self.unanswered = np.zeros_like(self.adjacent)
        self.sizes_done = 0
        self._survived = np.zeros(self.adjacent.shape, dtype=np.uint8)
        """For each pair, how many sizes of set failed to separate it."""

    def run(self, clock: Clock) -> None:
        while self.sizes_done <= self.scope.most:
            pools = self.scope.pools(self.adjacent, self.source)
            if not self.adjacent.any() or np.count_nonzero(pools, axis=1).max() <= self.sizes_done:
                break
            separated, unanswered = self.source.sweep(self.adjacent, pools, self.sizes_done, clock)
            self.unanswered |= unanswered
            self.adjacent &= ~separated
            self._survived += self.adjacent
            self.sizes_done += 1
        for x, y, _ in (fact.statement for fact in self.source.separations):
            self.adjacent[x, y] = self.adjacent[y, x] = False

    def first_separations(self, pairs: Iterable[Edge], clock: Clock) -> dict[Edge, Fact]:
        """Return the fact that removed each pair's edge. Finding them again is cheaper than keeping one for every pair."""
        found = {fact.statement[:2]: fact for fact in self.source.separations}
        removed = [
            pair for pair in dict.fromkeys(pairs) if not self.adjacent[pair] and not {*pair} & {*self.source.isolated}
        ]
        for size in {int(self._survived[pair]) for pair in removed}:
            pools = self.scope.pools(self._survived >= size, self.source)
            untried = {
                pair: self.source.sets_in_scope(*pair, pools, [size])
                for pair in removed
                if self._survived[pair] == size
            }
            while claims := [Statement(*pair, given) for pair, sets in untried.items() for given in islice(sets, 16)]:
                for fact in self.source.facts(claims, clock):
                    if fact.independent and untried.pop(fact.statement[:2], None):
                        found[fact.statement[:2]] = fact
        return {pair: found[pair] for pair in removed if pair in found}

    @property
    def edges(self) -> list[Edge]:
        return pairs_of(self.adjacent)

    @property
    def doubtful(self) -> list[Edge]:
        """The edges for which some statement got no answer."""
        return pairs_of(self.adjacent & self.unanswered)
