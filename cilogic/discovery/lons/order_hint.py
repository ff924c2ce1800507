"""An order of the variables for the solver to follow. Arrows along it make no cycle, which saves lazy clauses."""

import heapq
from collections.abc import Collection, Iterable, Mapping, Sequence

from cilogic.graphs.marked import Edge, children_of

WANTED, LIKELY_FORCED, FORCED = 1, 10**3, 10**6
"""What an arrow weighs in the order. Each kind outweighs any usual number of the kind before."""


class OrderHint:
    """It changes which solution comes, and how soon, but never whether one does."""

    def __init__(self, size: int) -> None:
        self.rank: Sequence[int] = range(size)
        self.forced: Collection[Edge] = ()
        self._wanted: Iterable[Edge] = ()
        self._likely_forced: set[Edge] = set()
        self._followed = True
        """Whether the solver was following the order, so that an arrow against it means something."""

    def want(self, arrows: Collection[Edge]) -> None:
        """Hear that the solver has left the order, to look for these arrows."""
        self._wanted, self._likely_forced, self._followed = arrows, set(), False

    def turn(self, arrows: set[Edge]) -> None:
        """Take a new order, after these arrows had many cycles. One that went against the old order is likely forced."""
        rank = self.rank
        if self._followed:
            self._likely_forced = (self._likely_forced & arrows) | {(a, b) for a, b in arrows if rank[a] > rank[b]}
        self._followed = True
        weights = dict.fromkeys(self._wanted, WANTED) | dict.fromkeys(self._likely_forced, LIKELY_FORCED)
        self.rank = ranks(len(rank), weights | dict.fromkeys(self.forced, FORCED))


def ranks(size: int, weights: Mapping[Edge, int]) -> list[int]:
    """Return each variable's place in an order that goes against few of the weighted arrows, and none if it need not.

    The next variable is always the one with the least weight of arrows still to come into it.

    >>> ranks(3, {(2, 1): 5, (1, 0): 5, (0, 2): 1})
    [2, 1, 0]
    """
    children, waiting = children_of(weights), [0] * size
    for (_, b), weight in weights.items():
        waiting[b] += weight
    heap = sorted(zip(waiting, range(size), strict=True))
    rank: dict[int, int] = {}
    while heap:
        _, v = heapq.heappop(heap)
        if v not in rank:
            rank[v] = len(rank)
            for child in children[v]:
                waiting[child] -= weights[v, child]
                heapq.heappush(heap, (waiting[child], child))
    return [rank[v] for v in range(size)]
