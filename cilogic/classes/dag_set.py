"""All the DAGs that fit: a product of independent parts, each a union of classes, each class a union of cells.

A cell is a class with some arrows required, which `Members` counts, lists and samples without a solver.
"""

import random
from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, chain, islice
from math import prod
from typing import NamedTuple, TypeVar

from cilogic.classes.graph_set import GraphSet, Heads
from cilogic.classes.members import Members
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.graphs.cycles import strong_components
from cilogic.graphs.extension import extension
from cilogic.graphs.marked import Dag, Edge, MarkedGraph
from cilogic.graphs.walks import DESCENDANTS, POSSIBLE_DESCENDANTS, reach, walk
from cilogic.sources.knowledge import Knowledge, Rule, breaches

Item = TypeVar("Item")
Targets = Collection[Collection[int]]
"""For each experiment, the variables that it set together."""


class Part(NamedTuple):
    nodes: set[int]
    forced: list[Edge]
    free: list[Edge]
    rules: list[Rule]


def independent_parts(common: MarkedGraph, ancestries: Iterable[Rule]) -> list[Part]:
    """Group the free edges. Two can affect each other only by lying on a possible cycle, or on one rule's paths."""
    possible = [*common.directed, *common.undirected, *((b, a) for a, b in common.undirected)]
    open_rules = [rule for rule in ancestries if _is_open(common, rule)]
    # An arrow back from b to a puts all the paths from a to b on cycles, and so into one component.
    groups = strong_components([*possible, *((rule.b, rule.a) for rule in open_rules)])
    parts = [Part(nodes, [], [], []) for nodes in groups if len(nodes) > 1]
    home = {v: part for part in parts for v in part.nodes}
    for a, b in common.directed:
        if a in home and b in home[a].nodes:
            home[a].forced.append((a, b))
    for edge in common.undirected:
        home[edge[0]].free.append(edge)
    for rule in open_rules:
        home[rule.a].rules.append(rule)
    return parts


def _is_open(common: MarkedGraph, rule: Rule) -> bool:
    """Return whether the undirected edges decide if the rule's first variable is an ancestor of its second."""
    return rule.b in reach(common, rule.a, POSSIBLE_DESCENDANTS) - reach(common, rule.a, DESCENDANTS)


class Member(NamedTuple):
    """One DAG that stands for those of its class that hold the `required` arrows and obey the rules about ancestors."""

    arrows: Collection[Edge]
    required: Collection[Edge]
    ancestries: Sequence[Rule]


Factors = tuple[Sequence[Edge], Sequence[Callable[[], Iterator[Member]]]]
"""The arrows outside all parts, and for each part what lists a DAG of each of its classes."""


def cut_arrows(dag: Dag, targets: Targets) -> list[Edge]:
    """Return the arrows with just one end in some target.

    Those experiments cannot tell a DAG from the equivalent ones that hold these arrows (Hauser and Bühlmann, 2012,
    Theorem 10). Setting both ends of an edge together does not direct it:

    >>> cut_arrows(Dag(3, [(0, 1), (1, 2)]), [{0, 1}])
    [(1, 2)]
    """
    return [(a, b) for a, b in sorted(dag.arrows) if any((a in target) != (b in target) for target in targets)]


def as_member(dag: Dag, knowledge: Knowledge, *required: Edge) -> Member:
    pinned = knowledge.pinned(arrow for a, b in dag.edges for arrow in ((a, b), (b, a)))
    return Member(dag.arrows, [*pinned, *required], knowledge.ancestries)


def member_obeying(dag: Dag, knowledge: Knowledge, clock: Clock, *required: Edge) -> Dag | None:
    """Return a DAG that is equivalent to `dag`, obeys the rules and has the `required` arrows, if there is one."""
    if dag.arrows.issuperset(required) and not breaches(dag, knowledge):
        return dag
    if tuple(knowledge.edited(dag.edges)) != dag.edges:
        return None
    cell = next(cells_of(as_member(dag, knowledge, *required), clock), None)
    return extension(dag.size, cell.common) if cell and cell.common else None


def cells_of(member: Member, clock: Clock) -> Iterator[Members]:
    """Split a class on one edge after another, until each piece obeys the rules about ancestors throughout."""
    stack = [list(member.required)]
    while stack:
        clock.check()
        required = stack.pop()
        cell = Members(member.arrows, required, clock)
        if cell.common is not None:
            choices = _choices(cell.common, member.ancestries)
            if choices is None:
                yield cell
            else:
                stack += ([*required, arrow] for arrow in choices)


def _choices(common: MarkedGraph, ancestries: Sequence[Rule]) -> list[Edge] | None:
    """Return None if the rules hold in every DAG of a cell, nothing if one fails in all, else an edge both ways."""
    choices = None
    for rule in ancestries:
        if not _is_open(common, rule):
            if rule.required != (rule.b in reach(common, rule.a, DESCENDANTS)):
                return []
        elif choices is None:
            u, v = next(step for step in walk(common, rule.a, rule.b, POSSIBLE_DESCENDANTS) if step not in common.heads)
            choices = [(u, v), (v, u)]
    return choices


