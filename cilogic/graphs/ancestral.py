"""Graphs of arrows and two-headed edges, and among them the maximal ancestral graphs (Richardson and Spirtes, 2002).

A MAG is what is left of a DAG when some variables are hidden. Sets of variables are bit masks.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice

from cilogic.core.clock import interruptible
from cilogic.core.errors import InternalError
from cilogic.core.facts import Given, members_of
from cilogic.graphs.marked import Dag, Edge, MarkedGraph


class Mag(MarkedGraph):
    """A maximal ancestral graph with no selection. A → B says that A causes B, and A ↔ B that neither causes the other."""

    def __init__(self, size: int, arrows: Iterable[Edge], two_headed: Iterable[Edge] = ()) -> None:
        graph = MarkedGraph.mixed(size, arrows, two_headed)
        super().__init__(graph.edges, graph.heads, bows=graph.bows, size=size)
        if not is_mag(self):
            raise InternalError("a graph that should be a MAG is not ancestral, or not maximal")

    @staticmethod
    def with_heads(size: int, heads: Iterable[Edge]) -> "Mag":
        graph = MarkedGraph.of((), heads)
        return Mag(size, graph.directed, graph.two_headed)


def blanket(graph: MarkedGraph, v: int, within: int) -> int:
    """Return the variables that colliders join to v, among some that hold all their own ancestors.

    They are v's district there and its parents. Given them, v is separated from the rest (Richardson, 2003).
    """
    district = new = 1 << v
    parents = 0
    while new:
        reached = 0
        for u in members_of(new):
            reached, parents = reached | graph.siblings[u], parents | graph.parent_masks[u]
        new = reached & within & ~district
        district |= new
    return (district | parents) & ~(1 << v)


def inseparable(graph: MarkedGraph) -> Iterator[Edge]:
    """Yield the pairs that no set separates, some of them both ways round."""
    for v in interruptible(range(graph.size)):
        for u in members_of(blanket(graph, v, -1)):
            if blanket(graph, v, graph.ancestors[u] | graph.ancestors[v]) >> u & 1:
                yield u, v


def separator(graph: MarkedGraph, a: int, b: int) -> Given:
    """Return a set that separates two variables if any does. In a DAG it is the parents of the later one."""
    later = max(a, b, key=graph.dag.position.__getitem__)
    return members_of(blanket(graph, later, graph.ancestors[a] | graph.ancestors[b]) & ~(1 << a | 1 << b))


def covering_dag(graph: MarkedGraph) -> Dag:
    """Return the sparsest DAG along the same order whose separations all hold in the graph."""
    arrows, earlier = list[Edge](), 0
    for v in interruptible(graph.dag.order):
        earlier |= 1 << v
        arrows += ((u, v) for u in members_of(blanket(graph, v, earlier)))
    return Dag(graph.size, arrows)


def is_mag(graph: MarkedGraph) -> bool:
    """Return whether no two-headed edge joins a variable to its ancestor, and each missing edge is a separation."""
    if any(above & beside for above, beside in zip(graph.ancestors, graph.siblings, strict=True)):
        return False
    return not graph.two_headed or MarkedGraph.of(inseparable(graph)).edges == graph.edges


def mag_of(graph: MarkedGraph) -> Mag:
    """Return the MAG with the same separations and the same ancestors.

    A hidden cause of B and C makes A look like a direct cause of C:

    >>> mag_of(MarkedGraph.mixed(3, [(0, 1), (1, 2)], [(1, 2)])).directed
    ((0, 1), (0, 2), (1, 2))
    """
    pairs = set(inseparable(graph))
    arrows = {(a, b) for pair in pairs for a, b in (pair, pair[::-1]) if graph.ancestors[b] >> a & 1}
    return Mag(graph.size, arrows, [(a, b) for a, b in pairs if (a, b) not in arrows and (b, a) not in arrows])


def projection(graph: MarkedGraph, size: int) -> MarkedGraph:
    """Return the latent projection on the first `size` variables (Verma and Pearl, 1990)."""
    # Each variable with the hidden ones that reach it through hidden ones alone.
    above = [1 << v for v in range(graph.size)]
    for v in graph.dag.order:
        for parent in graph.dag.parents[v]:
            if parent >= size:
                above[v] |= above[parent]
    arrows = [(u, v) for v in range(size) for u in members_of(_union(graph.parent_masks, above[v])) if u < size]
    touched = [above[v] | _union(graph.siblings, above[v]) for v in range(size)]
    shared = [v for v in range(size) if touched[v] != 1 << v]
    pairs = [(a, b) for a in interruptible(shared) for b in shared if a < b and touched[a] & above[b]]
    return MarkedGraph.mixed(size, arrows, pairs)


def with_latent_causes(graph: MarkedGraph, names: Sequence[str]) -> tuple[Dag, list[str]]:
    """Return the DAG in which each two-headed edge is a new cause of its ends, and unused names for those causes."""
    unused = (f"U{number}" for number in count(1) if f"U{number}" not in names)
    causes = list(islice(unused, len(graph.two_headed)))
    arrows = [(u, v) for u, pair in enumerate(graph.two_headed, graph.size) for v in pair]
    return Dag(graph.size + len(causes), [*graph.directed, *arrows]), causes


def _union(masks: Sequence[int], chosen: int) -> int:
    union = 0
    for v in members_of(chosen):
        union |= masks[v]
    return union
