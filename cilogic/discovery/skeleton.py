"""The skeleton: two variables are adjacent unless some set separates them (Teh, Sadeghi and Soo, Definition 4)."""

from dataclasses import dataclass

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.graphs import Edge
from cilogic.sources.source import Matrix, Source, pairs_of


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

    def run(self, clock: Clock) -> None:
        while self.sizes_done <= self.scope.most:
            pools = self.scope.pools(self.adjacent, self.source)
            if not self.adjacent.any() or np.count_nonzero(pools, axis=1).max() <= self.sizes_done:
                return
            separated, unanswered = self.source.sweep(self.adjacent, pools, self.sizes_done, clock)
            self.unanswered |= unanswered
            self.adjacent &= ~separated
            self.sizes_done += 1

    @property
    def edges(self) -> list[Edge]:
        return pairs_of(self.adjacent)

    @property
    def doubtful(self) -> list[Edge]:
        """The edges for which some statement got no answer."""
        return pairs_of(self.adjacent & self.unanswered)
