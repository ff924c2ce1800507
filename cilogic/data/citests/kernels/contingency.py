"""G² and χ² on the strata of a conditioning set, in memory linear in the rows."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.data.citests.formulas import surely_beyond, z_of_chi_square
from cilogic.data.citests.kernels.strata import Strata, count_levels, span_of, split
from cilogic.data.citests.kernels.tables import DISTINCT, FOCUSED, READY, UNPACKED, Tables, fill
from cilogic.data.citests.walks import push
from cilogic.numeric.kernels import compiled

ROWS_PER_CELL = 5
"""The usual rule of thumb for trusting the χ² law."""
ROWS_PER_STRATUM = 10
"""With fewer rows for each value that the conditioning set takes, a test could miss even a strong dependence."""
Array = Any
Sums = tuple[float, int, int, int]
"""The statistic, the degrees of freedom, and the cells and the rows of the strata that have any."""


class Counter(NamedTuple):
    """Counts a dense table where one fits, and otherwise sorts the rows into strata. Both are done only when needed."""

    tables: Tables
    strata: Strata
    sorted_depth: NDArray[np.int64]
    likelihood_ratio: bool
    n_log_n: NDArray[np.float64]
    sparse: NDArray[np.bool_]
    uncounted: NDArray[np.int64]
    too_sparse: NDArray[np.int8]
    """For the first 0, 1, … members: 1 or 0 once that is known, and −1 before."""
    present: NDArray[np.int64]

    def focus(self, variables: Array) -> None:
        state = self.tables.state
        state[FOCUSED], state[DISTINCT], state[READY] = len(variables), UNPACKED, 0
        for place in range(len(variables)):
            self.tables.focus[place] = variables[place]

    def push(self, depth: int, variable: int) -> None:
        self.present[depth], self.too_sparse[depth + 1] = variable, -1
        self.tables.state[READY] = min(self.tables.state[READY], depth)
        self.sorted_depth[0] = min(self.sorted_depth[0], depth)

    def score(self, x: int, y: int, depth: int, low: float, high: float) -> float:
        if self.too_sparse[depth] < 0:
            self.too_sparse[depth] = _too_sparse(self, depth)
        if self.too_sparse[depth]:
            self.uncounted[0] += 1
            return math.nan
        strata = fill(self.tables, self.present[:depth], x, y)
        statistic, freedom, cells, used = _dense_sums(self, strata, x, y) if strata else _sorted_sums(self, depth, x, y)
        if used < ROWS_PER_CELL * cells:
            self.sparse[x] = self.sparse[y] = True
        return math.inf if surely_beyond(statistic, freedom, high) else z_of_chi_square(statistic, freedom)


def counter_of(
    tables: Tables, strata: Strata, likelihood_ratio: bool, n_log_n: Array, sparse: Array, depth: int
) -> Counter:
    sorted_depth, present = np.zeros(1, dtype=np.int64), np.zeros(len(sparse), dtype=np.int64)
    uncounted, too_sparse = np.zeros(1, dtype=np.int64), np.zeros(depth + 2, dtype=np.int8)
    return Counter(tables, strata, sorted_depth, likelihood_ratio, n_log_n, sparse, uncounted, too_sparse, present)


@compiled
def _too_sparse(test: Any, depth: int) -> bool:
    codes, members, most_strata = test.strata.codes, test.present[:depth], 1
    rows = codes.shape[1]
    for member in members:
        most_strata = min(most_strata * test.tables.columns.levels[member], rows)
    if 0 < most_strata <= rows // ROWS_PER_STRATUM:
        return False
    if most_strata == 0:
        for row in range(codes.shape[1]):
            for member in members:
                if codes[member, row] < 0:
                    rows -= 1
                    break
    _sort(test, depth)
    shared = test.strata.counts[depth]
    alone = rows - test.strata.bounds[depth, shared]
    return bool(rows < ROWS_PER_STRATUM * (shared + alone))


@compiled
def _sort(test: Any, depth: int) -> None:
    for place in range(test.sorted_depth[0], depth):
        push(test.strata, place, test.present[place])
    test.sorted_depth[0] = max(test.sorted_depth[0], depth)


@compiled
def _dense_sums(test: Any, strata: int, x: int, y: int) -> Sums:
    """Sum over the strata of the dense table, and clear it."""
    counts, n_log_n, across, down = test.tables.counts, test.n_log_n, test.strata.tallies[3], test.strata.tallies[4]
    high, wide = test.tables.columns.levels[x], test.tables.columns.levels[y]
    statistic, freedom, cells, used = 0.0, 0, 0, 0
    for stratum in range(strata):
        table = counts[stratum * high * wide : (stratum + 1) * high * wide]
        height = width = total = 0
        for a in range(high):
            row = 0
            for b in range(wide):
                row += table[a * wide + b]
            across[a] = row
            height += row > 0
            total += row
        if height < 2:
            continue
        for b in range(wide):
            column = 0
            for a in range(high):
                column += table[a * wide + b]
            down[b] = column
            width += column > 0
        if width > 1:
            freedom, cells, used = freedom + (height - 1) * (width - 1), cells + height * width, used + total
            if test.likelihood_ratio:
                statistic += _g_square(table, across[:high], down[:wide], n_log_n[total], n_log_n)
            else:
                statistic += _chi_square(table, across[:high], down[:wide], total)
    for cell in range(strata * high * wide):
        counts[cell] = 0
    return statistic, freedom, cells, used


@compiled
def _g_square(table: Array, across: Array, down: Array, whole: float, n_log_n: Array) -> float:
    half = whole
    for count in table:
        half += n_log_n[count]
    for count in across:
        half -= n_log_n[count]
    for count in down:
        half -= n_log_n[count]
    # Below this, what is left of the large terms is rounding.
    return 2 * half if half > 1e-14 * whole else 0.0


@compiled
def _chi_square(table: Array, across: Array, down: Array, total: int) -> float:
    statistic = 0.0
    for a in range(len(across)):
        for b in range(len(down)):
            expected = across[a] * down[b]
            if expected:
                statistic += float(table[a * len(down) + b] * total - expected) ** 2 / expected
    return statistic / total


@compiled
def _sorted_sums(test: Any, depth: int, x: int, y: int) -> Sums:
    _sort(test, depth)
    statistic, freedom, cells, used = 0.0, 0, 0, 0
    for stratum in range(test.strata.counts[depth]):
        rows = test.strata.order[depth, span_of(test.strata, depth, stratum)]
        part, height, width, total = _stratum(test.strata, rows, x, y, test.likelihood_ratio)
        if height > 1 and width > 1:
            statistic += part
            freedom, cells, used = freedom + (height - 1) * (width - 1), cells + height * width, used + total
    return statistic, freedom, cells, used


@compiled
def _stratum(strata: Any, rows: Array, x: int, y: int, likelihood_ratio: bool) -> tuple[float, int, int, int]:
    """Return one stratum's statistic, its non-empty rows and columns, and its total, without building its table."""
    order, bounds, tallies, ys = strata.order[-1], strata.bounds[-1], strata.tallies, strata.codes[y]
    groups = split(tallies, rows, strata.codes[x], 1, order, bounds, 0)
    width = count_levels(order[: bounds[groups]], ys, tallies[1], tallies[4])
    total = 0
    for level in tallies[4, :width]:
        total += tallies[1, level]
    statistic, height = 0.0, 0
    for group in range(groups):
        distinct = count_levels(order[bounds[group] : bounds[group + 1]], ys, tallies[2], tallies[5])
        across = 0
        for level in tallies[5, :distinct]:
            across += tallies[2, level]
        for level in tallies[5, :distinct]:
            statistic += _cell_term(tallies[2, level], across * tallies[1, level] / total, likelihood_ratio)
            tallies[2, level] = 0
        height += distinct > 0
    for level in tallies[4, :width]:
        tallies[1, level] = 0
    return statistic, height, width, total


@compiled
def _cell_term(observed: int, expected: float, likelihood_ratio: bool) -> float:
    """Return a non-empty cell's share of the statistic. Over a table, Σ o(o − e)/e equals Σ (o − e)²/e."""
    ratio = observed / expected
    return 2 * observed * math.log(ratio) if likelihood_ratio else observed * (ratio - 1)
