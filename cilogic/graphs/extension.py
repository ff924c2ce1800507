"""Completing a partially directed graph to a DAG, and what stands in the way."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping

from cilogic.core.clock import interruptible
from cilogic.graphs.marked import Dag, MarkedGraph, adjacency, children_of


def extension(size: int, graph: MarkedGraph) -> Dag | None:
    """Return a DAG with the graph's edges, arrows and v-structures, if there is one (Dor and Tarsi, 1992).

    O(edges × degree²) at worst. A graph with no directed cycle may still have none:

    >>> extension(4, MarkedGraph.of([(1, 2)], heads=[(0, 1), (3, 2)])) is None
    True
    """
    around, loose = adjacency(graph.edges), adjacency(graph.undirected)
    children = {v: set(after) for v, after in children_of(graph.directed).items()}

    def can_be_last(v: int) -> bool:
        return not children.get(v) and all(_covers(around[u], around[v]) for u in loose[v])

    arrows = []
    for v in interruptible(_peel(around, can_be_last)):
        for u in around[v]:
            arrows.append((u, v))
            loose[u].discard(v)
            children.get(u, set()).discard(v)
    return None if around else Dag(size, arrows)


def chordless_cycle(graph: MarkedGraph) -> list[int]:
    """Return the nodes, in order, of a cycle of four or more undirected edges with no chord of any kind, or none.

    Polynomial time. It may miss a cycle, but only if arrows join nodes that undirected paths also join.

    >>> chordless_cycle(MarkedGraph.of([(0, 1), (0, 3), (1, 2), (2, 3)]))
    [0, 1, 2, 3]
    >>> chordless_cycle(MarkedGraph.of([(0, 1), (0, 3), (1, 2), (2, 3)], heads=[(0, 2)]))
    []
    """
    around, loose = adjacency(graph.edges), adjacency(graph.undirected)
    # A node whose undirected neighbours are all adjacent lies on no such cycle.
    for _ in _peel(loose, lambda v: all(_covers(around[u], loose[v]) for u in loose[v])):
        pass
    for start in sorted(loose):
        for second in sorted(loose[start]):
            if cycle := _cycle_through(start, second, around, loose):
                return cycle
    return []


def _covers(neighbours: set[int], nodes: set[int]) -> bool:
    """Return whether the one of `nodes` that has these `neighbours` is adjacent to all the others."""
    return len(nodes) <= len(neighbours) + 1 and len(nodes - neighbours) == 1


def _peel(around: dict[int, set[int]], removable: Callable[[int], bool]) -> Iterator[int]:
    """Delete removable nodes from `around` until none is left, and yield each just before it goes."""
    queue, queued = deque(sorted(around, reverse=True)), set(around)
    while queue:
        v = queue.popleft()
        queued.remove(v)
        if removable(v):
            yield v
            neighbours = around.pop(v)
            for u in neighbours:
                around[u].remove(v)
            queue.extend(sorted(neighbours - queued))
            queued |= neighbours


def _cycle_through(
    start: int, second: int, around: Mapping[int, set[int]], loose: Mapping[int, Iterable[int]]
) -> list[int]:
    """Grow chordless paths breadth first, until one comes back to `start`."""
    paths, seen = deque([[start, second]]), {start, second}
    while paths:
        path = paths.popleft()
        for v in sorted(loose[path[-1]]):
            if v in seen or not around[v].isdisjoint(path[1:-1]):
                continue
            if start not in around[v]:
                seen.add(v)
                paths.append([*path, v])
            elif len(path) > 2 and start in loose[v]:
                return [*path, v]
    return []
