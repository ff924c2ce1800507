"""The orientation rules of FCI (Zhang, 2008), less rules 5 to 7, which only selection needs."""

from collections.abc import Callable, Iterator, Sequence

from cilogic.core.clock import interruptible
from cilogic.core.facts import members_of
from cilogic.graphs.marked import Edge, MarkedGraph, masks_into

Separates = Callable[[int, int, int], bool]
"""Whether the first variable is in a set that separates the other two."""


class Marks:
    """The marks that are known so far on a sorted skeleton, as bit masks. The end b of an edge is written (a, b)."""

    def __init__(self, size: int, edges: Sequence[Edge], separates: Separates) -> None:
        self.edges, self.separates = edges, separates
        self.ends = [*edges, *((b, a) for a, b in edges)]
        self.around = masks_into(size, self.ends)
        # `into[b]` has each a with a head at b, and `hits[a]` has each such b.
        self.into, self.hits, self.children, self.parents = ([0] * size for _ in range(4))

    def add_head(self, a: int, b: int) -> None:
        self.into[b] |= 1 << a
        self.hits[a] |= 1 << b

    def add_arrow(self, a: int, b: int) -> None:
        """With no selection, a tail at a means a head at b."""
        self.add_head(a, b)
        self.children[a] |= 1 << b
        self.parents[b] |= 1 << a

    def apart(self, v: int, others: int) -> int:
        """Return those of the `others` that are not adjacent to v."""
        return others & ~(self.around[v] | 1 << v)

    def is_circle(self, a: int, b: int) -> bool:
        return not (self.into[b] | self.children[b]) >> a & 1

    def is_consistent(self) -> bool:
        """Return whether no end has both a head and a tail."""
        return not any(heads & tails for heads, tails in zip(self.into, self.children, strict=True))

    def graph(self) -> MarkedGraph:
        heads = frozenset([(a, b) for a, b in self.ends if self.into[b] >> a & 1])
        return MarkedGraph(tuple(self.edges), heads, frozenset([end for end in self.ends if self.is_circle(*end)]))

    def close_heads(self, ends: Sequence[Edge]) -> None:
        """Apply rules 1 to 4 to these ends, in turn, until none applies. From the unshielded colliders they find every head."""
        self._close(self._local_rules, ends)

    def close_tails(self, ends: Sequence[Edge]) -> None:
        """Apply rules 8 to 10 in the same way. After `close_heads`, they find every tail."""
        self._close(self._tail_rules, ends)

    def _close(self, rules: Callable[[int, int], None], ends: Sequence[Edge]) -> None:
        for a, b in interruptible(self._passes(ends)):
            rules(a, b)

    def _passes(self, ends: Sequence[Edge]) -> Iterator[Edge]:
        """Yield the ends that still have a circle, over and over, until a whole pass changes none."""
        while True:
            yield from (end for end in ends if self.is_circle(*end))
            circles = [end for end in ends if self.is_circle(*end)]
            if len(circles) == len(ends):
                return
            ends = circles

    def _local_rules(self, a: int, b: int) -> None:
        """Rule 1: a head at b would make a new collider. Rules 2 and 3: a tail there would make a cycle."""
        flanks = self.into[b] & self.around[a] & ~self.into[a] & ~self.children[a]
        leads_round = self.children[a] & self.into[b] or self.hits[a] & self.parents[b]
        if self.apart(a, self.into[b]):
            self.add_arrow(b, a)
        elif leads_round or (flanks and self._has_two_apart(flanks)):
            self.add_head(a, b)
        elif self.hits[b] & self.parents[a]:
            self._discriminate(a, b)

    def _discriminate(self, end: int, b: int) -> None:
        """Rule 4: follow colliders that are all parents of `end` from b, to a variable that is not adjacent to `end`."""
        seen = self.hits[b] & self.parents[end]
        queue = [(first, first) for first in members_of(seen)]
        for collider, first in queue:
            if far := self.apart(end, self.into[collider]):
                if self.separates(b, members_of(far)[0], end):
                    self.add_arrow(b, end)
                else:
                    for head in ((end, b), (first, b), (b, end)):
                        self.add_head(*head)
                return
            new = self.into[collider] & self.hits[collider] & self.parents[end] & ~seen & ~(1 << b)
            seen |= new
            queue += ((v, first) for v in members_of(new))

    def _tail_rules(self, end: int, b: int) -> None:
        """b leaves by one of any two edges to variables that are apart. If both lead on to `end`, it is an ancestor."""
        if not self.hits[b] >> end & 1:
            return
        goal, ways = self.parents[end] | 1 << end, members_of(self.around[b] & ~self.into[b])
        leading = sum(1 << first for first in interruptible(ways) if self._leads(b, first, goal))
        if self.children[b] & self.parents[end] or self._has_two_apart(leading):
            self.add_arrow(b, end)

    def _leads(self, start: int, first: int, goal: int) -> bool:
        """Whether start → first would force a directed path on to the goal, since it may make no collider."""
        queue = [(start, first)]
        seen = set(queue)
        for last, v in queue:
            if goal >> v & 1:
                return True
            steps = {(v, u) for u in members_of(self.apart(last, self.around[v] & ~self.into[v]))} - seen
            seen |= steps
            queue += steps
        return False

    def _has_two_apart(self, some: int) -> bool:
        return any(self.apart(v, some) for v in members_of(some))
