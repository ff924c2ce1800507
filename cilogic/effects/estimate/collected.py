"""How the rows were collected decides which of them show an effect, and what else they must be alike in."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from cilogic.data.collection import lagged_name
from cilogic.data.dependence.notice import are_both_serial, span_of
from cilogic.data.table import Covariance, Table
from cilogic.effects.estimate.influence import NOISE, cluster_means, summed
from cilogic.numeric.covariance import Floats

FEWEST_CHANGES = 10
"""To compare each row with the one before, the cause must change freely in about so many rows, and not in one or two."""
FEWEST_VARYING = 2
"""A comparison within one cluster has no other to show its error."""
Compared = Literal["across", "within", "past"]
Mask = NDArray[np.bool_]


def in_order(table: Table, cause: str, outcome: str) -> Table:
    """Take the rows for steps in time if neighbours are dependent in a way that bears on the effect, and no flag says how."""
    collection = table.collection
    if isinstance(table, Covariance) or collection.timed or collection.clusters is not None or not span_of(table):
        return table
    if not are_both_serial(table, table.names.index(cause), table.names.index(outcome)):
        return table
    return replace(table, collection=replace(collection, steps=np.arange(table.rows)))


def set_in(table: Table, names: Collection[str]) -> Mask:
    """Mark the rows in which an experiment set any of these variables."""
    if table.collection.intervened is None:
        return np.zeros(table.rows, dtype=np.bool_)
    return np.asarray(table.collection.intervened[[name in names for name in table.names]].any(axis=0))


def varying(column: Floats, clusters: NDArray[np.int64] | None) -> Mask | None:
    """Mark the rows of the clusters in which a column with no gaps varies, or return None if too few are such."""
    if clusters is None:
        return None
    first = column[np.unique(clusters, return_index=True)[1]]
    varies = np.bincount(clusters, column != first[clusters]) > 0
    return varies[clusters] if varies.sum() >= FEWEST_VARYING else None


def with_past(table: Table, x: int, others: Sequence[int]) -> tuple[Table, list[int], Mask]:
    """Add these variables' values in the row before, if the rows are one series whose past is not yet among them.

    Two series that merely drift are alike by chance, and their steps are not. Return the table, the new columns, and
    the rows that it keeps: those that have a past.
    """
    collection, unchanged = table.collection, (table, list[int](), np.ones(table.rows, dtype=np.bool_))
    if collection.steps is None or collection.clusters is not None or collection.lags:
        return unchanged
    follows = np.append(False, np.diff(collection.steps) == 1)
    rows = np.flatnonzero(follows)
    if not _changes_freely(table.values[x, rows - 1], table.values[x, rows]):
        return unchanged
    before = {lagged_name(table.names[v], 1): table.values[v, rows - 1] for v in (x, *others)}
    nominal = [lagged_name(table.names[v], 1) for v in (x, *others) if table.nominal[v] and table.levels[v] > 2]
    return *_extended(table.with_rows(rows), before, nominal), follows


def _changes_freely(before: Floats, now: Floats) -> bool:
    """Return whether what the last value leaves open is spread over many rows. A trend or one switch leaves too little."""
    pair = np.array([before, now])[:, ~np.isnan(before + now)]
    if pair.shape[1] < 3 * FEWEST_CHANGES or not np.ptp(pair, axis=1).all():
        return False
    before, now = (pair - pair.mean(axis=1, keepdims=True)) / np.ptp(pair, axis=1, keepdims=True)
    squares = np.square(now - before * (before @ now) / (before @ before))
    return bool(squares.sum() > NOISE * (now @ now) and squares.sum() ** 2 >= FEWEST_CHANGES * (squares @ squares))


def with_experiments(table: Table, x: int) -> tuple[Table, list[int]]:
    """Add which other variables were set in each row. Pooled experiments are otherwise a common cause of their targets."""
    if table.collection.intervened is None:
        return table, []
    others = np.packbits(np.delete(table.collection.intervened, x, axis=0), axis=0)
    experiment = np.unique(others, axis=1, return_inverse=True)[1].ravel()
    return _extended(table, {"the experiment": experiment.astype(float)}, ["the experiment"])


def with_means(
    table: Table, moving: Sequence[int], others: Sequence[int], rest: Sequence[int]
) -> tuple[Table, list[int]]:
    """Add the clusters' means of `moving` and `others`, if all of `moving` vary within clusters.

    A regression on them compares rows within clusters (Mundlak, 1978). Rows count if they are complete in `rest` too.
    """
    if table.collection.clusters is None:
        return table, []
    complete = ~np.isnan(table.values[[*moving, *others, *rest]]).any(axis=0)
    clusters = np.unique(table.collection.clusters[complete], return_inverse=True)[1]
    if any(varying(table.values[v, complete], clusters) is None for v in moving):
        return table, []
    means = {}
    for v in (*moving, *others):
        column = table.values[v, complete]
        if varying(column, clusters) is not None and not table.identifiers[v]:
            for at, line in enumerate(np.unique(column)[1:, None] == column if table.nominal[v] else [column]):
                whole = means[f"mean {at} of {table.names[v]}"] = np.full(table.rows, np.nan)
                whole[complete] = cluster_means(line.astype(float), clusters)
    return _extended(table, means)


def with_mates(table: Table, columns: Sequence[int]) -> tuple[Table, list[int]]:
    """Add each column's mean in the other rows of the cluster, so that an imputed cell is like its cluster."""
    clusters, means = table.collection.clusters, {}
    if clusters is None:
        return table, []
    for v in columns:
        seen = ~np.isnan(table.values[v])
        centred = np.where(seen, table.values[v] - table.values[v, seen].mean(), 0)
        mates = summed(seen.astype(float), clusters)[clusters] - seen
        means[f"mates of {table.names[v]}"] = (summed(centred, clusters)[clusters] - centred) / np.maximum(mates, 1)
    return _extended(table, means)


def _extended(table: Table, columns: Mapping[str, Floats], nominal: Collection[str] = ()) -> tuple[Table, list[int]]:
    """Put the columns that vary after the table's own, and return their numbers."""
    added = {name: column for name, column in columns.items() if np.fmin.reduce(column) < np.fmax.reduce(column)}
    if not added:
        return table, []
    size, values = len(table.names), np.array(list(added.values()))
    is_nominal = np.array([name in nominal for name in added])
    levels = [len(np.unique(column[~np.isnan(column)])) if name in nominal else 0 for name, column in added.items()]
    wider = replace(
        table,
        names=(*table.names, *added),
        values=np.vstack([table.values, values]),
        levels=np.append(table.levels, levels),
        nominal=np.append(table.nominal, is_nominal),
        constant=np.append(table.constant, np.zeros_like(is_nominal)),
        incomplete=np.append(table.incomplete, np.isnan(values).any(axis=1)),
        collection=replace(
            table.collection, intervened=None, past=np.append(table.collection.past, np.zeros_like(is_nominal))
        ),
    )
    return wider, list(range(size, size + len(added)))
