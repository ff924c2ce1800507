"""The choice of a test for a table, and its preparation."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError
from cilogic.core.names import counted, listing
from cilogic.sources import diagnostics
from cilogic.sources.kernels.contingency import Contingency, contingency
from cilogic.sources.kernels.fisherz import FisherZ, fisher_z
from cilogic.sources.table import Table

FEWEST_ROWS = 4


class PreparedTest(ABC):
    """A test with what it needs of the data."""

    name: str
    rows: int
    reason: str
    isolated: NDArray[np.bool_]
    """The constant columns, which are set aside."""

    @abstractmethod
    def workspace(self, depth: int) -> Any:
        """Return the test as the compiled loops take it, for one thread and sets of up to `depth` members."""

    @abstractmethod
    def warnings(self) -> list[str]: ...


class CorrelationTest(PreparedTest):
    def __init__(self, table: Table, reason: str) -> None:
        self.name, self.rows, self.reason, self.isolated = "fisherz", table.rows, reason, table.constant
        self.correlation = correlation_of(table)
        self._warnings = diagnostics.of_table(table) + diagnostics.of_correlation(
            table.names, self.correlation, self.rows
        )

    def workspace(self, depth: int) -> FisherZ:
        return fisher_z(self.correlation, self.rows, depth)

    def warnings(self) -> list[str]:
        return list(self._warnings)


class ContingencyTest(PreparedTest):
    def __init__(self, table: Table, name: str, reason: str) -> None:
        import pandas as pd

        self.name, self.rows, self.reason, self.isolated = name, table.rows, reason, table.constant
        self.names = table.names
        self.codes = np.array([pd.factorize(column)[0] for column in table.values], dtype=np.int32)
        self.levels = self.codes.max(axis=1).astype(np.int64) + 1
        self._sparse = np.zeros(len(self.codes), dtype=np.bool_)
        self._warnings = diagnostics.of_table(table) + diagnostics.of_codes(table.names, self.codes, self.levels)

    def workspace(self, depth: int) -> Contingency:
        return contingency(self.codes, self.levels, self.name == "g2", self._sparse, depth)

    def warnings(self) -> list[str]:
        return self._warnings + diagnostics.of_sparsity(
            [self.names[v] for v in np.flatnonzero(self._sparse)], self.name
        )


def correlation_of(table: Table) -> NDArray[np.float64]:
    """Return the correlation matrix from one matrix product. A constant column's entries are NaN."""
    centred = table.values - table.values.mean(axis=1, keepdims=True)
    product: NDArray[np.float64] = centred @ centred.T
    scale = 1 / np.sqrt(np.where(table.constant, np.nan, product.diagonal()))
    product *= scale
    product *= scale[:, None]
    return product


def prepare(table: Table, name: str | None, place: str) -> PreparedTest:
    """Return the test that was asked for, or else the one that suits the columns."""
    if table.rows < FEWEST_ROWS:
        raise InputError(
            f"{place}: the table has {counted(table.rows, 'row')}, and a test needs at least {FEWEST_ROWS} rows "
            "(Fisher-z needs one more for each variable in its conditioning set). Collect more rows."
        )
    continuous = (table.levels == 0) & ~table.constant
    if name in ("g2", "chi2") or (name is None and not continuous.any()):
        for v in np.flatnonzero(continuous):
            if (np.floor(table.values[v]) < table.values[v]).any():
                raise InputError(
                    f"{place}: --test {name} needs categories, but column {table.names[v]!r} is continuous. "
                    "Leave --test out, or cut the column into a few levels."
                )
        return ContingencyTest(table, name or "chi2", "as asked" if name else "every column is categorical")
    wide = table.nominal & (table.levels > 2) if name else table.levels > 2
    if wide.any() or table.incomplete.any():
        raise InputError(
            f"{place}: Fisher-z cannot take {listing(table.named(wide | table.incomplete))}: it needs complete columns "
            "of numbers or of two levels. Leave those columns out."
        )
    binary = table.named(table.levels == 2)
    coded = f"; the two-level {listing(binary)} coded 0/1" if binary else ""
    return CorrelationTest(table, ("as asked" if name else "the columns are numbers") + coded)
