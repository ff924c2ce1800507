"""The average effect from rows, given a valid set. For a cause with levels it is doubly robust."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.names import counted, written
from cilogic.data.table import Table
from cilogic.effects.estimate.collected import Compared, varying
from cilogic.effects.estimate.influence import DETERMINED, OUT_OF_RANGE, SPARE_ROWS, Estimate, NoEstimateError
from cilogic.effects.estimate.models.frame import CAUSE, OUTCOME, Frame
from cilogic.effects.estimate.models.outcome import Averaged, Regression, averaged, regression_of
from cilogic.effects.estimate.models.propensity import (
    Mask,
    Propensity,
    cause_terms,
    in_mixed_strata,
    inverse_weights,
    propensity_of,
    with_counterparts,
)
from cilogic.effects.estimate.models.terms import width_of
from cilogic.effects.estimate.target import Target
from cilogic.numeric.covariance import Floats

MOST_CELLS, MOST_COEFFICIENTS = 100_000_000, 1500
"""A larger design takes minutes, and one step of a wider one would overrun a time limit by seconds."""
MOST_ARMS = 30
"""Nobody reads more contrasts, and the model of the cause grows with their square."""
FEWEST_IN_ARM = 5
"""Whole numbers with a value rarer than this are a count with its tail, and no set of arms."""
MOST_STRATA, ROWS_A_STRATUM = 64, 25
"""Categories are crossed in full if the strata are so few and so full that each can speak for itself."""
CAP, MOST_SHIFT = 0.25, 1.64
"""A capped weight is about 4 times its arm's mean at most. The cap is tested at 10%, since to keep it wrongly biases."""
WILD_GAP, MOST_WILD = 10, 0.02
"""A small share of values, ten times as far out as all the rest, would hold 99% of a line's leverage."""


@dataclass(frozen=True, eq=False)
class Adjusted:
    estimates: tuple[Estimate, ...]
    """One for each level but the baseline, or one for a number."""
    levels: tuple[str, ...]
    """The cause's, with the baseline first. A number has none."""
    used: Mask
    """The table's rows that are complete and not wild, with or without a counterpart."""
    among: str
    unmatched: float
    """The share of the rows asked about that have no counterpart, and are left out."""
    model: str
    residual_degrees: int
    caveat: str | None = None
    """Why the estimates have no interval."""
    wild: tuple[int | str, ...] = ()
    compared: Compared = "across"
    treated: Mask | None = None
    """For a cause of two levels, by used row: whether it has the second."""
    propensities: Floats | None = None
    """Its chance of that."""
    weights: Floats | None = None
    """And its weight within its arm, which is 0 if it is left out."""

    @property
    def rows(self) -> int:
        return int(self.used.sum())

    def given_past(self, has_past: Mask) -> "Adjusted":
        """Return this for the whole table, where it was found on the rows that have a past."""
        return replace(self, used=_spread(self.used.astype(float), has_past) > 0, compared="past")


def adjusted(
    table: Table,
    x: int,
    y: int,
    adjust: Sequence[int],
    target: Target = Target(),  # noqa: B008
    *,
    fast: bool = False,
    clock: Clock | None = None,
) -> Adjusted:
    """Estimate the effect of x on y from the rows that are complete in them and in `adjust`.

    `fast` keeps the curves and interactions, and does without links, propensities and the check of overlap. So does
    a cause that varies within clusters, where each cluster has a constant of its own.
    """
    frame, used, wild, levels = frame_of(table, x, y, adjust, target, clock or Clock())
    frame = _stratified(frame)
    treated, asked = target.among == "treated", np.ones(frame.rows, dtype=np.bool_)
    if treated:
        asked = frame.arms == 1
    kept, pictured, changing = np.ones_like(asked), {}, varying(frame.values[CAUSE], frame.collection.clusters)
    matched, is_weighted = kept, bool(levels) and not fast and changing is None
    if changing is not None:
        # The other clusters still help to fit the covariates.
        frame, matched = replace(frame, within=True), changing
    if is_weighted:
        part, kept, propensity, chances = _overlapping(frame, treated)
        matched = kept
        model = regression_of(part, propensity.terms, linear=propensity.counted)
        found, inverse = _doubly_robust(part, model, propensity, treated)
        if len(levels) == 2:
            pictured = {"treated": frame.arms == 1, "propensities": chances, "weights": _spread(inverse, kept)}
    else:
        model = regression_of(frame, cause_terms(frame), linear=fast or frame.within)
        whom = asked & matched
        found = averaged(frame, model, whom / whom.sum(), None)

    unit_x, unit_y = (table.units.get(table.names[v], 1.0) for v in (x, y))
    scale = (1 if frame.categorical[OUTCOME] else unit_y) / (1 if levels else unit_x)
    if not 0 < scale < np.inf:
        raise NoEstimateError(OUT_OF_RANGE)
    with np.errstate(over="ignore"):
        estimates = tuple(
            replace(one, influence=_spread(_spread(one.influence, kept), used), collection=table.collection).scaled(
                scale
            )
            for one in found.estimates
        )
    unmatched = float((~matched[asked]).mean())
    among = "overlap" if unmatched and not treated else target.among
    words = _described(model, is_weighted)
    compared: Compared = "within" if frame.within else "across"
    return Adjusted(
        estimates,
        levels,
        used,
        among,
        unmatched,
        words,
        found.residual_degrees,
        found.caveat,
        wild,
        compared,
        **pictured,
    )


