"""The result of `validate`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from cilogic.core.record import Record, Result
from cilogic.graphs.graph import MarkedEdge, NamedEdge, marked_edges, named_edges
from cilogic.report.records import NamedFact, SourceInfo
from cilogic.sources.model import Model
from cilogic.sources.source import Source
from cilogic.validation.mending import Mend, best
from cilogic.validation.trials import Finding
from cilogic.validation.validation import Validation

Kind = Literal["add", "turn", "hidden"]


@dataclass(frozen=True, slots=True)
class TestedFact(NamedFact):
    """A statement that the graph implies. On data it is `independent` unless it fails after the correction."""

    p_adjusted: float | None = None
    """On data, the p-value after Holm's correction."""
    effect: float | None = None
    """On data, the size of the partial correlation that would give the same p-value: from 0 to 1."""

    @staticmethod
    def of_finding(finding: Finding, names: Sequence[str]) -> "TestedFact":
        fact = NamedFact.of(finding.fact, names)
        return TestedFact(
            fact.pair, fact.given, fact.independent, fact.p, fact.origin, (), finding.p_adjusted, finding.effect
        )

    def to_dict(self) -> dict[str, Any]:
        return NamedFact.to_dict(self) | {"p_adjusted": self.p_adjusted, "effect": self.effect}


@dataclass(frozen=True)
class Suggestion(Record):
    """A single change to the graph."""

    kind: Kind
    """`add` an arrow, `turn` an edge into this arrow, or put in a `hidden` common cause."""
    pair: NamedEdge
    """The new edge."""
    replaces: MarkedEdge | None
    """The edge that goes, if one does."""
    mends: int
    """The fall in the number of failures."""
    share: float
    """How much of the misfit goes: of the sum of the failures' squared scores, or on a model of their number."""
    remaining: int
    """The failures of the changed graph."""

    @staticmethod
    def of(mend: Mend, names: Sequence[str]) -> "Suggestion":
        new, old = mend.change
        kind: Kind = "hidden" if new.hidden else "turn" if old else "add"
        gone = old and MarkedEdge((names[old.a], names[old.b]), ("arrow" if old.hidden else "tail", "arrow"))
        return Suggestion(kind, (names[new.a], names[new.b]), gone, mend.mends, mend.share, mend.remaining)


@dataclass(frozen=True, repr=False)
class ValidateRecord(Result):
    rejected: bool | None
    """Whether some statement fails. None if nothing was tested."""
    variables: tuple[str, ...]
    """The graph's observed variables."""
    source: SourceInfo | None
    """What the tests rest on. None if only a graph was given."""
    statements: int | None
    """How many statements the graph implies: one for each pair that it separates."""
    failures: int | None
    """How many of them fail."""
    untestable: int | None
    """How many of them have no answer."""
    inseparable: int | None
    """How many pairs have no edge, and yet no observed set that separates them."""
    tests: tuple[TestedFact, ...]
    """The failures by falling effect, then the other tests, then the untestable statements. Past 5,000 it is cut."""
    suggestions: tuple[Suggestion, ...]
    """Up to five changes that mend most, the best first."""
    changes_tried: int
    member: tuple[MarkedEdge, ...] | None
    """For a class, the graph that was tested, and to which the suggestions apply."""
    curved: tuple[NamedEdge, ...]
    """The pairs that the graph separates, though they depend on each other along a curve that a linear test misses."""
    other_settings: int = 0
    """Under `intervened`, the rows that were not tested, since other variables were set in them."""

    @classmethod
    def of(cls, found: Validation, drawn: Model, source: Source | None, warnings: Sequence[str]) -> Self:
        graph = drawn.require_graph()
        names = graph.observed
        return cls(
            rejected=found.rejected,
            variables=drawn.variables,
            source=SourceInfo.of(source) if source else None,
            statements=found.statements,
            failures=found.failures,
            untestable=found.untestable,
            inseparable=found.inseparable,
            tests=tuple(TestedFact.of_finding(finding, names) for finding in found.findings),
            suggestions=tuple(Suggestion.of(mend, names) for mend in best(found.tried)),
            changes_tried=len(found.tried),
            member=marked_edges(graph.require_member(), names) if graph.is_class else None,
            curved=named_edges(found.curved, names),
            complete=found.complete,
            warnings=tuple(warnings),
        )

    @property
    def failed(self) -> list[TestedFact]:
        return [test for test in self.tests if test.independent is False]
