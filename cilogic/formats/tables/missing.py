"""Codes for a missing cell: those that the user names, and those that the numbers give away."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cilogic.core.names import listing

_NINES = [10.0**digits - less for digits in range(2, 10) for less in (1, 2, 3)]
_USUAL = np.outer([1, -1], [9, 99.9, 99.99, 999.9, 999.99, 9999.9, 777, 888, 7777, 8888, *_NINES]).ravel()
USUAL_CODES = np.union1d(_USUAL, _USUAL.astype(np.float32))
"""What surveys write for no answer, also as Stata and Parquet keep it, in single precision."""
FEWEST_OTHER_CELLS = 10
"""Fewer numbers do not show how far a column spreads."""
FIRST_ROWS = 32
"""A glance at so many settles most columns, which spares a pass over a large table."""


@dataclass
class Codes:
    """The codes of `--missing`, for one reading of one table."""

    numbers: dict[str, float | None]
    """Each code as it was written, with its value if it is a number."""
    seen: set[str] = field(default_factory=set)

    def match(self, cell: object, value: float | None) -> bool:
        matching = [
            code for code, number in self.numbers.items() if cell == code or (number is not None and value == number)
        ]
        self.seen.update(matching)
        return bool(matching)

    def blank(self, values: NDArray[np.float64], numeric: NDArray[np.bool_]) -> None:
        """Put NaN for the codes, in the columns that `numeric` marks."""
        for code, number in self.numbers.items():
            if number is not None:
                # Stata and Parquet often keep -99.9 in single precision.
                single = float(np.float32(number)) if abs(number) < 1e6 else number
                cells = ((values == number) | (values == single)) & numeric[:, None]
                if cells.any():
                    values[cells] = np.nan
                    self.seen.add(code)

    def warnings(self) -> Iterator[str]:
        if unseen := [code for code in self.numbers if code not in self.seen]:
            yield f"--missing: no cell holds {listing(unseen)}."


def may_hold_codes(
    values: NDArray[np.float64], low: NDArray[np.float64], high: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """Mark the columns whose least or greatest number is a usual code, unless their first rows show that it belongs."""
    marks = np.isin(low, USUAL_CODES) | np.isin(high, USUAL_CODES)
    head, low, high = values[marks, :FIRST_ROWS], low[marks], high[marks]
    head[np.isin(head, USUAL_CODES)] = np.nan
    least, most = np.fmin.reduce(head, axis=1), np.fmax.reduce(head, axis=1)
    marks[marks.copy()] = ~(np.maximum(least - low, high - most) <= most - least) | ((low < 0) & (least >= 0))
    return marks


def unnamed_codes(columns: Iterable[tuple[str, NDArray[np.float64]]]) -> Iterator[str]:
    """Warn of numbers such as -999 that stand apart from the rest of their column."""
    found = {name: codes for name, column in columns if (codes := _apart(column))}
    if found:
        marks = list(dict.fromkeys(f"{code:.15g}" for codes in found.values() for code in codes))
        yield (
            f"{' and '.join(marks)} {'stand' if marks[1:] else 'stands'} apart from the other numbers in {listing(found)}, "
            f"as a code for a missing cell would. Read as numbers, such codes can make false edges. "
            f"If the cells are missing, pass --missing={','.join(marks)}."
        )


def _apart(column: NDArray[np.float64]) -> Sequence[float]:
    """Return the usual codes that are farther from the other numbers than those spread, or are the only negatives."""
    coded = np.isin(column, USUAL_CODES)
    rest = column[~coded & ~np.isnan(column)]
    if len(rest) < FEWEST_OTHER_CELLS or rest.min() == rest.max():
        return []
    low, high = rest.min(), rest.max()
    return [
        round(float(code), 2)
        for code, times in zip(*np.unique(column[coded], return_counts=True), strict=True)
        if (max(low - code, code - high) > high - low or code < 0 <= low) and (times > 1 or abs(code) > 9)
    ]
