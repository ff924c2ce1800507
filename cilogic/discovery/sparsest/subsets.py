"""The cheapest DAGs, proved by dynamic programming over subsets (Silander and Myllymäki, 2006). Sets are bit masks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.classes.dag_set import Targets
from cilogic.core.clock import Clock
from cilogic.core.facts import members_of
from cilogic.data.scores.base import Score
from cilogic.data.scores.own_rows import OwnRows
from cilogic.graphs.marked import Dag
from cilogic.numeric.covariance import Floats

TIE = 1e-5
"""Costs this close differ by rounding, as those of equivalent DAGs do."""
Masks = NDArray[np.int64]


class Choices(NamedTuple):
    """The sets of parents that one variable may take."""

    parents: Masks
    costs: Floats
    best: Floats
    """For each set of earlier variables, the least cost. Infinite if that set holds the variable itself."""
    earlier: Masks | None = None
    """The one set of earlier variables that each choice is for, sorted. None if it serves any that holds its parents."""

    def within(self, earlier: int, most: float) -> Iterable[tuple[int, float]]:
        span = slice(None) if self.earlier is None else slice(*self.earlier.searchsorted([earlier, earlier + 1]))
        parents, costs = self.parents[span], self.costs[span]
        chosen = (parents & ~earlier == 0) & (costs <= most)
        return zip(parents[chosen].tolist(), costs[chosen].tolist(), strict=True)


def sums_of(values: Floats) -> Floats:
    """Return the sum over each set."""
    sums = np.zeros(1)
    for value in values:
        sums = np.concatenate([sums, sums + value])
    return sums


def scored_choices(
    score: Score, families: Callable[[int], Floats], prices: Floats, most_parents: int, clock: Clock
) -> list[Choices]:
    """Keep only the sets of parents that none of their subsets beats."""
    sets, found = np.arange(1 << len(prices)), []

    @cache
    def fitting(own: Score) -> NDArray[np.bool_]:
        members = np.bitwise_count(sets)
        return np.asarray((sums_of(own.sizes) <= own.capacity) & (members <= most_parents + 1) | (members == 1))

    for v in range(len(prices)):
        clock.tick("scoring parents, variables", v, len(prices))
        fits = fitting(score.of(v) if isinstance(score, OwnRows) else score)
        costs = np.where(fits[sets | 1 << v], families(v) + sums_of(prices[v]), np.inf)
        best = costs.copy()
        for u in range(len(prices)):
            pairs = best.reshape(-1, 2, 1 << u)
            pairs[:, 1] = np.inf if u == v else np.minimum(pairs[:, 0], pairs[:, 1])
        kept = np.flatnonzero((costs <= best + TIE) & np.isfinite(costs))
        found.append(Choices(kept, costs[kept], best))
    return found


class Cheapest:
    """`ahead[S]` is the least that the other variables cost, if those of S come first.

    Variables that can have no parent, such as those of the past, are put first at once, in no order.
    """

    def __init__(self, choices: Sequence[Choices], clock: Clock, targets: Targets = (), roots: int = 0) -> None:
        self.choices, self.clock, size = choices, clock, len(choices)
        self.cut = [
            sum(1 << u for u in range(size) if any((u in target) != (v in target) for target in targets))
            for v in range(size)
        ]
        """For each variable, those from which some experiment would cut it off, and so direct their edge."""
        later = np.flatnonzero(np.arange(1 << size) & roots == roots)
        self.ahead, self.roots, members = np.full(1 << size, np.inf), roots, np.bitwise_count(later)
        self.ahead[-1] = 0
        for count in clock.watched(reversed(range(roots.bit_count(), size))):
            sets = later[members == count]
            self.ahead[sets] = np.min([own.best[sets] + self.ahead[sets | 1 << v] for v, own in enumerate(choices)], 0)
        self.cost = float(self.ahead[roots] + sum(choices[v].best[0] for v in members_of(roots)))

    def classes(self, slack: float = 0) -> Iterator[Dag]:
        """Yield one DAG of each class that costs at most `slack` more than the least, in an order that the names fix.

        A DAG is built one variable at a time. Two beginnings of one class have the same endings, so only one goes on.
        """
        size, seen = len(self.choices), set[tuple[int, int]]()
        stack = [(self.roots, self.ahead[self.roots] + slack + TIE, 0, tuple((v, 0) for v in members_of(self.roots)))]
        while stack and self.cost < np.inf:
            self.clock.tick("comparing classes, steps", len(seen))
            placed, budget, key, families = stack.pop()
            if len(families) == size:
                yield Dag(size, ((u, v) for v, parents in families for u in members_of(parents)))
            for v in reversed(members_of(~placed & (1 << size) - 1)):
                wider = placed | 1 << v
                most = budget - self.ahead[wider]
                if self.choices[v].best[placed] <= most:
                    for parents, cost in self.choices[v].within(placed, most):
                        wider_key = _class_key(key, v, parents, self.cut[v], size)
                        if (wider, wider_key) not in seen:
                            seen.add((wider, wider_key))
                            stack.append((wider, budget - cost, wider_key, (*families, (v, parents))))


def _class_key(key: int, v: int, parents: int, cut: int, size: int) -> int:
    """Add a last variable to a class, which is held as a bit for each edge, v-structure and arrow that is cut."""
    members = members_of(parents)
    for a, b in combinations(members, 2):
        key |= (~key >> a * size + b & 1) << ((v + 1) * size + a) * size + b
    for u in members:
        key |= 1 << min(u, v) * size + max(u, v)
        key |= (cut >> u & 1) << u * size + v
    return key
