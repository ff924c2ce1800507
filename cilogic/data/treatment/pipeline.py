"""The steps in their order, and the sentence that says what they did."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from cilogic.core.names import listing, printable
from cilogic.data.experiments import one_setting
from cilogic.data.table import Covariance, Table
from cilogic.data.treatment.levels import scaled
from cilogic.data.treatment.logistic import joined_by_curves
from cilogic.data.treatment.skew import far_from_normal, ranked
from cilogic.data.treatment.wild import wild_cells, wild_rows

FEWEST_ROWS = 50
"""Fewer cannot tell one reading from another."""
MOST_NAMED, MOST_ROWS_NAMED = 4, 20
"""So many columns and rows keep the sentence short. The result lists every row."""


@dataclass(frozen=True)
class Treatment:
    table: Table
    """What the tests and scores see."""
    as_read: Table
    """The same rows, with the values that the user gave."""
    line: str = ""
    """What was done, in one sentence. Empty if nothing was."""
    set_aside: tuple[int | str, ...] = ()
    """The wild rows, by their names."""
    surcharges: Mapping[tuple[int, int], float] = field(default_factory=dict)
    """By pair, what a linear score would gain from an edge that only stands for two logistic curves."""
    dependence: str = ""
    """How dependent rows were allowed for, in one sentence. Empty if they are independent."""


def treat(given: Table) -> Treatment:
    """Set wild rows aside, rank skewed numbers, and put levels on a scale. A Gaussian table costs one pass."""
    if isinstance(given, Covariance) or given.rows < FEWEST_ROWS:
        return Treatment(given, given)
    raw = table = given
    wild, skewed = np.zeros(given.rows, dtype=np.bool_), _skewed(given)
    if skewed.any():
        wild = wild_cells(given, skewed) & _passive(given)
        raw = given.without(wild)
        table, skewed = ranked(raw, _skewed(raw))
        together = wild_rows(table) & _passive(table)
        wild[~wild] = together
        raw, table = raw.without(together), table.without(together)
    table, in_order, reordered = scaled(table)
    surcharges = joined_by_curves(table)
    curved = np.isin(np.arange(len(table.names)), list(surcharges))

    rows = tuple(given.row_name(row) for row in np.flatnonzero(wild).tolist())
    steps = {
        "by rank, being far from normal": skewed,
        "as ordered levels": in_order,
        "as levels on one scale, in an order found from the data": reordered,
        "by logistic curves": curved,
    }
    read = [f"{listing(table.named(columns), MOST_NAMED)} {how}" for how, columns in steps.items() if columns.any()]
    parts = [f"read {'; '.join(read)}"] if read else []
    if rows:
        parts.insert(0, _set_aside(rows, given.row_word))
    line = "; ".join(parts)
    return Treatment(table, raw, line and f"{line[0].upper()}{line[1:]}.", rows, surcharges)


def _skewed(table: Table) -> NDArray[np.bool_]:
    """Mark the numbers that are far from normal. Any walk looks so, and is judged by its steps."""
    table = one_setting(table)
    marks = far_from_normal(table)
    walks = [v for v in np.flatnonzero(marks) if np.diff(table.values[v]).var() < table.values[v].var()]
    if walks:
        steps = table.only(np.array(walks))
        marks[walks] = far_from_normal(replace(steps, values=np.diff(steps.values, prepend=steps.values[:, :1])))
    return marks


def _passive(table: Table) -> NDArray[np.bool_]:
    """Mark the rows in which nothing was set. An experiment may go far from all other rows on purpose."""
    intervened = table.collection.intervened
    return np.ones(table.rows, dtype=np.bool_) if intervened is None else np.asarray(~intervened.any(axis=0))


def _set_aside(rows: tuple[int | str, ...], word: str) -> str:
    named = ", ".join(printable(str(row)[:40]) for row in rows[:MOST_ROWS_NAMED])
    rest = f" and {len(rows) - MOST_ROWS_NAMED:,} more" if len(rows) > MOST_ROWS_NAMED else ""
    return f"set aside {word}{'s' if len(rows) > 1 else ''} {named}{rest}, far from all other rows"
