"""MAGs, class by class."""

import random
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from cilogic.classes.graph_set import GraphSet, Heads
from cilogic.classes.mag_class import MagClass
from cilogic.core.clock import Clock
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Edge, MarkedGraph
from cilogic.sources.knowledge import Knowledge


class MagSet(GraphSet):
    """The MAGs that obey the knowledge, in the classes of which `listed` gives a MAG each, or in that of `member`."""

    member: Mag

    def __init__(
        self, member: Mag, knowledge: Knowledge, clock: Clock, listed: Callable[[], Iterator[Mag]] | None = None
    ) -> None:
        self.member, self._knowledge, self._clock, self._listed = member, knowledge, clock, listed
        self._own = MagClass(member, knowledge, clock)

    @staticmethod
    def of_class(mag: Mag, knowledge: Knowledge, clock: Clock) -> "MagSet | None":
        """Return the MAGs that are equivalent to one and obey the knowledge, if there are any."""
        member = MagClass(mag, knowledge, clock).first
        return MagSet(member, knowledge, clock) if member else None

    def mag_classes(self) -> Iterator[MagClass]:
        if self._listed is None:
            return iter([self._own])
        return (MagClass(mag, self._knowledge, self._clock) for mag in self._listed())

    def count(self) -> int:
        return self._weighed[1][-1]

    def count_classes(self) -> int:
        return len(self._weighed[0])

    def classes(self) -> Iterator[MarkedGraph]:
        return (found.common() for found in self.mag_classes())

    def members(self, names: Sequence[str]) -> Iterator[Heads]:
        mags = (mag for found in self.mag_classes() for mag in found.members())
        return (tuple((names[a], names[b]) for a, b in sorted(mag.heads)) for mag in mags)

    def sample(self, rng: random.Random) -> list[Edge]:
        classes, totals = self._weighed
        return sorted(classes[bisect_right(totals, rng.randrange(totals[-1]))].sample(rng).heads)

    @cached_property
    def _weighed(self) -> tuple[list[MagClass], list[int]]:
        """The classes, and the running total of their sizes."""
        classes = list(self.mag_classes())
        return classes, list(accumulate(found.count() for found in classes))
