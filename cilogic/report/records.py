"""The parts that several results hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cilogic.core.facts import Fact, Origin
from cilogic.core.record import Record
from cilogic.discovery.lons.labels import WEIGHT_UNIT, Kind, Label
from cilogic.graphs.graph import NamedEdge
from cilogic.sources.data import DataSource
from cilogic.sources.expert import without_expert
from cilogic.sources.source import Source


@dataclass(frozen=True, slots=True)
class NamedFact(Record):
    """The answer to "are these two independent, given those?"."""

    pair: NamedEdge
    """The two variables."""
    given: tuple[str, ...]
    """The conditioning set."""
    independent: bool | None
    """None if it is not known."""
    p: float | None
    """The p-value, if the test gives one. The JSON has this key only on data."""
    origin: Origin
    """What the answer rests on."""
    because: tuple["NamedFact", ...] = ()
    """The stated facts from which the axioms derive it. The JSON has this key only if there are some."""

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
    """A line of knowledge."""

    place: str
    """Its file and line number."""
    text: str
    """The line, as it was written."""


@dataclass(frozen=True, slots=True)
class LabelledTriple(Record):
    """Two edges whose far ends are not adjacent, and whether they collide."""

    nodes: tuple[str, str, str]
    """The three variables, with the shared one in the middle."""
    label: Kind
    """What the facts say of the middle variable."""
    evidence: tuple[NamedFact, ...]
    """The facts behind the label."""
    weight: float
    """What a repair pays to drop the label."""

    @staticmethod
    def of(label: Label, names: Sequence[str]) -> "LabelledTriple":
        i, k, j = label.triple
        evidence = tuple([NamedFact.of(fact, names) for fact in label.evidence])
        return LabelledTriple((names[i], names[k], names[j]), label.kind, evidence, label.weight / WEIGHT_UNIT)

    def to_dict(self) -> dict[str, Any]:
        evidence = [fact.to_dict() for fact in self.evidence]
        return {"nodes": list(self.nodes), "label": self.label, "evidence": evidence, "weight": self.weight}


@dataclass(frozen=True)
class SourceInfo(Record):
    """What the facts rest on. Only data has a test."""

    kind: Origin
    """The kind of source."""
    test: str | None = None
    """The test of independence."""
    reason: str | None = None
    """Why that test was chosen."""
    alpha: float | None = None
    """Its level, if it gives p-values."""
    rows: int | None = None
    """The number of rows."""
    epsilon: float | None = None
    """Its threshold, if it has one in place of a level."""
    complete_rows: int | None = None
    """The rows with no missing cell. Each test uses these, and any others that have all its variables."""
    treatment: str | None = None
    """What was done to the columns and rows before testing, in one sentence. None if nothing was."""
    set_aside: tuple[int | str, ...] = ()
    """The wild rows that `rows` does not count: by their line in a text file, or their label in a DataFrame."""
    clusters: int | None = None
    """The number of clusters, if a column names them."""
    lags: int = 0
    """How many steps of the past each row holds. `rows` does not count those that lack them."""
    experiments: tuple[tuple[str, ...], ...] = ()
    """Each set of variables that was set together in some row."""
    dependence: str | None = None
    """How the rows depend on one another and how that was allowed for, in one sentence. None if they do not."""

    @staticmethod
    def of(source: Source) -> "SourceInfo":
        source = without_expert(source)
        if not isinstance(source, DataSource):
            return SourceInfo(source.kind)
        test, table = source.test, source.test.table
        collection = test.as_read.collection
        return SourceInfo(
            "data",
            test.name,
            test.reason,
            test.alpha,
            table.rows,
            test.epsilon,
            table.complete_rows,
            test.treatment.line or None,
            test.treatment.set_aside,
            clusters=collection.cluster_count,
            lags=collection.lags,
            experiments=tuple(tuple(table.names[v] for v in target) for target in collection.targets if target),
            dependence=test.treatment.dependence or None,
        )
