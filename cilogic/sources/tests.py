"""The choice of a test for a table, and its preparation."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError
from cilogic.core.names import counted, listing
from cilogic.sources import diagnostics
from cilogic.sources.choice import DEFAULT_EPSILON, FEWEST_ROWS, Choice
from cilogic.sources.kernels.canonne import Canonne
from cilogic.sources.kernels.contingency import Contingency
from cilogic.sources.kernels.fisherz import FisherZ, fisher_z
from cilogic.sources.kernels.strata import strata_of
from cilogic.sources.table import Table


class PreparedTest(ABC):
    """A test with what it needs of the data."""

    cost: float
    """About how many nanoseconds one statement takes."""

    def __init__(self, table: Table, name: str, reason: str) -> None:
        self.table, self.name, self.reason = table, name, reason

    @abstractmethod
    def workspace(self, depth: int) -> Any:
        """Return the test as the compiled loops take it, for one thread and sets of up to `depth` members."""

    def warnings(self) -> list[str]:
        return diagnostics.of_table(self.table)


class CorrelationTest(PreparedTest):
    cost = 50

    def __init__(self, table: Table, reason: str) -> None:
        super().__init__(table, "fisherz", reason)
        self.correlation = correlation_of(table)

    def workspace(self, depth: int) -> FisherZ:
        return fisher_z(self.correlation, self.table.rows, depth)

    def warnings(self) -> list[str]:
        return super().warnings() + diagnostics.of_correlation(self.table.names, self.correlation, self.table.rows)


class ContingencyTest(PreparedTest):
    def __init__(self, table: Table, name: str, reason: str) -> None:
        import pandas as pd

        super().__init__(table, name, reason)
        self.cost = 500 + 5 * table.rows
        self.codes = np.array([pd.factorize(column)[0] for column in table.values], dtype=np.int32)
        self.levels = self.codes.max(axis=1).astype(np.int64) + 1
        self._sparse = np.zeros(len(self.codes), dtype=np.bool_)

    def workspace(self, depth: int) -> Any:
        present = np.zeros(len(self.codes), dtype=np.int64)
        return Contingency(strata_of(self.codes, self.levels, depth), self.name == "g2", self._sparse, present)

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


def correlation_of(table: Table) -> NDArray[np.float64]:
    """Return the correlation matrix from one matrix product. A constant column's entries are NaN."""
    centred = table.values - table.values.mean(axis=1, keepdims=True)
    product: NDArray[np.float64] = centred @ centred.T
    scale = 1 / np.sqrt(np.where(table.constant, np.nan, product.diagonal()))
    product *= scale
    product *= scale[:, None]
    return product


def prepare(table: Table, choice: Choice, place: str, expected_rows: int | None = None) -> PreparedTest:
    """Return the test that was asked for, or else the one that suits the columns."""
    name = choice.name
    if table.rows < FEWEST_ROWS:
        raise InputError(
            f"{place}: the table has {counted(table.rows, 'row')}, and a test needs at least {FEWEST_ROWS} rows "
            "(Fisher-z needs one more for each variable in its conditioning set). Collect more rows."
        )
    continuous = (table.levels == 0) & ~table.constant
    if name in ("g2", "chi2", "canonne") or (name is None and not continuous.any()):
        for v in np.flatnonzero(continuous):
            if (np.floor(table.values[v]) < table.values[v]).any():
                raise InputError(
                    f"{place}: --test {name} needs categories, but column {table.names[v]!r} is continuous. "
                    "Leave --test out, or cut the column into a few levels."
                )
        if name == "canonne":
            return CanonneTest(table, choice.epsilon or DEFAULT_EPSILON, expected_rows or table.rows)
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
