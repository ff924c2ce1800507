"""Tables in which each row stands for so many cases, as R's `as.data.frame(table(...))` gives them."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError, option
from cilogic.data.table import MOST_INTEGER_LEVELS
from cilogic.formats.tables.cells import number_in

if TYPE_CHECKING:
    import pandas

MOST_CELLS = 50_000_000
"""Each case gets a row of its own, and so many cells take 400 MB."""
TABULATED = ("Freq", "_freq")
"""What R's tables and Stata's `contract` call their counts."""
EXPECTED_REPEATS = 5
"""Where cases would give so many pairs of equal rows, they give none less than one time in a hundred."""
MOST_UNNAMED_ROWS = 10_000
"""A longer table is searched for counts only if a column's name suggests them, which spares a pass over it."""
LEAST_UNNAMED_COUNT = 10
"""With no such name, smaller numbers are more likely codes."""

_COUNT = re.compile(
    r"n|nn|(?:(?:n|num|no)[_. ])?(?:counts?|freqs?|frequency|frequencies|cases|number|obs)|_freq_?", re.I
)
_SHARE = re.compile(r"percent(?:age)?|pct|prop(?:ortion)?|share|%|cum[_. ]?(?:freq|pct|percent).*", re.I)
_MARGINS = ("Sum", "Total", "All")
"""The level that R's `addmargins`, spreadsheets and pandas add for a margin."""


def find_counts(
    frame: "pandas.DataFrame", place: str, variables: Collection[str], decimal: str, notes: list[str]
) -> str | None:
    """Return the column that is unmistakably counts, if any. The user has named `variables` as such.

    An experiment with one run for each setting has the same shape, so the column's name decides: the counts are
    taken, or the table is refused, or it gets a note.
    """
    names: list[str] = [name for name in frame.columns if not _SHARE.fullmatch(name)]
    named = sorted(filter(_COUNT.fullmatch, names), key=lambda name: name in TABULATED)
    if len(names) < 2 or not (named or len(frame) <= MOST_UNNAMED_ROWS):
        return None
    name = (named or names)[-1]
    if name in variables:
        return None
    counts = _numbers(frame[name], decimal)
    mostly_whole = _are_counts(counts).mean() > 0.5 and np.nanmax(counts) >= (2 if named else LEAST_UNNAMED_COUNT)
    if not (mostly_whole or name in TABULATED):
        return None
    keys = frame[[other for other in names if other != name]]
    repeating = _would_repeat(keys)
    # Among many categories few cases are alike, so the table's shape says little, and only the name is left.
    if not (repeating or (named and mostly_whole and _are_categories(keys, name in TABULATED))):
        return None
    as_cases = f"Each row is read as one case. If {name} counts cases, pass --counts {name}."
    if keys.astype(str).duplicated().any():
        # The rows of a table of counts repeat once one of its columns is deleted.
        if name in TABULATED and mostly_whole and np.nanmax(counts) >= LEAST_UNNAMED_COUNT:
            notes.append(as_cases)
        return None
    if repeating and name in TABULATED and len(names) == frame.shape[1]:
        notes.append(
            f"Each row is read as the number of cases in {name}, as with --counts {name}. "
            f"If it is a variable, pass --continuous {name}."
        )
        return name
    if named and (repeating or name in TABULATED):
        raise InputError(
            f"{place}: {name!r} looks like counts of cases, since no two rows agree in all the other columns. "
            f"If so, pass {option('counts', name)}. If each row is one case, pass {option('continuous', name)}."
        )
    # A factor of a balanced design, such as the subject, takes each of its values equally often.
    times = np.unique(counts, return_counts=True)[1]
    if _are_counts(counts).all() and not 1 < times.min() == times.max():
        notes.append(as_cases)
    return None


def _would_repeat(keys: "pandas.DataFrame") -> bool:
    """Whether cases with these columns' shares would often be alike."""
    rows = len(keys)
    # A full cross of the levels gives (rows - 1) / 2 pairs, so a small table is asked for less.
    pairs, enough, varying = rows * (rows - 1) / 2, min(EXPECTED_REPEATS, (rows - 1) / 3), 0
    for _, column in keys.items():
        shares = column.astype(str).value_counts(normalize=True, dropna=False)
        pairs *= (shares**2).sum()
        varying += len(shares) > 1
        if pairs < enough:
            return False
    return varying > 1


def _are_categories(keys: "pandas.DataFrame", tabulated: bool) -> bool:
    """Beside a name that only counts have, a column may have many levels, and may be the only one."""
    if keys.shape[1] == 1:
        return tabulated
    most = len(keys) / 2 if tabulated else min(MOST_INTEGER_LEVELS, len(keys) / 2)
    return all(column.astype(str).nunique() <= most for _, column in keys.items())


def cases_of(frame: "pandas.DataFrame", name: str, place: str, decimal: str) -> NDArray[np.int64]:
    """Return how many cases each row stands for."""
    counts = _numbers(frame[name], decimal)
    if (bad := np.flatnonzero(~_are_counts(counts))).size:
        cell = "empty" if frame[name].isna().iloc[bad[0]] else repr(str(frame[name].iloc[bad[0]])[:60])
        raise InputError(
            f"{place}, row {frame.index[bad[0]]}: the count in {name[:60]!r} is {cell}. "
            "A count is a whole number of cases, 0 or more; shares and weights will not do."
        )
    if not counts.any():
        raise InputError(f"{place}: no count in {name[:60]!r} is above 0, so there are no cases. Check the column.")
    for other in frame.select_dtypes(exclude="number"):
        margin = frame[other].isin(_MARGINS).to_numpy()
        if counts[margin].sum() == counts[~margin].sum():
            raise InputError(
                f"{place}, row {frame.index[margin][0]}: {frame[other][margin].iloc[0]!r} in {other[:60]!r} adds up "
                "the other rows, so its cases would count twice. Delete the rows of totals."
            )
    return np.minimum(counts, MOST_CELLS + 1).astype(np.int64)


def require_room(cases: NDArray[np.int64], columns: int, place: str) -> None:
    if cases.sum() * columns > MOST_CELLS:
        raise InputError(
            f"{place}: the counts add up to more than {MOST_CELLS // columns:,} cases, which with {columns} columns is "
            f"the limit of {MOST_CELLS:,} cells. Choose fewer with {option('columns')}, or count a sample of the cases."
        )


def _numbers(column: "pandas.Series", decimal: str) -> NDArray[np.float64]:
    if column.dtype.kind in "iuf":
        return np.asarray(column.to_numpy(dtype=np.float64, na_value=np.nan))
    cells = [str(cell) for cell in column]
    numbers = {cell: number_in(cell, decimal) for cell in set(cells)}
    return np.array([numbers[cell] for cell in cells], dtype=np.float64)


def _are_counts(numbers: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.asarray(np.isfinite(numbers) & (numbers >= 0) & (np.floor(numbers) == numbers))
