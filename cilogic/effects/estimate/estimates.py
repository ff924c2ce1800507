"""The size of an effect, given a valid set: from rows, from correlations, or exactly from a distribution."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from cilogic.core.clock import Clock
from cilogic.core.facts import Given
from cilogic.core.names import counted
from cilogic.core.record import Record
from cilogic.data.table import Covariance, Table
from cilogic.effects.estimate.adjusted import Adjusted, adjusted, level_names
from cilogic.effects.estimate.balance import Balance, Propensities, balance_of, propensities_of
from cilogic.effects.estimate.collected import Compared
from cilogic.effects.estimate.exact import Exact, from_equations, from_probabilities
from cilogic.effects.estimate.influence import DETERMINED, NOISE, OUT_OF_RANGE, SPARE_ROWS, NoEstimateError, interval
from cilogic.effects.estimate.target import Target
from cilogic.numeric.covariance import partial_covariance
from cilogic.sources.distributions.discrete import DiscreteDistribution
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.distributions.gaussian import GaussianDistribution
from cilogic.sources.distributions.parametric import ParametricGaussian

__all__ = ["Contrast", "Effect", "Numbers", "Target", "best_estimate", "effect_of", "exactly", "levels_of"]

Numbers = Table | Distribution


@dataclass(frozen=True)
class Contrast(Record):
    """One level of the cause against the baseline."""

    level: str
    estimate: float | None
    """None where several graphs fit and nothing weighs them. The interval then spans them."""
    interval: tuple[float, float] | None = None
    """On data, its own 95% interval."""
    fraction: str | None = None
    """On an exact model, the exact value."""


@dataclass(frozen=True)
class Effect(Record):
    """The size of the effect under one possibility."""

    adjust: tuple[str, ...] | None = None
    """The set that was adjusted for. None under `zero` and `open`."""
    estimate: float | None = None
    """The average change in the outcome's mean for one unit more of the cause. Two levels count as 0 and 1."""
    interval: tuple[float, float] | None = None
    """On data, its 95% interval."""
    rows: int | None = None
    """How many rows are complete in the variables used."""
    fraction: str | None = None
    """On an exact model, the exact value."""
    note: str | None = None
    """Why the estimate or the interval is missing."""
    error: float | None = None
    """The standard error."""
    degrees: float | None = None
    """The degrees of freedom of the interval."""
    among: str | None = None
    """Whom it is for: `all`, `treated`, or `overlap` where some have no counterpart at another level of the cause."""
    unmatched: float | None = None
    """The share of all rows, or of the treated, that is left out for having no counterpart."""
    baseline: str | None = None
    """The level of the cause that the others are set against."""
    contrasts: tuple[Contrast, ...] = ()
    """For a cause of more than two levels, in place of `estimate`."""
    model: str | None = None
    """On data, how it was estimated."""
    balance: tuple[Balance, ...] = ()
    """For a cause of two levels, how the arms differ in each covariate."""
    propensities: Propensities | None = None
    """For a cause of two levels, how the arms overlap."""
    wild: tuple[int | str, ...] = ()
    """The rows left out for a cause or a covariate far from all others, beyond those that reading set aside."""
    compared: Compared = "across"
    """Which rows are set against each other: any, those `within` a cluster, or those with a like row before (`past`)."""


def levels_of(numbers: Numbers, name: str, baseline: str | None = None) -> tuple[str, str] | None:
    """Return the baseline and the other level of a variable that has two."""
    v, names = numbers.names.index(name), tuple[str, ...]()
    if isinstance(numbers, DiscreteDistribution):
        names = tuple(map(str, numbers.values[v]))
    elif isinstance(numbers, Table):
        names = level_names(numbers, v)
    if len(names) != 2:
        return None
    low, high = Target(baseline=baseline).order(name, names)
    return names[low], names[high]


def best_estimate(
    numbers: Numbers,
    cause: str,
    outcome: str,
    sets: Iterable[tuple[str, ...]],
    target: Target = Target(),  # noqa: B008
    clock: Clock | None = None,
    estimator: Callable[..., Adjusted] = adjusted,
) -> Effect:
    """Take the first set that gives an interval for everyone asked about: the optimal one may have too few rows."""
    place, found = numbers.names.index, []
    for names in sets:
        x, y, adjust = place(cause), place(outcome), tuple(map(place, names))
        try:
            if isinstance(numbers, Table) and not isinstance(numbers, Covariance):
                size = effect_of(numbers, estimator(numbers, x, y, adjust, target, clock=clock), adjust)
            else:
                size = _without_rows(numbers, x, y, adjust, target)
        except NoEstimateError as error:
            size = Effect(note=str(error))
        found.append(replace(size, adjust=names))
        if size.note is None and not size.unmatched:
            break
    return min(found, key=_shortfall, default=Effect(note="no set is valid"))


