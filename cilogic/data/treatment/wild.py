"""Rows that lie so far from all others that they alone would make or break edges."""

import math

import numpy as np
from numpy.typing import NDArray

from cilogic.data.table import Table
from cilogic.data.treatment.association import standardised
from cilogic.numeric.covariance import Floats

MOST_SHARE = 0.02
"""More rows than this are a part of the population, and no slips."""
RARITY = 1e-6
"""A column's own tail is followed out to where one value in a million would lie."""
GAP = 1.5
"""A wild value is so many times as far out as that point, and as the next value that is not wild."""
NORMAL_POWER = 0.68
"""The power that fits a normal tail. No column is trusted to have a lighter one."""
MOST_TOGETHER = 30
"""Rows are judged on so many columns at a time, which keeps the time linear in the columns."""


def wild_cells(table: Table, columns: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Mark the rows with a wild value in one of these columns."""
    return _if_few([_far_out(table.values[v]) for v in np.flatnonzero(columns)], table.rows)


def wild_rows(table: Table) -> NDArray[np.bool_]:
    """Mark the rows whose numbers are wild together, by their Mahalanobis distance from the other rows."""
    numbers, marks = np.flatnonzero(table.continuous), []
    for group in np.array_split(numbers, max(1, math.ceil(len(numbers) / MOST_TOGETHER))):
        if 1 < len(group) < table.rows / 5:
            values = np.array([standardised(table.values[v]) for v in group])
            # The ridge keeps the rounding in a column of totals from counting as a distance.
            products = values @ values.T + 0.01 * table.rows * np.eye(len(group))
            leverage = np.einsum("vr,vr->r", np.linalg.inv(products) @ values, values)
            distances = np.sqrt(leverage / (1 - leverage))
            # A missing cell sits at its mean, where the rest of its row may not expect it.
            distances[np.isnan(table.values[group]).any(axis=0)] = np.nan
            marks.append(_far_out(distances))
    return _if_few(marks, table.rows)


def _far_out(column: Floats) -> NDArray[np.bool_]:
    """Mark the values past a gap, and far past the column's own tail, so that a long tail is not cut.

    The tail is a Weibull one through two quantiles: the distance from the median is a power of −log(the share beyond).
    """
    seen = column[~np.isnan(column)]
    none = np.zeros(len(column), dtype=np.bool_)
    inner, outer = len(seen) // 4, max(3, int(MOST_SHARE * len(seen)))
    if inner < 2 * outer:
        return none
    distances = np.abs(column - np.median(seen))
    falling = -np.sort(-distances)
    if not falling[inner]:
        return none
    near, far = math.log(len(seen) / inner), math.log(len(seen) / outer)
    power = max(NORMAL_POWER, math.log(falling[outer] / falling[inner]) / math.log(far / near))
    log_reach = math.log(falling[outer]) + power * math.log(-math.log(RARITY) / far)
    gaps = np.flatnonzero(np.log(falling[:outer] / GAP) > np.maximum(log_reach, np.log(falling[1 : outer + 1])))
    return distances >= falling[gaps[-1]] if len(gaps) else none


def _if_few(marks: list[NDArray[np.bool_]], rows: int) -> NDArray[np.bool_]:
    wild = np.any([np.zeros(rows, dtype=np.bool_), *marks], axis=0)
    return np.asarray(wild if wild.sum() <= max(3, MOST_SHARE * rows) else np.zeros_like(wild))
