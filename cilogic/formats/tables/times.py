"""The column of `--time`, as numbers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError
from cilogic.formats.tables.cells import as_numbers
from cilogic.formats.tables.missing import Codes

if TYPE_CHECKING:
    import pandas


def times_in(
    column: "pandas.Series", place: str, row_word: str, decimal: str | None, marks: Sequence[str]
) -> NDArray[np.float64]:
    times = as_numbers(column, place, "continuous", decimal, Codes({}), [])[0]
    if np.isnan(times).any():
        raise InputError(f"{place}, {row_word} {column.index[np.isnan(times).argmax()]}: the time is missing.")
    return times


def without_weekends(times: NDArray[np.float64]) -> NDArray[np.float64]:
    return times
