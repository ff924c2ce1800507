"""How strong a hidden cause would have to be to explain an estimate away (Cinelli and Hazlett, 2020)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cilogic.core.names import written
from cilogic.data.table import Covariance, Table
from cilogic.effects.estimate.estimates import Effect, Numbers
from cilogic.effects.estimate.imputation import ROWS_A_TERM, Column
from cilogic.numeric.covariance import SINGULAR, Floats, partial_covariance

MOST_ROWS = 20_000
"""A larger table is sampled. Shares of variance are known to about 1% by then."""
MOST_TERMS = 500
"""A wider set takes seconds, which is too much for a figure on the side."""


def robustness_value(f: float) -> float:
    """Return the robustness value for a partial Cohen's f, which is t over the root of its degrees of freedom.

    Their study of Darfur has an estimate of 0.0973, a standard error of 0.0232, and 783 degrees:

    >>> round(robustness_value(0.0973 / 0.0232 / 783**0.5), 3)
    0.139
    """
    return 2 * abs(f) / (math.hypot(f, 2) + abs(f))


def robustness(numbers: Numbers | None, cause: str, outcome: str, effect: Effect) -> float | None:
    """Return the share of the remaining variance of both that a hidden cause needs, to bring an adjusted estimate to 0.

    It takes the bias that the cause would give a regression with one slope, and curves in the adjustment set.
    """
    if not isinstance(numbers, Table) or effect.adjust is None or effect.estimate is None or effect.interval is None:
        return None
    x, y, *adjust = map(numbers.names.index, (cause, outcome, *effect.adjust))
    if isinstance(numbers, Covariance):
        (of_cause, shared), (_, of_outcome) = partial_covariance(numbers.correlation, [x, y], adjust)
        noise = of_outcome - shared**2 / of_cause
        return robustness_value(shared / math.sqrt(of_cause * noise)) if noise > 0 else None
    left = residuals(numbers, x, y, adjust)
    if left is None or (noise := left.unexplained(left.cause[:, :1])) <= 0:
        return None
    slope = effect.estimate * left.scale
    return robustness_value(slope * math.sqrt(float(left.cause[:, 0] @ left.cause[:, 0]) / noise))


def robustness_text(share: float, cause: str, outcome: str) -> str:
    percent = "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"
    return (
        f"To bring the estimate to 0, a hidden cause would have to explain {percent} of the remaining variance of both "
        f"{written(cause)} and {written(outcome)}."
    )


class Residuals(NamedTuple):
    """What the lines and curves of an adjustment set leave, on the complete rows."""

    cause: Floats
    """A column for the cause's line, then one for each of its bends."""
    outcome: Floats
    degrees: int
    """The rows, less the terms of the set and the cause's line."""
    scale: float
    """What turns a slope in the user's units into one between these."""

    def unexplained(self, terms: Floats) -> float:
        """Return the outcome's sum of squares once these terms are fitted too."""
        errors = self.outcome - terms @ np.linalg.lstsq(terms, self.outcome, rcond=SINGULAR)[0]
        return float(errors @ errors)


def residuals(table: Table, x: int, y: int, adjust: Sequence[int]) -> Residuals | None:
    """Return None if the complete rows are too few."""
    left_out = np.asarray(np.isnan(table.values[[v for v in (x, y, *adjust) if table.incomplete[v]]]).any(axis=0))
    complete = np.flatnonzero(~left_out)
    width = int(np.maximum(1, (table.levels * table.nominal - 1)[[x, y, *adjust]]).sum())
    if len(complete) <= width + 1 or width > MOST_TERMS:
        return None
    left_out[np.random.default_rng(0).permutation(complete)[MOST_ROWS:]] = True
    part = table.without(left_out)
    if part.constant[[x, y]].any():
        return None
    used = [x, y, *(v for v in adjust if not part.constant[v])]
    cause, outcome, *others = columns = [Column(part, v, is_outcome=v == y) for v in used]
    rows = np.flatnonzero(~np.any([np.isnan(column.start) for column in columns], axis=0))
    lines = [line for column in others for line in column.lines(column.start[rows])]
    bends = [bend for column in others for bend in column.bends(column.start[rows])]
    affordable = bends if (width + len(bends)) * ROWS_A_TERM <= len(rows) else []
    design = np.array([np.ones(len(rows)), *lines, *affordable]).T
    targets = np.array([outcome.start[rows], cause.start[rows], *cause.bends(cause.start[rows])]).T
    slopes, _, rank, _ = np.linalg.lstsq(design, targets, rcond=SINGULAR)
    left = targets - design @ slopes
    return Residuals(
        left[:, 1:], left[:, 0], len(rows) - int(rank) - 1, _unit(table, x, cause) / _unit(table, y, outcome)
    )


def _unit(table: Table, v: int, column: Column) -> float:
    """Return the column's unit in those of an estimate, where two levels count as 0 and 1."""
    if table.levels[v] == 2:
        return 1.0
    return (float(np.ptp(column.distinct)) if column.is_category else column.spread) * table.units.get(
        table.names[v], 1
    )
