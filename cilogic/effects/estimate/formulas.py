"""The size of an effect, given a formula: exactly from a distribution, and from rows by plug-in or by the front door."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.names import counted, written
from cilogic.data.table import Covariance, Table
from cilogic.effects.estimate.adjusted import Adjusted, frame_of
from cilogic.effects.estimate.collected import with_means, with_past
from cilogic.effects.estimate.estimates import Effect, Numbers, effect_of, exactly
from cilogic.effects.estimate.exact import Exact
from cilogic.effects.estimate.front_door import Fitted, front_door
from cilogic.effects.estimate.influence import NOISE, SPARE_ROWS, Estimate, NoEstimateError, interval, summed
from cilogic.effects.estimate.models.frame import OUTCOME, Frame
from cilogic.effects.estimate.target import Target
from cilogic.effects.identify.formulas.terms import Formula
from cilogic.effects.identify.formulas.values import Value, gaussian_slope, outcome_means
from cilogic.sources.distributions.discrete import DiscreteDistribution
from cilogic.sources.distributions.gaussian import GaussianDistribution
from cilogic.sources.distributions.parametric import ParametricGaussian

MOST_CELLS, MOST_EXACT_CELLS = 1 << 20, 1 << 16
"""A formula is worked out on the whole table of its variables. At these sizes one step takes a fraction of a second."""
MOST_AXES = 32
"""NumPy broadcasts no more."""
STEP = Fraction(1, 2**30)
"""For a derivative by differences. The arithmetic is exact, so the step can be far below any sampling error."""


def formula_estimate(numbers: Numbers, formula: Formula, names: Sequence[str], clock: Clock, target: Target) -> Effect:
    """Return the effect, or a note of why there is none. `names` are those by which the formula is numbered."""
    columns = {v: numbers.names.index(names[v]) for v in formula.variables}
    try:
        if target.among == "treated":
            raise NoEstimateError("the formula is for everyone, and not for the treated")
        if isinstance(numbers, DiscreteDistribution):
            return exactly(_from_probabilities(numbers, formula, columns, target, clock))
        if isinstance(numbers, Table) and not isinstance(numbers, Covariance):
            return effect_of(numbers, _from_rows(numbers, formula, columns, target, clock))
        if not isinstance(numbers, Covariance | GaussianDistribution | ParametricGaussian):
            raise NoEstimateError("the network is too large to sum over; use a sample of it")
        target.order(names[formula.cause], ())
        if isinstance(numbers, Covariance):
            return _from_correlations(numbers, formula, columns, clock)
        if isinstance(numbers, GaussianDistribution):
            part = [[numbers.covariance[a][b] for b in columns.values()] for a in columns.values()]
            return exactly(Exact((_slope(formula, part, clock),)))
        raise NoEstimateError("the weights are parameters; put numbers in their place")
    except NoEstimateError as error:
        return Effect(note=str(error))


def _slope(formula: Formula, covariance: Sequence[Sequence[Fraction]], clock: Clock) -> Fraction:
    try:
        return gaussian_slope(formula, covariance, clock)
    except ZeroDivisionError:
        raise NoEstimateError("some of the formula's variables determine another") from None


def _require_room(shape: Sequence[int], most: int) -> None:
    if math.prod(shape) > most or len(shape) > MOST_AXES:
        raise NoEstimateError(f"the formula's {len(shape):,} variables have over {most:,} combinations, the limit")


def _require_known(means: Value, where: str) -> None:
    if not means.known.all():
        raise NoEstimateError(f"the formula needs a combination of values that {where}")


def _from_probabilities(
    model: DiscreteDistribution, formula: Formula, columns: dict[int, int], target: Target, clock: Clock
) -> Exact:
    x, y = columns[formula.cause], columns[formula.outcome]
    levels = [str(value) for value in model.values[x]]
    order = target.order(model.names[x], levels)
    amounts = [0, 1] if model.levels[y] == 2 else [v for v in model.values[y] if isinstance(v, int | Fraction)]
    if len(amounts) != model.levels[y] or len(levels) < 2:
        v = x if len(levels) < 2 else y
        raise NoEstimateError(f"{written(model.names[v])} has {counted(model.levels[v], 'level')}, not two")
    shape = [model.levels[v] for v in columns.values()]
    _require_room(shape, MOST_EXACT_CELLS)
    joint = np.full(shape, Fraction(0))
    for cell, probability in model.marginal(list(columns.values())).items():
        joint[cell] = probability
    means = outcome_means(formula, joint, np.array(amounts, object), clock)
    _require_known(means, "never occurs")
    base, *others = means.numbers.ravel()[order]
    return Exact(tuple(mean - base for mean in others), tuple(levels[place] for place in order))


def _from_correlations(table: Covariance, formula: Formula, columns: dict[int, int], clock: Clock) -> Effect:
    """The interval is by the delta method, for normal variables."""
    matrix, size = table.correlation[np.ix_(*[list(columns.values())] * 2)], len(columns)
    degrees = table.rows - size
    if degrees < SPARE_ROWS or not np.isfinite(matrix).all() or np.linalg.eigvalsh(matrix)[0] < NOISE:
        raise NoEstimateError("some of the formula's variables determine another")
    exact = [[Fraction(entry) for entry in row] for row in matrix.tolist()]
    slope, gradient = _slope(formula, exact, clock), np.zeros_like(matrix)
    for a, b in combinations_with_replacement(range(size), 2):
        moved = [row.copy() for row in exact]
        moved[a][b] += STEP
        moved[b][a] += STEP
        gradient[a, b] = gradient[b, a] = (_slope(formula, moved, clock) - slope) / (2 * STEP)
    unit_x, unit_y = (table.units.get(table.names[columns[v]], 1.0) for v in (formula.cause, formula.outcome))
    error = math.sqrt(2 * abs(np.trace(gradient @ matrix @ gradient @ matrix)) / degrees) * unit_y / unit_x
    found, half = exactly(Exact((slope * Fraction(unit_y) / Fraction(unit_x),))), interval(0, 1, degrees)[1] * error
    if found.estimate is None:
        return found
    ends, words = (found.estimate - half, found.estimate + half), "putting linear regressions into the formula"
    return replace(found, fraction=None, interval=ends, rows=table.rows, error=error, degrees=degrees, model=words)


def _from_rows(table: Table, formula: Formula, columns: dict[int, int], target: Target, clock: Clock) -> Adjusted:
    door, ends = formula.front_door, (formula.cause, formula.outcome)
    order = [*ends, *(door.mediators + door.covariates if door else (v for v in columns if v not in ends))]
    x, y, *others = (columns[v] for v in order)
    past, means, has_past = list[int](), list[int](), np.ones(table.rows, dtype=np.bool_)
    if door:
        mediators = len(door.mediators)
        table, past, has_past = with_past(table, x, [y, *others])
        table, means = with_means(table, [x, *others[:mediators]], others[mediators:], [y])
        others += past + means
    frame, used, wild, levels = frame_of(table, x, y, others, target, clock)
    try:
        fitted = _plug_in(frame, formula, order)
    except NoEstimateError:
        if door is None:
            raise
        # An ordered mediator may lack its ends at some level of the cause, and a curve bridges that.
        nominal = (bool(table.nominal[v] or table.levels[v] == 2) for v in others)
        fitted = front_door(replace(frame, categorical=(*frame.categorical[:2], *nominal)), len(door.mediators))
    unit_x, unit_y = (table.units.get(table.names[v], 1.0) for v in (x, y))
    scale = (1 if frame.categorical[OUTCOME] else unit_y) / (1 if levels else unit_x)
    estimates, caveat = [], None
    for value, influence in fitted.effects:
        whole = np.zeros(table.rows)
        whole[used] = influence
        largest = abs(influence).max()
        if largest * frame.rows <= NOISE * abs(value) or not largest:
            caveat = "the fit leaves no noise to measure"
        # Satterthwaite's degrees, which are few where a few rows or clusters carry the estimate.
        squares = summed((influence / largest) ** 2, frame.collection.clusters) if largest else np.ones(1)
        degrees = np.clip(2 * squares.sum() ** 2 / (squares @ squares), SPARE_ROWS, frame.rows - len(order))
        if frame.collection.clusters is not None:
            # A cluster's sum is near normal, so it has one degree where a row is given two, and the mean takes one.
            degrees = max(1, degrees / 2 - 1)
            caveat = "it rests on a single cluster" if len(squares) == 1 else caveat
        estimates.append(Estimate.of(value, whole, float(degrees), table.collection).scaled(scale))
    found = Adjusted(tuple(estimates), levels, used, "all", 0.0, fitted.words, frame.rows - len(order), caveat, wild)
    return found.given_past(has_past) if past else replace(found, compared="within" if means else "across")


def _plug_in(frame: Frame, formula: Formula, order: Sequence[int]) -> Fitted:
    """Put the rows' shares in place of the probabilities. `order` says which variable each of the frame's columns is.

    An outcome scaled to [0, 1] has the mean of a coin with that chance. So it takes two cells, whatever its values.
    """
    if len(frame.values) > len(order) or not all(
        has_levels for v, has_levels in enumerate(frame.categorical) if v != OUTCOME
    ):
        raise NoEstimateError("from rows, only the front door is estimated where more than the outcome is numeric")
    outcome, rows = frame.values[OUTCOME], frame.rows
    span = float(np.ptp(outcome))
    chance = (outcome - outcome.min()) / span
    codes = {v: np.unique(row, return_inverse=True)[1] for v, row in zip(order, frame.values, strict=True)}
    shape = [2 if v == formula.outcome else int(codes[v].max()) + 1 for v in formula.variables]
    _require_room(shape, MOST_CELLS)
    no, yes = (
        np.ravel_multi_index(
            [np.full(rows, side) if v == formula.outcome else codes[v] for v in formula.variables], shape
        )
        for side in (0, 1)
    )
    joint = (np.bincount(no, 1 - chance, math.prod(shape)) + np.bincount(yes, chance, math.prod(shape))) / rows
    means = outcome_means(formula, joint.reshape(shape), np.array([0, span]), frame.clock)
    _require_known(means, "no row has")
    # A row's distance from its cell's mean understates its error (HC2), and alone in a cell it shows none.
    counts, cell_mean = np.bincount(no)[no], joint[yes] / (joint[yes] + joint[no])
    errors = np.where(
        counts > 1, (chance - cell_mean) * np.sqrt(counts / np.maximum(counts - 1, 1)), chance - chance.mean()
    )
    effects, levels = [], np.eye(means.numbers.size)
    for contrast in levels[1:] - levels[0]:
        gradient = np.broadcast_to(means.gradient(contrast.reshape(means.numbers.shape)), shape).ravel()
        influence = gradient[no] + (gradient[yes] - gradient[no]) * (cell_mean + errors)
        effects.append((float(contrast @ means.numbers.ravel()), influence / rows))
    return Fitted(effects, "putting the observed shares into the formula")
