"""What all results share, and the parts that several of them hold."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from enum import Enum
from typing import TYPE_CHECKING, Any

import numpy as np

from cilogic.core.collector import uncollected
from cilogic.core.facts import Fact
from cilogic.core.graphs import Edge, Pattern
from cilogic.discovery.labels import WEIGHT_UNIT, Label
from cilogic.report import pictures
from cilogic.report.wording import graph_line

if TYPE_CHECKING:
    import networkx

NamedEdge = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Record:
    """A frozen value whose fields are the keys of its JSON."""

    def to_dict(self) -> dict[str, Any]:
        """Return the value as the command prints it under `--json`."""
        return {field.name: _plain(getattr(self, field.name)) for field in fields(self)}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [item if isinstance(item, str) else _plain(item) for item in value]
    if isinstance(value, Record):
        return value.to_dict()
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return value


@dataclass(frozen=True, kw_only=True)
class Result(Record):
    """The answer to one call. It prints as the command's text."""

    complete: bool = True
    """False if the time limit or Ctrl-C cut the work short. What is not known is then None or `unknown`."""
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        with uncollected():
            document = super().to_dict()
        return {key: document.pop(key) for key in list(document)[2:]} | document

    def __repr__(self) -> str:
        return "\n".join([str(self), *(f"Warning: {warning}" for warning in self.warnings)])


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
class Graph(Record):
    """A partially directed graph: a DAG, or the arrows common to several."""

    directed: tuple[NamedEdge, ...]
    undirected: tuple[NamedEdge, ...]

    def __init__(self, directed: tuple[NamedEdge, ...], undirected: tuple[NamedEdge, ...]) -> None:
        # A frozen dataclass's own way to fill its slots would take half the time of listing a class.
        _set_directed(self, directed)
        _set_undirected(self, undirected)

    @staticmethod
    def of(pattern: Pattern, names: Sequence[str]) -> "Graph":
        return Graph(named_edges(pattern.directed, names), named_edges(pattern.undirected, names))

    def __str__(self) -> str:
        return graph_line(self.directed, self.undirected)

    def to_networkx(self) -> "networkx.DiGraph":
        """Return a DiGraph in which an undirected edge is two arrows, each with the attribute `directed=False`."""
        import networkx

        graph = networkx.DiGraph()
        graph.add_edges_from(self.directed, directed=True)
        graph.add_edges_from([*self.undirected, *((b, a) for a, b in self.undirected)], directed=False)
        return graph

    def _repr_svg_(self) -> str | None:
        size = len({name for edge in self.directed + self.undirected for name in edge})
        return pictures.graph_picture(self.to_dict(), "svg").decode() if size <= pictures.MOST_VARIABLES else None


_set_directed, _set_undirected = (vars(Graph)[slot].__set__ for slot in ("directed", "undirected"))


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


def named_edges(edges: Iterable[Edge], names: Sequence[str]) -> tuple[NamedEdge, ...]:
    return tuple([(names[a], names[b]) for a, b in edges])
