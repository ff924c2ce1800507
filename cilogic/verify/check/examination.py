"""The stages of `check`: the assumptions, then the algorithms, then the special cases of the parameters."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.verdict import Verdict
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.graph import Graph
from cilogic.logic.syntax import Definition
from cilogic.sources.distributions.parametric import ParametricGaussian, SpecialCase
from cilogic.sources.expert import with_expert, without_expert
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.source import Source
from cilogic.verify.check.assumptions import why_not
from cilogic.verify.check.cases import Case, changed_findings, special_cases
from cilogic.verify.check.recovery import Recovery, checked_algorithms, recovery
from cilogic.verify.check.verdicts import TOO_MANY_MAGS, Correction, Finding, Judge


@dataclass
class Examination:
    """What is known so far. Each part starts as unknown, so a time limit may end the work at any step."""

    findings: dict[str, Finding]
    not_applicable: dict[str, str]
    """The reason for each assumption that has no finding."""
    recoveries: dict[str, Recovery] = field(default_factory=dict)
    correction: Correction | None = None
    cases: list[Case] | None = None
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
) -> Examination:
    """Judge a source and its true graph. Assumptions asked for `by_name` are all tried, and no algorithm is judged."""
    graph, model = (truth.dag or truth.mag) if truth else None, without_expert(source)
    not_applicable = {name: why for name in assumptions if (why := why_not(assumptions[name], truth))}
    chosen = {name: definition for name, definition in assumptions.items() if name not in not_applicable}
    found = Examination(dict.fromkeys(chosen, Finding(Verdict.UNKNOWN)), not_applicable)
    if truth and not by_name:
        found.recoveries = dict.fromkeys(checked_algorithms(), Recovery(None, [], "cut short"))
    with suppress(TimeLimitError):
        judge = Judge(source, clock, alpha)
        found.correction = judge.correction
        if isinstance(graph, Mag) and not by_name:
            for name in judge.long_searches(graph, with_cases=isinstance(model, ParametricGaussian)):
                not_applicable[name] = TOO_MANY_MAGS
                del chosen[name], found.findings[name]
        for name, finding in judge.decide_each(chosen, graph):
            found.findings[name] = finding
        if truth and not by_name:
            # The algorithms make no correction, so they are judged on the tests as they came out.
            uncorrected = Judge(source, clock) if judge.borderline else judge
            for name in found.recoveries:
                found.recoveries[name] = recovery(name, uncorrected, truth)
        if isinstance(model, ParametricGaussian):
            found.cases = cases = special_cases(model, clock, knowledge.answers)
            for at, case in enumerate(cases):
                if case.factor.decided:
                    with clock.step("special cases", at, len(cases)):
                        special = Judge(with_expert(SpecialCase(model, case.added), knowledge), clock)
                        cases[at] = case._replace(changed=changed_findings(special, chosen, graph, found.findings))
        found.complete = True
    return found
