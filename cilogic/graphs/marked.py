"""The graph on numbered variables, on which all the work is done. `Dag`, `Ug` and `Mag` only add a promise."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Literal

from cilogic.core.errors import InternalError

Edge = tuple[int, int]
Triple = tuple[int, int, int]
"""A v-configuration i ~ k ~ j, with i < j and k in the middle."""
Mark = Literal["tail", "arrow", "circle"]


@dataclass(frozen=True)
class MarkedGraph:
    """Edges with a mark at each end. The end b of an edge is written (a, b), and is a tail unless it is listed.

    >>> graph = MarkedGraph.of([(0, 1), (1, 2), (2, 3)], heads=[(0, 1), (1, 2), (2, 1), (3, 2)], circles=[(1, 0)])
    >>> graph.marks(0, 1), graph.marks(1, 2), graph.directed
    (('circle', 'arrow'), ('arrow', 'arrow'), ((3, 2),))
    """

    edges: tuple[Edge, ...]
    """The skeleton: sorted, and each pair with its lower end first."""
    heads: frozenset[Edge] = frozenset()
    circles: frozenset[Edge] = frozenset()
    bows: frozenset[Edge] = frozenset()
    """The arrows that have a two-headed edge beside them."""
    size: int = field(default=0, compare=False)
    """The number of variables of a DAG or a mixed graph. The marks of a class do without it."""

    @staticmethod
    def of(edges: Iterable[Edge], heads: Iterable[Edge] = (), circles: Iterable[Edge] = ()) -> "MarkedGraph":
        """Return a graph from pairs in any order. An edge that has a listed end need not be among `edges`."""
        heads, circles = frozenset(heads), frozenset(circles)
        pairs = {(a, b) if a < b else (b, a) for part in (edges, heads, circles) for a, b in part}
        return MarkedGraph(tuple(sorted(pairs)), heads, circles)

    @staticmethod
    def mixed(size: int, arrows: Iterable[Edge], two_headed: Iterable[Edge] = ()) -> "MarkedGraph":
        """Return a graph of arrows with no cycle, and of two-headed edges, which may run beside them."""
        arrows, ends = frozenset(arrows), frozenset([end for a, b in two_headed for end in ((a, b), (b, a))])
        graph = MarkedGraph.of((), arrows | ends)
        return MarkedGraph(graph.edges, graph.heads, bows=arrows & ends, size=size)

    def marks(self, a: int, b: int) -> tuple[Mark, Mark]:
        """Return an edge's marks at a and at b."""
        return self._mark((b, a)), self._mark((a, b))

    def _mark(self, end: Edge) -> Mark:
        return "arrow" if end in self.heads else "circle" if end in self.circles else "tail"

    @cached_property
    def directed(self) -> tuple[Edge, ...]:
        """The edges a → b, sorted."""
        lone = [(a, b) for a, b in self.heads if (b, a) not in self.heads and (b, a) not in self.circles]
        return tuple(sorted([*lone, *self.bows]))

    @cached_property
    def undirected(self) -> tuple[Edge, ...]:
        marked = self.heads | self.circles
        return tuple([(a, b) for a, b in self.edges if (a, b) not in marked and (b, a) not in marked])

    @cached_property
    def two_headed(self) -> tuple[Edge, ...]:
        return tuple([(a, b) for a, b in self.edges if (a, b) in self.heads and (b, a) in self.heads])

    @property
    def has_selection(self) -> bool:
        """Whether, read as a PAG, it has an edge that only selection can make: a tail that faces no head."""
        return any("tail" in marks and "arrow" not in marks for marks in (self.marks(*edge) for edge in self.edges))

    @cached_property
    def neighbours(self) -> dict[tuple[int, tuple[Mark, Mark]], list[int]]:
        """For a variable and a kind of edge, as its marks there and at the far end, the variables at the far end."""
        found = defaultdict(list)
        for a, b in (*self.edges, *((b, a) for a, b in self.edges)):
            found[a, self.marks(a, b)].append(b)
        for a, b in sorted(self.bows):
            found[a, ("tail", "arrow")].append(b)
            found[b, ("arrow", "tail")].append(a)
        return dict(found)

    @cached_property
    def dag(self) -> "Dag":
        """The arrows alone."""
        return Dag(self.size, self.directed)

    @cached_property
    def parent_masks(self) -> list[int]:
        return masks_into(self.size, self.directed)

    @cached_property
    def siblings(self) -> list[int]:
        """For each variable, a bit mask of those that share a two-headed edge with it."""
        return masks_into(self.size, [*self.two_headed, *((b, a) for a, b in self.two_headed)])

    @cached_property
    def ancestors(self) -> list[int]:
        """For each variable, a bit mask of itself and its ancestors."""
        found = [1 << v for v in range(self.size)]
        for v in self.dag.order:
            for parent in self.dag.parents[v]:
                found[v] |= found[parent]
        return found


