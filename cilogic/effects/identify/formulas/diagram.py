"""Arrows and two-headed edges as bit masks, for searches that hide variables or cut arrows hundreds of times."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from cilogic.core.clock import Clock
from cilogic.core.facts import mask_of, members_of
from cilogic.graphs.marked import MarkedGraph, masks_into

MOST_TRIES = 200
"""Each try of `fewest` takes linear time. This many single out 10 variables among 1,000, and nobody reads more."""


@dataclass(frozen=True)
class Diagram:
    order: Sequence[int]
    """The variables that are left, each after its parents."""
    parents: Sequence[int]
    siblings: Sequence[int]

    @staticmethod
    def of(graph: MarkedGraph) -> "Diagram":
        return Diagram(graph.dag.order, graph.parent_masks, graph.siblings)

    @property
    def nodes(self) -> int:
        return mask_of(self.order)

    @cached_property
    def children(self) -> list[int]:
        return masks_into(len(self.parents), ((v, u) for v in self.order for u in members_of(self.parents[v])))

    def connected(self, start: int, given: int, cut: int = 0) -> int:
        """Return the variables, given or not, that open walks reach once the arrows out of those in `cut` are gone."""
        by_tail, by_head, new_tail, new_head = start, 0, start, 0
        while new_tail or new_head:
            rising, falling = new_tail & ~given | new_head & given, (new_tail | new_head) & ~given & ~cut
            new_tail = union(self.parents, rising) & ~cut & ~by_tail
            new_head = (union(self.children, falling) | union(self.siblings, rising)) & ~by_head
            by_tail, by_head = by_tail | new_tail, by_head | new_head
        return by_tail | by_head

    def descendants(self, of: int) -> int:
        return _closure(self.children, of, -1)

    def ancestors(self, of: int, within: int = -1) -> int:
        return _closure(self.parents, of, within)

    def district(self, of: int, within: int) -> int:
        """Return some variables, and those that two-headed edges join to them."""
        return _closure(self.siblings, of, within)

    def districts(self, within: int) -> list[int]:
        found = []
        while within:
            found.append(self.district(within & -within, within))
            within &= ~found[-1]
        return found

    def projected(self, kept: int) -> "Diagram":
        """Return the latent projection on some variables, which keep their numbers."""
        # For each variable, itself if it is kept, and else the kept ones that it reaches through hidden ones alone.
        below = [kept & 1 << v for v in range(len(self.parents))]
        for v in reversed(self.order):
            for u in members_of(self.parents[v] & ~kept):
                below[u] |= below[v]
        parents, siblings = [0] * len(below), [0] * len(below)
        for v in self.order:
            hidden = self.parents[v] & ~kept
            parents[v] = self.parents[v] & kept | union(parents, hidden)
            siblings[v] = (below[v] | union(below, self.siblings[v]) | union(siblings, hidden)) & ~(1 << v)
        return Diagram([v for v in self.order if kept >> v & 1], parents, siblings)


def union(masks: Sequence[int], chosen: int) -> int:
    found = 0
    for v in members_of(chosen):
        found |= masks[v]
    return found


def _closure(masks: Sequence[int], found: int, within: int) -> int:
    new = found
    while new:
        new = union(masks, new) & within & ~found
        found |= new
    return found


def fewest(variables: int, suffice: Callable[[int], bool], clock: Clock) -> int:
    """Return few of the variables that still suffice, by dropping halves, then quarters, and so on."""
    blocks = [members_of(variables)]
    for tries, block in enumerate(clock.watched(blocks)):
        if tries == MOST_TRIES:
            break
        if suffice(variables & ~mask_of(block)):
            variables &= ~mask_of(block)
        elif len(block) > 1:
            blocks += [block[: len(block) // 2], block[len(block) // 2 :]]
    return variables
