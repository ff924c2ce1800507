"""The size of an effect, given a valid set: by least squares on data, and exactly from a distribution."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from cilogic.core.facts import Given
from cilogic.core.names import counted, written
from cilogic.core.record import Record
from cilogic.data.table import Covariance, Table
from cilogic.numeric.covariance import partial_covariance
from cilogic.sources.distributions.discrete import DiscreteDistribution
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.distributions.gaussian import GaussianDistribution
from cilogic.sources.distributions.parametric import ParametricGaussian

LEVEL = 0.95
"""The coverage of an interval: the one that readers expect."""
MOST_CELLS = 100_000_000
"""A larger design takes over 800 MB for each copy of it."""
SPARE_ROWS = 2
"""With fewer degrees of freedom, the t distribution of the interval has no mean."""
NOISE = 1e-10
"""A variable with less than this share of its variance left is taken to be determined: rounding leaves about 1e-15."""
OUT_OF_RANGE = "it is beyond the range of a float; change the units"
DETERMINED = "the adjustment set determines the cause, so no like cases differ in it"
Floats = NDArray[np.float64]
Numbers = Table | Distribution


@dataclass(frozen=True)
class Effect(Record):
    """The size of the effect under one possibility."""

    adjust: tuple[str, ...] | None = None
    """The set that was adjusted for. None under `zero` and `open`."""
    estimate: float | None = None
    """The change in the outcome's mean for one unit more of the cause. Two levels count as 0 and 1."""
    interval: tuple[float, float] | None = None
    """On data, its 95% interval."""
    rows: int | None = None
    """How many rows are complete in the variables used."""
    fraction: str | None = None
    """On an exact model, the exact value."""
    note: str | None = None
    """Why the estimate or the interval is missing."""


def levels_of(numbers: Numbers, name: str) -> tuple[str, str] | None:
    """Return the baseline and the other level of a variable that has two."""
    v = numbers.names.index(name)
    if isinstance(numbers, DiscreteDistribution) and numbers.levels[v] == 2:
        return str(numbers.values[v][0]), str(numbers.values[v][1])
    if not isinstance(numbers, Table) or numbers.levels[v] != 2:
        return None
    low, high = (f"{end(numbers.values[v]):.15g}" for end in (np.nanmin, np.nanmax))
    low, high = numbers.labels.get(name, (low, high))
    return low, high


def best_estimate(numbers: Numbers, cause: str, outcome: str, sets: Iterable[tuple[str, ...]]) -> Effect:
    """Take the first set that gives an interval, or else a value: the rows may be too few for the optimal one."""
    place, found = numbers.names.index, []
    for adjust in sets:
        size = _estimate(numbers, place(cause), place(outcome), tuple(map(place, adjust)))
        found.append(replace(size, adjust=adjust))
        if found[-1].note is None:
            return found[-1]
    return min(found, key=lambda one: one.estimate is None, default=Effect(note="no set is valid"))


def _estimate(numbers: Numbers, x: int, y: int, adjust: Given) -> Effect:
    if isinstance(numbers, Covariance):
        return _from_correlations(numbers, x, y, adjust)
    if isinstance(numbers, Table):
        return _from_rows(numbers, x, y, adjust)
    if isinstance(numbers, GaussianDistribution):
        return _from_equations(numbers.covariance, x, y, adjust)
    if isinstance(numbers, DiscreteDistribution):
        return _from_probabilities(numbers, x, y, adjust)
    if isinstance(numbers, ParametricGaussian):
        return Effect(note="the weights are parameters; put numbers in their place")
    return Effect(note="the network is too large to sum over; use a sample of it")


def _from_rows(table: Table, x: int, y: int, adjust: Given) -> Effect:
    for v in (x, y):
        if table.levels[v] > 2:
            fix = "recode it to two" if table.nominal[v] else "if they are amounts, name it with --continuous"
            return Effect(note=f"{written(table.names[v])} has {table.levels[v]:,} levels; {fix}")
    values = table.values[[x, y, *adjust]]
    values = values[:, ~np.isnan(values).any(axis=0)]
    rows = values.shape[1]
    codes = [np.unique(row)[1:] if table.levels[v] else None for v, row in zip(adjust, values[2:], strict=True)]
    width = 2 + sum(1 if levels is None else len(levels) for levels in codes)
    if rows < width + SPARE_ROWS:
        return Effect(rows=rows, note=f"{counted(rows, 'complete row')} cannot fit {width:,} coefficients")
    if rows * width > MOST_CELLS:
        return Effect(rows=rows, note=f"{width:,} coefficients on {rows:,} rows are past the limit")
    scales = []
    for v, row in zip((x, y), values, strict=False):
        span = float(np.ptp(row))
        if not span:
            return Effect(rows=rows, note=f"{written(table.names[v])} never varies in the complete rows")
        scales.append(1 / span if table.levels[v] else table.units.get(table.names[v], 1.0))
    blocks = [row[None] if at is None else row == at[:, None] for row, at in zip(values[2:], codes, strict=True)]
    return _scaled(_least_squares(values[0], values[1], blocks), scales[1] / scales[0])


