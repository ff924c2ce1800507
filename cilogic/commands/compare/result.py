"""The result of `compare`."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from typing import Any, Self

from cilogic.core.facts import Fact, Statement
from cilogic.core.record import Record, Result
from cilogic.graphs.marked import Edge, MarkedGraph
from cilogic.report.records import MarkedEdge, NamedEdge, NamedFact, marked_edges, named_edges
from cilogic.validation.comparison import Comparison, Side

ByPair = dict[frozenset[str], list[MarkedEdge]]


@dataclass(frozen=True)
class Agreement(Record):
    """How many the two have in common, as shares of the other's and of the reference's. A share of nothing is None."""

    shared: int
    precision: float | None
    recall: float | None

    @staticmethod
    def of(reference: Set[Edge], other: Set[Edge]) -> "Agreement":
        shared = len(reference & other)
        return Agreement(shared, *(shared / len(edges) if edges else None for edges in (other, reference)))


@dataclass(frozen=True, slots=True)
class WitnessFact(NamedFact):
    implied_by: str = ""
    """`reference` or `other`."""

    def to_dict(self) -> dict[str, Any]:
        return NamedFact.to_dict(self) | {"implied_by": self.implied_by}


@dataclass(frozen=True)
class ComparedGraph(Record):
    place: str
    own_variables: tuple[str, ...]
    """The observed ones that the second graph lacks."""
    hidden: tuple[str, ...]
    drawn: tuple[MarkedEdge, ...]
    compared: tuple[MarkedEdge, ...]
    """The marks common to its class, on the shared variables."""

    @staticmethod
    def of(side: Side, compared: MarkedGraph, shared: Sequence[str]) -> "ComparedGraph":
        drawing, known = side.drawing, set(shared)
        return ComparedGraph(
            drawing.model.place,
            tuple(name for name in drawing.observed if name not in known),
            drawing.names[len(drawing.observed) :],
            marked_edges(drawing.graph, drawing.names),
            marked_edges(compared, shared),
        )


def by_pair(edges: Iterable[MarkedEdge]) -> ByPair:
    found: ByPair = {}
    for edge in edges:
        found.setdefault(frozenset(edge.pair), []).append(edge)
    return found


@dataclass(frozen=True, repr=False)
class CompareRecord(Result):
    equivalent: bool | None
    """Whether they imply the same statements about the shared variables. None if one stands for no DAG."""
    same: bool
    """Whether they are drawn alike, with the same variables."""
    distance: int
    missing: tuple[NamedEdge, ...]
    extra: tuple[NamedEdge, ...]
    changed: tuple[NamedEdge, ...]
    redrawn: tuple[NamedEdge, ...]
    """The pairs on which the classes agree and the drawings do not."""
    witness: WitnessFact | None
    edges: Agreement
    arrows: Agreement
    classes: str
    """`dag` or `mag`."""
    variables: tuple[str, ...]
    reference: ComparedGraph
    other: ComparedGraph

    @classmethod
    def of(cls, found: Comparison, witness: tuple[Statement, int] | None, warnings: Sequence[str]) -> Self:
        names, (first, second) = found.names, found.classes
        a, b = (ComparedGraph.of(side, graph, names) for side, graph in zip(found.sides, found.classes, strict=True))
        missing, extra, changed = _lacking(a, b), _lacking(b, a), named_edges(found.changed, names)
        differing = set(map(frozenset, (*missing, *extra, *changed)))
        drawn_a, drawn_b, number = by_pair(a.drawn), by_pair(b.drawn), {name: v for v, name in enumerate(names)}
        unlike = {pair for pair in {*drawn_a, *drawn_b} if drawn_a.get(pair) != drawn_b.get(pair)}
        redrawn = sorted(sorted(map(number.__getitem__, pair)) for pair in unlike - differing if pair <= number.keys())
        return cls(
            equivalent=found.equivalent,
            same=not (unlike or differing or a.own_variables or b.own_variables) and a.hidden == b.hidden,
            distance=len(differing),
            missing=missing,
            extra=extra,
            changed=changed,
            redrawn=tuple((names[x], names[y]) for x, y in redrawn),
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
    return WitnessFact(fact.pair, fact.given, True, None, fact.origin, (), ("reference", "other")[side])