def level_names(table: Table, v: int) -> tuple[str, ...]:
    """Return a column's levels from the lowest code up, or none if it is to be read as a number."""
    if not table.levels[v]:
        return ()
    codes, counts = np.unique(table.values[v][~np.isnan(table.values[v])], return_counts=True)
    if len(codes) > 2 and _is_amount(table, v) and counts.min() < FEWEST_IN_ARM:
        return ()
    labels = table.labels.get(table.names[v], ())
    if len(labels) > len(codes) and set(codes.tolist()) <= set(range(len(labels))):
        return tuple(labels[int(code)] for code in codes)
    return labels if len(labels) == len(codes) else tuple(f"{code:.15g}" for code in codes)


def _is_amount(table: Table, v: int) -> bool:
    """Return whether a column has levels only because its whole numbers are few."""
    name = table.names[v]
    return not table.nominal[v] and name in table.guessed and name not in table.labels


def frame_of(
    table: Table, x: int, y: int, adjust: Sequence[int], target: Target, clock: Clock
) -> tuple[Frame, Mask, tuple[int | str, ...], tuple[str, ...]]:
    """Return the frame, the table's rows that are in it, the names of the wild ones, and the cause's levels."""
    columns, names = [x, y, *adjust], level_names(table, x)
    order = target.order(table.names[x], names)
    _require_usable(table, x, y, adjust, len(names))
    categorical = (bool(names), bool(table.levels[y] == 2), *(bool(table.levels[v]) for v in adjust))
    used = ~np.any([np.isnan(table.values[v]) for v in columns], axis=0)
    wild = np.zeros_like(used)
    for v in columns:
        if v != y and not table.levels[v]:
            wild[used] |= far_out(table.values[v, used])
    used &= ~wild
    values = table.values[np.ix_(np.array(columns), np.flatnonzero(used))]
    _require_rows(Frame(values, categorical, clock))
    for v, column in zip((x, y), values, strict=False):
        if not np.ptp(column):
            raise NoEstimateError(f"{written(table.names[v])} never varies in the complete rows")
    if names:
        values[CAUSE] = np.argsort(order)[np.searchsorted(np.unique(table.values[x]), values[CAUSE])]
        seen, values[CAUSE] = np.unique(values[CAUSE], return_inverse=True)
        if seen[0]:
            raise NoEstimateError(f"no complete row has the baseline, {written(names[order[0]])}")
        names = tuple(names[order[int(place)]] for place in seen)
    if categorical[OUTCOME]:
        values[OUTCOME] = values[OUTCOME] == values[OUTCOME].max()
    left_out = tuple(table.row_name(row) for row in np.flatnonzero(wild).tolist())
    return Frame(values, categorical, clock, table.collection.of_rows(np.flatnonzero(used))), used, left_out, names


def _require_usable(table: Table, x: int, y: int, adjust: Sequence[int], arms: int) -> None:
    for v in (x, y, *adjust):
        if table.identifiers[v]:
            raise NoEstimateError(f"{written(table.names[v])} looks like identifiers, so no two rows are alike in it")
    if arms > MOST_ARMS or (table.levels[y] > 2 and not _is_amount(table, y)):
        v, fewer = (x, "fewer") if arms > MOST_ARMS else (y, "two")
        fix = f"recode it to {fewer}" if table.nominal[v] else "if they are amounts, name it with --continuous"
        raise NoEstimateError(f"{written(table.names[v])} has {table.levels[v]:,} levels; {fix}")


