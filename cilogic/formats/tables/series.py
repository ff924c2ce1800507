"""Rows as steps in time: their order, the gaps between them, and each one's past."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError, option
from cilogic.core.names import counted, in_name_order, listing, split_lag
from cilogic.data.collection import lagged_name
from cilogic.data.table import Table
from cilogic.formats.tables.counts import MOST_CELLS

SLACK = 1.2
"""Intervals within this factor are the same step. Months of 28 and 31 days are, and 3 and 4 weeks are not."""
MOST_EARLY = 0.25
"""If a greater share of the rows come sooner than a step after the last, the times have no step."""
SPARE_ROWS = 3
"""A test given all the other columns needs so many rows more than there are columns."""


class Times(NamedTuple):
    """Each row's time, as a number and as it was written."""

    numbers: NDArray[np.float64]
    texts: NDArray[Any]


def row_place(table: Table, place: str, row: int) -> str:
    return f"{place}, {table.row_word} {table.row_name(row)}"


def in_file_order(table: Table, spaced: bool) -> Times:
    """Number each cluster's rows. An empty row of a `spaced` file is a step too, unless it could be any cluster's."""
    clusters = _clusters(table)
    places = np.argsort(np.argsort(clusters, kind="stable"))
    together = np.count_nonzero(np.diff(clusters)) == clusters.max()
    if spaced and together and table.row_names is not None:
        places = table.row_names
    return Times(places.astype(np.float64), places)


def _clusters(table: Table) -> NDArray[np.int64]:
    clusters = table.collection.clusters
    return np.zeros(table.rows, dtype=np.int64) if clusters is None else clusters


def in_time(table: Table, times: Times, place: str, lags: int) -> Table:
    """Sort the rows by cluster and time, and add the lags."""
    order = np.lexsort((times.numbers, _clusters(table)))
    table = table.with_rows(order)
    intervals = np.where(np.diff(_clusters(table)) == 0, np.diff(times.numbers[order]), np.nan)
    if (intervals == 0).any():
        row = int((intervals == 0).argmax())
        raise _repeated(table, place, row, times.texts[order[row]])
    step = usual_step(intervals)
    follows = (intervals >= step / SLACK) & (intervals <= step * SLACK)
    steps = np.cumsum(np.append(0, np.where(follows, 1, 2)))
    table = replace(table, collection=replace(table.collection, steps=steps))
    if not lags:
        return table
    early, column = intervals < step / SLACK, table.collection.time_column
    if column is not None and early.sum() > MOST_EARLY * np.isfinite(intervals).sum():
        raise InputError(
            f"{row_place(table, place, int(early.argmax()) + 1)}: the times in {column[:60]!r} are not evenly spaced, "
            "so a lag has no one length. Round them to a common step, or number the steps in a column of their own."
        )
    breaks = np.flatnonzero(np.isfinite(intervals) & ~follows) + 1
    if len(breaks):
        note = (
            f"No lag reaches across the {counted(len(breaks), 'gap')} in time, where a row does not come one step after "
            f"the last. The first is before {table.row_word} {table.row_name(breaks[0])}."
        )
        table = replace(table, notes=(*table.notes, note))
    return _with_lags(table, steps, lags, place)


