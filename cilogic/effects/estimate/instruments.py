"""The size of a linear effect by instruments: two-stage least squares, with the interval of Anderson and Rubin (1949)."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.names import counted, written
from cilogic.core.record import Record
from cilogic.data.table import Covariance, Table
from cilogic.effects.estimate.adjusted import MOST_CELLS, MOST_COEFFICIENTS
from cilogic.effects.estimate.basis import basis
from cilogic.effects.estimate.collected import Compared, with_means, with_past
from cilogic.effects.estimate.estimates import Effect, Numbers, best_estimate, levels_of
from cilogic.effects.estimate.influence import (
    LEVEL,
    OUT_OF_RANGE,
    NoEstimateError,
    Spread,
    covariance,
    most_degrees,
    unshrunk,
)
from cilogic.effects.estimate.models.frame import Frame
from cilogic.effects.estimate.models.propensity import cause_terms
from cilogic.effects.estimate.models.terms import design, whitening
from cilogic.effects.identify.instruments import Instrument
from cilogic.numeric.covariance import SINGULAR, Floats, partial_covariance
from cilogic.sources.distributions.discrete import DiscreteDistribution
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.distributions.gaussian import GaussianDistribution

WEAK = 10.0
"""Below this first-stage F, the estimate leans toward the confounded slope (Staiger and Stock, 1997)."""
SPARE_ROWS = 3
"""With fewer degrees of freedom, the F distribution of the test has no mean."""
MODEL = "two-stage least squares, with the interval of Anderson and Rubin"
UNMOVED = "the cause does not vary with the instrument"
Names = tuple[str, ...]


@dataclass(frozen=True)
class Strength(Record):
    """How much the instruments that were used say."""

    used: Names
    """The instruments."""
    given: Names
    """What was adjusted for."""
    f: float | None = None
    """On data, the F statistic of their effect on the cause. None on an exact model, or if they determine the cause."""
    weak: bool = False
    """Whether it is under 10. The estimate may then be far off, and the interval allows for that."""
    disagree: bool = False
    """Whether no one effect suits them all. Then one is not valid, or the effect varies."""


class ByInstruments(NamedTuple):
    effect: Effect
    strength: Strength | None = None


class ReducedForm(NamedTuple):
    """The slopes of the cause and of the outcome on the instruments, which have been made orthonormal."""

    on_cause: Floats
    on_outcome: Floats
    covariance: Floats
    """Of those slopes, the cause's first."""
    degrees: float
    rows: int
    scale: float
    """What takes their ratio to the user's units."""
    compared: Compared = "across"

    @property
    def slope(self) -> float:
        return float(self.on_cause @ self.on_outcome / (self.on_cause @ self.on_cause))

    @property
    def error(self) -> float:
        """The usual standard error of the slope, which holds only for strong instruments."""
        variance = float(self.on_cause @ self.spread(-self.slope, 1) @ self.on_cause)
        return math.sqrt(max(0.0, variance)) / float(self.on_cause @ self.on_cause)

    @property
    def f(self) -> float:
        """The effective F of Montiel Olea and Pflueger (2013), which is the usual one where variances are equal."""
        noise = float(np.trace(self.spread(1, 0)))
        return float(self.on_cause @ self.on_cause) / noise if noise > SINGULAR / self.rows else math.inf

    def spread(self, of_cause: float, of_outcome: float) -> Floats:
        """Return the covariance of this weighted sum of the two slopes."""
        weights = np.kron([of_cause, of_outcome], np.eye(len(self.on_cause)))
        return np.asarray(weights @ self.covariance @ weights.T)


def by_instruments(
    numbers: Numbers,
    cause: str,
    outcome: str,
    instruments: Sequence[Instrument],
    baseline: str | None = None,
    clock: Clock | None = None,
) -> ByInstruments:
    """Instruments with the same `given` are valid together. Use the strongest such group."""
    levels = levels_of(numbers, cause, baseline)
    if not isinstance(numbers, Table):
        return _exactly(numbers, cause, outcome, instruments)
    clock = clock or Clock()
    groups = defaultdict[Names, Names](tuple)
    for one in instruments:
        groups[one.given] += (one.instrument,)
    place, forms, notes = numbers.names.index, dict[Names, ReducedForm](), list[str]()
    for given, used in clock.watched(groups.items()):
        try:
            forms[given] = _reduced(
                numbers, place(cause), place(outcome), [*map(place, used)], [*map(place, given)], clock
            )
        except NoEstimateError as error:
            notes.append(str(error))
    if not forms:
        return ByInstruments(Effect(note=notes[0]))
    given, form = max(forms.items(), key=lambda item: item[1].f)
    if levels != levels_of(numbers, cause):
        form = form._replace(scale=-form.scale)
    # The best of several weak groups may be so by chance, so they share the error rate (Bonferroni).
    level = 1 - (1 - LEVEL) / len(forms)
    effect, disagree = _estimated(form, level)
    strength = Strength(groups[given], given, form.f if math.isfinite(form.f) else None, form.f < WEAK, disagree)
    return ByInstruments(replace(effect, adjust=given, baseline=levels[0] if levels else None), strength)