def _least_squares(x: Floats, y: Floats, blocks: Sequence[NDArray[np.generic]]) -> Effect:
    """The interval allows unequal variances, as a two-level outcome has: it is HC2, with Satterthwaite's degrees."""
    rows, basis = len(x), _basis(np.vstack([np.empty((0, len(x))), *blocks], dtype=np.float64))
    x, y = x - x.mean(), y - y.mean()
    x_residual, y_residual = x - basis @ (x @ basis), y - basis @ (y @ basis)
    spread = float(x_residual @ x_residual)
    if spread <= NOISE * (x @ x):
        return Effect(rows=rows, note=DETERMINED)
    slope, weights = float(x_residual @ y_residual) / spread, x_residual**2 / spread
    errors = y_residual - slope * x_residual
    # One less each row's leverage.
    free = 1 - 1 / rows - (basis**2).sum(axis=1) - weights
    if (weights[free < NOISE] > NOISE).any():
        return Effect(estimate=slope, rows=rows, note="it rests on a single row")
    variance = float((weights * errors**2 / np.maximum(free, NOISE)).sum()) / spread
    if variance * spread * rows <= NOISE**2 * (y @ y):
        return Effect(estimate=slope, rows=rows, note="the regression leaves no noise to measure")
    degrees = min(rows - basis.shape[1] - 2, max(1.0, 1 / float(weights @ weights) - 1))
    return Effect(estimate=slope, interval=_interval(slope, variance, degrees), rows=rows)


def _basis(columns: Floats) -> Floats:
    """Return orthonormal columns with the span of the centred variables, which may repeat one another."""
    centred = columns - columns.mean(axis=1, keepdims=True)
    centred = centred[np.ptp(columns, axis=1) > 0]
    vectors, sizes, _ = np.linalg.svd(centred.T / np.linalg.norm(centred, axis=1), full_matrices=False)
    return np.asarray(vectors[:, sizes > NOISE], dtype=np.float64)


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
    return _scaled(Effect(estimate=slope, interval=_interval(slope, variance, degrees), rows=rows), scale)


def _interval(centre: float, variance: float, degrees: float) -> tuple[float, float]:
    from scipy.special import stdtrit

    half = float(stdtrit(degrees, (1 + LEVEL) / 2)) * math.sqrt(variance)
    return centre - half, centre + half


def _scaled(found: Effect, scale: float) -> Effect:
    if found.estimate is None:
        return found
    value, interval = found.estimate * scale, found.interval and (found.interval[0] * scale, found.interval[1] * scale)
    if not scale or not all(map(math.isfinite, (value, *(interval or ())))):
        return Effect(rows=found.rows, note=OUT_OF_RANGE)
    return replace(found, estimate=value, interval=interval)


def _from_equations(covariance: Sequence[Sequence[Fraction]], x: int, y: int, adjust: Given) -> Effect:
    order = [x, y, *adjust]
    matrix = [[covariance[a][b] for b in order] for a in order]
    while len(matrix) > 2:
        *last, pivot = matrix.pop()
        matrix = [[a - row[-1] * b / pivot if pivot else a for a, b in zip(row, last, strict=False)] for row in matrix]
    return _exactly(matrix[0][1] / matrix[0][0]) if matrix[0][0] else Effect(note=DETERMINED)


def _from_probabilities(joint: DiscreteDistribution, x: int, y: int, adjust: Given) -> Effect:
    """Return the average over the strata of the difference in y's mean, which needs no straight line."""
    amounts = [0, 1] if joint.levels[y] == 2 else [v for v in joint.values[y] if isinstance(v, int | Fraction)]
    for v, usable in ((x, 2), (y, len(amounts))):
        if joint.levels[v] != usable:
            return Effect(note=f"{written(joint.names[v])} has {counted(joint.levels[v], 'level')}, not two")
    probabilities, sums = (defaultdict[Given, list[Fraction]](lambda: [Fraction(0)] * 2) for _ in range(2))
    for (level, code, *stratum), probability in joint.marginal([x, y, *adjust]).items():
        probabilities[tuple(stratum)][level] += probability
        sums[tuple(stratum)][level] += probability * amounts[code]
    if not all(map(all, probabilities.values())):
        return Effect(note="in some stratum of the adjustment set the cause takes only one value")
    parts = ((a + b) * (sums[stratum][1] / b - sums[stratum][0] / a) for stratum, (a, b) in probabilities.items())
    return _exactly(sum(parts, Fraction(0)))


def _exactly(value: Fraction) -> Effect:
    if abs(value) > 1e300:
        return Effect(note=OUT_OF_RANGE)
    return Effect(estimate=float(value), fraction=str(value))