class _Union:
    """One part's classes, fetched from the solver only once and only as far as they are needed."""

    def __init__(self, classes: Callable[[], Iterator[Member]], clock: Clock) -> None:
        self._listed, self.clock = classes, clock
        self._coming, self._seen = classes(), list[Member]()

    def classes(self) -> Iterator[Member]:
        place = 0
        while place < len(self._seen) or self._fetch():
            yield self._seen[place]
            place += 1

    def _fetch(self) -> bool:
        self.clock.tick("listing classes", len(self._seen))
        try:
            member = next(self._coming, None)
        except TimeLimitError:
            # The exception has ended the listing, and a later question must not take that for its end.
            self._coming, self._seen = self._listed(), []
            raise
        if member is not None:
            self._seen.append(member)
        return member is not None

    def cells(self) -> Iterator[Members]:
        return chain.from_iterable(cells_of(member, self.clock) for member in self.classes())

    def graphs(self) -> Iterator[tuple[MarkedGraph, ...]]:
        for member in self.classes():
            cells = [cell.common for cell in cells_of(member, self.clock) if cell.common]
            yield (MarkedGraph(cells[0].edges, frozenset.intersection(*(cell.heads for cell in cells))),)

    def commons(self, most: int | None) -> Iterator[tuple[MarkedGraph, ...]]:
        return islice(((cell.common,) for cell in self.cells() if cell.common), most)

    def touches(self, nodes: Collection[int]) -> bool:
        return any(v in nodes for arrow in next(self.classes()).arrows for v in arrow)

    def stream(self, names: Sequence[str]) -> Iterator[Heads]:
        return chain.from_iterable(cell.stream(names) for cell in self.cells())

    @cached_property
    def _weighed(self) -> tuple[list[Members], list[int]]:
        cells = list(self.cells())
        return cells, list(accumulate(cell.count() for cell in cells))

    def sample(self, rng: random.Random) -> list[Edge]:
        cells, totals = self._weighed
        return cells[bisect_right(totals, rng.randrange(totals[-1]))].sample(rng)


class DagSet(GraphSet):
    """A subclass says how its DAGs fall into parts. That is worked out only when they are counted or listed."""

    member: Dag
    clock: Clock

    @abstractmethod
    def factors(self) -> Factors: ...

    @staticmethod
    def of_class(dag: Dag, knowledge: Knowledge, clock: Clock, targets: Targets = ()) -> "DagSet | None":
        """Return the DAGs that are equivalent to one, under any experiments too, and obey the knowledge, if any do."""
        member = member_obeying(dag, knowledge, clock, *cut_arrows(dag, targets))
        return ListedClasses(member, knowledge, clock, targets=targets) if member else None

    @cached_property
    def _factors(self) -> Factors:
        return self.factors()

    @cached_property
    def _parts(self) -> list[_Union]:
        return [_Union(part, self.clock) for part in self._factors[1]]

    @property
    def _shared(self) -> Sequence[Edge]:
        return self._factors[0]

    def count_classes(self) -> int:
        return prod(sum(1 for _ in part.classes()) for part in self._parts)

    def count(self) -> int:
        return prod(sum(cell.count() for cell in part.cells()) for part in self._parts)

    def classes(self) -> Iterator[MarkedGraph]:
        return self._joined([part.graphs for part in self._parts])

    def cells(self, nodes: Collection[int]) -> Iterator[MarkedGraph]:
        """Yield the arrows common to each cell's DAGs. Of several parts, one that has none of the nodes gives one cell."""
        alone = len(self._parts) == 1
        return self._joined(
            [partial(part.commons, None if alone or part.touches(nodes) else 1) for part in self._parts]
        )

    def _joined(self, factors: Sequence[Callable[[], Iterator[tuple[MarkedGraph, ...]]]]) -> Iterator[MarkedGraph]:
        for pieces in _product(factors):
            edges, heads = chain(*(piece.edges for piece in pieces)), chain(*(piece.heads for piece in pieces))
            yield MarkedGraph.of(edges, chain(self._shared, heads))

    def members(self, names: Sequence[str]) -> Iterator[Heads]:
        if not self._shared and len(self._parts) == 1:
            return self._parts[0].stream(names)
        shared = tuple((names[a], names[b]) for a, b in self._shared)
        return (shared + arrows for arrows in _product([partial(part.stream, names) for part in self._parts]))

    def sample(self, rng: random.Random) -> list[Edge]:
        self.clock.check()
        return sorted(chain(self._shared, *(part.sample(rng) for part in self._parts)))


class ListedClasses(DagSet):
    """The DAGs that obey the knowledge, in the classes of which `listed` gives a DAG each, or in that of `member`.

    With `targets`, each stands only for its interventional class.
    """

    def __init__(
        self,
        member: Dag,
        knowledge: Knowledge,
        clock: Clock,
        listed: Callable[[], Iterator[Dag]] | None = None,
        targets: Targets = (),
    ) -> None:
        self.member, self.knowledge, self.clock, self._listed, self.targets = member, knowledge, clock, listed, targets

    def factors(self) -> Factors:
        listed = self._listed or partial(iter, [self.member])
        return [], [lambda: (as_member(dag, self.knowledge, *cut_arrows(dag, self.targets)) for dag in listed())]

    def common(self) -> MarkedGraph:
        is_whole_class = not (self._listed or self.targets or self.knowledge.constrains_graph)
        return self.member.cpdag() if is_whole_class else super().common()


def _product(factors: Sequence[Callable[[], Iterator[tuple[Item, ...]]]]) -> Iterator[tuple[Item, ...]]:
    """Yield each concatenation of one tuple from every factor. Unlike `itertools.product`, it stores no factor."""
    running = [factor() for factor in factors]
    current = [next(items) for items in running]
    while True:
        yield tuple(chain.from_iterable(current))
        for place, factor in enumerate(factors):
            following = next(running[place], None)
            if following is not None:
                current[place] = following
                break
            running[place] = factor()
            current[place] = next(running[place])
        else:
            return