def _estimated(form: ReducedForm, level: float) -> tuple[Effect, bool]:
    """Return the effect, and whether the instruments disagree."""
    from scipy.special import fdtri, stdtrit

    count, slope = len(form.on_cause), form.slope
    if not form.scale or not math.isfinite(slope * form.scale):
        return Effect(rows=form.rows, note=OUT_OF_RANGE), False
    effect = Effect(estimate=slope * form.scale, rows=form.rows, model=MODEL, compared=form.compared)
    if np.trace(form.spread(-slope, 1)) <= SINGULAR / form.rows:
        return replace(effect, note="the regression leaves no noise to measure"), False
    ends = _unrejected(form, count * float(fdtri(count, form.degrees, level)))
    if ends is None:
        return replace(effect, note="the instrument is too weak to bound the effect"), False
    disagree = not ends
    if count > 1:
        # The test's set shrinks to nothing as the instruments disagree, which must not pass for precision.
        half = float(stdtrit(form.degrees, (1 + level) / 2)) * form.error
        ends += [slope - half, slope + half]
    scaled = [float(end * form.scale) for end in ends]
    return replace(effect, interval=(min(scaled), max(scaled))), disagree


def _unrejected(form: ReducedForm, critical: float) -> list[float] | None:
    """Return the ends of the set of effects b that the test keeps, or None if it is unbounded.

    The test asks whether g = on_outcome − b·on_cause is 0. Its statistic gᵀV⁻¹g equals the critical value c where
    c·V − ggᵀ is singular. That matrix is quadratic in b, so the ends are the real eigenvalues of a companion matrix.
    """
    count = len(form.on_cause)
    slopes = np.concatenate([form.on_cause, form.on_outcome])
    slack = critical * form.covariance - np.outer(slopes, slopes)
    square, mixed, constant = slack[:count, :count], slack[:count, count:], slack[count:, count:]
    if np.linalg.eigvalsh(square)[0] >= 0:
        return None
    lower = np.linalg.lstsq(square, np.hstack([-constant, mixed + mixed.T]))[0]
    roots = np.linalg.eigvals(np.vstack([np.eye(count, 2 * count, count), lower]))
    return [float(root.real) for root in roots if not root.imag]


def _reduced(table: Table, x: int, y: int, used: Sequence[int], given: Sequence[int], clock: Clock) -> ReducedForm:
    for v in (x, y):
        if table.nominal[v] and table.levels[v] > 2:
            raise NoEstimateError(
                f"{written(table.names[v])} has {table.levels[v]:,} unordered levels; recode it to two"
            )
    for v in (*used, *given):
        if table.identifiers[v]:
            raise NoEstimateError(f"{written(table.names[v])} looks like identifiers, so no two rows are alike in it")
    if table.constant[[x, y]].any():
        raise NoEstimateError("the cause or the outcome never varies")
    used, given = ([v for v in part if not table.constant[v]] for part in (used, given))
    form = (
        _from_correlations(table, x, y, used, given)
        if isinstance(table, Covariance)
        else _from_rows(table, x, y, used, given, clock)
    )
    if form.on_cause @ form.on_cause <= SINGULAR:
        raise NoEstimateError(UNMOVED)
    return form


def _degrees(rows: int, width: int) -> float:
    if rows < width + SPARE_ROWS:
        raise NoEstimateError(f"{counted(rows, 'complete row')} cannot fit {width:,} coefficients")
    return rows - width


def _orthonormalising(gram: Floats) -> Floats:
    """Return the combinations of the instruments that are orthonormal, less those that the others determine."""
    sizes, vectors = np.linalg.eigh(gram)
    return np.asarray(vectors[:, sizes > SINGULAR] / np.sqrt(sizes[sizes > SINGULAR]))


def _from_correlations(table: Covariance, x: int, y: int, used: Sequence[int], given: Sequence[int]) -> ReducedForm:
    left = partial_covariance(table.correlation, [x, y, *used], given)
    slopes = left[:2, 2:] @ _orthonormalising(left[2:, 2:])
    degrees = _degrees(table.rows, 1 + len(given) + slopes.shape[1])
    spread = np.kron(left[:2, :2] - slopes @ slopes.T, np.eye(slopes.shape[1])) / degrees
    scale = table.units.get(table.names[y], 1.0) / table.units.get(table.names[x], 1.0)
    return ReducedForm(slopes[0], slopes[1], spread, degrees, table.rows, scale)


