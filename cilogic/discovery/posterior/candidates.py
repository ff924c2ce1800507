"""The variables that each one may take as parents in a draw: all of them, or those that matter near the best DAG."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cilogic.core.clock import Clock
from cilogic.data.scores.base import Score
from cilogic.graphs.marked import Dag, undirected
from cilogic.numeric.covariance import SINGULAR, Floats
from cilogic.sources.knowledge import Knowledge

MOST_NEAR_MISSES = 4
"""Of the edges that the best DAG lacks, at one variable. The next are chance, and would crowd out its neighbours."""
ROOM = 3
"""The candidates of a hub that are not its parents, so that its doubtful edges can still come, go and turn."""
FOR_A_CHILD, FOR_A_REPAIR = 0.25, 0.6
"""The share of a turn's cost at which its own arrow ranks, and each arrow that makes up for it. Some of those are weak
enough to leave out, so the turn costs less than all of them, and without its own arrow it cannot be made at all."""


class Candidates(NamedTuple):
    """A set of parents is `fixed` and some of `free`, and is written as a bit mask over `free`."""

    fixed: list[int]
    free: list[int]
    required: int
    """The mask of those that are parents whenever they come earlier, since the edge is required."""
    best: int
    """The mask of the best DAG's parents."""

    def parents(self, mask: int) -> list[int]:
        return self.fixed + [u for place, u in enumerate(self.free) if mask >> place & 1]


def candidates_of(
    score: Score, best: Dag, prices: Floats, knowledge: Knowledge, most: int, clock: Clock
) -> list[Candidates]:
    """Give each variable up to `most` free candidates. A hub's strongest parents are fixed, to leave room for them."""
    allowed = np.isfinite(prices)
    turnable = _turnable(best, prices, knowledge, most)
    gains, found = _gains(score, best, clock), []
    for v in clock.watched(range(best.size)):
        bound = [u for u in (*best.parents[v], *best.children[v]) if undirected(u, v) in knowledge.required_edges]
        required = sorted(u for u in bound if undirected(u, v) in turnable)
        parents = sorted(best.parents[v].difference(bound), key=lambda u: (round(gains[v, u], 6), u))
        fixed = sorted(best.parents[v].intersection(bound).difference(required))
        if best.size - 1 <= most:
            others = list(range(best.size))
        else:
            room = most - ROOM - len(required)
            parents, fixed = parents[:room], fixed + parents[room:]
            others = [u for _, u in sorted(_ranked(v, best, prices[v] - gains[v], score.edge_cost))]
        others = [u for u in others if allowed[v, u] and u not in bound and u not in best.parents[v]]
        free = list(dict.fromkeys([*required, *parents, *others]))[:most]
        own = sum(1 << place for place, u in enumerate(free) if u in best.parents[v])
        found.append(Candidates(fixed, free, (1 << len(required)) - 1, own))
    return found


def _turnable(best: Dag, prices: Floats, knowledge: Knowledge, most: int) -> set[tuple[int, int]]:
    """Return the required edges that may point either way, as far as half of each end's candidates hold them."""
    found, held = set(), [0] * best.size
    for a, b in sorted(knowledge.required_edges):
        if np.isfinite(prices[a, b] + prices[b, a]) and max(held[a], held[b]) < most // 2:
            found.add((a, b))
            held[a], held[b] = held[a] + 1, held[b] + 1
    return found


def _ranked(v: int, best: Dag, losses: Floats, edge_cost: float) -> Iterator[tuple[float, int]]:
    """Yield other parents for v, each with about what it costs to change the best DAG so that v has it.

    Turning a → b costs nothing if the two have the same other parents, and otherwise each needs those of the other.
    """
    absent = losses.round(6)
    absent[[*best.parents[v], *best.children[v]]] = np.inf
    for u in np.argsort(absent, kind="stable")[:MOST_NEAR_MISSES].tolist():
        yield max(float(absent[u]), 0), u
    for u in best.parents[v] | best.children[v]:
        turn = edge_cost * len((best.parents[u] ^ best.parents[v]) - {u, v})
        yield FOR_A_CHILD * turn, u
        yield from ((FOR_A_REPAIR * turn, w) for w in best.parents[u])


def _gains(score: Score, best: Dag, clock: Clock) -> Floats:
    """Return about what each edge is worth, from partial correlations given the parents of either end."""
    correlation, gains = score.correlation(), np.zeros((best.size, best.size))
    for v in clock.watched(range(best.size)):
        parents = sorted(best.parents[v])
        inverse = np.linalg.inv(correlation[np.ix_(parents, parents)] + SINGULAR * np.eye(len(parents)))
        slopes = inverse @ correlation[parents]
        shared = correlation[v] - correlation[v, parents] @ slopes
        left = np.maximum(1 - (correlation[parents] * slopes).sum(axis=0), SINGULAR)
        gains[v] = shared**2 / left / left[v]
        gains[v, parents] = slopes[:, v] ** 2 / inverse.diagonal() / left[v]
    # A variable depends on its descendants whatever its parents are, which says nothing of an edge.
    below = np.eye(best.size, dtype=np.bool_)
    for v in reversed(best.order):
        below[v] |= below[list(best.children[v])].any(axis=0)
    gains[below] = 0
    return score.table.rows * np.maximum(gains, gains.T)
