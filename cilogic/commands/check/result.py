"""The result of `check`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cilogic.core.facts import Fact
from cilogic.core.frozen_map import FrozenMap
from cilogic.core.record import Record, Result
from cilogic.core.verdict import Verdict
from cilogic.formats.models.writing import completion_text
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.graph import Graph, MarkedEdge, NamedEdge, marked_edges
from cilogic.graphs.marked import Dag
from cilogic.report.records import NamedFact, SourceInfo
from cilogic.verify.check.cases import Case
from cilogic.verify.check.mistakes import Actual, Drawn
from cilogic.verify.check.recovery import Recovery
from cilogic.verify.check.verdicts import Correction, Finding


@dataclass(frozen=True)
class NamedWitness(Record):
    """Why an assumption fails."""

    text: str
    """The reasons in words."""
    bindings: Mapping[str, Any]
    """The value of each of the definition's variables, sets and graphs. A two-headed edge is an arrow each way."""
    facts: tuple[NamedFact, ...]
    """The facts that it rests on."""


@dataclass(frozen=True)
class Assumption(Record):
    """What was found about one assumption."""

    verdict: Verdict
    """`undetermined` if it depends on statements with no answer, or tests that did not reject; `unknown` if cut short."""
    witness: NamedWitness | None = None
    """Why it fails, if it does."""
    completions: Mapping[str, str] | None = None
    """Where the verdict is undetermined, model-file text for a case in which it `holds` and one in which it `fails`."""
    turns_on: NamedFact | None = None
    """On data, the one statement in which those two cases differ. Beside `holds`, a test on which that rests."""
    bound: float | None = None
    """If that test did not reject, the largest partial correlation or Cohen's w in a 95% interval. Some tests give none."""

    @staticmethod
    def of(finding: Finding, truth: Dag | Mag | None, names: Sequence[str]) -> "Assumption":
        turns_on = NamedFact.of(finding.turns_on, names) if finding.turns_on else None
        if finding.completions:
            holds, fails = (completion_text(answers, truth, names) for answers in finding.completions)
            cases = FrozenMap({"holds": holds, "fails": fails})
            return Assumption(finding.verdict, None, cases, turns_on, finding.bound)
        if finding.failure is None:
            return Assumption(finding.verdict, turns_on=turns_on, bound=finding.bound)
        text, bindings, facts = finding.failure
        named = tuple(NamedFact.of(fact, names) for fact in facts)
        return Assumption(finding.verdict, NamedWitness(text, FrozenMap(bindings), named))

    @staticmethod
    def each(
        findings: Mapping[str, Finding], truth: Dag | Mag | None, names: Sequence[str]
    ) -> Mapping[str, "Assumption"]:
        return FrozenMap({name: Assumption.of(finding, truth, names) for name, finding in findings.items()})


@dataclass(frozen=True)
class NamedMistake(Record):
    """An edge that is false as a causal claim, or a direct cause that has no edge."""

    pair: NamedEdge
    """The two variables."""
    drawn: Drawn
    """What the algorithm draws between them. `missing` is not sought under selection."""
    actual: Actual
    """How the first stands to the second in the true graph."""


@dataclass(frozen=True)
class NamedRecovery(Record):
    """What an algorithm would return if it could try every conditioning set."""

    recovers: bool | None
    """Whether that is the true class. None if it is not known, or depends on which separating set comes first."""
    returns: tuple[Graph, ...]
    """Up to two of the classes that it returns."""
    note: str
    """Why it has no one answer, if it has none."""
    mistakes: tuple[NamedMistake, ...] | None = None
    """Those of any graph that it `returns`. None unless variables are hidden."""

    @staticmethod
    def of(found: Recovery, names: Sequence[str]) -> "NamedRecovery":
        wrong = None
        if found.mistakes is not None:
            wrong = tuple(NamedMistake((names[a], names[b]), drawn, actual) for (a, b), drawn, actual in found.mistakes)
        return NamedRecovery(found.recovers, tuple(Graph.of(one, names) for one in found.returns), found.note, wrong)


@dataclass(frozen=True)
class Hidden(Record):
    """What the true graph hides."""

    latent: tuple[str, ...]
    """The variables that are not observed."""
    selected: tuple[str, ...]
    """The variables by which the cases were selected."""
    mag: tuple[MarkedEdge, ...] | None
    """The true MAG. None under selection."""
    not_applicable: Mapping[str, str]
    """The reason for each assumption that is left out."""

    @staticmethod
    def of(truth: Graph, not_applicable: Mapping[str, str]) -> "Hidden":
        edges = marked_edges(truth.mag, truth.observed) if truth.mag else None
        return Hidden(truth.latent, truth.selected, edges, FrozenMap(not_applicable))


@dataclass(frozen=True)
class NamedCase(Record):
    """Values of the parameters at which further independencies hold."""

    when: str
    """The irreducible polynomial that is zero there, in Python's syntax."""
    decided: bool
    """False if `when` may have no real zero, or only ones at which further facts hold."""
    facts: tuple[NamedFact, ...]
    """The independencies that it adds."""
    assumptions: Mapping[str, Assumption] | None
    """Those whose verdict changes. None if the case is not decided, or was cut short."""

    @staticmethod
    def of(case: Case, truth: Dag | Mag | None, names: Sequence[str]) -> "NamedCase":
        facts = tuple(NamedFact.of(Fact(claim, True, "distribution"), names) for claim in case.added)
        changed = None if case.changed is None else Assumption.each(case.changed, truth, names)
        return NamedCase(case.factor.text, case.factor.decided, facts, changed)


@dataclass(frozen=True, repr=False)
class CheckRecord(Result):
    variables: tuple[str, ...]
    """The names, in the order of the input."""
    source: SourceInfo
    """What the facts rest on."""
    dag: tuple[NamedEdge, ...] | None
    """The arrows of the true DAG, if there is one."""
    assumptions: Mapping[str, Assumption]
    """Each assumption, by its name."""
    algorithms: Mapping[str, NamedRecovery]
    """Each algorithm, by its name. Empty with no true graph. Under `only`, it has just the one of `algorithm`."""
    correction: Correction | None = None
    """None unless tests gave p-values."""
    cases: tuple[NamedCase, ...] | None = None
    """The special cases of the parameters. None without parameters, or if cut short before they were found."""
    hidden: Hidden | None = None
    """None unless the true graph has hidden variables or two-headed edges. `dag` is then None."""
    impossible: str | None = None
    """Why no distribution has these facts, if they break a known rule. The verdicts take them as written."""
    cautions: tuple[str, ...] = ()
    """Where a file of definitions may not say what its author meant."""
    algorithm: str | None = None
    """The name in `algorithms` of the one that was asked about, if any."""
