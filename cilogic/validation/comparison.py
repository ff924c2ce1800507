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
    """The other variables count as hidden. None if the graph stands for no DAG."""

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
        sides = _side(first, names), _side(second, names)
        pags = any(side.graph.kind not in ("dag", "class") or (side.mag and side.mag.two_headed) for side in sides)
        return Comparison(names, sides, pags, (_class_of(sides[0], pags), _class_of(sides[1], pags)))

    @property
    def changed(self) -> list[Edge]:
        first, second = self.classes
        return [edge for edge in sorted({*first.edges} & {*second.edges}) if first.marks(*edge) != second.marks(*edge)]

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
    def equivalent(self) -> bool | None:
        return None if any(side.mag is None for side in self.sides) else not self.differing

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
        for pair in clock.watched(self._telling_pairs(first, second)):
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

    def _telling_pairs(self, first: Mag, second: Mag) -> Iterator[Edge]:
        """Classes differ in an edge, in a collider, or on a discriminating path, which ends in an edge that changed."""
        yield from sorted({*first.edges} ^ {*second.edges})
        for i, k, j in v_configurations(first.edges):
            if ({(i, k), (j, k)} <= first.heads) != ({(i, k), (j, k)} <= second.heads):
                yield i, j
        ends = {v for edge in self.changed for v in edge}
        yield from (pair for pair in combinations(range(first.size), 2) if not ends.isdisjoint(pair))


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


def _class_of(side: Side, pags: bool) -> MarkedGraph:
    """A graph that has no class stands for itself."""
    if side.mag:
        return pag_of(side.mag) if pags else side.mag.dag.cpdag()
    number, drawn = {v: new for new, v in enumerate(side.places)}, side.graph.numbered
    lines, heads = (
        [(number[a], number[b]) for a, b in edges if a in number and b in number]
        for edges in (drawn.undirected, drawn.directed)
    )
    return MarkedGraph.of(lines, heads, [*lines, *((b, a) for a, b in lines)] if pags else ())
