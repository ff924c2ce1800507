"""The columns that say how the rows were collected: their cluster, their time, and what an experiment set."""

import re
from collections.abc import Collection as Container
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError, option, suggestion
from cilogic.core.names import counted, in_name_order
from cilogic.data.collection import Collection
from cilogic.data.table import Table
from cilogic.formats.tables.cells import MISSING_MARKS, levels_of, word_of
from cilogic.formats.tables.dates import days_of
from cilogic.formats.tables.options import TableOptions, name_list
from cilogic.formats.tables.series import Times, in_file_order, in_time, row_place
from cilogic.formats.tables.times import times_in, without_weekends

if TYPE_CHECKING:
    import pandas

PASSIVE = ("none", "-", "obs", "observational", "control")
"""What people write for a row in which nothing was set. A column of that name comes first."""


def collected(
    table: Table, frame: "pandas.DataFrame", place: str, options: TableOptions, decimal: str | None, spaced: bool
) -> Table:
    """Return the table with its collection.

    `frame` has the same rows, and all the input's columns. It is `spaced` if its index skips a file's empty rows.
    """
    cluster, time, intervened = options.cluster, options.time, options.intervened
    # A code such as 99 is also the number of some cluster, or of some step.
    blank = {*MISSING_MARKS, *(mark for mark in options.missing_marks if not mark.isdigit())}
    collection = Collection(cluster_column=cluster, time_column=time, intervened_column=intervened)
    table, notes = replace(table, collection=collection), list(table.notes)
    if cluster is not None:
        collection = replace(collection, clusters=_clusters(frame[cluster], table, place, blank, notes))
    if intervened is not None:
        was_set = _intervened(frame[intervened], table, place, blank)
        collection = replace(collection, intervened=was_set)
        if not was_set.any():
            notes.append(
                f"No cell of {intervened!r} names one of the variables in use, so every row is read as observed."
            )
    table = replace(table, collection=collection, notes=tuple(notes))
    if time is not None:
        times = _times(frame[time], table, place, blank, decimal)
        table = in_time(table, times, place, options.lags)
    elif options.lags:
        table = in_time(table, in_file_order(table, spaced), place, options.lags)
    _require_clusters(table, place)
    _require_passive_rows(table, place)
    return table


def _cells(column: "pandas.Series", blank: Container[str]) -> tuple[NDArray[np.intp], list[str]]:
    """Return each row's code, and the text of each code. That of a missing cell is empty."""
    # Lists cannot be told apart until they are text.
    codes, distinct = (column.map(_text, "ignore") if column.dtype == object else column).factorize(
        use_na_sentinel=False
    )
    texts = ["" if missing else _text(cell) for cell, missing in zip(distinct, distinct.isna(), strict=True)]
    return codes, ["" if text in blank else text for text in texts]


def _text(cell: object) -> str:
    if isinstance(cell, list | tuple | set | frozenset | np.ndarray):
        return ",".join('"' + str(name).replace('"', '""') + '"' for name in cell)
    return str(cell).removesuffix(".0") if isinstance(cell, float | np.floating) else str(cell).strip()


def _require_filled(empty: NDArray[np.bool_], what: str, column: str, table: Table, place: str) -> None:
    if empty.any():
        others = f", as it is in {counted(int(empty.sum()) - 1, 'other row')}" if empty.sum() > 1 else ""
        raise InputError(
            f"{row_place(table, place, int(empty.argmax()))}: the {what} in {column[:60]!r} is empty or marked as "
            f"missing{others}. Every row needs one: fill it in, or delete the row."
        )


def _clusters(
    column: "pandas.Series", table: Table, place: str, blank: Container[str], notes: list[str]
) -> NDArray[np.int64]:
    codes, texts = _cells(column, blank)
    _require_filled(np.isin(texts, [""])[codes], "cluster", column.name, table, place)
    texts = levels_of([word_of(text) for text in texts], column.name, notes)
    numbers = {text: number for number, text in enumerate(in_name_order(set(texts)))}
    return np.array([numbers[text] for text in texts], dtype=np.int64)[codes]