def _require_rows(frame: Frame) -> None:
    rows, width = frame.rows, max(2, 1 + width_of(frame.lines))
    if rows < width + SPARE_ROWS:
        raise NoEstimateError(f"{counted(rows, 'complete row')} cannot fit {width:,} coefficients")
    if rows * width > MOST_CELLS or width > MOST_COEFFICIENTS:
        raise NoEstimateError(f"{width:,} coefficients on {rows:,} rows are past the limit")


def far_out(column: Floats) -> Mask:
    """Mark the few values past a wide gap. A table's own screen for wild rows needs many rows, and can be turned off."""
    none, most = np.zeros(len(column), dtype=np.bool_), max(1, int(MOST_WILD * len(column)))
    if len(column) < WILD_GAP:
        return none
    distances = abs(column - np.median(column))
    falling = -np.sort(np.partition(-distances, most)[: most + 1])
    gaps = np.flatnonzero((falling[:-1] > WILD_GAP * falling[1:]) & (falling[1:] > 0))
    return distances >= falling[gaps[-1]] if len(gaps) else none


def _stratified(frame: Frame) -> Frame:
    """Make one covariate of several categories, if the rows can afford all their interactions."""
    if len(frame.values) < 4 or not all(frame.categorical[2:]):
        return frame
    strata = np.zeros(frame.rows, dtype=np.intp)
    for column in frame.values[2:]:
        levels, codes = np.unique(column, return_inverse=True)
        seen, strata = np.unique(strata * len(levels) + codes, return_inverse=True)
        if len(seen) > min(MOST_STRATA, frame.rows / ROWS_A_STRATUM):
            return frame
    return replace(frame, values=np.vstack([frame.values[:2], strata]), categorical=frame.categorical[:3])


def _overlapping(frame: Frame, treated: bool) -> tuple[Frame, Mask, Propensity, Floats]:
    """Return the rows with a counterpart, as a frame and as marks; their own model; and all rows' chances of arm 1."""
    kept = in_mixed_strata(frame, treated)
    part = _part(frame, kept)
    propensity, chances = propensity_of(part), (frame.arms == 1).astype(float)
    chances[kept] = propensity.chances[:, 1]
    near = with_counterparts(part, propensity, treated)
    if not near.all():
        kept[kept], part = near, _part(part, near)
        propensity = propensity_of(part)
    return part, kept, propensity, chances


def _doubly_robust(frame: Frame, model: Regression, propensity: Propensity, treated: bool) -> tuple[Averaged, Floats]:
    """Return the estimates and their weights. Where straight lines fit, large weights add only noise, and are capped.

    The cap stays only if it moves no estimate by more than chance would (Hausman, 1978), so double robustness is kept.
    """
    asked = frame.arms == 1 if treated else np.ones(frame.rows)
    whom, inverse = asked / asked.sum(), inverse_weights(frame, propensity, treated)
    found, capped = averaged(frame, model, whom, inverse), inverse_weights(frame, propensity, treated, CAP)
    if len(model.terms) > 1 + len(frame.lines) or np.array_equal(capped, inverse):
        return found, inverse
    steady = averaged(frame, model, whom, capped)
    for one, other in zip(found.estimates, steady.estimates, strict=True):
        shift = replace(one, value=one.value - other.value, influence=one.influence - other.influence)
        if abs(shift.value) > MOST_SHIFT * shift.error:
            return found, inverse
    return steady, capped


def _part(frame: Frame, kept: Mask) -> Frame:
    if kept.all():
        return frame
    if len(np.unique(frame.arms[kept])) < len(frame.counts):
        raise NoEstimateError(DETERMINED)
    part = frame.only(kept)
    if part.rows <= 1 + width_of(part.lines):
        raise NoEstimateError(f"only {part.rows:,} rows have a counterpart")
    return part


def _spread(values: Floats, rows: NDArray[np.bool_]) -> Floats:
    whole = np.zeros(len(rows))
    whole[rows] = values
    return whole


def _described(model: Regression, weighted: bool) -> str:
    if len(model.terms) == 2 and weighted:
        return "a difference of means"
    extras = {
        "curves": any(factor.kind == "curve" for term in model.terms for factor in term),
        "interactions": any(len(term) > 1 for term in model.terms),
    }
    added = " and ".join(word for word, present in extras.items() if present)
    words = f"{model.link.name} regression" + (f" with {added}" if added else "")
    return f"{words}, weighted by propensities (doubly robust)" if weighted else words
