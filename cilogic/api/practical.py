"""The practical budget: the rows that G² or Fisher-z is predicted to need, from a model or a pilot."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cilogic.api.result import NamedEdge, Record
from cilogic.api.setting import Setting
from cilogic.core.errors import require_share
from cilogic.core.facts import Statement, statement
from cilogic.core.graphs import Dag
from cilogic.discovery.melons import Discovery
from cilogic.planning import pilot
from cilogic.planning.deciding import MOST_STATEMENTS, Rehearsal, TooManyTestsError, demands_of
from cilogic.planning.effects import Effect, Outcomes, correlation_effect
from cilogic.planning.farness import assumption_1
from cilogic.planning.power import MOST_ROWS, ErrorCurve, Plan
from cilogic.report.wording import ALGORITHM_NAMES
from cilogic.sources.discrete import DiscreteDistribution
from cilogic.sources.distribution import Distribution
from cilogic.sources.expert import Overridden
from cilogic.sources.gaussian import GaussianDistribution
from cilogic.sources.source import Source

MOST_WEAKEST = 5
MOST_SPREAD = 3
"""A pilot is too small if its weakest plausible effects need more than this many times the predicted rows."""
TOO_SMALL = "The pilot is too small to tell"


@dataclass(frozen=True)
class Dependency(Record):
    """A dependence that the tests must detect."""

    pair: NamedEdge
    given: tuple[str, ...]
    effect: float
    """The conditional mutual information in nats for G², or the size of the partial correlation for Fisher-z."""
    freedom: int
    miss: float | None
    """The predicted chance that its test accepts, at the budget's rows and level."""


@dataclass(frozen=True, kw_only=True)
class Practical(Record):
    """A prediction from the power of the tests. It is no guarantee."""

    rows: int | None = None
    alpha: float | None = None
    """The test level to use with those rows."""
    test: str
    algorithm: str
    scope: str
    confidence: float
    weakest: tuple[Dependency, ...] = ()
    reason: str | None = None
    """Why there is no figure."""
    pilot_rows: int | None = None
    cautious_rows: int | None = None
    """From a pilot, the rows needed if each effect is at its lower 95% confidence limit."""
    epsilon: float
    assumption_1: str | None = None
    """For a discrete model: `holds`, `fails` or `undecided`, at `epsilon`."""


def practical_budget(
    setting: Setting,
    *,
    confidence: float,
    epsilon: float,
    algorithm: str,
    scope: str | None,
    alpha: float | None = None,
) -> Practical | None:
    """Predict the rows at which `learn` finds the true class. None unless the input is a distribution or data.

    Without `alpha`, it takes the test level that needs the fewest rows. Raises `TimeLimitError` when the setting's clock does.
    """
    require_share("--confidence", confidence, 0.95)
    require_share("--epsilon", epsilon, 0.1)
    source = setting.source.inner if isinstance(setting.source, Overridden) else setting.source
    if not isinstance(source, Distribution) and setting.info.kind != "data":
        return None
    run = setting.discovery(scope or (None if algorithm == "ic" else "local"), "sat", algorithm)
    continuous = isinstance(source, GaussianDistribution) or setting.info.test == "fisherz"
    blank = Practical(
        test="fisherz" if continuous else "g2",
        algorithm=algorithm,
        scope=run.scope.name,
        confidence=confidence,
        pilot_rows=setting.info.rows,
        epsilon=epsilon,
    )
    if isinstance(source, DiscreteDistribution):
        outcomes = Outcomes(*source.outcomes())
        blank = replace(blank, assumption_1=assumption_1(source, outcomes, epsilon, setting.clock))
        rehearsal = Rehearsal(source, outcomes.effect, source.independent)
    elif isinstance(source, GaussianDistribution):
        rehearsal = Rehearsal(source, partial(correlation_effect, source.covariance), source.independent)
    elif isinstance(source, Distribution):
        return replace(blank, reason="The network has too many outcomes for a prediction. Try sizes with `simulate`.")
    elif setting.info.test in ("fisherz", "g2", "chi2") and (measure := _measure(source)):
        rehearsal = _pilot_rehearsal(source, measure, setting.info.rows or 0)
    else:
        return replace(
            blank, reason="The prediction covers G², and Fisher-z on complete rows, but not this pilot's test."
        )
    stated = {claim: answer for claim, (answer, _) in setting.knowledge.facts.items()}
    run = Discovery(Overridden(rehearsal, stated), run.scope, "sat", setting.clock, algorithm, setting.knowledge)
    try:
        return _predict(setting, run, rehearsal, blank, alpha)
    except TooManyTestsError:
        return replace(
            blank,
            reason=f"The algorithm makes more than {MOST_STATEMENTS:,} tests, the limit for a prediction. "
            "Use --scope local, or a small `max conditioning`.",
        )


def _measure(source: Source) -> Callable[[Statement], Effect] | None:
    """Return the effects as they stand in the data."""
    from cilogic.sources.data import DataSource
    from cilogic.sources.prepared import ContingencyTest, CorrelationTest

    test = source.test if isinstance(source, DataSource) else None
    if isinstance(test, CorrelationTest):
        return partial(correlation_effect, test.correlation.tolist())
    if isinstance(test, ContingencyTest):
        codes, counts = np.unique(test.codes, axis=1, return_counts=True)
        return Outcomes(codes, counts / counts.sum()).effect
    return None


