"""A table of data as numbers, with each column's type."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError
from cilogic.core.names import in_name_order

MOST_INTEGER_LEVELS = 10
MISSING_MARKS = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?", "*")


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

    def named(self, chosen: NDArray[np.bool_]) -> list[str]:
        return [self.names[v] for v in np.flatnonzero(chosen)]


def coded_table(names: tuple[str, ...], values: NDArray[np.float64], levels: Sequence[int]) -> Table:
    """Return a complete sample whose types are known. Its codes may be used as numbers."""
    none = np.zeros(len(names), dtype=np.bool_)
    return Table(names, values, np.array(levels, dtype=np.int64), none, values.min(axis=1) == values.max(axis=1), none)


def table_of(frame: Any, place: str) -> Table:
    """Type the columns of a DataFrame. Text, booleans, and integers with at most 10 values are categorical."""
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
    notes: list[str] = []
    for v in np.flatnonzero(nominal):
        frame[names[v]], nominal[v] = _as_numbers(frame[names[v]], place, notes)
    values = frame.to_numpy(dtype=np.float64, na_value=np.nan).T[order]
    return _typed(names, values, nominal, tuple(notes), place, frame.index)


def _typed(
    names: tuple[str, ...],
    values: NDArray[np.float64],
    nominal: NDArray[np.bool_],
    notes: tuple[str, ...],
    place: str,
    row_names: Any,
) -> Table:
    low, high = values.min(axis=1), values.max(axis=1)
    incomplete = np.isnan(low)
    for v in np.flatnonzero(incomplete):
        low[v], high[v] = np.fmin.reduce(values[v]), np.fmax.reduce(values[v])
    for v in np.flatnonzero(np.isinf(low) | np.isinf(high)):
        row = row_names[int(np.isinf(values[v]).argmax())]
        raise InputError(f"{place}, row {row}: column {names[v]!r} is infinite. Correct the cell, or leave it empty.")
    levels = np.zeros(len(names), dtype=np.int64)
    head = values[:, :32]
    for v in np.flatnonzero(~(np.floor(head) < head).any(axis=1)):
        levels[v] = _count_levels(values[v], low[v], high[v], bool(nominal[v]))
    return Table(names, values, levels, nominal, ~(low < high), incomplete, notes)


def _count_levels(column: NDArray[np.float64], low: float, high: float, nominal: bool) -> int:
    if nominal:
        return 0 if np.isnan(high) else int(high) + 1
    if (np.floor(column) < column).any():
        return 0
    count = 2 if high - low == 1 else int(np.count_nonzero(~np.isnan(np.unique(column))))
    return count if count <= MOST_INTEGER_LEVELS else 0


def _as_numbers(column: Any, place: str, notes: list[str]) -> tuple[NDArray[np.float64], bool]:
    """Return a column of a non-numeric type as numbers, and whether those are only codes."""
    import pandas as pd

    codes, distinct = pd.factorize(column)
    words = pd.Series([str(value).strip() for value in distinct], dtype=object)
    words = words.mask(words.isin(MISSING_MARKS))
    numbers = pd.to_numeric(words, errors="coerce")
    strays = words.notna() & numbers.isna()
    declared = isinstance(column.dtype, pd.CategoricalDtype)
    if not declared and not strays.any():
        return np.append(numbers.to_numpy(dtype=np.float64), np.nan)[codes], False
    if not declared:
        _refuse_stray_words(column, codes, strays.to_numpy(), numbers.dropna().to_numpy(), place)
    folded = words.str.casefold()
    if folded.dropna().isin(["true", "false"]).all():
        words = folded
    elif folded.nunique() < words.nunique():
        spellings = sorted(set(words[folded == folded[words.drop_duplicates().index].dropna().mode()[0]]))
        notes.append(
            f"Column {column.name!r} has levels that differ only in letter case ({spellings[0]!r}, {spellings[1]!r}). "
            "They count as different levels; spell them alike if they are one."
        )
    recoded = pd.factorize(words, sort=True)[0]
    return np.append(np.where(recoded < 0, np.nan, recoded), np.nan)[codes], True


def _refuse_stray_words(
    column: Any, codes: NDArray[np.intp], strays: NDArray[np.bool_], numbers: NDArray[np.float64], place: str
) -> None:
    """Tell a slip in a numeric column ("12.5", "n.d.") from levels that are partly numbers ("2", "4", "more")."""
    cells = np.flatnonzero(np.append(strays, False)[codes])
    measured = len(numbers) > MOST_INTEGER_LEVELS or (np.floor(numbers) < numbers).any()
    rare = len(cells) <= max(1, len(codes) // 100)
    if len(numbers) and len(cells) < len(codes) / 2 and (measured or rare):
        raise InputError(
            f"{place}, row {column.index[cells[0]]}: column {column.name!r} holds numbers, but this cell is "
            f"{column.iloc[cells[0]]!r}. Correct the cell, or leave it empty if the value is missing."
        )
