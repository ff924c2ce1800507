"""The practical budget: the rows that G² or Fisher-z is predicted to need, from a model or a pilot."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, option
from cilogic.core.facts import Statement, statement
from cilogic.data.citests.contingency import Contingency
from cilogic.data.citests.fisherz import FisherZ
from cilogic.data.citests.nonlinear.rcot import Rcot
from cilogic.data.citests.registry import TestName
from cilogic.discovery.pipeline import algorithm_for, is_oriented, learn
from cilogic.discovery.problem import Problem
from cilogic.discovery.solution import Solution
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import Dag, Edge
from cilogic.planning.practical import pilot
from cilogic.planning.practical.deciding import MOST_STATEMENTS, Rehearsal, TooManyTestsError, demands_of
from cilogic.planning.practical.farness import assumption_1
from cilogic.planning.practical.power import MOST_ROWS, Design, ErrorCurve
from cilogic.planning.practical.record import Dependency, Practical
from cilogic.planning.practical.strengths import Effect, Outcomes, correlation_effect, gaussian_effect
from cilogic.sources.data import DataSource
from cilogic.sources.distributions.discrete import DiscreteDistribution
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.distributions.gaussian import GaussianDistribution
from cilogic.sources.model import Model

MOST_WEAKEST = 5
"""A short list to take to an expert."""
MOST_SPREAD = 3
"""A pilot is too small if its weakest plausible effects need more than this many times the predicted rows."""
TOO_SMALL = "The pilot is too small to tell"


def pilot_test(test: TestName | None, model: Model) -> TestName | None:
    """Return the test to run on the input. A distribution runs none, and may only name the one it is planned for."""
    if test in (None, "canonne"):
        return None
    if not isinstance(model.content, Distribution):
        return test
    planned = _planned_test(model.content)
    if test != planned:
        raise InputError(
            f"{option('test', test)}: the practical budget of {model.place} is for {planned}. "
            f"Leave {option('test')} out."
        )
    return None


def _planned_test(source: Distribution | DataSource) -> str:
    if isinstance(source, DataSource):
        return source.test.name if isinstance(source.test, FisherZ | Rcot) else "g2"
    return "fisherz" if 0 in source.levels else "g2"


def predict(
    source: Distribution | DataSource,
    truth: Graph | None,
    problem: Problem,
    clock: Clock,
    confidence: float,
    epsilon: float,
    alpha: float | None,
) -> Practical:
    """Predict the rows at which `learn` finds the true class. Without `alpha`, take the level that needs the fewest."""
    found = Practical(
        test=_planned_test(source),
        algorithm=problem.algorithm,
        scope=problem.scope,
        confidence=confidence,
        pilot_rows=source.test.table.rows if isinstance(source, DataSource) else None,
        epsilon=epsilon,
    )
    if truth and truth.kind != "dag":
        return replace(found, reason="The prediction is for finding a true DAG, and the model has hidden variables.")
    if isinstance(source, DiscreteDistribution):
        outcomes = Outcomes(*source.outcomes())
        found = replace(found, assumption_1=assumption_1(source, outcomes, epsilon, clock))
        rehearsal = Rehearsal(source, outcomes.effect, source.independent)
    elif isinstance(source, GaussianDistribution):
        rehearsal = Rehearsal(source, partial(gaussian_effect, source), source.independent)
    elif isinstance(source, Distribution):
        return replace(found, reason="The network has too many outcomes for a prediction. Try sizes with `simulate`.")
    elif measure := _measure(source):
        rehearsal = _pilot_rehearsal(source, measure)
    else:
        return replace(
            found, reason="The prediction covers G², and Fisher-z or rank on complete rows, but not this pilot's test."
        )
    rehearsed = replace(problem.on(rehearsal), repair=True)
    try:
        solution = learn(rehearsed, clock, until=is_oriented).whole()
    except TooManyTestsError:
        return replace(
            found,
            reason=f"The algorithm makes more than {MOST_STATEMENTS:,} tests, the limit for a prediction. "
            "Use --scope local, or a small `max conditioning`.",
        )
    if isinstance(source, Distribution):
        reason = _obstacle(solution, source, truth.dag if truth else None, rehearsal, clock)
    else:
        reason = _doubt(solution)
    return replace(found, reason=reason) if reason else _planned(found, solution, rehearsal, alpha, clock)


def _measure(source: DataSource) -> Callable[[Statement], Effect] | None:
    """Return the effects as they stand in the data."""
    test = source.test
    if isinstance(test, FisherZ) and test.correlation is not None:
        return partial(correlation_effect, test.correlation)
    if isinstance(test, Contingency):
        codes, counts = np.unique(test.codes, axis=1, return_counts=True)
        return Outcomes(codes, counts / counts.sum()).effect
    return None


def _pilot_rehearsal(source: DataSource, measure: Callable[[Statement], Effect]) -> Rehearsal:
    # One false edge would set the whole budget, so the level is shared among the pairs.
    level, rows = 0.05 / max(5, math.comb(len(source.names), 2)), source.test.table.rows
    rehearsal: Rehearsal = Rehearsal(
        source, measure, lambda claim: pilot.p_value(rehearsal.effect(claim), rows) > level
    )
    return rehearsal


def _planned(
    found: Practical, solution: Solution, rehearsal: Rehearsal, alpha: float | None, clock: Clock
) -> Practical:
    """Add the rows at which the tests that decided the solution are likely to come out the same."""
    demands, measured = demands_of(solution, rehearsal), rehearsal.effect
    seen, risk = found.pilot_rows, 1 - found.confidence

    def effect(claim: Statement) -> Effect:
        return pilot.corrected(measured(claim), seen) if seen else measured(claim)

    curve = ErrorCurve(demands, effect)
    if alpha is not None and curve.false_alarms(MOST_ROWS, alpha) >= risk * (1 - 1e-9):
        return replace(
            found,
            reason=f"At level {alpha:g}, the chances of a false dependence alone use up the risk of {risk:.3g}. "
            "Lower --alpha, or leave it out.",
        )
    design, cautious, reason = curve.best_design(risk, clock, alpha), None, None
    if seen and design:
        least = ErrorCurve(demands, lambda claim: pilot.least_plausible(measured(claim), seen))
        cautious = least.least_rows(design.alpha, risk, clock)
    if seen and not (design and cautious and cautious <= MOST_SPREAD * design.rows):
        design, cautious = None, None
        reason = f"{TOO_SMALL}: its weakest dependencies barely stand out from noise. Collect more rows."
    elif design is None:
        reason = f"Some dependence is too weak to detect in {MOST_ROWS:,} rows."
    found = replace(found, weakest=_weakest(curve, effect, design, found.test, rehearsal.names), reason=reason)
    return replace(found, rows=design.rows, alpha=design.alpha, cautious_rows=cautious) if design else found


def _doubt(solution: Solution) -> str | None:
    """Say why a pilot shows nothing. Its labels may clash by chance, and still show which dependencies are weak."""
    skeleton = solution.evidence.skeleton
    if skeleton and skeleton.untestable:
        return (
            "Some of the pilot's edges stand on untestable statements, so it cannot show what they need. "
            "Leave out columns that determine one another, or collect more rows."
        )
    return None if solution.edges else f"{TOO_SMALL}: it shows no dependence at all. Collect more rows."


def _obstacle(
    solution: Solution, model: Distribution, truth: Dag | None, rehearsal: Rehearsal, clock: Clock
) -> str | None:
    """Say why the answer that endless rows would give is not the true class."""
    status, dag, problem = solution.status, solution.member, solution.problem
    if status != "unique" or not isinstance(dag, Dag):
        fault = "several classes fit" if status == "ambiguous" else "no DAG fits"
    elif truth is not None and dag.cpdag() != truth.cpdag():
        fault = "the class that fits is not the true one"
    elif truth is None and not _is_markov(dag, model, clock):
        fault = "the class that fits implies an independence that is false"
    else:
        return None
    known, title = problem.knowledge, algorithm_for(problem).title
    subject = "the model with this knowledge" if known.facts or known.constrains_graph or known.bounds else "the model"
    gaps = " Some statements are untestable, since variables determine one another."
    return (
        f"No number of rows will do: {subject} violates the conditions of {title} with scope {problem.scope}. "
        f"Even when every test is right, {fault}.{gaps if None in rehearsal.asked.values() else ''}"
    )


def _is_markov(dag: Dag, model: Distribution, clock: Clock) -> bool:
    """Check the ordered Markov property, as elementary statements by the chain rule."""
    for place, v in enumerate(dag.order):
        given = set(dag.parents[v])
        for u in sorted(set(dag.order[:place]) - given):
            clock.check()
            if not model.independent(statement(u, v, given)):
                return False
            given.add(u)
    return True


def _weakest(
    curve: ErrorCurve, effect: Callable[[Statement], Effect], design: Design | None, test: str, names: Sequence[str]
) -> tuple[Dependency, ...]:
    """Return the hardest test of each of the hardest pairs."""
    misses = dict(zip(curve.claims, curve.misses(*design).tolist(), strict=True)) if design else {}
    found: dict[Edge, Dependency] = {}
    # Rounding leaves equal dependencies in the order of their names.
    for claim in sorted(curve.claims, key=lambda c: (-round(misses.get(c, 0.0), 9), round(effect(c).strength, 12))):
        strength, freedom, *_ = effect(claim)
        size = strength / 2 if test == "g2" else math.tanh(math.sqrt(strength))
        pair, given = (names[claim.x], names[claim.y]), tuple(names[v] for v in claim.given)
        found.setdefault((claim.x, claim.y), Dependency(pair, given, size, freedom, misses.get(claim)))
    return tuple(found.values())[:MOST_WEAKEST]