def _from_rows(table: Table, x: int, y: int, used: Sequence[int], given: Sequence[int], clock: Clock) -> ReducedForm:
    """The covariance allows unequal variances (HC3), and clusters (CR2)."""
    table, past, _ = with_past(table, x, [y, *used, *given])
    table, means = with_means(table, [x, *used], given, [y])
    given = [*given, *past, *means]
    compared: Compared = "past" if past else "within" if means else "across"
    complete = np.equal(np.isnan(table.values[[x, y, *used, *given]]).sum(axis=0), 0)
    rows = int(complete.sum())
    # An ordered instrument is one line, since each further column weakens the test.
    lined = replace(table, levels=table.levels * table.nominal)
    width = (
        1 + int(np.maximum([*lined.levels[list(used)], *table.levels[list(given)]], 2).sum()) - len(used) - len(given)
    )
    _degrees(rows, width)
    if rows * width > MOST_CELLS or width > MOST_COEFFICIENTS:
        raise NoEstimateError(f"{width:,} coefficients on {rows:,} rows are past the limit")
    pair = table.values[[x, y]][:, complete].T
    if not np.ptp(pair, axis=0).all():
        raise NoEstimateError("the cause or the outcome never varies in the complete rows")
    # Two levels count as 0 and 1, whatever their codes.
    units = [
        1 / np.ptp(column) if table.levels[v] == 2 else table.units.get(table.names[v], 1.0)
        for v, column in zip((x, y), pair.T, strict=True)
    ]
    pair = pair - pair.mean(axis=0)
    sizes = np.linalg.norm(pair, axis=0)
    pair /= sizes
    covariates = _covariates(table, [y, *used], given, complete, clock)
    instruments = basis(lined, used, complete)
    instruments -= covariates @ (covariates.T @ instruments)
    instruments = instruments @ _orthonormalising(instruments.T @ instruments)
    both = np.hstack([covariates, instruments])
    degrees, free = _degrees(rows, both.shape[1]), 1 - (both**2).sum(axis=1)
    if ((instruments[free < SINGULAR] ** 2) > SINGULAR).any():
        raise NoEstimateError("a level of the instrument has a single row")
    collection, errors = table.collection.of_rows(np.flatnonzero(complete)), pair - both @ (both.T @ pair)
    if collection.clusters is None:
        errors /= np.maximum(free, SINGULAR)[:, None]
    else:
        errors = unshrunk(both, errors, collection.clusters)[0]
        degrees = min(degrees, _cluster_degrees(both, instruments, collection.clusters))
    influence = np.vstack([instruments.T * error for error in errors.T])
    spread, most = covariance(influence, collection), min(degrees, most_degrees(influence, collection))
    if collection.timed or collection.clusters is not None:
        # Few independent parts make the statistic Hotelling's T², which is an F with fewer degrees.
        degrees = most - instruments.shape[1] + 1
        if degrees < 1:
            raise NoEstimateError("the rows are too dependent to test so many instruments")
        spread *= most / degrees
    on_cause, on_outcome = pair.T @ instruments
    scale = float(sizes[1] * units[1] / (sizes[0] * units[0]))
    return ReducedForm(on_cause, on_outcome, spread, degrees, rows, scale, compared)


def _cluster_degrees(both: Floats, instruments: Floats, clusters: NDArray[np.int64]) -> float:
    """Return the degrees of Bell and McCaffrey (2002) for the instrument that has the fewest."""
    raised, lost = unshrunk(both, instruments, clusters)
    if np.square(lost).sum(axis=0).max(initial=0) > 0.5:
        raise NoEstimateError("it rests on a single cluster")
    return min((Spread.of(both, column, clusters).degrees for column in raised.T), default=1)


def _covariates(
    table: Table, predicted: Sequence[int], given: Sequence[int], complete: NDArray[np.bool_], clock: Clock
) -> Floats:
    """Return orthonormal columns for `given`, with the curves and interactions that help to predict these variables."""
    blocks, values = [basis(table, given, complete)], table.values[list(given)][:, complete]
    categorical = (False, False, *(bool(table.levels[v]) for v in given))
    for column in table.values[list(predicted)][:, complete]:
        if given and np.ptp(column):
            frame = Frame(np.vstack([column, column, values]), categorical, clock)
            blocks.append(design(cause_terms(frame), frame.values))
    columns = np.hstack(blocks)
    return columns @ whitening(columns.T @ columns)


def _exactly(model: Distribution, cause: str, outcome: str, instruments: Sequence[Instrument]) -> ByInstruments:
    """In linear equations, the effect is the ratio of the two slopes on any one instrument."""
    if isinstance(model, DiscreteDistribution):
        return ByInstruments(Effect(note="an instrument gives an exact effect only in linear equations"))
    for one in instruments:
        first, second = (best_estimate(model, one.instrument, name, [one.given]) for name in (cause, outcome))
        if not isinstance(model, GaussianDistribution):
            return ByInstruments(Effect(note=first.note))
        if first.estimate and first.fraction and second.fraction:
            ratio = Fraction(second.fraction) / Fraction(first.fraction)
            effect = Effect(adjust=one.given, estimate=float(ratio), fraction=str(ratio))
            return ByInstruments(effect, Strength((one.instrument,), one.given))
    return ByInstruments(Effect(note=UNMOVED))
