"""The rows of a table, sorted into the strata of a conditioning set, in memory linear in the rows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.numeric.kernels import compiled, hot

Array = Any


class Strata(NamedTuple):
    """One sorting of the rows for each depth. Strata of one row say nothing, and are dropped."""

    codes: NDArray[np.int32]
    """Each column's levels as 0, 1, …; a missing cell is −1."""
    order: NDArray[np.int32]
    bounds: NDArray[np.int32]
    counts: NDArray[np.int64]
    tallies: NDArray[np.int64]
    """Scratch: three rows of counts by level, zero between uses, and three rows that list the levels seen."""

    def push(self, depth: int, variable: int) -> None:
        column, count = self.codes[variable], 0
        for stratum in range(self.counts[depth]):
            rows = self.order[depth, span_of(self, depth, stratum)]
            count = split(self.tallies, rows, column, 2, self.order[depth + 1], self.bounds[depth + 1], count)
        self.counts[depth + 1] = count


def strata_of(codes: NDArray[np.int32], levels: NDArray[np.int64], depth: int) -> Strata:
    """The last row of `order` and of `bounds` is scratch."""
    rows = codes.shape[1]
    order, bounds = np.empty((depth + 2, rows), dtype=np.int32), np.zeros((depth + 2, rows + 1), dtype=np.int32)
    order[0], bounds[0, 1] = np.arange(rows), rows
    return Strata(
        codes, order, bounds, np.ones(depth + 1, dtype=np.int64), np.zeros((6, levels.max() + 1), dtype=np.int64)
    )


@hot
def span_of(strata: Any, depth: int, stratum: int) -> slice:
    """Return where a stratum's rows lie in `order[depth]`."""
    return slice(strata.bounds[depth, stratum], strata.bounds[depth, stratum + 1])


@compiled
def count_levels(rows: Array, column: Array, counts: Array, seen: Array) -> int:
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
def split(tallies: Array, rows: Array, column: Array, least: int, order: Array, bounds: Array, count: int) -> int:
    """Append the groups of at least `least` rows with one level to the `count` in `order`. Return the new count."""
    places, seen = tallies[0], tallies[3]
    distinct = count_levels(rows, column, places, seen)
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
