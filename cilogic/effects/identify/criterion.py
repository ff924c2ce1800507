"""The adjustment criterion in one graph (Shpitser, VanderWeele and Robins, 2010; Perković and others, 2018)."""

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from cilogic.core.errors import InputError
from cilogic.core.facts import Given
from cilogic.graphs.ancestral import projection
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import Dag, Edge, MarkedGraph
from cilogic.graphs.walks import ANCESTORS, DESCENDANTS, DOWN, OPEN, TWO_HEADED, UP, Step, is_separated, reach, walk

Path = tuple[tuple[Edge, Step], ...]
"""Each step from the cause to the outcome, with its marks."""


class Question(NamedTuple):
    cause: int
    outcome: int
    observed: int
    """Only the variables below this number were measured."""
    selected: frozenset[int] = frozenset()
    """Every case that is seen is conditioned on these. None may lie on or below a causal path."""
    past: frozenset[int] = frozenset()
    """The variables of earlier steps. A graph leaves out what ties them, so they are taken to share a hidden cause."""

    @staticmethod
    def about(graph: Graph, cause: int, outcome: int) -> "Question":
        question = Question(cause, outcome, len(graph.observed), graph.selection)
        if graph.selection and (barred := graph.selection & Criterion(graph.numbered, question).forbidden):
            raise InputError(
                f"{graph.place}: the cases are selected by {graph.nodes[min(barred)]!r}, which lies on or below a "
                f"causal path from {graph.nodes[cause]!r} to {graph.nodes[outcome]!r}. No adjustment undoes that; "
                "it takes data on the cases that were not selected."
            )
        return question


class Criterion:
    """A set is valid if it holds nothing on or below a causal path, and blocks every other path.

    Selection counts as adjusted for, so the effect is that among the selected (Correa, Tian and Bareinboim, 2018).
    In M-bias, 0 ↔ 2 ↔ 1, the variable that goes with both the cause and the outcome must be left alone:

    >>> found = Criterion(MarkedGraph.mixed(3, [(0, 1)], [(0, 2), (1, 2)]), Question(0, 1, 3))
    >>> found.accepts([]), found.accepts([2])
    (True, False)
    """

    def __init__(self, graph: MarkedGraph, question: Question) -> None:
        self.graph, self.question = graph, question
        x, y = question.cause, question.outcome
        self.causal = (reach(graph, x, DESCENDANTS) & reach(graph, y, ANCESTORS)) - {x}
        """The variables on directed paths from the cause to the outcome. It is empty if there is no effect."""
        self.first = [v for v in graph.neighbours.get((x, DOWN), ()) if v in self.causal]
        self.forbidden = {x, y}.union(*(reach(graph, v, DESCENDANTS) for v in self.first))

    @cached_property
    def back_door(self) -> Dag:
        """The graph less the first arrow of each causal path, with a new hidden variable for each two-headed edge."""
        size, shared = self.graph.size, list[Collection[int]](self.graph.two_headed)
        if self.question.past:
            shared.append(self.question.past)
        arrows = set(self.graph.directed).difference((self.question.cause, v) for v in self.first)
        return Dag(size + len(shared), arrows.union((u, v) for u, group in enumerate(shared, size) for v in group))

    @cached_property
    def ancestors(self) -> set[int]:
        """Every minimal set lies among these."""
        x, y, _, selected, _ = self.question
        return set[int]().union(*(reach(self.back_door, v, ANCESTORS) for v in (x, y, *selected)))

    @cached_property
    def widest(self) -> set[int]:
        """The set that is valid if any is."""
        return {v for v in self.ancestors - self.forbidden if v < self.question.observed}

    def accepts(self, adjust: Collection[int]) -> bool:
        x, y, _, selected, _ = self.question
        return self.forbidden.isdisjoint(adjust) and is_separated(self.back_door, x, y, selected.union(adjust))

    @property
    def holds_for_all(self) -> bool:
        """Whether the effect among the selected is the effect for all: only causal paths tie selection to the outcome."""
        return all(is_separated(self.back_door, v, self.question.outcome, ()) for v in self.question.selected)

    def open_walk(self, adjust: Iterable[int]) -> list[Edge]:
        """Return a walk in `back_door` that the set leaves open, or none."""
        x, y, _, selected, _ = self.question
        return walk(self.back_door, x, y, OPEN, selected.union(adjust))

    @cached_property
    def open_path(self) -> Path:
        """A path that stays open when all that may help is adjusted for. It is empty if some set is valid."""
        return self.path_left_by(self.widest)

    def path_left_by(self, adjust: Iterable[int]) -> Path:
        """Return a path, other than a causal one, that the set leaves open, or none."""
        nodes = [self.question.cause]
        for _, v in self.open_walk(adjust):
            nodes = nodes[: nodes.index(v) + 1] if v in nodes else [*nodes, v]
        size = self.graph.size
        shared = {nodes[place - 1] for place, v in enumerate(nodes) if v >= size}
        return tuple(
            ((a, b), TWO_HEADED if a in shared else DOWN if (a, b) in self.back_door.arrows else UP)
            for a, b in pairwise(v for v in nodes if v < size)
        )

    @cached_property
    def optimal(self) -> Given | None:
        """The valid set of least asymptotic variance (Henckel, Perković and Maathuis, 2022), where one is known.

        It is the parents of the causal paths, so long as no hidden cause joins those paths to another variable.
        Otherwise it is known only if there is no other valid set.
        """
        observed = self.question.observed
        if not self.causal or self.open_path:
            return None
        graph = self.graph if observed == self.graph.size else projection(self.graph, observed)
        if self.question.selected or any((a in self.causal) != (b in self.causal) for a, b in graph.two_headed):
            return None if self._has_choice() else tuple(sorted(self.widest))
        return tuple(sorted({a for a, b in graph.directed if b in self.causal} - self.forbidden))

    def _has_choice(self) -> bool:
        """Whether a valid set lacks a member of `widest`, or holds another variable and then may hold its ancestors."""
        allowed = set(range(self.question.observed)) - self.forbidden
        wider = (self.widest | (reach(self.back_door, v, ANCESTORS) & allowed) for v in allowed - self.widest)
        return any(map(self.accepts, chain(wider, (self.widest - {v} for v in self.widest))))


def path_along(graph: MarkedGraph, steps: Iterable[Edge]) -> Path:
    return tuple((step, graph.marks(*step)) for step in steps)
