"""G² and χ² on the strata of a conditioning set, and what all tests on categories share.

Terms are added in the kernels' order, so that scores which tie on one path tie on the other.
"""

import math
from functools import cached_property, reduce
from itertools import accumulate
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError, option
from cilogic.core.facts import Given
from cilogic.core.names import counted, listing
from cilogic.data import diagnostics
from cilogic.data.citests.base import CITest, Request
from cilogic.data.citests.formulas import z_of_chi_square
from cilogic.data.citests.kernels.contingency import ROWS_PER_CELL, ROWS_PER_STRATUM, counter_of
from cilogic.data.citests.kernels.strata import strata_of
from cilogic.data.citests.kernels.tables import Columns, columns_of, tables_of
from cilogic.data.dependence.worth import Dependent, design_effect
from cilogic.data.table import Table

Array = NDArray[Any]


class Categorical(CITest):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        table = self.table
        for v in np.flatnonzero(table.continuous):
            if (np.floor(table.values[v]) < table.values[v]).any():
                raise InputError(
                    f"{request.place}: {option('test', self.name)} needs categories, but column {table.names[v]!r} is "
                    f"continuous. Leave {option('test')} out, or cut the column into a few levels."
                )
        self.codes = table.codes
        self.levels = self.codes.max(axis=1).astype(np.int64) + 1
        # A table with a missing cell, or with many levels, is counted by sorting its rows.
        sorts = table.incomplete.any() or int(self.levels.max()) ** 3 > 4 * table.rows
        self.kernel_cost = 500 + table.rows * (20 if sorts else 0.2)

    def cells(self, x: int, y: int, given: Given) -> tuple[Array, ...]:
        """Return each non-empty cell's stratum, and the rows in it, its level of x, its level of y and its stratum.

        No table is built, so the memory is linear in the rows whatever the levels.
        """
        columns = self.codes[[*given, x, y]]
        complete = (columns >= 0).all(axis=0)
        nested = list(accumulate(columns, _split, initial=np.zeros(self.table.rows, dtype=np.int64)))
        by_stratum, by_x, by_cell = nested[-3:]
        firsts = np.flatnonzero(np.bincount(by_cell[complete]))
        firsts = firsts[np.lexsort([groups[firsts] for groups in reversed(nested)])]
        groupings = by_cell, by_x, _split(by_stratum, columns[-1]), by_stratum
        counts = (np.bincount(groups[complete])[groups[firsts]].astype(float) for groups in groupings)
        return np.cumsum(np.diff(by_stratum[firsts], prepend=-1) != 0) - 1, *counts

    def cost(self, size: int) -> float:
        return (size + 3) * (40_000 + 80 * self.table.rows)

    def warnings(self) -> list[str]:
        return super().warnings() + diagnostics.of_codes(self.table.names, self.codes, self.levels)


