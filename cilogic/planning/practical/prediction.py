"""The practical budget: the rows that G² or Fisher-z is predicted to need, from a model or a pilot."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.errors import InputError
from cilogic.core.facts import Statement, statement
from cilogic.data.citests.contingency import Contingency
from cilogic.data.citests.fisherz import FisherZ
from cilogic.data.citests.nonlinear.rcot import Rcot
from cilogic.discovery.method import Method
from cilogic.discovery.outcome import Outcome
from cilogic.discovery.pipeline import ALGORITHMS, is_oriented, learn
from cilogic.graphs.marked import Dag
from cilogic.planning.practical import pilot
from cilogic.planning.practical.deciding import MOST_STATEMENTS, Demands, Rehearsal, TooManyTestsError, demands_of
from cilogic.planning.practical.farness import assumption_1
from cilogic.planning.practical.power import MOST_ROWS, ErrorCurve, Plan
from cilogic.planning.practical.strengths import Effect, Outcomes, correlation_effect
from cilogic.sources.data import DataSource
from cilogic.sources.diagram import Diagram
from cilogic.sources.distributions.discrete import DiscreteDistribution
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.distributions.gaussian import GaussianDistribution
from cilogic.sources.expert import WithExpert
from cilogic.sources.model import Model

MOST_WEAKEST = 5
MOST_SPREAD = 3
"""A pilot is too small if its weakest plausible effects need more than this many times the predicted rows."""
TOO_SMALL = "The pilot is too small to tell"


class Weakness(NamedTuple):
    claim: Statement
    size: float
    freedom: int
    miss: float | None


@dataclass(frozen=True)
class Prediction:
    """`results.practical.Practical` says what each field means."""

    test: str
    method: Method
    pilot_rows: int | None = None
    assumption_1: str | None = None
    plan: Plan | None = None
    cautious_rows: int | None = None
    weakest: Sequence[Weakness] = ()
    reason: str | None = None


def pilot_test(test: str | None, model: Model) -> str | None:
    """Return the test to run on the input. A distribution runs none, and may only name the one it is planned for."""
    if test in (None, "canonne"):
        return None
    if not isinstance(model.content, Distribution):
        return test
    if test != (planned := _planned_test(model.content)):
        raise InputError(f"--test {test}: the practical budget of {model.place} is for {planned}. Leave --test out.")
    return None


def _planned_test(source: Distribution | DataSource) -> str:
    if isinstance(source, DataSource):
        return source.test.name if isinstance(source.test, FisherZ | Rcot) else "g2"
    return "fisherz" if 0 in source.level_counts else "g2"


def predict(
    source: Distribution | DataSource,
    truth: Dag | Diagram | None,
    method: Method,
    clock: Clock,
    *,
    risk: float,
    epsilon: float,
    alpha: float | None,
) -> Prediction:
    """Predict the rows at which `learn` finds the true class. Without `alpha`, take the level that needs the fewest."""
    found = Prediction(
        _planned_test(source), method, source.test.table.rows if isinstance(source, DataSource) else None
    )
    if isinstance(truth, Diagram):
        return replace(found, reason="The prediction is for finding a true DAG, and the model has hidden variables.")
    if isinstance(source, DiscreteDistribution):
        outcomes = Outcomes(*source.outcomes())
        found = replace(found, assumption_1=assumption_1(source, outcomes, epsilon, clock))
        rehearsal = Rehearsal(source, outcomes.effect, source.independent)
    elif isinstance(source, GaussianDistribution):
        rehearsal = Rehearsal(source, partial(correlation_effect, source.covariance), source.independent)
    elif isinstance(source, Distribution):
        return replace(found, reason="The network has too many outcomes for a prediction. Try sizes with `simulate`.")
    elif measure := _measure(source):
        rehearsal = _pilot_rehearsal(source, measure)
    else:
        return replace(
            found, reason="The prediction covers G², and Fisher-z or rank on complete rows, but not this pilot's test."
        )
    try:
        rehearsed = WithExpert(rehearsal, method.knowledge.answers)
        outcome = learn(rehearsed, replace(method, repair=True), clock, until=is_oriented).whole()
    except TooManyTestsError:
        return replace(
            found,
            reason=f"The algorithm makes more than {MOST_STATEMENTS:,} tests, the limit for a prediction. "
            "Use --scope local, or a small `max conditioning`.",
        )
    reason = (
        _obstacle(outcome, source, truth, rehearsal, clock) if isinstance(source, Distribution) else _doubt(outcome)
    )
    if reason:
        return replace(found, reason=reason)
    return _planned(found, demands_of(outcome, rehearsal), rehearsal.effect, risk, alpha, clock)


def _measure(source: DataSource) -> Callable[[Statement], Effect] | None:
    """Return the effects as they stand in the data."""
    test = source.test
    if isinstance(test, FisherZ) and test.correlation is not None:
        return partial(correlation_effect, test.correlation.tolist())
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
    found: Prediction,
    demands: Demands,
    measured: Callable[[Statement], Effect],
    risk: float,
    alpha: float | None,
    clock: Clock,
) -> Prediction:
    seen = found.pilot_rows

    def effect(claim: Statement) -> Effect:
        return pilot.corrected(measured(claim), seen) if seen else measured(claim)

    curve = ErrorCurve(demands, effect)
    if alpha is not None and curve.false_alarms(MOST_ROWS, alpha) >= risk * (1 - 1e-9):
        return replace(
            found,
            reason=f"At level {alpha:g}, the chances of a false dependence alone use up the risk of {risk:.3g}. "
            "Lower --alpha, or leave it out.",
        )
    plan, cautious, reason = curve.best_plan(risk, clock, alpha), None, None
    if seen and plan:
        least = ErrorCurve(demands, lambda claim: pilot.least_plausible(measured(claim), seen))
        cautious = least.least_rows(plan.alpha, risk, clock)
    if seen and not (plan and cautious and cautious <= MOST_SPREAD * plan.rows):
        plan, cautious = None, None
        reason = f"{TOO_SMALL}: its weakest dependencies barely stand out from noise. Collect more rows."
    elif plan is None:
        reason = f"Some dependence is too weak to detect in {MOST_ROWS:,} rows."
    weakest = _weakest(curve, effect, plan, found.test)
    return replace(found, plan=plan, cautious_rows=cautious, weakest=weakest, reason=reason)


def _doubt(outcome: Outcome) -> str | None:
    """Say why a pilot shows nothing. Its labels may clash by chance, and still show which dependencies are weak."""
    if outcome.skeleton.untestable:
        return (
            "Some of the pilot's edges stand on untestable statements, so it cannot show what they need. "
            "Leave out columns that determine one another, or collect more rows."
        )
    return None if outcome.edges else f"{TOO_SMALL}: it shows no dependence at all. Collect more rows."


def _obstacle(
    outcome: Outcome, model: Distribution, truth: Dag | None, rehearsal: Rehearsal, clock: Clock
) -> str | None:
    """Say why the answer that endless rows would give is not the true class."""
    status, dag, method = outcome.orientation.status, outcome.orientation.dag, outcome.method
    if status != "unique" or dag is None:
        fault = "several classes fit" if status == "ambiguous" else "no DAG fits"
    elif truth is not None and dag.cpdag() != truth.cpdag():
        fault = "the class that fits is not the true one"
    elif truth is None and not _is_markov(dag, model, clock):
        fault = "the class that fits implies an independence that is false"
    else:
        return None
    known = method.knowledge
    subject = "the model with this knowledge" if known.facts or known.constrains_graph or known.bounds else "the model"
    gaps = " Some statements are untestable, since variables determine one another."
    return (
        f"No number of rows will do: {subject} violates the conditions of {ALGORITHMS[method.algorithm].title} with scope "
        f"{method.scope}. Even when every test is right, {fault}.{gaps if None in rehearsal.asked.values() else ''}"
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


def _weakest(curve: ErrorCurve, effect: Callable[[Statement], Effect], plan: Plan | None, test: str) -> list[Weakness]:
    """Return the hardest test of each of the hardest pairs."""
    misses = dict(zip(curve.claims, curve.misses(*plan).tolist(), strict=True)) if plan else {}
    found: dict[tuple[int, int], Weakness] = {}
    for claim in sorted(curve.claims, key=lambda c: (-round(misses.get(c, 0.0), 9), round(effect(c).strength, 12))):
        strength, freedom, *_ = effect(claim)
        size = strength / 2 if test == "g2" else math.tanh(math.sqrt(strength))
        found.setdefault((claim.x, claim.y), Weakness(claim, size, freedom, misses.get(claim)))
    return list(found.values())[:MOST_WEAKEST]
