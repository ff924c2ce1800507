"""The members of a Markov equivalence class: their number, a uniform sample, and the list."""

import random
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from math import prod

from cilogic.classes.bitsets import Nodes, components
from cilogic.classes.clique_picking import CliquePicker
from cilogic.classes.graph_set import Heads
from cilogic.classes.listing import Listing
from cilogic.classes.meek import ClosedGraph
from cilogic.core.clock import Clock
from cilogic.core.facts import members_of
from cilogic.graphs.marked import Dag, Edge, MarkedGraph


class Members:
    """The DAGs that are Markov equivalent to one DAG and hold some required arrows.

    `arrows` is any DAG of the class, and need not hold `required`. Requiring one arrow may force others:

    >>> path = [(0, 1), (1, 2)]
    >>> Members(path, [], Clock()).count(), Members(path, [(2, 1)], Clock()).common.directed
    (3, ((1, 0), (2, 1)))
    """

    def __init__(self, arrows: Collection[Edge], required: Collection[Edge], clock: Clock) -> None:
        self._clock = clock
        self._nodes = nodes = sorted(set(chain.from_iterable(arrows)))
        index = {v: place for place, v in enumerate(nodes)}
        whole = Dag(len(nodes), [(index[a], index[b]) for a, b in arrows]).cpdag()
        compelled = whole.directed
        self._graph = graph = ClosedGraph(len(nodes), whole.undirected)
        self._count: int | None = None
        self._picker: CliquePicker | None = None
        self._parts: list[Nodes] = []
        """The sets that undirected edges join. Each is directed whatever happens in the others."""
        self._fixed: list[Edge] = []
        """The arrows that lie in no part."""
        self.common: MarkedGraph | None = None
        """The arrows common to all members, or None if there is no member."""

        common = set(compelled)
        for a, b in required:
            if a not in index or b not in index:
                return
            if graph.loose[index[a]] >> index[b] & 1:
                clock.check()
                common.update(graph.orient(index[a], index[b]))
            elif (index[a], index[b]) not in common:
                return
        joined = sum([1 << v for v, loose in enumerate(graph.loose) if loose])
        self._parts = components(joined, graph.loose)
        self._fixed = [(nodes[a], nodes[b]) for a, b in compelled]
        if len(common) > len(compelled):
            home = {v: number for number, part in enumerate(self._parts) for v in members_of(part)}
            between = [(a, b) for a, b in sorted(common) if a not in home or home[a] != home.get(b)]
            self._fixed = [(nodes[a], nodes[b]) for a, b in between]
        self.common = MarkedGraph(
            tuple([(nodes[a], nodes[b]) for a, b in whole.edges]), frozenset([(nodes[a], nodes[b]) for a, b in common])
        )

    def count(self) -> int:
        """Return the number of members, in polynomial time unless arrows are required."""
        if self._count is None:
            self._count = 0 if self.common is None else prod([self._picking().count(part) for part in self._parts])
        return self._count

    def sample(self, rng: random.Random) -> list[Edge]:
        """Return the sorted arrows of one member, each with exactly the same probability."""
        if self.common is None:
            raise ValueError("There is no member to sample. Check `common` or `count()` first.")
        self._clock.check()
        nodes = self._nodes
        drawn = [(nodes[a], nodes[b]) for part in self._parts for a, b in self._picking().sample(part, rng)]
        return sorted(self._fixed + drawn)

    def stream(self, names: Sequence[str]) -> Iterator[Heads]:
        """Yield each member once, in constant memory and without counting them. A member's arrows are not sorted."""
        if self.common is None:
            return iter(())
        fixed = tuple([(names[a], names[b]) for a, b in self._fixed])
        return Listing(self._graph, [names[v] for v in self._nodes], self._clock).dags(fixed, self._parts)

    def _picking(self) -> CliquePicker:
        self._picker = self._picker or CliquePicker(self._graph, self._clock)
        return self._picker
