"""How two graphs differ in what they say of the variables that they share."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, InternalError, option, suggestion
from cilogic.core.facts import Statement, statement
from cilogic.graphs.ancestral import Mag, mag_of, separator
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import Edge, MarkedGraph, undirected, v_configurations
from cilogic.graphs.pags import pag_of
from cilogic.graphs.walks import Step, is_separated
from cilogic.validation.implied import projected


class Side(NamedTuple):
    """One graph, on the shared variables."""

    graph: Graph
    places: Sequence[int]
    """Each shared variable's number in the graph."""
    mag: Mag | None
    """What it implies of them, so its other variables count as hidden. None if the graph stands for no class."""

    @property
    def is_whole(self) -> bool:
        """Whether all its observed variables are shared."""
        return len(self.places) == len(self.graph.observed)

    def marks(self, pags: bool) -> MarkedGraph:
        """Return the class of its edges among the shared variables. A graph that has no class stands for itself."""
        whole = self.mag if self.is_whole else self.graph.mag
        if whole is None:
            drawn = _among(self.graph.numbered, self.places)
            loose = drawn.undirected if pags and not _allows_hidden(self.graph) else ()
            return MarkedGraph.of(drawn.edges, drawn.heads, [*drawn.circles, *loose, *((b, a) for a, b in loose)])
        # Equivalent graphs stay equivalent when both lose the same variables, so any member of a class serves.
        part = whole if self.is_whole else Mag.with_heads(len(self.places), _among(whole, self.places).heads)
        return _class_of(part, pags)

    def implies(self, claim: Statement) -> bool:
        """Ask the graph as it was drawn, which shares no work with the classes."""
        x, y, *given = (self.places[v] for v in (claim.x, claim.y, *claim.given))
        return self.graph.member is not None and is_separated(self.graph.member, x, y, set(given))

    def drawn(self) -> set[tuple[str, str, Step]]:
        """Return each edge as it was drawn, from both its ends."""
        names, neighbours = self.graph.nodes, self.graph.numbered.neighbours
        return {(names[v], names[u], step) for (v, step), far in neighbours.items() for u in far}


class Comparison(NamedTuple):
    names: tuple[str, ...]
    sides: tuple[Side, Side]
    pags: bool
    """Whether the classes are of MAGs, and not of DAGs."""
    classes: tuple[MarkedGraph, MarkedGraph]
    """Those of the edges among the shared variables. A path through another variable makes no edge here."""
    equivalent: bool | None
    """Whether they imply the same statements about the shared variables, by whatever paths."""

    @staticmethod
    def of(first: Graph, second: Graph) -> "Comparison":
        known = set(second.observed)
        names = tuple(name for name in first.observed if name in known)
        if not names:
            name = second.observed[0]
            raise InputError(
                f"{first.place} and {second.place} share no variable: the first has no {name!r}. "
                f"{suggestion(name, first.observed)} Give the variables the same names in both."
            )
        a, b = _side(first, names), _side(second, names)
        pags = _allows_hidden(first) or _allows_hidden(second)
        classes = a.marks(pags), b.marks(pags)
        if a.mag is None or b.mag is None:
            equivalent = None
        elif a.is_whole and b.is_whole:
            equivalent = classes[0] == classes[1]
        else:
            equivalent = _are_equivalent(a.mag, b.mag)
        return Comparison(names, (a, b), pags, classes, equivalent)

    @property
    def changed(self) -> list[Edge]:
        return _changed(*self.classes)

    @property
    def differing(self) -> set[Edge]:
        """The pairs that have an edge in only one class, or other marks."""
        first, second = self.classes
        return ({*first.edges} ^ {*second.edges}).union(self.changed)

    @property
    def redrawn(self) -> list[Edge]:
        """The pairs on which the classes agree and the drawings do not."""
        number = {name: v for v, name in enumerate(self.names)}
        unlike = self.sides[0].drawn() ^ self.sides[1].drawn()
        pairs = {undirected(number[a], number[b]) for a, b, _ in unlike if a in number and b in number}
        return sorted(pairs - self.differing)

    @property
    def same(self) -> bool:
        first, second = self.sides
        same_nodes = first.graph.nodes == second.graph.nodes and first.graph.observed == second.graph.observed
        return same_nodes and not self.differing and first.drawn() == second.drawn()

    def witness(self, clock: Clock) -> tuple[Statement, int] | None:
        """Return a statement that just one side implies, with no needless variable in its set, and which side that is."""
        first, second = (side.mag for side in self.sides)
        if first is None or second is None or self.equivalent:
            return None
        edges = set(first.edges), set(second.edges)
        for pair in clock.watched(_telling_pairs(first, second)):
            for at, mag in enumerate((first, second)):
                if pair in edges[at]:
                    continue
                claim = statement(*pair, separator(mag, *pair))
                if self._tells(claim, at):
                    return self._shrunk(claim, at, clock), at
        raise InternalError("two graphs of different classes have the same separations")

    def _shrunk(self, claim: Statement, at: int, clock: Clock) -> Statement:
        for v in clock.watched(claim.given):
            smaller = statement(claim.x, claim.y, set(claim.given) - {v})
            if self._tells(smaller, at):
                claim = smaller
        return claim

    def _tells(self, claim: Statement, at: int) -> bool:
        return self.sides[at].implies(claim) and not self.sides[1 - at].implies(claim)


