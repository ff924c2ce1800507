"""The result of `validate`."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from typing import Any, Self

from cilogic.core.record import Record, Result
from cilogic.report.records import MarkedEdge, NamedEdge, NamedFact, SourceInfo, marked_edges, named_edges
from cilogic.sources.data import DataSource
from cilogic.sources.drawing import Drawing
from cilogic.sources.source import Source
from cilogic.validation.mending import Link, Mend, best
from cilogic.validation.trials import Finding
from cilogic.validation.validation import Validation


@dataclass(frozen=True, slots=True)
class TestedFact(NamedFact):
    """A statement that the graph implies. On data it is `independent` unless it fails after the correction."""

    p_adjusted: float | None = None
    effect: float | None = None

    @staticmethod
    def of_finding(finding: Finding, names: Sequence[str]) -> "TestedFact":
        fact = NamedFact.of(finding.fact, names)
        return TestedFact(fact.pair, fact.given, fact.independent, fact.p, fact.origin, (), *finding[1:])

    def to_dict(self) -> dict[str, Any]:
        return NamedFact.to_dict(self) | {"p_adjusted": self.p_adjusted, "effect": self.effect}


@dataclass(frozen=True)
class Suggestion(Record):
    kind: str
    """`add` an arrow, `turn` an edge into this arrow, or put in a `hidden` common cause."""
    pair: NamedEdge
    replaces: MarkedEdge | None
    mends: int
    share: float
    """How much of the misfit goes: of the sum of the failures' squared scores, or on a model of their number."""
    remaining: int
    """The failures of the changed graph."""

    @staticmethod
    def of(mend: Mend, names: Sequence[str]) -> "Suggestion":
        new, old = mend.change
        kind = "hidden" if new.hidden else "turn" if old else "add"
        replaces = old and _edge(old, names)
        return Suggestion(kind, _edge(new, names).pair, replaces, mend.mends, mend.share, mend.remaining)


def _edge(link: Link, names: Sequence[str]) -> MarkedEdge:
    return MarkedEdge((names[link.a], names[link.b]), ("arrow" if link.hidden else "tail", "arrow"))


@dataclass(frozen=True, repr=False)
class ValidateRecord(Result):
    rejected: bool | None
    """None if nothing was tested."""
    variables: tuple[str, ...]
    source: SourceInfo | None
    """None if only a graph was given."""
    statements: int | None
    failures: int | None
    untestable: int | None
    inseparable: int | None
    """The pairs that have no edge, and yet no observed set that separates them."""
    tests: tuple[TestedFact, ...]
    suggestions: tuple[Suggestion, ...]
    changes_tried: int
    member: tuple[MarkedEdge, ...] | None
    """For a class, the graph that was tested, and to which the suggestions apply."""
    curved: tuple[NamedEdge, ...]

    @classmethod
    def of(cls, found: Validation, drawing: Drawing, source: Source | None, warnings: Sequence[str]) -> Self:
        names, member = drawing.observed, drawing.member
        apart = comb(len(names), 2) - sum(b < len(names) for _, b in drawing.graph.edges)
        return cls(
            rejected=None if found.failures is None or found.untestable == found.statements else found.failures > 0,
            variables=drawing.model.variables,
            source=SourceInfo.of(source) if source else None,
            statements=found.statements,
            failures=found.failures,
            untestable=found.untestable,
            inseparable=None if found.statements is None else apart - found.statements,
            tests=tuple(TestedFact.of_finding(finding, names) for finding in found.findings),
            suggestions=tuple(Suggestion.of(mend, names) for mend in best(found.tried)),
            changes_tried=len(found.tried),
            member=marked_edges(member, names) if member and drawing.kind in ("class", "pag") else None,
            curved=named_edges(source.test.curved if isinstance(source, DataSource) else (), names),
            complete=found.complete,
            warnings=tuple(warnings),
        )

    @property
    def failed(self) -> list[TestedFact]:
        return [test for test in self.tests if test.independent is False]
