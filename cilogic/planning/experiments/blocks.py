"""How many DAGs of a cell give a variable each set of parents, without listing either.

Clique picking builds a DAG from orders of cliques, so a variable's parents are a fixed set and those before it in one
such order. Some starts of an order are banned, and these are taken away again, so a weight may be negative.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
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


def orders_around(nodes: Nodes, arrows: Sequence[Edge], v: int, before: Nodes, after: Nodes, clock: Clock) -> int:
    """Count the orders of the nodes that respect the arrows, and have some of them before v and some after it."""
    size, early, late = nodes.bit_count(), before.bit_count(), after.bit_count()
    if not arrows:
        return factorial(size) * factorial(early) * factorial(late) // factorial(early + late + 1)
    wanted = [*arrows, *((u, v) for u in members_of(before)), *((v, u) for u in members_of(after))]
    bound = {u for arrow in wanted for u in arrow}
    graph = ClosedGraph(nodes.bit_length(), combinations(bound, 2))
    for a, b in wanted:
        if graph.parents[a] >> b & 1:
            return 0
        if graph.loose[a] >> b & 1:
            graph.orient(a, b)
    return Orders(graph, clock).count(sum(1 << u for u in bound)) * factorial(size) // factorial(len(bound))
