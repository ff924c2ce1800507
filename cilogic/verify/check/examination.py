"""The stages of `check`: the assumptions, then the algorithms, then the special cases of the parameters."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.verdict import Verdict
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.graph import Graph
from cilogic.logic.library import ASSUMPTIONS, built_in
from cilogic.logic.syntax import Definition
from cilogic.sources.distributions.parametric import ParametricGaussian, SpecialCase
from cilogic.sources.expert import with_expert, without_expert
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.source import Source
from cilogic.verify.algorithms.subject import Subject
from cilogic.verify.check.cases import Case, special_cases
from cilogic.verify.check.impossible import beyond_the_axioms
from cilogic.verify.check.recovery import Recovery, checked_algorithms, recovery
from cilogic.verify.check.verdicts import TOO_MANY_MAGS, Correction, Finding, Judge

OF_AN_OUTPUT = ("admissible", "lons_consistent")


def known_assumptions(others: Mapping[str, Definition]) -> dict[str, Definition]:
    """Return the built-in assumptions, and the other formulas with no parameter or with one that takes a DAG."""
    return {name: built_in()[name] for name in ASSUMPTIONS} | {
        name: definition
        for name, definition in others.items()
        if definition.type == "formula"
        and [binder.type for binder in definition.parameters] in ([], ["dag"], ["mag"], ["graph"])
    }


def why_not(definition: Definition, truth: Graph | None) -> str | None:
    """Say why an assumption does not apply where variables are hidden, if it does not."""
    if truth is None or truth.dag or not definition.parameters:
        return None
    if truth.selected:
        return "under selection there is no true DAG or MAG"
    if definition.built_in and definition.name in OF_AN_OUTPUT:
        return "the output of a LoNS algorithm is a DAG, and the true graph is a MAG"
    if definition.parameters[0].type == "dag":
        return "defined for a `dag` only; with `mag` in its place it takes both"
    return None


@dataclass
class Examination:
    """What is known so far. Each part starts as unknown, so a time limit may end the work at any step."""

    findings: dict[str, Finding]
    not_applicable: dict[str, str]
    """The reason for each assumption that has no finding."""
    recoveries: dict[str, Recovery] = field(default_factory=dict)
    correction: Correction | None = None
    cases: list[Case] | None = None
    impossible: str = ""
    """Why no distribution has the facts, if that is known."""
    complete: bool = False


def examine(
    source: Source,
    truth: Graph | None,
    assumptions: Mapping[str, Definition],
    knowledge: Knowledge,
    clock: Clock,
    *,
    alpha: float | None,
    by_name: bool,
    subject: Subject | None = None,
) -> Examination:
    """Judge a source and its true graph. Assumptions asked for `by_name` are all tried, and only `subject` is run."""
    graph, model = (truth.dag or truth.mag) if truth else None, without_expert(source)
    not_applicable = {name: why for name in assumptions if (why := why_not(assumptions[name], truth))}
    chosen = {name: definition for name, definition in assumptions.items() if name not in not_applicable}
    found = Examination(dict.fromkeys(chosen, Finding(Verdict.UNKNOWN)), not_applicable)
    algorithms = ({subject.name: subject} if subject else {}) | ({} if by_name else checked_algorithms())
    if truth:
        found.recoveries = dict.fromkeys(algorithms, Recovery(None, [], "cut short"))
    with suppress(TimeLimitError):
        judge = Judge(source, clock, alpha)
        found.correction = judge.correction
        found.impossible = source.impossibility() or beyond_the_axioms(judge, clock)
        if isinstance(graph, Mag) and not by_name:
            for name in judge.long_searches(graph, with_cases=isinstance(model, ParametricGaussian)):
                not_applicable[name] = TOO_MANY_MAGS
                del chosen[name], found.findings[name]
        for name, finding in judge.decide_each(chosen, graph):
            found.findings[name] = finding
        if truth and algorithms:
            # The algorithms make no correction, so they are judged on the tests as they came out.
            uncorrected = Judge(source, clock) if judge.borderline else judge
            for name, algorithm in algorithms.items():
                found.recoveries[name] = recovery(algorithm, uncorrected, truth, as_run=algorithm == subject)
        if isinstance(model, ParametricGaussian):
            found.cases = cases = special_cases(model, clock, knowledge.answers)
            for at, case in enumerate(cases):
                if case.factor.decided:
                    with clock.step("special cases", at, len(cases)):
                        special = Judge(with_expert(SpecialCase(model, case.added), knowledge), clock)
                        new = {name: special.decide(chosen[name], graph) for name in clock.watched(chosen)}
                    changed = {
                        name: one for name, one in new.items() if one.verdict is not found.findings[name].verdict
                    }
                    cases[at] = case._replace(changed=changed)
        found.complete = True
    return found