def _pilot_rehearsal(source: Source, measure: Callable[[Statement], Effect], rows: int) -> Rehearsal:
    # One false edge would set the whole budget, so the level is shared among the pairs.
    level = 0.05 / max(5, math.comb(len(source.names), 2))
    rehearsal: Rehearsal = Rehearsal(
        source, measure, lambda claim: pilot.p_value(rehearsal.effect(claim), rows) > level
    )
    return rehearsal


def _predict(
    setting: Setting, run: Discovery, rehearsal: Rehearsal, blank: Practical, alpha: float | None
) -> Practical:
    if reason := _obstacle(setting, run, rehearsal):
        return replace(blank, reason=reason)
    demands, seen, risk = demands_of(run, rehearsal), blank.pilot_rows, 1 - blank.confidence

    def effect(claim: Statement) -> Effect:
        return pilot.corrected(rehearsal.effect(claim), seen) if seen else rehearsal.effect(claim)

    curve = ErrorCurve(demands, effect)
    if alpha is not None and curve.false_alarms(MOST_ROWS, alpha) >= risk * (1 - 1e-9):
        return replace(
            blank,
            reason=f"At level {alpha:g}, the chances of a false dependence alone use up the risk of {risk:.3g}. "
            "Lower --alpha, or leave it out.",
        )
    plan, cautious = curve.best_plan(risk, setting.clock, alpha), None
    if seen and plan:
        least = ErrorCurve(demands, lambda claim: pilot.least_plausible(rehearsal.effect(claim), seen))
        cautious = least.least_rows(plan.alpha, risk, setting.clock)
    if seen and not (plan and cautious and cautious <= MOST_SPREAD * plan.rows):
        plan, reason = None, f"{TOO_SMALL}: its weakest dependencies barely stand out from noise. Collect more rows."
    elif plan is None:
        reason = f"Some dependence is too weak to detect in {MOST_ROWS:,} rows."
    found = replace(blank, weakest=_weakest(curve, effect, plan, rehearsal.names, blank.test), reason=reason)
    return replace(found, rows=plan.rows, alpha=plan.alpha, cautious_rows=cautious) if plan else found


def _obstacle(setting: Setting, run: Discovery, rehearsal: Rehearsal) -> str | None:
    """Say why the answer that endless rows would give is not the true class."""
    solutions, content = run.pose(), setting.model.content
    solutions.decide(repair=True)
    if not isinstance(content, Distribution):
        if run.doubtful:
            return (
                "Some of the pilot's edges stand on untestable statements, so it cannot show what they need. "
                "Leave out columns that determine one another, or collect more rows."
            )
        # A pilot's labels may clash by chance, and still show which dependencies are weak.
        return None if run.edges else f"{TOO_SMALL}: it shows no dependence at all. Collect more rows."
    truth, dag = setting.model.graph, solutions.dag
    if solutions.status != "unique" or dag is None:
        fault = "several classes fit" if solutions.status == "ambiguous" else "no DAG fits"
    elif truth is not None and dag.cpdag() != truth.cpdag():
        fault = "the class that fits is not the true one"
    elif truth is None and not _is_markov(dag, content, setting):
        fault = "the class that fits implies an independence that is false"
    else:
        return None
    known = setting.knowledge
    subject = "the model with this knowledge" if known.facts or known.constrains_graph or known.bounds else "the model"
    gaps = " Some statements are untestable, since variables determine one another."
    return (
        f"No number of rows will do: {subject} violates the conditions of {ALGORITHM_NAMES[run.algorithm]} with scope "
        f"{run.scope.name}. Even when every test is right, {fault}.{gaps if None in rehearsal.asked.values() else ''}"
    )


def _is_markov(dag: Dag, model: Distribution, setting: Setting) -> bool:
    """Check the ordered Markov property, as elementary statements by the chain rule."""
    for place, v in enumerate(dag.order):
        given = set(dag.parents[v])
        for u in sorted(set(dag.order[:place]) - given):
            setting.clock.check()
            if not model.independent(statement(u, v, given)):
                return False
            given.add(u)
    return True


def _weakest(
    curve: ErrorCurve, effect: Callable[[Statement], Effect], plan: Plan | None, names: tuple[str, ...], test: str
) -> tuple[Dependency, ...]:
    """Return the hardest test of each of the hardest pairs."""
    misses = dict(zip(curve.claims, curve.misses(*plan).tolist(), strict=True)) if plan else {}
    found: dict[tuple[int, int], Dependency] = {}
    for claim in sorted(curve.claims, key=lambda c: (-round(misses.get(c, 0.0), 9), round(effect(c).strength, 12))):
        (x, y, given), (strength, freedom, *_) = claim, effect(claim)
        size = strength / 2 if test == "g2" else math.tanh(math.sqrt(strength))
        named = tuple(names[v] for v in given)
        found.setdefault((x, y), Dependency((names[x], names[y]), named, size, freedom, misses.get(claim)))
    return tuple(found.values())[:MOST_WEAKEST]
