"""For which values of the parameters does a model gain independencies, and which verdicts change there?"""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from itertools import islice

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

OF_EVERY_GAUSSIAN = ("semigraphoid", "intersection", "composition", "singleton_transitive")
OF_A_SPARSEST_DAG = ("sgs_minimal", "p_minimal", "frugal")


def special_cases(
    model: ParametricGaussian, clock: Clock, stated: Container[Statement]
) -> dict[Factor, list[Statement]]:
    """Return each factor, the shortest first, with the statements that it makes independent, other than `stated` ones."""
    cases = defaultdict(list)
    for claim in clock.watched(all_statements(range(len(model.names)))):
        for factor in () if claim in stated else model.factors(claim):
            cases[factor].append(claim)
    return {factor: cases[factor] for factor in sorted(cases, key=lambda factor: (len(factor.text), factor.text))}


def case_findings(
    judge: Judge, assumptions: Mapping[str, Definition], truth: Dag | Mag | None
) -> Iterator[tuple[str, Finding]]:
    """Decide each assumption of a case. An expert's facts or a user's definition void the shortcuts."""
    holding = _known_to_hold(judge, truth, assumptions) if isinstance(judge.source, SpecialCase) else ()
    for name, definition in judge.clock.watched(assumptions.items()):
        if name in holding and definition is built_in()[name]:
            yield name, Finding(Verdict.HOLDS)
        else:
            yield name, judge.decide(definition, [truth] if truth and definition.parameters else [])


def _known_to_hold(judge: Judge, truth: Dag | Mag | None, wanted: Container[str]) -> tuple[str, ...]:
    """Spare the solver its searches over all DAGs, since a model can have hundreds of cases.

    A Markov DAG with the fewest edges is minimal in both senses (Raskutti and Uhler, 2018).
    """
    if not isinstance(truth, Dag) or not any(name in wanted for name in (*OF_A_SPARSEST_DAG, "smr")):
        return OF_EVERY_GAUSSIAN
    markov = Markov(judge.source, judge.clock)
    classes = markov.sparsest(NO_KNOWLEDGE) if markov.holds_of(truth) else None
    sparsest = list(islice(classes(), 2)) if classes else []
    if not sparsest or len(sparsest[0].arrows) < len(truth.arrows):
        return OF_EVERY_GAUSSIAN
    return OF_EVERY_GAUSSIAN + OF_A_SPARSEST_DAG + ("smr",) * (len(sparsest) == 1)
