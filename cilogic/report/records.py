"""The parts that several results hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from cilogic.core.facts import Fact
from cilogic.core.record import Record
from cilogic.discovery.lons.labels import WEIGHT_UNIT, Label
from cilogic.graphs.marked import Dag, Edge, Mark, MarkedGraph
from cilogic.sources.data import DataSource
from cilogic.sources.expert import without_expert
from cilogic.sources.source import Source

if TYPE_CHECKING:
    import networkx

NamedEdge = tuple[str, str]


@dataclass(frozen=True, slots=True)
class NamedFact(Record):
    pair: NamedEdge
    given: tuple[str, ...]
    independent: bool | None
    p: float | None
    origin: str
    because: tuple["NamedFact", ...] = ()

    @staticmethod
    def of(fact: Fact, names: Sequence[str]) -> "NamedFact":
        x, y, given = fact.statement
        because = tuple([NamedFact.of(ground, names) for ground in fact.because]) if fact.because else ()
        return NamedFact(
            (names[x], names[y]), tuple([names[v] for v in given]), fact.independent, fact.p, fact.origin, because
        )

    def to_dict(self) -> dict[str, Any]:
        document = {
            "pair": [*self.pair],
            "given": [*self.given],
            "independent": self.independent,
            "origin": self.origin,
        }
        if self.origin == "data":
            return document | {"p": self.p}
        return document | {"because": [fact.to_dict() for fact in self.because]} if self.because else document


@dataclass(frozen=True, slots=True)
class GenericFact(NamedFact):
    """A fact for generic values of a model's parameters."""

    when: str | None = None
    """The polynomial whose real zeros turn a dependence into an independence, in Python's syntax."""

    def to_dict(self) -> dict[str, Any]:
        return NamedFact.to_dict(self) | {"when": self.when}


@dataclass(frozen=True)
class NamedQuote(Record):
    place: str
    text: str


@dataclass(frozen=True, slots=True)
class LabelledTriple(Record):
    nodes: tuple[str, str, str]
    label: str
    evidence: tuple[NamedFact, ...]
    weight: float

    @staticmethod
    def of(label: Label, names: Sequence[str]) -> "LabelledTriple":
        i, k, j = label.triple
        evidence = tuple([NamedFact.of(fact, names) for fact in label.evidence])
        return LabelledTriple((names[i], names[k], names[j]), label.kind, evidence, label.weight / WEIGHT_UNIT)

    def to_dict(self) -> dict[str, Any]:
        evidence = [fact.to_dict() for fact in self.evidence]
        return {"nodes": list(self.nodes), "label": self.label, "evidence": evidence, "weight": self.weight}


@dataclass(frozen=True, slots=True, init=False)
class GraphRecord(Record):
    directed: tuple[NamedEdge, ...]
    undirected: tuple[NamedEdge, ...]

    def __init__(self, directed: tuple[NamedEdge, ...], undirected: tuple[NamedEdge, ...]) -> None:
        # A frozen dataclass's own way to fill its slots would take half the time of listing a class.
        _set_directed(self, directed)
        _set_undirected(self, undirected)

    @classmethod
    def of(cls, graph: MarkedGraph, names: Sequence[str]) -> Self:
        return cls(named_edges(graph.directed, names), named_edges(graph.undirected, names))

    def to_networkx(self) -> "networkx.DiGraph":
        """Return a DiGraph in which an undirected edge is two arrows, each with the attribute `directed=False`."""
        import networkx

        graph = networkx.DiGraph()
        graph.add_edges_from(self.directed, directed=True)
        graph.add_edges_from([*self.undirected, *((b, a) for a, b in self.undirected)], directed=False)
        return graph


_set_directed, _set_undirected = (vars(GraphRecord)[slot].__set__ for slot in ("directed", "undirected"))


@dataclass(frozen=True, slots=True)
class MarkedEdge(Record):
    """An edge of a MAG or PAG, with its mark at each of the two names: `tail`, `arrow` or `circle`."""

    pair: NamedEdge
    marks: tuple[Mark, Mark]


@dataclass(frozen=True)
class SourceInfo(Record):
    """What the facts rest on. Only data has a test."""

    kind: str
    test: str | None = None
    reason: str | None = None
    alpha: float | None = None
    rows: int | None = None
    epsilon: float | None = None
    complete_rows: int | None = None
    """The rows with no missing cell. Each test uses these, and any others that have all its variables."""

    @staticmethod
    def of(source: Source) -> "SourceInfo":
        if not isinstance(source := without_expert(source), DataSource):
            return SourceInfo(source.kind)
        test, table = source.test, source.test.table
        return SourceInfo("data", test.name, test.reason, test.alpha, table.rows, test.epsilon, table.complete_rows)


def named_edges(edges: Iterable[Edge], names: Sequence[str]) -> tuple[NamedEdge, ...]:
    return tuple([(names[a], names[b]) for a, b in edges])


def named_arrows(dag: Dag | None, names: Sequence[str]) -> tuple[NamedEdge, ...] | None:
    return named_edges(dag.directed, names) if dag else None


def marked_edges(graph: MarkedGraph, names: Sequence[str]) -> tuple[MarkedEdge, ...]:
    """Write each edge so that a lone head comes second. In a graph with hidden nodes, a pair may have two."""
    ends = (((v, u), step) for (v, step), far in graph.neighbours.items() for u in far)
    rank = ("tail", "circle", "arrow").index
    first = sorted((end, step) for end, step in ends if (rank(step[0]), end[0]) < (rank(step[1]), end[1]))
    return tuple([MarkedEdge((names[a], names[b]), marks) for (a, b), marks in first])


def marked_networkx(edges: Iterable[MarkedEdge]) -> "networkx.DiGraph":
    """Return a DiGraph with each edge both ways. The attribute `mark` of (a, b) is the mark at b."""
    import networkx

    graph = networkx.DiGraph()
    for edge in edges:
        graph.add_edge(*edge.pair, mark=edge.marks[1])
        graph.add_edge(*edge.pair[::-1], mark=edge.marks[0])
    return graph
