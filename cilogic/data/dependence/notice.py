"""Do neighbouring rows depend on each other, beyond what sorting the table explains?"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.data.dependence.columns import indicators, residuals, standardised, to_the_power, vectors_of
from cilogic.data.design import MOST_LEVELS
from cilogic.data.experiments import one_setting
from cilogic.data.table import Covariance, Table
from cilogic.numeric.covariance import Floats

FEWEST_ROWS = 30
"""In fewer, no likeness of neighbours could reach the bar."""
SCREENED_ROWS = 2000
"""So many show a correlation of 0.1 between neighbours, and cost a large table next to nothing."""
NEIGHBOURS = 5
"""The mean of so many earlier rows shows weak, large clusters, which one row alone would miss."""
MARGIN = 1.5
"""Standard errors past the largest that so many independent columns would show. Two columns must get there."""
LEAST_EXCESS = 0.2
"""A variance that is too small by less than this moves a level of 0.05 only to 0.07."""
ROWS_A_WEIGHT = 5
"""With fewer rows for each weight, a regression on all the columns fits noise."""
LEAST_REPEATS = 0.1
"""A smaller share of repeated rows could not make neighbours alike enough to matter."""
LONG_RUNS = 0.95
"""The share of rows that repeat the one before, in runs of twenty."""
ALTERNATES = -0.3
"""A correlation between neighbours so far below 0 is no chance of a table that has passed the screen."""
STILL = 0.75
"""The share of rows that repeat the one before, in runs of four."""
MOST_KEYS, MOST_KNOTS = 3, 8
"""Tables are seldom sorted by more columns, and a line with so many bends follows what a sorted number predicts."""


class Serial(NamedTuple):
    span: int
    """Over how many rows the dependence lasts."""
    keys: NDArray[np.bool_]
    """The columns that the table is sorted by."""


def span_of(table: Table) -> int:
    """Return over how many rows the dependence between neighbours lasts, or 0 if there is none."""
    found = serial_dependence(table)
    return found.span if found else 0


def serial_dependence(table: Table) -> Serial | None:
    """Judge what is left of the columns once the sorting, and under lags the past, have explained what they can."""
    if isinstance(table, Covariance):
        return None
    table = one_setting(table)
    past, usable = table.collection.past, ~table.constant & ~table.identifiers
    if table.rows < FEWEST_ROWS or _screened(table, usable) < 2 or _is_tallied(table):
        return None
    keys = np.zeros_like(past) if past.any() else _keys(table, usable)
    vectors = vectors_of(table, usable & ~keys & ~past)[0]
    if past.any():
        rest = vectors = residuals(vectors, vectors_of(table, usable & past)[0])
    else:
        vectors = _without_a_lost_key(residuals(vectors, _curves(table, keys)), alternating=True)
        # A sorted number that stands still for many rows names clusters, and goes with a single smooth column by chance.
        still = [np.mean(np.diff(table.values[v]) == 0) > STILL for v in np.flatnonzero(keys & table.continuous)]
        rest = vectors if any(still) else _without_a_lost_key(vectors, alternating=False)
    alike = np.flatnonzero(_are_alike(rest))
    if not len(alike):
        return None
    own, others = np.split(np.abs(autocorrelations(np.vstack([rest[alike], vectors]))), [len(alike)])
    is_a_pair = alike[:, None] != np.arange(len(vectors))
    if 2 * (own @ others.T)[is_a_pair].max(initial=0) < LEAST_EXCESS:
        return None
    return Serial(int(np.flatnonzero(others.any(axis=0)).max()) + 1, keys)


def are_both_serial(table: Table, x: int, y: int) -> bool:
    """Say whether two columns follow their neighbours enough to widen the interval of their association."""
    (of_x, _), (of_y, _) = (vectors_of(table, np.arange(len(table.names)) == v) for v in (x, y))
    first, second = np.split(np.abs(autocorrelations(np.vstack([of_x, of_y]))), [len(of_x)])
    return bool(2 * (first @ second.T).max(initial=0) >= LEAST_EXCESS)


def autocorrelations(vectors: Floats) -> Floats:
    """Return those of standardised vectors at lags 1, 2, …, as 0 from where two in a row are lost in the noise."""
    rows = vectors.shape[1]
    found = np.array([np.fft.irfft(np.abs(np.fft.rfft(vector, 2 * rows)) ** 2)[1 : rows // 2] for vector in vectors])
    faint = np.abs(found) < 1.5 * math.sqrt(rows)
    lost = np.logical_or.accumulate(faint[:, :-1] & faint[:, 1:], axis=1)
    return np.asarray(np.where(lost, 0, found[:, :-1] / rows)[:, : np.count_nonzero(~lost.all(axis=0)) + 1])


def _screened(table: Table, usable: NDArray[np.bool_]) -> int:
    """Count the columns whose first rows are like their neighbours. Most tables go no further."""
    head = table.values[:, :SCREENED_ROWS]
    groups = np.array_split(np.flatnonzero(usable), 1 + len(head) // 16)
    return sum(int(_are_alike(standardised(head[group]), len(head)).sum()) for group in groups)


def _are_alike(vectors: Floats, among: int = 0) -> NDArray[np.bool_]:
    """Mark the standardised vectors that go with the row before, or with the few before."""
    sums = np.array([np.vecdot(vectors[:, lag:], vectors[:, :-lag]) for lag in range(1, NEIGHBOURS + 1)])
    z = np.maximum(np.abs(sums[0]), sums.sum(axis=0) / math.sqrt(NEIGHBOURS)) / math.sqrt(vectors.shape[1])
    return np.asarray(z > math.sqrt(2 * math.log(2 * max(among, len(vectors), 4))) + MARGIN)


def _is_tallied(table: Table) -> bool:
    """Say whether equal rows stand together because they came from counts, or from sorting by every column."""
    values = np.nan_to_num(table.values, nan=np.inf)
    repeats = (values[:, 1:] == values[:, :-1]).all(axis=0)
    if table.row_names is not None:
        of_one_line = table.row_names[1:] == table.row_names[:-1]
        if of_one_line.any() and repeats[of_one_line].all():
            return True
    runs = values[:, np.append(True, ~repeats)]
    return bool(repeats.mean() > LEAST_REPEATS and np.unique(runs, axis=1).shape == runs.shape)


def _keys(table: Table, usable: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Mark the column that the rows are sorted by, the one that breaks its ties, and so on."""
    keys, tied = np.zeros_like(usable), np.ones(table.rows - 1, dtype=np.bool_)
    while keys.sum() < MOST_KEYS and tied.mean() > 0.5:
        ties = {
            v: tied & (np.diff(table.values[v]) == 0)
            for v in np.flatnonzero(usable & ~keys).tolist()
            if _is_sorted(table, v, tied)
        }
        if not ties:
            break
        coarsest = max(ties, key=lambda v: ties[v].sum())
        keys[coarsest], tied = True, ties[coarsest]
    if (keys & ~table.continuous).any():
        # Within sorted groups, a category in long runs or in turns was a later key, after one that is not in the table.
        repeats = np.mean(np.diff(table.values) == 0, axis=1)
        keys |= usable & ~table.continuous & (repeats > LONG_RUNS)
        keys |= usable & (table.levels == 2) & (repeats < 1 - STILL)
    return keys


