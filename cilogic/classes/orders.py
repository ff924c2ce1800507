"""Counting and sampling the orders of a clique that respect its arrows: the linear extensions of a partial order."""

import random
from collections.abc import Sequence
from math import factorial, prod

from cilogic.classes.bitsets import Nodes, components
from cilogic.classes.meek import ClosedGraph
from cilogic.core.clock import Clock
from cilogic.core.facts import members_of


class Orders:
    """The orders of a graph's cliques.

    Counting them is #P-hard, so the time is exponential in the width of a piece that is neither
    side by side with the rest nor wholly before or after it.
    """

    def __init__(self, graph: ClosedGraph, clock: Clock) -> None:
        self._graph, self._clock = graph, clock
        self._related = [around ^ loose for around, loose in zip(graph.around, graph.loose, strict=True)]
        self._touched = sum(1 << v for v, related in enumerate(self._related) if related)
        self._counts: dict[Nodes, int] = {}

    def count(self, clique: Nodes, banned: Sequence[Nodes] = ()) -> int:
        """Count the orders that begin with none of the `banned` sets, which are nested and come smallest first."""
        # A banned order is counted once, under the smallest banned set that it begins with.
        starts: list[tuple[Nodes, int]] = []
        for prefix in banned:
            if not self.enters(clique ^ prefix, prefix):
                starts.append((prefix, self._avoiding(prefix, starts)))
        return self._avoiding(clique, starts)

    def sample(self, clique: Nodes, banned: Sequence[Nodes], rng: random.Random) -> list[int]:
        """Return one of the orders that `count` counts, each with the same probability."""
        if not self.enters(clique, clique):
            return _shuffled(clique, banned, rng)
        order = []
        rank = rng.randrange(self.count(clique, banned))
        while clique:
            for v in members_of(clique):
                if self._graph.parents[v] & clique or 1 << v in banned:
                    continue
                rest = [prefix ^ 1 << v for prefix in banned if prefix >> v & 1]
                ways = self.count(clique ^ 1 << v, rest)
                if rank < ways:
                    order.append(v)
                    clique, banned = clique ^ 1 << v, rest
                    break
                rank -= ways
        return order

    def enters(self, tails: Nodes, heads: Nodes) -> bool:
        """Return whether an arrow leads from one of `tails` to one of `heads`."""
        heads &= self._touched
        return bool(heads) and any(self._graph.parents[v] & tails for v in members_of(heads))

    def _avoiding(self, clique: Nodes, starts: list[tuple[Nodes, int]]) -> int:
        total = self._all(clique)
        for prefix, ways in starts:
            total -= ways * self._all(clique ^ prefix)
        return total

    def _all(self, clique: Nodes) -> int:
        if not clique & self._touched:
            return factorial(clique.bit_count())
        counts, stack = self._counts, [clique]
        plans: dict[Nodes, tuple[int | None, list[Nodes]]] = {}
        while stack:
            nodes = stack.pop()
            if nodes in plans:
                factor, pieces = plans.pop(nodes)
                ways = [counts.get(piece, 1) for piece in pieces]
                counts[nodes] = sum(ways) if factor is None else factor * prod(ways)
            elif nodes not in counts and nodes & (nodes - 1):
                self._clock.tick("Counting DAGs", len(counts))
                plans[nodes] = self._plan(nodes)
                stack += [nodes, *plans[nodes][1]]
        return counts.get(clique, 1)

    def _plan(self, nodes: Nodes) -> tuple[int | None, list[Nodes]]:
        """Return a factor and smaller sets whose counts multiply, or None and sets whose counts add."""
        pieces = components(nodes, self._related)
        if len(pieces) > 1:
            return factorial(nodes.bit_count()) // prod(factorial(piece.bit_count()) for piece in pieces), pieces
        pieces = components(nodes, self._graph.loose)
        if len(pieces) > 1:
            return 1, pieces
        firsts = [nodes ^ 1 << v for v in members_of(nodes) if not self._graph.parents[v] & nodes]
        lasts = [nodes ^ 1 << v for v in members_of(nodes) if not self._graph.children[v] & nodes]
        return None, min(firsts, lasts, key=len)


def _shuffled(clique: Nodes, banned: Sequence[Nodes], rng: random.Random) -> list[int]:
    """Shuffle until no banned set comes first. Nested sets ban at most half of all orders."""
    order = list(members_of(clique))
    while True:
        rng.shuffle(order)
        if not any(all(prefix >> v & 1 for v in order[: prefix.bit_count()]) for prefix in banned):
            return order
