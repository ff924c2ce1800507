"""Cells that arrive as text: which are numbers, which are missing, and which are levels."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError, option
from cilogic.data.table import MOST_INTEGER_LEVELS
from cilogic.formats.tables.dates import days_in, days_of
from cilogic.formats.tables.missing import Codes
from cilogic.formats.tables.options import ColumnType

if TYPE_CHECKING:
    import pandas

MISSING_MARKS = ("", "NA", "<NA>", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?", "*", ".")
"""How R, pandas, Excel, SQL, the UCI repository, Tetrad, SAS and Stata write a missing cell."""
SAMPLED_CELLS = 2000
"""So many distinct cells are enough to show a column's decimal mark, and reading each one twice is slow."""

_LETTERED_MARK = re.compile(r"\.[a-zA-Z_]")
"""Stata's and SAS's further kinds of missing number. Among words, `.c` is a word."""
_NUMBER_BY_MARK = {
    mark: re.compile(
        rf"([-+]?(?:(?:[1-9]\d{{0,2}}(?:[{other} ']\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?)", re.ASCII
    )
    for mark, other in (".,", ",.")
}


def number_in(cell: str, decimal: str) -> float | None:
    """Read a number as spreadsheets show it.

    >>> [number_in(cell, ".") for cell in ("1,234.5", "(2)", "−3", "4%", "1,5")]
    [1234.5, -2.0, -3.0, 4.0, None]
    """
    text = unicodedata.normalize("NFKC", cell).strip().lower().replace("−", "-").strip("$€£% ")
    if negative := re.fullmatch(r"\(([\d., ]+)\)|([\d., ]+)-", text):
        text = "-" + (negative[1] or negative[2])
    if text.lstrip("+-") in ("inf", "infinity"):
        return math.inf
    if not _NUMBER_BY_MARK[decimal].fullmatch(text):
        return None
    return float(re.sub("[, ']" if decimal == "." else "[. ']", "", text).replace(",", "."))


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Return the decimal marks that some cell can be read with, and with no other: `0,5` but not `1,500`."""
    readings = (
        [mark for mark in ".," if number_in(cell, mark) is not None] for cell in cells if "." in cell or "," in cell
    )
    return {marks[0] for marks in readings if len(marks) == 1}


def as_numbers(
    column: "pandas.Series", place: str, kind: ColumnType | None, decimal: str | None, missing: Codes, notes: list[str]
) -> tuple[NDArray[np.float64], tuple[str, ...] | None]:
    """Return a column of a non-numeric type as numbers, and if those are only codes, the levels that they stand for.

    Levels keep a pandas category's order. Otherwise numbers and dates come first, by value, and then words.
    """
    import pandas as pd

    try:
        codes, distinct = pd.factorize(column)
    except (TypeError, NotImplementedError):
        raise InputError(
            f"{place}: column {column.name[:60]!r} holds lists or records, and a cell must be one value. "
            f"Split it into columns, or choose the others with {option('columns')}."
        ) from None
    # pandas gives a missing cell the code -1, which picks the entry that is added last.
    if column.dtype.kind in "mM" and kind != "categorical" and len(distinct) > 2:
        return np.append(days_of(distinct), math.nan)[codes], None
    cells: list[Any] = [
        value if isinstance(value, Real | Decimal) and not isinstance(value, bool) else str(value).strip()
        for value in distinct
    ]
    cells = [math.nan if cell in MISSING_MARKS else cell for cell in cells]
    if missing.numbers:
        numbers = _numbers(cells, decimal or ".")
        cells = [math.nan if missing.match(cell, number) else cell for cell, number in zip(cells, numbers, strict=True)]
    category = isinstance(column.dtype, pd.CategoricalDtype)
    as_levels = kind == "categorical" or (kind is None and category)
    texts = [cell for cell in cells if isinstance(cell, str)][:SAMPLED_CELLS]
    mark = decimal or "." if as_levels else _decimal_mark(texts, decimal, f"{place}, column {column.name[:60]!r}")
    numbers = _numbers(cells, mark)
    days = days_in(cells, column.name, [] if as_levels else notes) if None in numbers else None
    numbers = days or numbers
    if category and column.cat.ordered and kind == "continuous" and not _has_numbers(numbers):
        numbers = [
            rank if isinstance(cell, str) else math.nan for cell, rank in zip(cells, distinct.codes, strict=True)
        ]
    # Two dates are the same as levels or as numbers, and as levels they keep their text.
    if not as_levels and not (days and len(texts) == 2 and kind is None):
        if None in numbers and _has_numbers(numbers):
            lettered = [isinstance(cell, str) and _LETTERED_MARK.fullmatch(cell) for cell in cells]
            numbers = [math.nan if blank else number for blank, number in zip(lettered, numbers, strict=True)]
        strays = np.flatnonzero(np.array([number is None for number in numbers] + [False])[codes])
        if not len(strays):
            return np.array([*numbers, math.nan])[codes], None
        if kind == "continuous" or _is_a_slip(numbers, len(strays), len(codes)):
            raise _not_a_number(column, strays[0], place, "dates" if days else "numbers")
    words = levels_of([word_of(cell) for cell in cells], column.name, notes)
    places = distinct.codes if category else [math.inf if number is None else number for number in numbers]
    ordered = sorted((at, word) for at, word in zip(places, words, strict=True) if word)
    rank = {word: code for code, word in enumerate(dict.fromkeys(word for _, word in ordered))}
    return np.array([rank.get(word, math.nan) for word in words] + [math.nan])[codes], tuple(rank)


def _numbers(cells: Iterable[Any], decimal: str) -> list[float | None]:
    return [number_in(cell, decimal) if isinstance(cell, str) else float(cell) for cell in cells]


def _has_numbers(numbers: Iterable[float | None]) -> bool:
    return any(number is not None and not math.isnan(number) for number in numbers)


def _not_a_number(column: "pandas.Series", row: int, place: str, held: str) -> InputError:
    advice = f"Correct it, or name it with {option('missing')} if it marks a missing cell"
    if row == 0:
        advice += f"; delete a row of units, or give the header's line with {option('header_row')}"
    return InputError(
        f"{place}, row {column.index[row]}: column {column.name[:60]!r} holds {held}, but this cell is "
        f"{str(column.iloc[row])[:60]!r}. {advice}. If it is a level, pass the column to {option('categorical')}."
    )


def _decimal_mark(cells: list[str], decimal: str | None, place: str) -> str:
    """Take the table's mark, unless the column's own cells can be read only with the other."""
    marks = decimal_marks(cells)
    if decimal and (decimal in marks or not marks):
        return decimal
    if len(marks) == 1:
        return marks.pop()
    refuse_two_readings(cells, place)
    return "."


def refuse_two_readings(column: Sequence[str], place: str) -> None:
    """Refuse a column whose marks could all group thousands. Points are doubted only beside whole numbers."""
    marked = [cell for cell in column if ("," in cell or "." in cell) and number_in(cell, ",") is not None]
    commas, wholes = any("," in cell for cell in marked), any(cell.lstrip("-").isdigit() for cell in column)
    if marked and (commas or wholes) and not decimal_marks(column):
        raise InputError(
            f"{place}: {marked[0][:60]!r} has two readings, {number_in(marked[0], '.'):g} and {number_in(marked[0], ','):g}. "
            f"Say which mark is the decimal one, with {option('decimal', 'point')} or {option('decimal', 'comma')}."
        )


def _is_a_slip(cells: list[float | None], strays: int, rows: int) -> bool:
    """Tell a word in a numeric column (12.5, n.d.) from levels that are partly numbers (2, 4, more)."""
    numbers = [cell for cell in cells if cell is not None and not math.isnan(cell)]
    measured = len(numbers) > MOST_INTEGER_LEVELS or any(not number.is_integer() for number in numbers)
    return bool(numbers) and strays < rows / 2 and (measured or strays <= max(1, rows // 100))


def word_of(cell: Any) -> str:
    if isinstance(cell, str):
        return unicodedata.normalize("NFKC", cell)
    return "" if math.isnan(cell) else f"{float(cell):.17g}"


def levels_of(words: list[str], name: str, notes: list[str]) -> list[str]:
    """Merge the spellings of true and false. Other levels can differ by case alone (Aa, aa), so they get a warning."""
    if all(word.lower() in ("true", "false", "") for word in words):
        return [word.lower() for word in words]
    spellings = defaultdict(set)
    for word in filter(None, words):
        spellings[word.casefold().rstrip(".")].add(word)
    alike = next((sorted(group) for group in spellings.values() if len(group) > 1), None)
    if alike:
        notes.append(
            f"Column {name!r} has levels that differ only in letter case or a full stop ({alike[0]!r}, {alike[1]!r}). "
            "They count as different levels; spell them alike if they are one."
        )
    return words
