"""How many DAGs of a cell give a variable each set of parents, without listing either.

Clique picking builds a DAG from orders of cliques, so a variable's parents are a fixed set and those before it in one
such order. Some starts of an order are banned, and these are taken away again, so a weight may be negative.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, pairwise
from math import factorial, prod
from typing import NamedTuple

from cilogic.classes.bitsets import Nodes, components
from cilogic.classes.clique_picking import CliquePicker
from cilogic.classes.meek import ClosedGraph
from cilogic.classes.orders import Orders
from cilogic.core.clock import Clock
from cilogic.core.facts import members_of
from cilogic.graphs.marked import Edge


class Block(NamedTuple):
    """Nodes whose parents are `above`, and those before them in an order of the nodes."""

    above: Nodes
    nodes: Nodes


class Arrows(NamedTuple):
    """The arrows among a block's nodes."""

    pairs: frozenset[Edge]
    ends: Nodes

    @staticmethod
    def among(nodes: Nodes, graph: ClosedGraph) -> "Arrows":
        pairs = frozenset((a, b) for b in members_of(nodes) for a in members_of(graph.parents[b] & nodes))
        return Arrows(pairs, sum({1 << v for pair in pairs for v in pair}))


class BlockPicker(CliquePicker):
    def weights(self) -> Counter[Block]:
        """Return how many DAGs each order of a block stands for. Polynomial time, as for counting them."""
        size = len(self._around)
        parts = components((1 << size) - 1, self._around)
        total = prod(map(self.count, parts))
        # How many DAGs meet each part. It leads only to smaller ones, so the largest come first.
        waiting = [Counter[Block]() for _ in range(size + 1)]
        for part in parts:
            waiting[part.bit_count()][Block(0, part)] = total
        weights = Counter[Block]()
        for same_size in reversed(waiting):
            for (above, part), dags in self._clock.watched(same_size.items()):
                each = dags // self.count(part)
                if part not in self._trees:
                    weights[Block(above, part)] += each
                    continue
                tree, crossing = self._trees[part], Counter[Edge]()
                for here, (before, after) in enumerate(pairwise([0, *self._totals[part]])):
                    picked, clique, banned = each * (after - before), tree.cliques[here], tree.banned[here]
                    if picked:
                        crossing.update({(here, other): picked for other in tree.links[here]})
                        for block, weight in self._unbanned(clique, banned):
                            share = picked // self._orders.count(clique, banned)
                            weights[Block(above | block.above, block.nodes)] += share * weight
                for edge, (separator, inner, onward) in reversed(tree.branches.items()):
                    if crossing[edge]:
                        waiting[inner.bit_count()][Block(above | separator, inner)] += crossing[edge]
                        crossing.update(dict.fromkeys(onward, crossing[edge]))
        return weights

    def _unbanned(self, clique: Nodes, banned: Sequence[Nodes]) -> Iterator[tuple[Block, int]]:
        """Yield weighted blocks that add up to the orders that `Orders.count` counts."""
        orders = self._orders
        starts = [start for start in banned if not orders.enters(clique ^ start, start)]
        ways = [orders.count(start, starts[:place]) for place, start in enumerate(starts)]
        times = dict.fromkeys(starts, 0) | {clique: 1}
        while times:
            nodes, weight = times.popitem()
            yield Block(0, nodes), weight
            for start, first in zip(times, ways, strict=False):
                yield Block(start, nodes ^ start), -weight * first
                times[start] -= weight * orders.count(nodes ^ start)


class OrdersAround:
    """Counts the orders of a block that respect its arrows, and have some nodes before one node and some after it."""

    def __init__(self, v: int, clock: Clock) -> None:
        self._v, self._clock = v, clock
        self._extensions = cache(self._count_extensions)

    def count(self, nodes: Nodes, arrows: Arrows, before: Nodes, after: Nodes) -> int:
        """It takes one formula, once each end of an arrow is on a known side."""
        if arrows.ends & ~(before | after | 1 << self._v):
            bound = arrows.ends | before | after | 1 << self._v
            return (
                self._extensions(arrows, before, after) * factorial(nodes.bit_count()) // factorial(bound.bit_count())
            )
        early, late = before & arrows.ends, after & arrows.ends
        unbound = factorial(nodes.bit_count()) * _shuffles(before, after) // factorial((before | after).bit_count() + 1)
        return unbound * self._extensions(arrows, early, late) // _shuffles(early, late)

    def _count_extensions(self, arrows: Arrows, before: Nodes, after: Nodes) -> int:
        """Count the orders of just the nodes that an arrow or a side binds."""
        v = self._v
        bound = arrows.ends | before | after | 1 << v
        graph = ClosedGraph(bound.bit_length(), combinations(members_of(bound), 2))
        for a, b in [*arrows.pairs, *((u, v) for u in members_of(before)), *((v, u) for u in members_of(after))]:
            if graph.parents[a] >> b & 1:
                return 0
            if graph.loose[a] >> b & 1:
                graph.orient(a, b)
        return Orders(graph, self._clock).count(bound)


def _shuffles(before: Nodes, after: Nodes) -> int:
    return factorial(before.bit_count()) * factorial(after.bit_count())