class Contingency(Categorical):
    """Counts a dense table where one fits, and otherwise only the cells that have rows."""

    likelihood_ratio: ClassVar[bool]
    if_sparse: ClassVar[str]
    allowance = "discount"

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        if isinstance(self.table, Dependent):
            self.kernel_cost = None
        self.most_cells = max(4096, 4 * self.table.rows)
        self.sparse = np.zeros(len(self.codes), dtype=np.bool_)
        """Marks each variable that was tested on a sparse table."""
        self.uncounted = [np.zeros(1, dtype=np.int64)]
        """How many tests were too sparse to count: on the plain path, and then in each kernel."""
        self.dense_levels = np.where((self.levels <= 255) & (self.codes.min(axis=1) >= 0), self.levels, 0)
        """0 for a column that no dense table takes: it has missing cells, or more levels than a byte holds."""
        self._usual_levels = sorted(self.dense_levels.tolist())[len(self.codes) // 2]
        self._last_set: tuple[Given, bool] = (), False

    def score(self, x: int, y: int, given: Given) -> float:
        if self._too_sparse(given):
            self.uncounted[0] += 1
            return math.nan
        return self._z(x, y, given, self.likelihood_ratio)

    def cautious_score(self, x: int, y: int, given: Given) -> float:
        """Far in the tail, χ² is misled by one rare cell and G² by many small ones, so both must agree."""
        return min(self._z(x, y, given, likelihood_ratio) for likelihood_ratio in (False, True))

    def _too_sparse(self, given: Given) -> bool:
        if not given or 0 < math.prod(self.dense_levels[list(given)].tolist()) <= self.table.rows // ROWS_PER_STRATUM:
            return False
        if given != self._last_set[0]:
            columns = self.codes[list(given)]
            strata = reduce(_split, columns, np.zeros(self.table.rows, dtype=np.int64))[(columns >= 0).all(axis=0)]
            self._last_set = given, len(strata) < ROWS_PER_STRATUM * len(np.unique(strata))
        return self._last_set[1]

    def _z(self, x: int, y: int, given: Given, likelihood_ratio: bool) -> float:
        fits = 0 < math.prod(self.dense_levels[[*given, x, y]].tolist()) <= self.most_cells
        sums = self._from_table if fits else self._from_cells
        statistics, heights, widths, totals = sums(x, y, given, likelihood_ratio)
        used = (heights > 1) & (widths > 1)
        if totals @ used < ROWS_PER_CELL * (heights * widths) @ used:
            self.sparse[x] = self.sparse[y] = True
        statistic = sum_in_order(statistics * used) / design_effect(self.table, x, y)
        return z_of_chi_square(statistic, int(((heights - 1) * (widths - 1)) @ used))

    def cost(self, size: int) -> float:
        fits = 0 < self._usual_levels ** (size + 2) <= self.most_cells
        return 90_000 + 20 * self.table.rows if fits else super().cost(size)

    def _from_table(self, x: int, y: int, given: Given, likelihood_ratio: bool) -> tuple[Array, ...]:
        """Return each stratum's statistic, its non-empty rows and columns, and its total."""
        places, shape = self.codes[x] * self.levels[y] + self.codes[y], self.levels[[*given, x, y]].tolist()
        for depth, member in enumerate(given):
            places += self.codes[member] * math.prod(shape[depth + 1 :])
        tables = np.bincount(places, minlength=math.prod(shape)).reshape(-1, *shape[-2:])
        across, down, totals = tables.sum(axis=2), tables.sum(axis=1), tables.sum(axis=(1, 2))
        if likelihood_ratio:
            whole, counts = self.n_log_n[totals], self.n_log_n[tables].reshape(len(tables), -1)
            half = np.column_stack([whole, counts, -self.n_log_n[across], -self.n_log_n[down]]).cumsum(axis=1)[:, -1]
            # Below this, what is left of the large terms is rounding.
            statistics = 2 * half * (half > 1e-14 * whole)
        else:
            expected = across[:, :, None] * down[:, None, :]
            terms = (tables * totals[:, None, None] - expected).astype(float) ** 2 / np.maximum(expected, 1)
            statistics = terms.reshape(len(tables), -1).cumsum(axis=1)[:, -1] / np.maximum(totals, 1)
        return statistics, (across > 0).sum(axis=1), (down > 0).sum(axis=1), totals

    def _from_cells(self, x: int, y: int, given: Given, likelihood_ratio: bool) -> tuple[Array, ...]:
        """The same, since Σ o(o − e)/e equals Σ (o − e)²/e, and the shares of each row or column add up to one."""
        stratum, observed, across, down, total = self.cells(x, y, given)
        ratio = observed / (across * down / total)
        terms = 2 * observed * np.log(ratio) if likelihood_ratio else observed * (ratio - 1)
        sizes = (np.bincount(stratum, share).round() for share in (observed / across, observed / down, observed))
        return np.bincount(stratum, terms), *sizes

    @cached_property
    def n_log_n(self) -> NDArray[np.float64]:
        counts = np.arange(self.table.rows + 1.0)
        counts[1:] *= np.log(counts[1:])
        return counts

    @cached_property
    def _columns(self) -> Columns:
        return columns_of(self.codes, self.dense_levels)

    def kernel(self, depth: int, all_subsets: bool) -> Any:
        tables, strata = tables_of(self._columns, self.most_cells, depth), strata_of(self.codes, self.levels, depth)
        counter = counter_of(tables, strata, self.likelihood_ratio, self.n_log_n, self.sparse, depth)
        self.uncounted.append(counter.uncounted)
        return counter

    def warnings(self) -> list[str]:
        warnings = super().warnings()
        if uncounted := int(sum(tally[0] for tally in self.uncounted)):
            warnings.append(
                f"Too sparse to count: {counted(uncounted, 'test')}, with under {ROWS_PER_STRATUM} rows for each value "
                "of the conditioning set. Such a test could miss a strong dependence, so it removes no edge."
            )
        if named := self.table.named(self.sparse):
            warnings.append(
                f"Some tests of {listing(named)} ran on sparse tables, with under {ROWS_PER_CELL} rows a cell on "
                f"average. {self.if_sparse}"
            )
        return warnings


class GSquare(Contingency):
    name, title = "g2", "G²"
    likelihood_ratio, if_sparse = True, "G² rejects too often there; try --test chi2."


class ChiSquare(Contingency):
    name, title = "chi2", "χ²"
    likelihood_ratio, if_sparse = False, "Their p-values are rough."

    @staticmethod
    def why_default(table: Table) -> str:
        return "" if table.continuous.any() else "every column is categorical"


def sum_in_order(terms: Array) -> float:
    return float(terms.cumsum()[-1]) if len(terms) else 0.0


def _split(groups: Array, column: Array) -> Array:
    """Split groups of rows by a column. A group is known by its first row."""
    _, firsts, places = np.unique(groups * (column.max() + 2) + column, return_index=True, return_inverse=True)
    return firsts[places]