def _telling_pairs(first: Mag, second: Mag) -> Iterator[Edge]:
    """Classes differ in an edge, in a collider, or on a discriminating path, which ends in an edge with other marks."""
    yield from sorted({*first.edges} ^ {*second.edges})
    for i, k, j in v_configurations(first.edges):
        if ({(i, k), (j, k)} <= first.heads) != ({(i, k), (j, k)} <= second.heads):
            yield i, j
    ends = {v for edge in _changed(first, second) for v in edge}
    yield from (pair for pair in combinations(range(first.size), 2) if not ends.isdisjoint(pair))


def _changed(first: MarkedGraph, second: MarkedGraph) -> list[Edge]:
    return [edge for edge in sorted({*first.edges} & {*second.edges}) if first.marks(*edge) != second.marks(*edge)]


def _side(graph: Graph, names: Sequence[str]) -> Side:
    if graph.selected:
        raise InputError(
            f"{graph.place}: {graph.selected[0]!r} is a selection node, and the classes "
            "that `compare` knows have no selection. "
            f"Use `validate` on one with the other as {option('graph')}, each way round."
        )
    number = {name: v for v, name in enumerate(graph.nodes)}
    places = [number[name] for name in names]
    return Side(graph, places, mag_of(projected(graph.member, places)) if graph.member else None)


def _allows_hidden(graph: Graph) -> bool:
    """A cycle or a two-headed edge among the lines of PC's output is a clash of tests, and no claim of a hidden cause."""
    if graph.kind == "drawn" and graph.fault:
        return bool(graph.circled or graph.latent)
    return graph.kind not in ("dag", "class")


def _class_of(mag: Mag, pags: bool) -> MarkedGraph:
    return pag_of(mag) if pags else mag.dag.cpdag()


def _are_equivalent(first: Mag, second: Mag) -> bool:
    pags = bool(first.two_headed or second.two_headed)
    return first.edges == second.edges and _class_of(first, pags) == _class_of(second, pags)


def _among(graph: MarkedGraph, kept: Sequence[int]) -> MarkedGraph:
    """Return the edges between some variables, numbered as they are listed."""
    number = {v: new for new, v in enumerate(kept)}
    parts = (graph.edges, graph.heads, graph.circles)
    return MarkedGraph.of(*([(number[a], number[b]) for a, b in part if a in number and b in number] for part in parts))
