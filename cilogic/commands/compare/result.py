"""The result of `compare`."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from typing import Any, Literal, Self

from cilogic.core.facts import Fact, Statement
from cilogic.core.record import Record, Result
from cilogic.graphs.graph import MarkedEdge, NamedEdge, marked_edges, named_edges
from cilogic.graphs.marked import Edge, MarkedGraph
from cilogic.report.records import NamedFact
from cilogic.validation.comparison import Comparison, Side

ByPair = dict[frozenset[str], list[MarkedEdge]]


@dataclass(frozen=True)
class Agreement(Record):
    """How many the two have in common, as a count and as shares."""

    shared: int
    precision: float | None
    """The shared ones as a share of the second graph's. None if it has none."""
    recall: float | None
    """Their share of the reference's. None if it has none."""

    @staticmethod
    def of(reference: Set[Edge], other: Set[Edge]) -> "Agreement":
        shared = len(reference & other)
        return Agreement(shared, *(shared / len(edges) if edges else None for edges in (other, reference)))


@dataclass(frozen=True, slots=True)
class WitnessFact(NamedFact):
    """An independence that only one of the two graphs implies."""

    implied_by: Literal["reference", "other"] = "reference"

    def to_dict(self) -> dict[str, Any]:
        return NamedFact.to_dict(self) | {"implied_by": self.implied_by}


@dataclass(frozen=True)
class ComparedGraph(Record):
    """One of the two graphs."""

    place: str
    """Where it came from."""
    own_variables: tuple[str, ...]
    """Its observed variables that the other graph lacks. They count as hidden for `equivalent` and `witness` alone."""
    hidden: tuple[str, ...]
    drawn: tuple[MarkedEdge, ...]
    compared: tuple[MarkedEdge, ...]
    """Its edges among the shared variables, with the marks common to their class, or as drawn if it has a `fault`."""
    fault: str | None
    """Why it stands for no class, if it does not."""

    @staticmethod
    def of(side: Side, compared: MarkedGraph, shared: Sequence[str]) -> "ComparedGraph":
        graph, known = side.graph, set(shared)
        return ComparedGraph(
            graph.place,
            tuple(name for name in graph.observed if name not in known),
            graph.nodes[len(graph.observed) :],
            graph.edges,
            marked_edges(compared, shared),
            graph.fault,
        )


def by_pair(edges: Iterable[MarkedEdge]) -> ByPair:
    found: ByPair = {}
    for edge in edges:
        found.setdefault(frozenset(edge.pair), []).append(edge)
    return found


@dataclass(frozen=True, repr=False)
class CompareRecord(Result):
    equivalent: bool | None
    """Whether they imply the same independencies among the shared variables. None if one stands for no class."""
    same: bool
    """Whether they are drawn alike, with the same variables."""
    distance: int
    """The number of pairs on which the classes differ."""
    missing: tuple[NamedEdge, ...]
    """The pairs with an edge in the reference alone."""
    extra: tuple[NamedEdge, ...]
    """The pairs with an edge in the second graph alone."""
    changed: tuple[NamedEdge, ...]
    """The pairs with an edge in both classes, but other marks."""
    redrawn: tuple[NamedEdge, ...]
    """The pairs on which the classes agree and the drawings do not."""
    witness: WitnessFact | None
    """A statement that tells the graphs apart, if they are not equivalent."""
    edges: Agreement
    """How far the classes agree on their edges."""
    arrows: Agreement
    """How far they agree on their arrowheads. A two-headed edge has two."""
    classes: Literal["dag", "mag"]
    """Whether classes of DAGs or of MAGs were compared."""
    variables: tuple[str, ...]
    """The observed variables that the graphs share."""
    reference: ComparedGraph
    other: ComparedGraph

    @classmethod
    def of(cls, found: Comparison, witness: tuple[Statement, int] | None, warnings: Sequence[str]) -> Self:
        names, (first, second) = found.names, found.classes
        a, b = (ComparedGraph.of(side, graph, names) for side, graph in zip(found.sides, found.classes, strict=True))
        return cls(
            equivalent=found.equivalent,
            same=found.same,
            distance=len(found.differing),
            missing=_lacking(a, b),
            extra=_lacking(b, a),
            changed=named_edges(found.changed, names),
            redrawn=named_edges(found.redrawn, names),
            witness=witness and _witness(*witness, names),
            edges=Agreement.of(set(first.edges), set(second.edges)),
            arrows=Agreement.of(first.heads, second.heads),
            classes="mag" if found.pags else "dag",
            variables=names,
            reference=a,
            other=b,
            complete=witness is not None or found.equivalent is not False,
            warnings=tuple(warnings),
        )


def _lacking(graph: ComparedGraph, second: ComparedGraph) -> tuple[NamedEdge, ...]:
    present = by_pair(second.compared)
    return tuple(edge.pair for edge in graph.compared if frozenset(edge.pair) not in present)


def _witness(claim: Statement, side: int, names: Sequence[str]) -> WitnessFact:
    fact = NamedFact.of(Fact(claim, True, "graph"), names)
    return WitnessFact(fact.pair, fact.given, True, None, fact.origin, (), "other" if side else "reference")
