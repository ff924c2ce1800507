"""The result of `check`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cilogic.core.record import Record, Result
from cilogic.core.verdict import Verdict
from cilogic.report.records import GraphRecord, MarkedEdge, NamedEdge, NamedFact, SourceInfo
from cilogic.verify.check.mistakes import Actual, Drawn


@dataclass(frozen=True)
class NamedWitness(Record):
    text: str
    bindings: Mapping[str, Any]
    facts: tuple[NamedFact, ...]


@dataclass(frozen=True)
class Assumption(Record):
    verdict: Verdict
    witness: NamedWitness | None = None
    completions: Mapping[str, str] | None = None
    """Where the verdict is undetermined, model-file text for a case in which it `holds` and one in which it `fails`."""
    turns_on: NamedFact | None = None
    """On data, the one statement in which those two cases differ: a borderline or an untestable one."""


@dataclass(frozen=True)
class Correction(Record):
    """Bonferroni's, for so many `tests`. A `borderline` one rejects at the source's level, but not at this `level`."""

    tests: int
    level: float
    borderline: int


@dataclass(frozen=True)
class NamedMistake(Record):
    """An edge that is false as a causal claim, or a direct cause that is `missing`."""

    pair: NamedEdge
    drawn: Drawn
    actual: Actual


@dataclass(frozen=True)
class Algorithm(Record):
    recovers: bool | None
    returns: tuple[GraphRecord, ...]
    note: str
    mistakes: tuple[NamedMistake, ...] | None = None
    """Those of any graph that it `returns`. None unless variables are hidden."""


@dataclass(frozen=True)
class Hidden(Record):
    """What the true graph hides, and so the assumptions that are `not_applicable`, each with the reason."""

    latent: tuple[str, ...]
    selected: tuple[str, ...]
    mag: tuple[MarkedEdge, ...] | None
    """The true MAG. None under selection."""
    not_applicable: Mapping[str, str]


@dataclass(frozen=True)
class Case(Record):
    """Where the irreducible polynomial `when` is zero, the `facts` hold too, and the `assumptions` change their verdict."""

    when: str
    decided: bool
    """False if `when` may have no real zero, or only ones at which further facts hold."""
    facts: tuple[NamedFact, ...]
    assumptions: Mapping[str, Assumption] | None
    """None if the case is not decided, or was cut short."""


@dataclass(frozen=True, repr=False)
class CheckRecord(Result):
    variables: tuple[str, ...]
    """The names, in the order of the input."""
    source: SourceInfo
    """What the facts rest on."""
    dag: tuple[NamedEdge, ...] | None
    assumptions: Mapping[str, Assumption]
    algorithms: Mapping[str, Algorithm]
    correction: Correction | None = None
    cases: tuple[Case, ...] | None = None
    """None without parameters, or if the work was cut short before the cases were found."""
    hidden: Hidden | None = None
    """None unless the true graph has hidden variables or two-headed edges. `dag` is then None."""