def usual_step(intervals: NDArray[np.float64]) -> float:
    """Return the commonest interval between rows, or the shortest of several.

    >>> usual_step(np.array([31.0, 28, 31, 61, 30, np.nan]))
    31.0
    """
    ordered = np.sort(intervals[np.isfinite(intervals)])
    if not len(ordered):
        return 1.0
    first, last = ordered.searchsorted(ordered / SLACK), ordered.searchsorted(ordered * SLACK, "right")
    best = (last - first).argmax()
    return float(ordered[(first[best] + last[best]) // 2])


def _repeated(table: Table, place: str, row: int, time: str) -> InputError:
    collection = table.collection
    within, advice = (
        "",
        f"If the table holds several series, name the column that tells them apart with {option('cluster')}",
    )
    if collection.cluster_column is not None:
        within, advice = f", for the same {collection.cluster_column[:60]!r}", "A cluster has one row for each time"
    return InputError(
        f"{row_place(table, place, row + 1)}: the time {time[:60]!r} in {collection.time_column!r} is on "
        f"{table.row_word} {table.row_name(row)} too{within}. {advice}. Correct or delete a row that is there by mistake."
    )


def _with_lags(table: Table, steps: NDArray[np.int64], lags: int, place: str) -> Table:
    """Give each row the columns of the rows before it, and drop those that lack some."""
    if taken := [name for name in table.names if split_lag(name)[1]]:
        raise InputError(
            f"{option('lags', lags)}: {place} has a column {taken[0][:60]!r}, which is the name of a lag. "
            f"Rename it, or choose the others with {option('columns')}."
        )
    reach = min(lags, table.rows)
    rows = np.flatnonzero(steps[reach:] - steps[: table.rows - reach] == reach) + reach
    settled = _settled(table, np.flatnonzero(np.diff(steps) == 1))
    lagging = ~settled & ~table.constant & ~table.identifiers
    _require_rows(len(rows), len(table.names) + lags * int(lagging.sum()), table.rows, lags, place)
    origins = {
        lagged_name(name, lag): (v, lag)
        for v, name in enumerate(table.names)
        for lag in range(lags + 1 if lagging[v] else 1)
    }
    names = in_name_order(origins)
    columns, back = np.array([origins[name] for name in names]).T
    values, present = table.values[columns[:, None], rows - back[:, None]], table.with_rows(rows).only(columns)
    intervened = present.collection.intervened
    collection = replace(
        present.collection,
        lags=lags,
        past=(back > 0) | settled[columns],
        intervened=None if intervened is None else intervened & (back == 0)[:, None],
    )
    notes = table.notes
    if settled.any():
        notes += (
            f"Taken as given, with no lags and no causes, since they stay the same or only keep time: "
            f"{listing(table.named(settled))}.",
        )
    column_of = dict(zip(names, present.names, strict=True))
    return replace(
        present,
        names=names,
        values=values,
        collection=collection,
        notes=notes,
        incomplete=np.isnan(values).any(axis=1),
        labels={name: table.labels[column] for name, column in column_of.items() if column in table.labels},
        units={name: table.units[column] for name, column in column_of.items() if column in table.units},
        guessed=frozenset(name for name, column in column_of.items() if column in table.guessed),
    ).recounted(table.values[columns])


def _settled(table: Table, before: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Mark the columns that change alike at each step, as sex, age and dates do. Their lags would be copies of them."""
    changes = table.values[:, before + 1] - table.values[:, before]
    low, high = np.fmin.reduce(changes, axis=1, initial=np.inf), np.fmax.reduce(changes, axis=1, initial=-np.inf)
    even = (low > 0) & (low <= high) & (high <= low * SLACK)
    named = [name in (table.collection.cluster_column, table.collection.time_column) for name in table.names]
    return np.asarray((even | np.isclose(low, high, atol=0) | named) & ~table.constant & ~table.identifiers)


def _require_rows(rows: int, columns: int, before: int, lags: int, place: str) -> None:
    if rows < columns + SPARE_ROWS:
        raise InputError(
            f"{option('lags', lags)}: that is more than the rows of {place} can bear. Of {counted(before, 'row')}, {rows:,} "
            f"would have {counted(lags, 'step')} of past, and {counted(columns, 'column')} with the lags need "
            f"{columns + SPARE_ROWS:,}. Use fewer lags, or fewer variables with {option('columns')}."
        )
    if rows * columns > MOST_CELLS:
        raise InputError(
            f"{option('lags', lags)}: {rows:,} rows of {columns:,} columns, with the lags, are past the limit of "
            f"{MOST_CELLS:,} cells. Use fewer lags, or fewer variables with {option('columns')}."
        )
