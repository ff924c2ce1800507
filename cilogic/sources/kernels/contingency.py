"""G² and χ² on the strata of a conditioning set, in memory linear in the rows."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.sources.kernels.jit import compiled, push
from cilogic.sources.kernels.strata import Strata, count_levels, rows_in, split
from cilogic.sources.kernels.tails import z_of_chi_square

Array = Any
ROWS_PER_CELL = 5


class Contingency(NamedTuple):
    strata: Strata
    likelihood_ratio: bool
    sparse: NDArray[np.bool_]
    """Marks each variable that was tested on a sparse table."""
    present: NDArray[np.int64]

    def push(self, depth: int, variable: int) -> None:
        push(self.strata, depth, variable)

    def score(self, x: int, y: int, depth: int) -> float:
        statistic, freedom, cells, used = 0.0, 0, 0, 0
        for stratum in range(self.strata.counts[depth]):
            part, height, width, total = _stratum(
                self.strata, rows_in(self.strata, depth, stratum), x, y, self.likelihood_ratio
            )
            if height > 1 and width > 1:
                statistic += part
                freedom += (height - 1) * (width - 1)
                cells += height * width
                used += total
        if used < ROWS_PER_CELL * cells:
            self.sparse[x] = self.sparse[y] = True
        return z_of_chi_square(statistic, freedom)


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
            statistic += cell_term(tallies[2, level], across * tallies[1, level] / total, likelihood_ratio)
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