def _shortfall(found: Effect) -> tuple[bool, bool, bool]:
    return found.estimate is None and not found.contrasts, found.note is not None, bool(found.unmatched)


def effect_of(table: Table, found: Adjusted, adjust: Sequence[int] = ()) -> Effect:
    """Return the record of an estimate from rows, with the balance of the covariates in `adjust`."""
    if not all(math.isfinite(end) for one in found.estimates for end in one.interval):
        return Effect(rows=found.rows, note=OUT_OF_RANGE)
    record = Effect(
        rows=found.rows,
        note=found.caveat,
        among=found.among,
        unmatched=found.unmatched,
        baseline=found.levels[0] if found.levels else None,
        model=found.model,
        balance=balance_of(table, adjust, found),
        propensities=propensities_of(found),
        wild=found.wild,
        compared=found.compared,
    )
    if len(found.levels) > 2:
        pairs = zip(found.levels[1:], found.estimates, strict=True)
        contrasts = (Contrast(level, one.value, None if found.caveat else one.interval) for level, one in pairs)
        return replace(record, contrasts=tuple(contrasts))
    (one,) = found.estimates
    if found.caveat:
        return replace(record, estimate=one.value)
    return replace(record, estimate=one.value, interval=one.interval, error=one.error, degrees=one.degrees)


def exactly(found: Exact) -> Effect:
    """Return the record of an exact effect."""
    if any(abs(value) > 1e300 for value in found.values):
        return Effect(note=OUT_OF_RANGE)
    baseline = found.levels[0] if found.levels else None
    record = Effect(among=found.among, unmatched=float(found.unmatched), baseline=baseline)
    if len(found.levels) > 2:
        pairs = zip(found.levels[1:], found.values, strict=True)
        return replace(record, contrasts=tuple(Contrast(level, float(one), None, str(one)) for level, one in pairs))
    return replace(record, estimate=float(found.values[0]), fraction=str(found.values[0]))


def _without_rows(numbers: Numbers, x: int, y: int, adjust: Given, target: Target) -> Effect:
    if isinstance(numbers, DiscreteDistribution):
        return exactly(from_probabilities(numbers, x, y, adjust, target))
    if not isinstance(numbers, Covariance | GaussianDistribution | ParametricGaussian):
        raise NoEstimateError("the network is too large to sum over; use a sample of it")
    target.order(numbers.names[x], ())
    if isinstance(numbers, Covariance):
        return _from_correlations(numbers, x, y, adjust)
    if isinstance(numbers, GaussianDistribution):
        return exactly(from_equations(numbers.covariance, x, y, adjust))
    raise NoEstimateError("the weights are parameters; put numbers in their place")


def _from_correlations(table: Covariance, x: int, y: int, adjust: Given) -> Effect:
    rows = table.rows
    degrees = rows - len(adjust) - 2
    if degrees < SPARE_ROWS:
        return Effect(rows=rows, note=f"{counted(rows, 'row')} cannot fit {len(adjust) + 2:,} coefficients")
    left = partial_covariance(table.correlation, [x, y], adjust)
    if left[0, 0] <= NOISE:
        return Effect(rows=rows, note=DETERMINED)
    slope = float(left[0, 1] / left[0, 0])
    variance = max(0.0, float(left[1, 1] / left[0, 0]) - slope**2) / degrees
    scale = table.units.get(table.names[y], 1.0) / table.units.get(table.names[x], 1.0)
    low, high = (end * scale for end in interval(slope, variance, degrees))
    if not scale or not math.isfinite(high - low):
        return Effect(rows=rows, note=OUT_OF_RANGE)
    return Effect(
        estimate=slope * scale,
        interval=(low, high),
        rows=rows,
        error=math.sqrt(variance) * scale,
        degrees=degrees,
        among="all",
        unmatched=0.0,
        model="linear regression",
    )
