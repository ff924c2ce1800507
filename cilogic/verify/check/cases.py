"""For which values of the parameters does a model gain independencies, and which verdicts change there?"""

from collections import defaultdict
from collections.abc import Container, Mapping
from itertools import islice
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import Statement, all_statements
from cilogic.core.verdict import Verdict
from cilogic.discovery.sparsest.markov import Markov
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag
from cilogic.logic.library import built_in
from cilogic.logic.syntax import Definition
from cilogic.sources.distributions.parametric import Factor, ParametricGaussian, SpecialCase
from cilogic.sources.knowledge import NO_KNOWLEDGE
from cilogic.verify.check.verdicts import Finding, Judge
from cilogic.verify.inference.classes import GAUSSOID

OF_A_SPARSEST_DAG = ("sgs_minimal", "p_minimal", "frugal")


class Case(NamedTuple):
    """Where a factor is zero."""

    factor: Factor
    added: list[Statement]
    changed: Mapping[str, Finding] | None = None
    """The findings whose verdict is not the generic one, once they are known."""


def special_cases(model: ParametricGaussian, clock: Clock, stated: Container[Statement]) -> list[Case]:
    """Return each factor, the shortest first, with the statements that it makes independent, other than `stated` ones."""
    added = defaultdict(list)
    for claim in clock.watched(all_statements(range(len(model.names)))):
        if claim not in stated:
            for factor in model.factors(claim):
                added[factor].append(claim)
    return [Case(factor, added[factor]) for factor in sorted(added, key=lambda one: (len(one.text), one.text))]


def changed_findings(
    judge: Judge, assumptions: Mapping[str, Definition], truth: Dag | Mag | None, generic: Mapping[str, Finding]
) -> dict[str, Finding]:
    """Decide each assumption of a case. An expert's facts or a user's definition void the shortcuts."""
    holding = _known_to_hold(judge, truth, assumptions) if isinstance(judge.source, SpecialCase) else ()
    changed = {}
    for name, definition in judge.clock.watched(assumptions.items()):
        is_known = name in holding and definition is built_in()[name]
        finding = Finding(Verdict.HOLDS) if is_known else judge.decide(definition, truth)
        if finding.verdict is not generic[name].verdict:
            changed[name] = finding
    return changed


def _known_to_hold(judge: Judge, truth: Dag | Mag | None, wanted: Container[str]) -> tuple[str, ...]:
    """Spare the solver its searches over all DAGs, since a model can have hundreds of cases.

    Every regular Gaussian is a gaussoid. A Markov DAG with the fewest edges is minimal in both senses
    (Raskutti and Uhler, 2018).
    """
    if not isinstance(truth, Dag) or not any(name in wanted for name in (*OF_A_SPARSEST_DAG, "smr")):
        return GAUSSOID
    markov = Markov(judge.source, judge.clock)
    classes = markov.sparsest(NO_KNOWLEDGE) if markov.holds_of(truth) else None
    sparsest = list(islice(classes(), 2)) if classes else []
    if not sparsest or len(sparsest[0].arrows) < len(truth.arrows):
        return GAUSSOID
    return (*GAUSSOID, *OF_A_SPARSEST_DAG, "smr") if len(sparsest) == 1 else GAUSSOID + OF_A_SPARSEST_DAG
