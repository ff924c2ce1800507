"""A graph of arrows and two-headed edges that is cheap to change, with a Zobrist hash of each variable's heads."""

from typing import Any, NamedTuple

import numpy as np

from cilogic.numeric.kernels import hot

Array = Any
NONE, INTO, OUT, BOTH = 0, 1, 2, 4
"""The kinds of edge at `kinds[v][u]`: none, u → v, v → u and v ↔ u."""


class Mixed(NamedTuple):
    kinds: Array
    around: Array
    """The first `degrees[v]` of row v are its neighbours."""
    degrees: Array
    codes: Array
    """A random key for u as a parent of v at [0][v][u], and as a sibling at [1][v][u]."""
    keys: Array
    """The key of each variable with its parents and siblings."""
    queue: Array
    seen: Array
    """All zeros between searches."""


def mixed_of(size: int, rng: np.random.Generator) -> Mixed:
    """Return the graph with no edges."""
    return Mixed(
        kinds=np.zeros((size, size), np.int8),
        around=np.zeros((size, size), np.int32),
        degrees=np.zeros(size, np.int64),
        codes=rng.integers(1, 1 << 62, (2, size, size)),
        keys=rng.integers(1, 1 << 62, size),
        queue=np.zeros(size, np.int64),
        seen=np.zeros(size, np.int64),
    )


@hot
def mirrored(kind: int) -> int:
    """Return an edge's kind as its other end sees it."""
    return kind & BOTH | (kind & INTO) << 1 | (kind & OUT) >> 1


@hot
def set_kind(graph: Any, v: int, u: int, kind: int) -> None:
    for _ in range(2):
        old, around = graph.kinds[v][u], graph.around[v]
        if (old ^ kind) & INTO:
            graph.keys[v] ^= graph.codes[0][v][u]
        if (old ^ kind) & BOTH:
            graph.keys[v] ^= graph.codes[1][v][u]
        if kind and not old:
            around[graph.degrees[v]] = u
            graph.degrees[v] += 1
        elif old and not kind:
            graph.degrees[v] -= 1
            for place in range(graph.degrees[v]):
                if around[place] == u:
                    around[place] = around[graph.degrees[v]]
        graph.kinds[v][u] = kind
        v, u, kind = u, v, mirrored(kind)


@hot
def spread(graph: Any, v: int, along: int, depth: int) -> int:
    """Put v in `queue`, and after it all that `depth` edges of the kinds `along` lead to. Return how many those are."""
    queue, seen, done, count = graph.queue, graph.seen, 0, 1
    queue[0], seen[v] = v, 1
    while done < count and seen[queue[done]] <= depth:
        w = queue[done]
        done += 1
        for place in range(graph.degrees[w]):
            u = graph.around[w][place]
            if graph.kinds[w][u] & along and not seen[u]:
                queue[count], seen[u] = u, seen[w] + 1
                count += 1
    for place in range(count):
        seen[queue[place]] = 0
    return count


@hot
def is_queued(graph: Any, u: int, count: int) -> bool:
    found = False
    for place in range(count):
        found |= graph.queue[place] == u
    return found


@hot
def heads_at(graph: Any, v: int) -> int:
    heads = 0
    for place in range(graph.degrees[v]):
        heads += graph.kinds[v][graph.around[v][place]] != OUT
    return heads