def _is_sorted(table: Table, v: int, tied: NDArray[np.bool_]) -> bool:
    """Say whether a column changes among tied rows, and only one way. A category's levels may come in any order."""
    column = table.values[v]
    steps = np.diff(column)[tied]
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    if not (rises and falls) or not table.levels[v]:
        return bool(rises) != bool(falls)
    groups = np.cumsum(np.append(False, ~tied))
    cells = np.unique(groups * (table.levels[v] + 1) + table.codes[v])
    return bool(len(cells) >= groups[-1] + 1 + rises + falls)


def _curves(table: Table, keys: NDArray[np.bool_]) -> Floats:
    """Return terms that follow any smooth effect of the keys, and their interactions where the rows allow."""
    terms = np.ones((1, table.rows))
    for v in np.flatnonzero(keys):
        column = table.values[v]
        if table.levels[v]:
            own = indicators(column, MOST_LEVELS)
        else:
            line = standardised(column[None])
            knots = np.quantile(line, np.linspace(0, 1, min(MOST_KNOTS, table.rows // 20) + 2)[:-1])
            own = np.maximum(line - knots[:, None], 0)
        crossed = terms if len(terms) * len(own) <= min(table.rows / ROWS_A_WEIGHT, MOST_LEVELS) else terms[:1]
        terms = np.vstack([terms, (crossed[:, None] * own).reshape(-1, table.rows)])
    return standardised(terms[1:])


def _without_a_lost_key(vectors: Floats, alternating: bool) -> Floats:
    """Take out the sum of columns that is most like its neighbours, or one that alternates, as a lost key of the sorting would.

    A total is smooth, and a sex alternates where pairs were listed. A test errs only where both its residuals follow their
    neighbours in the same way, and that takes two smooth directions, or two that alternate.
    """
    if not vectors.any() or len(vectors) * ROWS_A_WEIGHT > vectors.shape[1]:
        return vectors
    white = to_the_power(vectors @ vectors.T, -0.5) @ vectors
    lagged = white[:, 1:] @ white[:, :-1].T
    ties, directions = np.linalg.eigh(lagged + lagged.T)
    if alternating and ties[0] >= 2 * ALTERNATES:
        return vectors
    return residuals(vectors, directions[:, [0 if alternating else -1]].T @ white)
