"""G² and χ² on the strata of a conditioning set, in memory linear in the rows."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.sources.kernels.jit import compiled
from cilogic.sources.kernels.tails import z_of_chi_square

Array = Any
ROWS_PER_CELL = 5


class Contingency(NamedTuple):
    """The rows are kept sorted by stratum at each depth. Strata of one row say nothing, and are dropped."""

    codes: NDArray[np.int32]
    """Each column's levels as 0, 1, …; a missing cell is −1."""
    levels: NDArray[np.int64]
    likelihood_ratio: bool
    sparse: NDArray[np.bool_]
    """Marks each variable that was tested on a sparse table."""
    present: NDArray[np.int64]
    order: NDArray[np.int32]
    bounds: NDArray[np.int32]
    strata: NDArray[np.int64]
    tallies: NDArray[np.int64]
    """Scratch: three rows of counts by level, zero between uses, and three rows that list the levels seen."""

    def push(self, depth: int, variable: int) -> None:
        column, count = self.codes[variable], 0
        for stratum in range(self.strata[depth]):
            rows = self.order[depth, self.bounds[depth, stratum] : self.bounds[depth, stratum + 1]]
            count = _split(self.tallies, rows, column, 2, self.order[depth + 1], self.bounds[depth + 1], count)
        self.strata[depth + 1] = count

    def score(self, x: int, y: int, depth: int) -> float:
        statistic, freedom, cells, used = 0.0, 0, 0, 0
        for stratum in range(self.strata[depth]):
            rows = self.order[depth, self.bounds[depth, stratum] : self.bounds[depth, stratum + 1]]
            part, height, width, total = _stratum(self, rows, self.codes[x], self.codes[y])
            if height > 1 and width > 1:
                statistic += part
                freedom += (height - 1) * (width - 1)
                cells += height * width
                used += total
        if used < ROWS_PER_CELL * cells:
            self.sparse[x] = self.sparse[y] = True
        return z_of_chi_square(statistic, freedom)


def contingency(
    codes: NDArray[np.int32], levels: NDArray[np.int64], likelihood_ratio: bool, sparse: NDArray[np.bool_], depth: int
) -> Contingency:
    size, rows = codes.shape
    order, bounds = np.empty((depth + 2, rows), dtype=np.int32), np.zeros((depth + 2, rows + 1), dtype=np.int32)
    order[0], bounds[0, 1] = np.arange(rows), rows
    strata = np.ones(depth + 1, dtype=np.int64)
    tallies = np.zeros((6, levels.max() + 1), dtype=np.int64)
    present = np.zeros(size, dtype=np.int64)
    return Contingency(codes, levels, likelihood_ratio, sparse, present, order, bounds, strata, tallies)


@compiled
def _count(rows: Array, column: Array, counts: Array, seen: Array) -> int:
    """Count the levels of `column` in `rows`, list those that occur, and return how many do."""
    distinct = 0
    for row in rows:
        level = column[row]
        if level >= 0:
            if not counts[level]:
                seen[distinct] = level
                distinct += 1
            counts[level] += 1
    return distinct


@compiled
def _split(tallies: Array, rows: Array, column: Array, least: int, order: Array, bounds: Array, count: int) -> int:
    """Append the groups of at least `least` rows with one level to the `count` in `order`. Return the new count."""
    places, seen = tallies[0], tallies[3]
    distinct = _count(rows, column, places, seen)
    for level in seen[:distinct]:
        size, places[level] = places[level], -1
        if size >= least:
            places[level] = bounds[count]
            bounds[count + 1] = bounds[count] + size
            count += 1
    for row in rows:
        level = column[row]
        if level >= 0 and places[level] >= 0:
            order[places[level]] = row
            places[level] += 1
    for level in seen[:distinct]:
        places[level] = 0
    return count


@compiled
def _stratum(test: Any, rows: Array, xs: Array, ys: Array) -> tuple[float, int, int, int]:
    """Return one stratum's statistic, its non-empty rows and columns, and its total, without building its table."""
    order, bounds, tallies = test.order[-1], test.bounds[-1], test.tallies
    groups = _split(tallies, rows, xs, 1, order, bounds, 0)
    width = _count(order[: bounds[groups]], ys, tallies[1], tallies[4])
    total = 0
    for level in tallies[4, :width]:
        total += tallies[1, level]
    statistic, height = 0.0, 0
    for group in range(groups):
        distinct = _count(order[bounds[group] : bounds[group + 1]], ys, tallies[2], tallies[5])
        across = 0
        for level in tallies[5, :distinct]:
            across += tallies[2, level]
        for level in tallies[5, :distinct]:
            statistic += cell_term(tallies[2, level], across * tallies[1, level] / total, test.likelihood_ratio)
            tallies[2, level] = 0
        height += distinct > 0
    for level in tallies[4, :width]:
        tallies[1, level] = 0
    return statistic, height, width, total


@compiled
def cell_term(observed: int, expected: float, likelihood_ratio: bool) -> float:
    """Return a non-empty cell's share of the statistic. Over a table, Σ o(o − e)/e equals Σ (o − e)²/e."""
    ratio = observed / expected
    return 2 * observed * math.log(ratio) if likelihood_ratio else observed * (ratio - 1)
