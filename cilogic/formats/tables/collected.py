"""The columns that say how the rows were collected: their cluster, their time, and what an experiment set."""

import re
from collections.abc import Collection as Container
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError, option, suggestion
from cilogic.data.collection import Collection
from cilogic.data.table import Table
from cilogic.formats.tables.cells import MISSING_MARKS, word_of
from cilogic.formats.tables.options import TableOptions, name_list
from cilogic.formats.tables.series import in_time, row_place

if TYPE_CHECKING:
    import pandas

PASSIVE = ("none", "-", "obs", "observational", "control")
"""What people write for a row in which nothing was set. A column of that name comes first."""


def collected(table: Table, frame: "pandas.DataFrame", place: str, options: TableOptions, decimal: str | None) -> Table:
    """Return the table with its collection. `frame` has the same rows, and all the columns of the input."""
    cluster, time, intervened = options.cluster, options.time, options.intervened
    blank = {*MISSING_MARKS, *options.missing_marks}
    collection = Collection(cluster_column=cluster, time_column=time, intervened_column=intervened)
    if cluster is not None:
        collection = replace(collection, clusters=_clusters(frame[cluster], table, place, blank))
    if intervened is not None:
        collection = replace(collection, intervened=_intervened(frame[intervened], table, place, blank))
    table = replace(table, collection=collection)
    if options.timed:
        table = in_time(table, frame, place, options, decimal)
    _require_clusters(table, place)
    _require_passive_rows(table, place)
    return table


def _cells(column: "pandas.Series", blank: Container[str]) -> tuple[NDArray[np.intp], list[str]]:
    """Return each row's code, and the text of each code. That of a missing cell is empty."""
    if column.dtype == object:
        column = column.map(lambda cell: _joined(cell) if isinstance(cell, list | tuple | set | np.ndarray) else cell)
    codes, distinct = column.factorize() if column.dtype != object else column.map(_text, "ignore").factorize()
    texts = [_text(cell) for cell in distinct]
    return codes, [*("" if text in blank else text for text in texts), ""]


def _text(cell: object) -> str:
    return word_of(cell) if isinstance(cell, float) else str(cell).strip()


def _joined(names: Container[object]) -> str:
    return ",".join('"' + str(name).replace('"', '""') + '"' for name in names)


def _clusters(column: "pandas.Series", table: Table, place: str, blank: Container[str]) -> NDArray[np.int64]:
    codes, texts = _cells(column, blank)
    empty = np.array([not text for text in texts])[codes]
    if empty.any():
        raise InputError(
            f"{row_place(table, place, int(empty.argmax()))}: the cluster in {column.name[:60]!r} is missing. "
            "Fill it in, or delete the row."
        )
    same = np.unique(np.array(texts[:-1]), return_inverse=True)[1]
    return np.unique(same[codes], return_inverse=True)[1]


def _intervened(column: "pandas.Series", table: Table, place: str, blank: Container[str]) -> NDArray[np.bool_]:
    codes, texts = _cells(column, blank)
    known = [name for name in (*table.names, *table.left_out) if name != column.name]
    chosen = np.zeros((len(table.names), len(texts)), dtype=np.bool_)
    for code, text in enumerate(texts):
        names = _targets(text, known)
        if unknown := [name for name in names if name not in known]:
            raise InputError(
                f"{row_place(table, place, int((codes == code).argmax()))}: {column.name[:60]!r} says that "
                f"{unknown[0][:60]!r} was set, and there is no such variable. {suggestion(unknown[0], known)} "
                "A cell names the variables that were set, split by commas, and is empty if none was."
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
    if always := table.named(
        (collection.intervened | np.isnan(table.values)).all(axis=1) & collection.intervened.any(axis=1)
    ):
        raise InputError(
            f"{option('intervened', collection.intervened_column)}: {always[0][:60]!r} is set in every row of {place}, "
            "so no row shows what causes it. Add rows in which it was only observed. Or, if it was set at random, "
            f"take its name out of that column, and say with {option('knowledge')} that nothing causes it."
        )
