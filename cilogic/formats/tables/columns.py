"""From a DataFrame to a table: which columns are numbers, and which are levels."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError
from cilogic.core.names import in_name_order, listing, split_lag
from cilogic.data.collection import lagged_name
from cilogic.data.table import MOST_INTEGER_LEVELS, Table
from cilogic.formats.graphs.bnlearn import arrows_model
from cilogic.formats.tables.cells import MISSING_MARKS, as_numbers, number_in, word_of
from cilogic.formats.tables.collected import collected
from cilogic.formats.tables.counts import cases_of, find_counts, require_room
from cilogic.formats.tables.labels import (
    Labels,
    labelled,
    labels_in_use,
    names_many_levels,
    non_answers,
    without_missing,
)
from cilogic.formats.tables.lookalikes import listed_arrows, refuse_matrix, refuse_pairs
from cilogic.formats.tables.missing import FIRST_ROWS, Codes, may_hold_codes, unnamed_codes
from cilogic.formats.tables.options import ColumnType, TableOptions
from cilogic.sources.model import Model

if TYPE_CHECKING:
    import pandas

DECIMAL_MARK, NOTES, LABELS = "cilogic.decimal", "cilogic.notes", "cilogic.labels"
"""Where a frame's `attrs` keep the decimal mark that its file shows, what its reader has to say, and its codes' labels."""
ROW_WORD = "cilogic.row_word"
"""Where they say that its index holds the lines of a file."""
SPACED = "cilogic.spaced"
"""Where they say that its index skips the empty rows of a file."""
SAFE_SIZE = 1e100
"""Squares and products of numbers between this and its inverse stay inside the range of a float."""

_ROW_NUMBER = re.compile(r"(?:.*[_. ])?id|index|obs|row(?:[_. ]?(?:names?|number))?|unnamed: 0|\.\.\.1", re.I)


def with_named_index(frame: "pandas.DataFrame") -> "pandas.DataFrame":
    """Make a column of each level of the index that has a name, unless it is one already."""
    levels = [level for level, name in enumerate(frame.index.names) if name is not None and name not in frame.columns]
    return frame.reset_index(levels, allow_duplicates=True) if levels else frame


def frame_model(frame: "pandas.DataFrame", place: str, options: TableOptions) -> Model:
    """Return a DataFrame's cases, or the graph whose arrows it lists."""
    frame, attrs = with_named_index(frame), frame.attrs
    names = [str(label) for label in frame.columns]
    frame = frame.set_axis(names, axis="columns")
    kinds, chosen = options.kinds(names), options.chosen("columns", names)
    counts, roles = options.counts, options.roles(names)
    stated_as_cases = bool(kinds or roles or options.lags)
    if not stated_as_cases:
        refuse_matrix(frame, place)
    # pandas copies them at every step.
    frame.attrs = {}
    wanted = {split_lag(name)[0] for name in options.needed} if options.lags else options.needed
    needed = [name for name in names if name in wanted]
    variables = chosen or needed or names
    _require_cases(frame, [*variables, *roles], place)
    frame = frame.loc[:, ~frame.columns.duplicated()]
    named = {*chosen, *kinds, *needed, *roles}
    counters = _row_counters(frame, named)
    frame = frame.drop(columns=counters)
    notes: list[str] = list(attrs.get(NOTES, ()))
    decimal = options.decimal_mark or attrs.get(DECIMAL_MARK)
    if not stated_as_cases:
        if arrows := listed_arrows(frame[chosen] if chosen else frame, place):
            return arrows_model(arrows, place)
        refuse_pairs(frame, place)
    if counts is None and not options.timed:
        counts = find_counts(frame, place, named, decimal or ".", notes)
    if unused := [name for name in variables if name in counters]:
        notes.append(f"Left out, since they only count the rows: {listing(unused)}. To keep one, name it in --columns.")
    describing = {*counters, *roles, counts}
    variables = [name for name in variables if name not in describing or name in needed]
    if not variables:
        raise InputError(f"{place}: no variable is left beside {listing(roles)}, which only describes the rows.")
    cases = None
    if counts is not None:
        cases = cases_of(frame, counts, place, decimal or ".")
        require_room(cases, len(variables), place)
        frame, cases = frame[cases > 0], cases[cases > 0]
        _require_cases(frame, variables, place)
    table = _table(frame[variables], place, kinds, decimal, options.missing_marks, attrs.get(LABELS, {}), notes)
    table = replace(
        table,
        row_names=frame.index.to_numpy(),
        row_word=attrs.get(ROW_WORD, "row"),
        left_out=in_name_order(set(names) - set(variables)),
        guessed=frozenset(variables) - kinds.keys(),
    )
    if options.intervened in attrs.get(LABELS, {}):
        frame = frame.replace({options.intervened: attrs[LABELS][options.intervened]})
    table = collected(table, frame, place, options, decimal, attrs.get(SPACED, False))
    if cases is not None:
        table = table.with_rows(np.arange(table.rows).repeat(cases))
    held = set(table.names)
    with_lags = (lagged_name(name, lag) for lag in range(options.lags + 1) for name in variables)
    return Model(tuple(name for name in with_lags if name in held), place, table)


