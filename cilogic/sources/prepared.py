"""Each test with what it needs of the data."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.sources import diagnostics
from cilogic.sources.kernels.blocks import Blocks, Design, blocks
from cilogic.sources.kernels.canonne import Canonne
from cilogic.sources.kernels.contingency import Contingency
from cilogic.sources.kernels.fisherz import FisherZ, fisher_z
from cilogic.sources.kernels.runner import Test
from cilogic.sources.kernels.sheets import Sheets
from cilogic.sources.kernels.strata import strata_of
from cilogic.sources.kernels.tables import Columns, columns_of, tables_of
from cilogic.sources.table import Covariance, Table


class PreparedTest(ABC):
    """A test with what it needs of the data."""

    cost: float
    """About how many nanoseconds one statement takes."""

    def __init__(self, table: Table, name: str, reason: str) -> None:
        self.table, self.name, self.reason = table, name, reason
        self.aside = table.constant
        """The columns that take no part, and get no edges."""

    @abstractmethod
    def workspace(self, depth: int) -> Any:
        """Return the test as the compiled loops take it, for one thread and sets of up to `depth` members."""

    def for_all_subsets(self) -> Test:
        """Return the test for a survey in which no set is too large, which may be a quicker form of it."""
        return self

    def warnings(self) -> list[str]:
        return diagnostics.of_table(self.table, self.aside)


class CorrelationTest(PreparedTest):
    cost = 50

    def __init__(self, table: Table, reason: str) -> None:
        super().__init__(table, "fisherz", reason)
        self.aside = table.constant | table.identifiers
        self.correlation = (
            table.correlation if isinstance(table, Covariance) else correlation_of(table.values, self.aside)
        )

    def workspace(self, depth: int) -> FisherZ:
        return fisher_z(self.correlation, self.table.rows, depth)

    def for_all_subsets(self) -> Test:
        return _InOrder(self.correlation, self.table.rows)

    def warnings(self) -> list[str]:
        return super().warnings() + diagnostics.of_correlation(self.table.names, self.correlation, self.table.rows)


@dataclass
class _InOrder:
    correlation: NDArray[np.float64]
    rows: int
    cost: float = 20

    def workspace(self, depth: int) -> Sheets:
        places = np.zeros(len(self.correlation), dtype=np.uint64)
        return Sheets(self.correlation, self.rows, places, np.empty((depth + 2, depth + 3, depth + 3)))


class BlockTest(PreparedTest):
    """The mixed test, or Fisher-z where cells are missing."""

    def __init__(self, table: Table, name: str, reason: str) -> None:
        super().__init__(table, name, reason)
        self.aside = table.constant | table.identifiers
        self.cost = 2000 + 20 * table.rows * bool(table.incomplete.any())
        seen, wide = ~np.isnan(table.values), (table.levels > 2) & (name == "mixed")
        parts = [
            np.empty((0, table.rows)) if aside else _standardised(column, there, as_levels)
            for column, there, aside, as_levels in zip(table.values, seen, self.aside, wide, strict=True)
        ]
        columns, starts = np.concatenate(parts), np.cumsum([0, *map(len, parts)])
        self._design = Design(columns, starts, seen, table.incomplete, columns @ columns.T / table.rows)

    def workspace(self, depth: int) -> Blocks:
        return blocks(self._design, self.name == "fisherz", depth)

    def warnings(self) -> list[str]:
        design, names = self._design, self.table.names
        owners = tuple(names[v] for v in np.repeat(np.arange(len(names)), np.diff(design.starts)))
        complete = design.columns[:, design.seen[~self.aside].all(axis=0)]
        if complete.shape[1] <= len(complete):
            return super().warnings()
        correlation = correlation_of(complete, complete.min(axis=1) == complete.max(axis=1))
        return super().warnings() + diagnostics.of_correlation(owners, correlation, complete.shape[1])


def _standardised(column: NDArray[np.float64], seen: NDArray[np.bool_], as_levels: bool) -> NDArray[np.float64]:
    """Return a column, or an indicator for each of its levels but one, with mean 0 and variance 1 where it is seen."""
    rows = (column == np.unique(column[seen])[1:, None]) if as_levels else column[None, :]
    mean, spread = (moment(rows[:, seen], axis=1, keepdims=True) for moment in (np.mean, np.std))
    return np.where(seen, (rows - mean) / spread, 0.0)


class ContingencyTest(PreparedTest):
    def __init__(self, table: Table, name: str, reason: str) -> None:
        super().__init__(table, name, reason)
        self.cost = 500 + table.rows / 5
        self.codes = _codes(table)
        self.levels = self.codes.max(axis=1).astype(np.int64) + 1
        self._sparse = np.zeros(len(self.codes), dtype=np.bool_)

    def workspace(self, depth: int) -> Any:
        tables, strata = tables_of(self._columns, depth), strata_of(self.codes, self.levels, depth)
        sorted_depth, present = np.zeros(1, dtype=np.int64), np.zeros(len(self.codes), dtype=np.int64)
        return Contingency(tables, strata, sorted_depth, self.name == "g2", self._n_log_n, self._sparse, present)

    @cached_property
    def _columns(self) -> Columns:
        return columns_of(self.codes, self.levels)

    @cached_property
    def _n_log_n(self) -> NDArray[np.float64]:
        counts = np.arange(self.table.rows + 1.0)
        counts[1:] *= np.log(counts[1:])
        return counts

    def warnings(self) -> list[str]:
        of_codes = diagnostics.of_codes(self.table.names, self.codes, self.levels)
        return super().warnings() + of_codes + diagnostics.of_sparsity(self.table.named(self._sparse), self.name)


class CanonneTest(ContingencyTest):
    def __init__(self, table: Table, epsilon: float, expected_rows: int) -> None:
        super().__init__(table, "canonne", "as asked")
        self.epsilon, self.expected_rows = float(epsilon), float(expected_rows)

    def workspace(self, depth: int) -> Canonne:
        present = np.zeros(len(self.codes), dtype=np.int64)
        return Canonne(
            strata_of(self.codes, self.levels, depth), self.levels, present, self.epsilon, self.expected_rows
        )


def _codes(table: Table) -> NDArray[np.int32]:
    """Number each column's levels 0, 1, …, with −1 for a missing cell."""
    codes = np.empty(table.values.shape, dtype=np.int32)
    for v, (column, low) in enumerate(zip(table.values, table.values.min(axis=1), strict=True)):
        # Most columns are already a run of whole numbers, and need no sorting.
        if column.max() - low + 1 == table.levels[v]:
            np.subtract(column, low, out=codes[v], casting="unsafe")
        else:
            codes[v] = np.where(np.isnan(column), -1, np.unique(column, return_inverse=True)[1])
    return codes


def correlation_of(values: NDArray[np.float64], aside: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Return the correlation matrix from one matrix product. The entries of the rows set `aside` are NaN."""
    rows = values.shape[1]
    means, head = values.sum(axis=1) / rows, values[:, :256]
    # Taking the means out afterwards saves a copy of the data, and loses no digit while they are small.
    if (np.abs(means) > np.ptp(head, axis=1) * np.sqrt(min(1, 256 / rows))).any():
        values, means = values - means[:, None], np.zeros_like(means)
    product: NDArray[np.float64] = values @ values.T
    for v in range(0, len(product), 256):
        product[v : v + 256] -= rows * (means[v : v + 256, None] * means)
    scale = 1 / np.sqrt(np.where(aside, np.nan, product.diagonal()))
    product *= scale
    product *= scale[:, None]
    return product
