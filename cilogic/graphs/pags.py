"""From a MAG to the marks that its class shares, which are its partial ancestral graph (PAG), and back."""

from cilogic.core.facts import members_of
from cilogic.graphs.ancestral import Mag, is_mag, mag_of
from cilogic.graphs.extension import extension
from cilogic.graphs.marked import Edge, MarkedGraph, masks_into


def pag_of(mag: Mag) -> MarkedGraph:
    """Return the marks common to all MAGs with the same separations, by the rules of Zhang (2008). Polynomial time.

    With no collider nothing is common, and below one the arrows are real causes:

    >>> pag = pag_of(Mag(4, [(0, 2), (1, 2), (2, 3)]))
    >>> pag.marks(0, 2), pag.marks(2, 3)
    (('circle', 'arrow'), ('tail', 'arrow'))
    """
    marks = _Marks(mag)
    circles = sorted(marks.circles(), key=lambda end: mag.dag.position[end[1]])
    for rules in (marks.is_fixed_locally, marks.is_ancestor):
        before = None
        while before != circles:
            for end in (before := circles):
                if marks.is_circle(*end) and rules(*end):
                    marks.reveal(*end)
            circles = [end for end in circles if marks.is_circle(*end)]
    return MarkedGraph(mag.edges, mag.heads.difference(circles), frozenset(circles))


def mag_in(size: int, pag: MarkedGraph) -> Mag | None:
    """Return a MAG that has the graph's heads and tails and makes no new collider, or None if none is found.

    For the PAG of a class it is a member with the fewest two-headed edges (Zhang, 2008, Theorem 2).
    """
    dag = None if pag.has_selection else extension(size, MarkedGraph(pag.edges, pag.heads))
    if dag is None:
        return None
    found = MarkedGraph.mixed(size, [(a, b) for a, b in dag.arrows if (b, a) not in pag.heads], pag.two_headed)
    return mag_of(found) if is_mag(found) else None


class _Marks:
    """The marks that are known so far, as bit masks. A rule says that an end is common, and the MAG says what it is."""

    def __init__(self, mag: Mag) -> None:
        self.mag, size = mag, mag.size
        self.around = masks_into(size, [*mag.edges, *((b, a) for a, b in mag.edges)])
        self.into, self.hits, self.children, self.parents = ([0] * size for _ in range(4))
        for b, heads in enumerate(masks_into(size, mag.heads)):
            for a in members_of(heads):
                if self.apart(a, heads):
                    self.reveal(a, b)

    def apart(self, v: int, others: int) -> int:
        return others & ~(self.around[v] | 1 << v)

    def circles(self) -> list[Edge]:
        return [end for a, b in self.mag.edges for end in ((a, b), (b, a)) if self.is_circle(*end)]

    def is_circle(self, a: int, b: int) -> bool:
        return not (self.into[b] | self.children[b]) >> a & 1

    def reveal(self, a: int, b: int) -> None:
        """Fix the mark at b. With no selection, a tail there means a head at a."""
        if (a, b) not in self.mag.heads:
            self.children[b] |= 1 << a
            self.parents[a] |= 1 << b
            a, b = b, a
        self.into[b] |= 1 << a
        self.hits[a] |= 1 << b

    def is_fixed_locally(self, a: int, b: int) -> bool:
        """Rules 1 to 4, for the mark at b."""
        would_collide = self.apart(a, self.into[b])
        would_cycle = self.children[a] & self.into[b] or self.hits[a] & self.parents[b]
        return bool(
            would_collide
            or would_cycle
            or self._has_two_apart(self.into[b] & self.around[a] & ~self.into[a])
            or self._is_discriminated(a, b)
        )

    def _has_two_apart(self, some: int) -> bool:
        return any(self.apart(v, some) for v in members_of(some))

    def _is_discriminated(self, end: int, b: int) -> bool:
        """Whether colliders that are all parents of `end` lead from b to a variable that is not adjacent to `end`."""
        queue = list(members_of(seen := self.hits[b] & self.parents[end]))
        for collider in queue:
            if self.apart(end, self.into[collider]):
                return True
            new = self.into[collider] & self.hits[collider] & self.parents[end] & ~seen
            seen |= new
            queue += members_of(new)
        return False

    def is_ancestor(self, end: int, b: int) -> bool:
        """Rules 8 to 10: b leaves by one of any two edges to variables that are apart, and both lead on to `end`."""
        if (end, b) in self.mag.heads or not self.hits[b] >> end & 1:
            return False
        goal, ways = self.parents[end] | 1 << end, members_of(self.around[b] & ~self.into[b])
        leading = sum(1 << first for first in ways if self._leads(b, first, goal))
        return bool(self.children[b] & self.parents[end]) or self._has_two_apart(leading)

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
