"""The BDeu score of every addition and removal. An addition counts only the rows that lack its commonest level."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.numeric.kernels import compiled

Array = Any
PRIOR_ROWS = 6.0
"""The equivalent sample size of the prior, within the usual range of 1 to 10."""
MOST_CELLS = 1 << 18
"""Of one family's table, so that it stays in the processor's cache."""
PARENTS, FAMILY = 0, 1


class Tallies(NamedTuple):
    codes: NDArray[np.int32]
    levels: NDArray[np.int64]
    commonest: NDArray[np.int64]
    rare_rows: NDArray[np.uint32]
    rare_codes: NDArray[np.uint32]
    starts: NDArray[np.int64]
    """Where each variable's part of `rare_rows` and `rare_codes` starts."""
    cells: NDArray[np.uint32]
    """Each row's cell, among those that have rows: of the parents, and of the family."""
    totals: NDArray[np.int32]
    """The rows in each of those cells."""
    strata: NDArray[np.int32]
    """The parents' cell that holds each cell of the family."""
    tables: NDArray[np.int32]
    """Scratch, which is zero between uses."""

    def toggles(self, v: int, parents: Array, prices: Array, changes: Array) -> float:
        for u in range(len(changes)):
            changes[u] = math.inf if prices[u] == math.inf else 0.0
        for u in parents:
            changes[u] = _family(self, v, parents, u)[0] - prices[u]
        misfit, strata, cells, span = _family(self, v, parents, -1)
        for u in range(len(changes)):
            is_parent = False
            for parent in parents:
                is_parent |= parent == u
            if not is_parent and prices[u] < math.inf:
                changes[u] = prices[u] + _with_one_more(self, v, u, strata, cells, span)
            changes[u] -= misfit
        return misfit

    def plain(self) -> "_InNumPy":
        """Return the form for `tiers.viewed`, since plain Python cannot pass over rows."""
        return _InNumPy(self.codes, self.levels)


