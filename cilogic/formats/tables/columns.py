"""From a DataFrame to a table: which columns are numbers, and which are levels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError
from cilogic.core.names import in_name_order
from cilogic.data.table import MOST_INTEGER_LEVELS, Table
from cilogic.formats.tables.cells import MISSING_MARKS, as_numbers, number_in
from cilogic.formats.tables.matrices import refuse_matrix
from cilogic.formats.tables.missing import FIRST_ROWS, Codes, may_hold_codes, unnamed_codes
from cilogic.formats.tables.options import ColumnType, TableOptions
from cilogic.sources.model import Model

if TYPE_CHECKING:
    import pandas

DECIMAL_MARK, NOTES = "cilogic.decimal", "cilogic.notes"
"""Where a frame's `attrs` keep the decimal mark that its file shows, and what its reader has to say."""
SAFE_SIZE = 1e100
"""Squares and products of numbers between this and its inverse stay inside the range of a float."""


def frame_model(frame: "pandas.DataFrame", place: str, options: TableOptions) -> Model:
    names = [str(label) for label in frame.columns]
    kinds = options.kinds(names)
    if not kinds:
        refuse_matrix(frame, place)
    needed = [] if options.needed.issuperset(names) else [name for name in names if name in options.needed]
    chosen = options.chosen("columns", names) or list(dict.fromkeys(needed))
    if chosen:
        frame = frame.iloc[:, [column for name in chosen for column, other in enumerate(names) if other == name]]
    decimal = options.decimal_mark or frame.attrs.get(DECIMAL_MARK)
    table = _table(frame, place, kinds, decimal, options.missing_marks)
    left_out = in_name_order(set(names) - set(table.names))
    return Model(tuple(chosen or names), place, replace(table, left_out=left_out))


def _table(
    frame: "pandas.DataFrame", place: str, kinds: Mapping[str, ColumnType], decimal: str | None, marks: Sequence[str]
) -> Table:
    """Type the columns of a DataFrame. Text, booleans, and integers with at most 10 values are categorical.

    `kinds` are the types that the user stated, and `marks` are further codes for a missing cell.
    """
    labels = [str(label) for label in frame.columns]
    if repeated := [name for name, times in Counter(labels).items() if times > 1]:
        raise InputError(f"{place}: two columns are named {repeated[0][:60]!r}. Give each column its own name.")
    if not labels or not len(frame):
        raise InputError(f"{place}: the table has no rows of data. Put one observation in each row, under a header.")
    names = in_name_order(labels)
    position = {name: v for v, name in enumerate(labels)}
    order = [position[name] for name in names]
    frame = frame.set_axis(labels, axis="columns")
    nominal = np.array([dtype.kind not in "iuf" for dtype in frame.dtypes])[order]
    nominal |= [kinds.get(name) == "categorical" for name in names]
    notes: list[str] = list(frame.attrs.get(NOTES, ()))
    missing = Codes({mark: number_in(mark, "," if "," in mark else ".") for mark in marks if mark not in MISSING_MARKS})
    words, units = dict[str, tuple[str, ...]](), dict[str, float]()
    for v in np.flatnonzero(nominal):
        frame[names[v]], coded = as_numbers(frame[names[v]], place, kinds.get(names[v]), decimal, missing, notes)
        nominal[v] = coded is not None
        if coded:
            words[names[v]] = coded
    values = frame.to_numpy(dtype=np.float64, na_value=np.nan).T[order]
    missing.blank(values, ~nominal)
    low, high = values.min(axis=1), values.max(axis=1)
    incomplete = np.isnan(low)
    for v in np.flatnonzero(incomplete):
        low[v], high[v] = np.fmin.reduce(values[v]), np.fmax.reduce(values[v])
    infinite = np.isinf(low) | np.isinf(high)
    if infinite.any():
        v = infinite.argmax()
        row = frame.index[int(np.isinf(values[v]).argmax())]
        raise InputError(
            f"{place}, row {row}: column {names[v][:60]!r} is infinite. Correct the cell, or leave it empty."
        )
    suspects = np.flatnonzero(~nominal & may_hold_codes(values, low, high))
    notes += [*missing.warnings(), *unnamed_codes((names[v], values[v]) for v in suspects)]
    for v in np.flatnonzero(
        (low < high) & ~((high / 2 - low / 2 > 1 / SAFE_SIZE) & (np.maximum(-low, high) < SAFE_SIZE))
    ):
        # No test depends on a column's unit.
        units[names[v]] = float(max(-low[v], high[v]))
        values[v] /= units[names[v]]
    # A fraction in the first rows shows most continuous columns, without a pass over the rest.
    levels, head = np.zeros(len(names), dtype=np.int64), values[:, :FIRST_ROWS]
    for v in np.flatnonzero(~(np.floor(head) < head).any(axis=1)):
        if kinds.get(names[v]) != "continuous":
            levels[v] = _count_levels(values[v], low[v], high[v], bool(nominal[v]))
    return Table(names, values, levels, nominal, ~(low < high), incomplete, tuple(notes), labels=words, units=units)


def _count_levels(column: NDArray[np.float64], low: float, high: float, nominal: bool) -> int:
    if nominal:
        return 0 if np.isnan(high) else int(high) + 1
    if (np.floor(column) < column).any():
        return 0
    if high - low < MOST_INTEGER_LEVELS:
        # A few comparisons are much quicker than the sort that np.unique does.
        return len({low, high}) + sum(bool((column == low + step).any()) for step in range(1, int(high - low)))
    count = int(np.count_nonzero(~np.isnan(np.unique(column))))
    return count if count <= MOST_INTEGER_LEVELS else 0
