"""A table of data as numbers, with each column's type."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError
from cilogic.core.names import in_name_order
from cilogic.sources.cells import MOST_INTEGER_LEVELS, as_numbers


@dataclass(frozen=True, eq=False)
class Table:
    """Columns in name order."""

    names: tuple[str, ...]
    values: NDArray[np.float64]
    """One row of this array for each column. Text is coded 0, 1, … in sorted order; a missing cell is NaN."""
    levels: NDArray[np.int64]
    """How many values a categorical column takes; 0 for a continuous one."""
    nominal: NDArray[np.bool_]
    """Whether a column's numbers are only codes."""
    constant: NDArray[np.bool_]
    incomplete: NDArray[np.bool_]
    notes: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        return int(self.values.shape[1])

    @property
    def complete_rows(self) -> int:
        """The rows with no missing cell, constant columns aside."""
        return self.rows - int(np.isnan(self.values[self.incomplete & ~self.constant]).any(axis=0).sum())

    @property
    def identifiers(self) -> NDArray[np.bool_]:
        """The columns of text in which nearly every row has its own value."""
        return self.nominal & (self.levels > max(self.rows / 2, MOST_INTEGER_LEVELS))

    def named(self, chosen: NDArray[np.bool_]) -> list[str]:
        return [self.names[v] for v in np.flatnonzero(chosen)]

    def resampled(self, rng: np.random.Generator) -> "Table":
        """Draw as many rows again, with replacement. The columns keep their types."""
        values = self.values.take(rng.integers(self.rows, size=self.rows), axis=1)
        return replace(self, values=values, constant=~(np.fmin.reduce(values, axis=1) < np.fmax.reduce(values, axis=1)))


@dataclass(frozen=True, eq=False, kw_only=True)
class Covariance(Table):
    """A table of which only the correlations and the number of rows are known."""

    correlation: NDArray[np.float64]
    sample_size: int

    @staticmethod
    def of(names: tuple[str, ...], correlation: NDArray[np.float64], sample_size: int) -> "Covariance":
        """A constant variable has NaN for its correlations."""
        none, levels = np.zeros(len(names), dtype=np.bool_), np.zeros(len(names), dtype=np.int64)
        constant = np.isnan(correlation.diagonal())
        return Covariance(
            names,
            np.empty((len(names), 0)),
            levels,
            none,
            constant,
            none,
            correlation=correlation,
            sample_size=sample_size,
        )

    @property
    def rows(self) -> int:
        return self.sample_size


def coded_table(names: tuple[str, ...], values: NDArray[np.float64], levels: Sequence[int]) -> Table:
    """Return a complete sample whose types are known. Its codes may be used as numbers."""
    none = np.zeros(len(names), dtype=np.bool_)
    return Table(names, values, np.array(levels, dtype=np.int64), none, values.min(axis=1) == values.max(axis=1), none)


def table_of(frame: Any, place: str, kinds: Mapping[str, str], decimal: str | None = None) -> Table:
    """Type the columns of a DataFrame. Text, booleans, and integers with at most 10 values are categorical.

    `kinds` says `categorical` or `continuous` for the columns whose type the user stated.
    """
    labels = [str(label) for label in frame.columns]
    if repeated := [name for name, times in Counter(labels).items() if times > 1]:
        raise InputError(f"{place}: two columns are named {repeated[0]!r}. Give each column its own name.")
    if not labels or not len(frame):
        raise InputError(f"{place}: the table has no rows of data. Put one observation in each row, under a header.")
    names = in_name_order(labels)
    position = {name: v for v, name in enumerate(labels)}
    order = [position[name] for name in names]
    frame = frame.set_axis(labels, axis="columns")
    nominal = np.array([dtype.kind not in "iuf" for dtype in frame.dtypes])[order]
    nominal |= [kinds.get(name) == "categorical" for name in names]
    notes: list[str] = list(frame.attrs.get("cilogic.notes", ()))
    for v in np.flatnonzero(nominal):
        frame[names[v]], nominal[v] = as_numbers(frame[names[v]], place, kinds.get(names[v]), decimal, notes)
    values = frame.to_numpy(dtype=np.float64, na_value=np.nan).T[order]
    low, high = values.min(axis=1), values.max(axis=1)
    incomplete = np.isnan(low)
    for v in np.flatnonzero(incomplete):
        low[v], high[v] = np.fmin.reduce(values[v]), np.fmax.reduce(values[v])
    for v in np.flatnonzero(np.isinf(low) | np.isinf(high)):
        row = frame.index[int(np.isinf(values[v]).argmax())]
        raise InputError(f"{place}, row {row}: column {names[v]!r} is infinite. Correct the cell, or leave it empty.")
    for v in np.flatnonzero((low < high) & ~((high / 2 - low / 2 > 1e-100) & (np.maximum(-low, high) < 1e100))):
        # No test depends on a column's unit, and the squares of these numbers would leave the range of a float.
        values[v] /= max(-low[v], high[v])
    levels, head = np.zeros(len(names), dtype=np.int64), values[:, :32]
    for v in np.flatnonzero(~(np.floor(head) < head).any(axis=1)):
        if kinds.get(names[v]) != "continuous":
            levels[v] = _count_levels(values[v], low[v], high[v], bool(nominal[v]))
    return Table(names, values, levels, nominal, ~(low < high), incomplete, tuple(notes))


def _count_levels(column: NDArray[np.float64], low: float, high: float, nominal: bool) -> int:
    if nominal:
        return 0 if np.isnan(high) else int(high) + 1
    if (np.floor(column) < column).any():
        return 0
    if high - low < MOST_INTEGER_LEVELS:
        return len({low, high}) + sum(bool((column == low + step).any()) for step in range(1, int(high - low)))
    count = int(np.count_nonzero(~np.isnan(np.unique(column))))
    return count if count <= MOST_INTEGER_LEVELS else 0