class _InNumPy:
    """`Tallies.toggles`, up to a rounding far below what the search takes for a tie."""

    def __init__(self, codes: NDArray[np.int32], levels: NDArray[np.int64]) -> None:
        self.codes, self.levels = codes, levels
        alike = [np.flatnonzero(levels == count) for count in np.unique(levels)]
        most = max(1, MOST_CELLS // codes.shape[1])
        self.batches = [columns[first : first + most] for columns in alike for first in range(0, len(columns), most)]
        """Columns with equally many levels, which are counted together."""

    def toggles(self, v: int, parents: Array, prices: Array, changes: Array) -> float:
        prices, changes, parents = np.asarray(prices), np.asarray(changes), list(parents)
        strata, span = self._strata(parents)
        misfit, may_add = float(self._misfits(v, strata[None], span)[0]), prices < math.inf
        may_add[parents], changes[:] = False, math.inf
        for u in parents:
            fewer, smaller = self._strata([other for other in parents if other != u])
            changes[u] = self._misfits(v, fewer[None], smaller)[0] - prices[u] - misfit
        for batch in self.batches:
            if len(added := batch[may_add[batch]]):
                levels = self.levels[added[0]]
                more = self._misfits(v, strata * levels + self.codes[added], span * levels)
                changes[added] = prices[added] + more - misfit
        return misfit

    def _strata(self, parents: list[int]) -> tuple[Array, float]:
        """Return each row's cell among those of the parents that have rows, and how many cells there are in all."""
        cells = np.zeros(self.codes.shape[1], np.int64)
        for u in parents:
            cells = cells * self.levels[u] + self.codes[u]
        return (np.cumsum(np.bincount(cells) > 0) - 1)[cells], float(self.levels[parents].prod())

    def _misfits(self, v: int, strata: Array, span: float) -> Array:
        """Return the misfit of v under each of several ways to sort the rows into strata."""
        ways, count, levels = len(strata), strata.max() + 1, self.levels[v]
        places = strata + count * self.codes[v] + (count * levels * np.arange(ways))[:, None]
        fine = np.bincount(places.ravel(), minlength=ways * levels * count).reshape(ways, levels, count)
        return _each_misfit(fine.reshape(ways, -1), span * levels) - _each_misfit(fine.sum(axis=1), span)


def _each_misfit(counts: Array, span: float) -> Array:
    from scipy.special import gammaln

    return -2 * (gammaln(PRIOR_ROWS / span + counts) - gammaln(PRIOR_ROWS / span)).sum(axis=1)


def tallies_of(codes: NDArray[np.int32], levels: NDArray[np.int64]) -> Tallies:
    commonest, rows = np.array([np.bincount(column).argmax() for column in codes]), codes.shape[1]
    rare = codes != commonest[:, None]
    lists = np.nonzero(rare)[1].astype(np.uint32), codes[rare].astype(np.uint32), np.cumsum([0, *rare.sum(axis=1)])
    scratch = np.zeros((2, rows), np.uint32), np.zeros((2, rows), np.int32), np.zeros(rows, np.int32)
    return Tallies(codes, levels, commonest, *lists, *scratch, np.zeros((2, max(MOST_CELLS, rows)), np.int32))


@compiled
def _family(self: Any, v: int, parents: Array, without: int) -> tuple[float, int, int, float]:
    """Sort the rows into cells. Return the misfit, the parents' cells with rows, the family's, and all the parents'."""
    strata, span = 1, 1.0
    for row in range(self.codes.shape[1]):
        self.cells[PARENTS, row] = 0
    self.totals[PARENTS, 0] = self.codes.shape[1]
    for u in parents:
        if u != without:
            strata, span = _split(self, u, strata, PARENTS), span * self.levels[u]
    cells = _split(self, v, strata, FAMILY)
    misfit = _misfit(self.totals[FAMILY, :cells], span * self.levels[v]) - _misfit(self.totals[PARENTS, :strata], span)
    return misfit, strata, cells, span


@compiled
def _split(self: Any, v: int, strata: int, target: int) -> int:
    """Split the parents' cells by a column, into `target`. Return how many have rows."""
    column, coarse, fine, table = self.codes[v], self.cells[PARENTS], self.cells[target], self.tables[0]
    levels, count = np.uint32(self.levels[v]), 0
    for row in range(len(column)):
        fine[row] = coarse[row] * levels + np.uint32(column[row])
        table[fine[row]] += 1
    for place in range(strata * self.levels[v]):
        if table[place]:
            self.totals[target, count], self.strata[count] = table[place], place // self.levels[v]
            table[place] = count
            count += 1
    for row in range(len(column)):
        fine[row] = table[fine[row]]
    for place in range(strata * self.levels[v]):
        table[place] = 0
    return count


@compiled
def _with_one_more(self: Any, v: int, u: int, strata: int, cells: int, span: float) -> float:
    """Return the misfit with u as a further parent."""
    levels, cell_of = self.levels[u], self.cells[FAMILY]
    coarse, fine = self.tables[0, : strata * levels], self.tables[1, : cells * levels]
    rows, codes = self.rare_rows[self.starts[u] : self.starts[u + 1]], self.rare_codes[self.starts[u] :]
    for place in range(len(rows)):
        fine[cell_of[rows[place]] * np.uint32(levels) + codes[place]] += 1
    for cell in range(cells):
        rest = self.totals[FAMILY, cell]
        for level in range(levels):
            rest -= fine[cell * levels + level]
        fine[cell * levels + self.commonest[u]] = rest
        for level in range(levels):
            coarse[self.strata[cell] * levels + level] += fine[cell * levels + level]
    misfit = _misfit(fine, span * levels * self.levels[v]) - _misfit(coarse, span * levels)
    for table in (coarse, fine):
        for place in range(len(table)):
            table[place] = 0
    return misfit


@compiled
def _misfit(counts: Array, span: float) -> float:
    prior, total, used = PRIOR_ROWS / span, 0.0, 0
    for count in counts:
        if count:
            total, used = total + math.lgamma(prior + count), used + 1
    return -2 * (total - used * math.lgamma(prior))