def _require_cases(frame: "pandas.DataFrame", used: Sequence[str], place: str) -> None:
    times = Counter(frame.columns)
    if repeated := [name for name in used if times[name] > 1]:
        raise InputError(f"{place}: two columns are named {repeated[0][:60]!r}. Give each column its own name.")
    if not used or not len(frame):
        raise InputError(f"{place}: the table has no rows of data. Put one observation in each row, under a header.")


def _row_counters(frame: "pandas.DataFrame", kept: Collection[str | None]) -> list[str]:
    """Return the columns that run 0, 1, … or 1, 2, …, or that hold any such run and are named as identifiers are.

    Years and ranks are variables, and so is a counter without which no pair would be left.
    """
    rows, counters = len(frame), []
    for name, first, last in zip(frame.columns, frame.iloc[0].tolist(), frame.iloc[-1].tolist(), strict=True):
        by_name = _ROW_NUMBER.fullmatch(name)
        numbers = isinstance(first, Real) and isinstance(last, Real)
        by_start = numbers and rows > MOST_INTEGER_LEVELS and (first, last) in ((0, rows - 1), (1, rows))
        if name not in kept and (by_name or by_start) and frame[name].dtype.kind in "iuf":
            column = frame[name].to_numpy(dtype=np.float64, na_value=np.nan)
            column = np.sort(column) if by_name else column
            if rows > 2 and column[-1] == column[0] + rows - 1 and (np.diff(column) == 1).all():
                counters.append(name)
    return counters if frame.shape[1] - len(counters) > 1 else []


def _table(
    frame: "pandas.DataFrame",
    place: str,
    kinds: Mapping[str, ColumnType],
    decimal: str | None,
    marks: Sequence[str],
    labels: Mapping[str, Labels],
    notes: list[str],
) -> Table:
    """Type the columns of a DataFrame. Text, booleans, and integers with at most 10 values are categorical.

    `kinds` are the types that the user stated, and `marks` are further codes for a missing cell.
    """
    names = in_name_order(frame.columns)
    order = frame.columns.get_indexer(names)
    frame, kinds = frame.copy(deep=False), dict(kinds)
    missing = Codes({mark: number_in(mark, "," if "," in mark else ".") for mark in marks if mark not in MISSING_MARKS})
    labels = {name: labels_in_use(frame[name], labels[name]) for name in names if name in labels}
    for name, own in labels.items():
        frame[name] = without_missing(frame[name], own, missing)
        if names_many_levels(frame[name], own):
            kinds.setdefault(name, "categorical")
    dtypes = frame.dtypes.iloc[order]
    coded = np.array([dtype.kind not in "iuf" or kinds.get(name) == "categorical" for name, dtype in dtypes.items()])
    ranked = np.array([bool(getattr(dtype, "ordered", False)) and name not in kinds for name, dtype in dtypes.items()])
    words, units = dict[str, tuple[str, ...]](), dict[str, float]()
    for v in np.flatnonzero(coded):
        frame[names[v]], found = as_numbers(frame[names[v]], place, kinds.get(names[v]), decimal, missing, notes)
        coded[v] = found is not None
        if found:
            words[names[v]] = found
    values = frame.to_numpy(dtype=np.float64, na_value=np.nan).T[order]
    missing.blank(values, ~coded)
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
    suspects = np.flatnonzero(~coded & may_hold_codes(values, low, high))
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
            levels[v] = _count_levels(values[v], low[v], high[v], bool(coded[v]))
    answers = {}
    for name, own in labels.items():
        at = names.index(name)
        present = words.get(name) or [word_of(code) for code in np.unique(values[at]) if not np.isnan(code)]
        answers[name] = {code: own[code] for code in own if word_of(code) in present}
        if levels[at]:
            words[name] = labelled(present, own)
    notes += non_answers(answers)
    nominal = coded & ~ranked
    return Table(names, values, levels, nominal, ~(low < high), incomplete, tuple(notes), labels=words, units=units)


def _count_levels(column: NDArray[np.float64], low: float, high: float, coded: bool) -> int:
    if coded:
        return 0 if np.isnan(high) else int(high) + 1
    if (np.floor(column) < column).any():
        return 0
    if high - low < MOST_INTEGER_LEVELS:
        # A few comparisons are much quicker than the sort that np.unique does.
        return len({low, high}) + sum(bool((column == low + step).any()) for step in range(1, int(high - low)))
    count = int(np.count_nonzero(~np.isnan(np.unique(column))))
    return count if count <= MOST_INTEGER_LEVELS else 0