class Dag(MarkedGraph):
    """A graph on `size` variables in which every edge is an arrow. A cycle is a bug in whatever made it."""

    def __init__(self, size: int, arrows: Iterable[Edge]) -> None:
        self.arrows = frozenset(arrows)
        edges = sorted([(a, b) if a < b else (b, a) for a, b in self.arrows])
        super().__init__(tuple(edges), self.arrows, size=size)
        if len(self.order) < size:
            raise InternalError("a graph that should be a DAG has a cycle")

    @property
    def dag(self) -> "Dag":
        return self

    @cached_property
    def parents(self) -> list[set[int]]:
        return _successors(self.size, ((b, a) for a, b in self.arrows))

    @cached_property
    def children(self) -> list[set[int]]:
        return _successors(self.size, self.arrows)

    @cached_property
    def order(self) -> list[int]:
        """The first topological order, by name."""
        waiting = [len(parents) for parents in self.parents]
        ready = [v for v in range(self.size) if not waiting[v]]
        order = []
        while ready:
            order.append(heapq.heappop(ready))
            for child in self.children[order[-1]]:
                waiting[child] -= 1
                if not waiting[child]:
                    heapq.heappush(ready, child)
        return order

    @cached_property
    def position(self) -> dict[int, int]:
        return {v: place for place, v in enumerate(self.order)}

    def is_collider(self, triple: Triple) -> bool:
        i, k, j = triple
        return (i, k) in self.arrows and (j, k) in self.arrows

    def cpdag(self) -> MarkedGraph:
        """Return the arrows common to this DAG's Markov equivalence class (Chickering, 1995). O(edges × degree).

        >>> Dag(4, [(0, 1), (1, 2), (3, 2)]).cpdag().directed
        ((1, 2), (3, 2))
        """
        compelled: list[set[int]] = [set() for _ in range(self.size)]
        for y in self.order:
            parents = self.parents[y]
            if parents:
                x = max(parents, key=self.position.__getitem__)
                reversible = compelled[x] <= parents and parents - {x} <= self.parents[x]
                compelled[y] = compelled[x] if reversible else parents
        return MarkedGraph(self.edges, frozenset((x, y) for y in range(self.size) for x in compelled[y]))


class Ug(MarkedGraph):
    """A graph on `size` variables in which no edge has a direction."""

    def __init__(self, size: int, edges: Iterable[Edge]) -> None:
        super().__init__(MarkedGraph.of(edges).edges, size=size)


def undirected(a: int, b: int) -> Edge:
    return (a, b) if a < b else (b, a)


def _successors(size: int, arrows: Iterable[Edge]) -> list[set[int]]:
    after: list[set[int]] = [set() for _ in range(size)]
    for a, b in arrows:
        after[a].add(b)
    return after


def masks_into(size: int, ends: Iterable[Edge]) -> list[int]:
    """Return for each variable b a bit mask of those a with (a, b) among the `ends`."""
    masks = [0] * size
    for a, b in ends:
        masks[b] |= 1 << a
    return masks


def adjacency(edges: Iterable[Edge]) -> defaultdict[int, set[int]]:
    """Return each variable's neighbours."""
    neighbours: defaultdict[int, set[int]] = defaultdict(set)
    for a, b in edges:
        neighbours[a].add(b)
        neighbours[b].add(a)
    return neighbours


def children_of(arrows: Iterable[Edge]) -> defaultdict[int, list[int]]:
    """Return each variable's children."""
    children: defaultdict[int, list[int]] = defaultdict(list)
    for a, b in arrows:
        children[a].append(b)
    return children


def v_configurations(edges: Iterable[Edge]) -> list[Triple]:
    """Return each i ~ k ~ j whose ends are not adjacent, sorted."""
    neighbours = adjacency(edges)
    return sorted(
        (i, k, j)
        for k, around in neighbours.items()
        for i, j in combinations(sorted(around), 2)
        if j not in neighbours[i]
    )