def _times(column: "pandas.Series", table: Table, place: str, blank: Container[str], decimal: str | None) -> Times:
    import pandas as pd

    codes, texts = _cells(column, blank)
    _require_filled(np.isin(texts, [""])[codes], "time", column.name, table, place)
    firsts = column.iloc[np.unique(codes, return_index=True)[1]]
    if column.dtype.kind in "mM":
        times = without_weekends(days_of(pd.Index(firsts)), dated=True)
    elif isinstance(column.dtype, pd.PeriodDtype):
        times = without_weekends(firsts.astype("int64").to_numpy(dtype=np.float64), dated=False)
    elif getattr(column.dtype, "ordered", False) and not any(text[0].isdigit() for text in texts):
        times = firsts.cat.codes.to_numpy(dtype=np.float64)
    else:
        mark = "." if column.dtype.kind in "iuf" else decimal
        times = times_in(
            texts, lambda code: f"{_first_place(codes, code, table, place)}, in {column.name[:60]!r}", mark
        )
    return Times(times[codes], np.array(texts, dtype=object)[codes])


def _first_place(codes: NDArray[np.intp], code: int, table: Table, place: str) -> str:
    return row_place(table, place, int((codes == code).argmax()))


def _intervened(column: "pandas.Series", table: Table, place: str, blank: Container[str]) -> NDArray[np.bool_]:
    codes, texts = _cells(column, blank)
    describing = (column.name, table.collection.cluster_column, table.collection.time_column)
    known = [*table.names, *(name for name in table.left_out if name not in describing)]
    chosen = np.zeros((len(table.names), len(texts)), dtype=np.bool_)
    for code, text in enumerate(texts):
        names = _targets(text, known)
        if unknown := [name for name in names if name not in known]:
            raise InputError(
                f"{_first_place(codes, code, table, place)}: {column.name[:60]!r} says that {unknown[0][:60]!r} was set, "
                f"and there is no such variable. {suggestion(unknown[0], known)} "
                "A cell names the variables that were set, split by commas, and is empty if none was."
            )
        left_out = [name for name in names if name not in table.names]
        if left_out:
            raise InputError(
                f"{_first_place(codes, code, table, place)}: {left_out[0][:60]!r} was set, and is left out by the graph "
                f"or by {option('columns')}, so such rows would pass for passive ones. Add it there, or delete those rows."
            )
        chosen[:, code] = [name in names for name in table.names]
    return chosen.take(codes, axis=1)


def _targets(cell: str, known: Sequence[str]) -> list[str]:
    """Return the names in a cell.

    >>> _targets("A; B", "AB"), _targets("None", "AB"), _targets("a,b", ["a,b"])
    (['A', 'B'], [], ['a,b'])
    """
    if cell in known:
        return [cell]
    if cell.lower() in PASSIVE:
        return []
    names = [name for name in name_list(cell) if name]
    return [part for name in names for part in ([name] if name in known else re.split(r" *[;|] *", name)) if part]


def _require_clusters(table: Table, place: str) -> None:
    collection = table.collection
    if collection.cluster_count == 1:
        raise InputError(
            f"{option('cluster', collection.cluster_column)}: the rows of {place}"
            f"{' that have a past' if collection.lags else ''} are all in a single cluster, and one cluster cannot show "
            "how clusters vary. Name a column that tells them apart, or leave the option out."
        )


def _require_passive_rows(table: Table, place: str) -> None:
    collection = table.collection
    if collection.intervened is None:
        return
    shown = ~collection.intervened & ~np.isnan(table.values)
    if always := table.named(np.asarray(collection.intervened.any(axis=1) & ~shown.any(axis=1))):
        raise InputError(
            f"{option('intervened', collection.intervened_column)}: {always[0][:60]!r} is set in every row of {place}, "
            "so no row shows what causes it. Add rows in which it was only observed. Or, if it was set at random, "
            f"take its name out of that column, and say with {option('knowledge')} that nothing causes it."
        )
