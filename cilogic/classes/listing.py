"""Listing the orientations of a chordal graph that have no cycle and no v-structure.

A connected part has one source. Choosing it directs some edges and leaves smaller parts, which are independent.
Under Meek's rules any node with no parent in the part can be the source, so the search meets no dead end.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from cilogic.classes.bitsets import Nodes, cardinality_search, is_clique
from cilogic.classes.graph_set import Heads
from cilogic.classes.meek import ClosedGraph
from cilogic.core.clock import Clock
from cilogic.core.facts import members_of

Choice = tuple[Heads, tuple[Nodes, ...]]
"""The arrows that a source forces, and the parts that it leaves."""

TABLE_NODES = 4
"""A part of up to this many nodes has all its orientations kept, ready to be joined to the other arrows."""
CHOICE_NODES = 12
"""A part of up to this many nodes has its choices kept."""
KEPT_PARTS = 1024
"""Each store is emptied at this size, which bounds the memory."""


class Listing:
    """One pass over the orientations. Its memory does not grow with their number."""

    def __init__(self, graph: ClosedGraph, names: Sequence[str], clock: Clock) -> None:
        self._graph, self._names, self._clock = graph, names, clock
        self._tables: dict[Nodes, list[Heads]] = {}
        self._kept: dict[Nodes, list[Choice]] = {}

    def dags(self, fixed: Heads, parts: Iterable[Nodes]) -> Iterator[Heads]:
        """Yield `fixed` joined to each orientation of the parts."""
        return chain.from_iterable(self._batches(fixed, tuple(sorted(parts, key=int.bit_count, reverse=True))))

    def _batches(self, fixed: Heads, parts: tuple[Nodes, ...]) -> Iterator[Iterable[Heads]]:
        done = 0
        stack: list[tuple[Heads, tuple[Nodes, ...], Iterator[Choice]]] = [((), (), iter([(fixed, parts)]))]
        while stack:
            before, waiting, choices = stack[-1]
            for forced, left in choices:
                arrows, parts = before + forced, left + waiting
                if len(parts) > 1 or (parts and parts[0].bit_count() > TABLE_NODES):
                    self._clock.check()
                    stack.append((arrows, parts[1:], iter(self._choices(parts[0]))))
                    break
                if done % 16 == 0:
                    self._clock.tick("Listing DAGs")
                done += 1
                yield [arrows + more for more in self._table(parts[0])] if parts else (arrows,)
            else:
                stack.pop()

    def _table(self, part: Nodes) -> list[Heads]:
        if part not in self._tables:
            table = []
            for forced, left in self._choices(part):
                rows = [forced]
                for inner in left:
                    rows = [row + more for row in rows for more in self._table(inner)]
                table += rows
            if len(self._tables) >= KEPT_PARTS:
                self._tables.clear()
            self._tables[part] = table
        return self._tables[part]

    def _choices(self, part: Nodes) -> Iterable[Choice]:
        if part in self._kept:
            return self._kept[part]
        choose = self._in_clique if is_clique(part, self._graph.around) else self._in_chordal
        choices = (choose(part, v) for v in members_of(part) if not self._graph.parents[v] & part)
        if part.bit_count() > CHOICE_NODES:
            return choices
        if len(self._kept) >= KEPT_PARTS:
            self._kept.clear()
        return self._kept.setdefault(part, list(choices))

    def _in_clique(self, part: Nodes, source: int) -> Choice:
        names, rest = self._names, part ^ 1 << source
        return tuple([(names[source], names[v]) for v in members_of(rest)]), (rest,) if rest & (rest - 1) else ()

    def _in_chordal(self, part: Nodes, source: int) -> Choice:
        """Find the arrows common to the orientations with this source, from any one of them (Chickering, 1995)."""
        position: dict[int, int] = {}
        compelled: dict[int, Nodes] = {}
        leader: dict[int, int] = {}
        parts: dict[int, Nodes] = {}
        for v, before in cardinality_search(part, self._graph.around, source):
            position[v] = len(position)
            last = max(members_of(before), key=position.__getitem__, default=source)
            if last != source and not compelled[last] & ~before:
                compelled[v], leader[v] = compelled[last], leader[last]
                parts[leader[v]] = parts.get(leader[v], 1 << leader[v]) | 1 << v
            else:
                compelled[v], leader[v] = before, v
        names = self._names
        forced = [(names[u], names[v]) for v, parents in compelled.items() for u in members_of(parents)]
        return tuple(forced), tuple(parts.values())
