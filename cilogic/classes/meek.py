"""Arrows on a chordal graph that is to have no cycle and no v-structure."""

from collections.abc import Iterable

from cilogic.classes.bitsets import Nodes
from cilogic.core.facts import members_of
from cilogic.graphs.marked import Edge


class ClosedGraph:
    """A chordal graph whose arrows are closed under Meek's rules (1995), so an undirected edge can go either way.

    The third rule needs a v-structure, so it never applies here.
    """

    def __init__(self, size: int, edges: Iterable[Edge]) -> None:
        self.around: list[Nodes] = [0] * size
        for a, b in edges:
            self.around[a] |= 1 << b
            self.around[b] |= 1 << a
        self.loose = self.around.copy()
        """Each node's neighbours by an undirected edge."""
        self.parents: list[Nodes] = [0] * size
        self.children: list[Nodes] = [0] * size

    def orient(self, tail: int, head: int) -> list[Edge]:
        """Direct an undirected edge, and return it with the arrows that follow. O(degree) set operations an arrow."""
        around, loose, parents, children = self.around, self.loose, self.parents, self.children
        drawn: list[Edge] = []

        def draw(a: int, b: int) -> None:
            loose[a] ^= 1 << b
            loose[b] ^= 1 << a
            children[a] |= 1 << b
            parents[b] |= 1 << a
            drawn.append((a, b))

        draw(tail, head)
        for a, b in drawn:
            # Rule 1: no new v-structure.
            for c in members_of(loose[b] & ~around[a]):
                draw(b, c)
            # Rule 2: no directed triangle.
            for c in members_of(children[b] & loose[a]):
                draw(a, c)
            for c in members_of(parents[a] & loose[b]):
                draw(c, b)
            # Rule 4: where first -> · -> last and the ends are not adjacent, their common neighbours point at last.
            ends = [(a, last) for last in members_of(children[b] & ~around[a])]
            for first, last in ends + [(first, b) for first in members_of(parents[a] & ~around[b])]:
                for c in members_of(loose[last] & around[first]):
                    draw(c, last)
        return drawn
