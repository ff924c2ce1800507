"""Sets of nodes as integers, where bit v stands for node v. A graph is the list of each node's neighbours."""

from collections.abc import Iterator, Sequence

Nodes = int


def components(nodes: Nodes, around: Sequence[Nodes]) -> list[Nodes]:
    """Return the connected components of the graph on `nodes`."""
    found = []
    while nodes:
        before, waiting = nodes, nodes & -nodes
        nodes ^= waiting
        while waiting and nodes:
            v = waiting.bit_length() - 1
            reached = around[v] & nodes
            nodes ^= reached
            waiting ^= reached | 1 << v
        found.append(before ^ nodes)
    return found


def is_clique(nodes: Nodes, around: Sequence[Nodes]) -> bool:
    rest = nodes
    while rest:
        v = rest.bit_length() - 1
        rest ^= 1 << v
        if rest & around[v] != rest:
            return False
    return True


def cardinality_search(nodes: Nodes, around: Sequence[Nodes], start: int) -> Iterator[tuple[int, Nodes]]:
    """Yield each node of a connected graph with its earlier neighbours, always taking one that has the most.

    In a chordal graph the earlier neighbours form a clique (Tarjan and Yannakakis, 1984).
    """
    yield start, 0
    visited = 1 << start
    first = around[start] & nodes
    # levels[k] holds the nodes to come that have k earlier neighbours.
    levels = [nodes ^ visited ^ first, first]
    while visited != nodes:
        while not levels[-1]:
            levels.pop()
        v = levels[-1].bit_length() - 1
        yield v, around[v] & visited
        visited |= 1 << v
        levels[-1] ^= 1 << v
        rising = around[v] & nodes & ~visited
        level = len(levels)
        levels.append(0)
        while rising:
            level -= 1
            moved = levels[level] & rising
            levels[level] ^= moved
            levels[level + 1] |= moved
            rising ^= moved
