"""The column of `--time`, as numbers whose differences are even where the steps are."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError
from cilogic.formats.tables.cells import decimal_marks, number_in
from cilogic.formats.tables.dates import days_in

FEWEST_WORKING_DAYS = 15
"""Mere numbers must skip two in every seven for three weeks to pass for the dates that Stata and R store."""

_YEAR = r"((?:1[6-9]|2[0-2])\d\d)"
_SPELLINGS = (
    (rf"{_YEAR}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])", r"\1-\2-\3"),
    (rf"{_YEAR}(0[1-9]|1[0-2])", r"\1-\2"),
    (rf"{_YEAR}[- ]?M(\d\d?)", r"\1-\2"),
    (rf"(\d\d?)[-/]{_YEAR}", r"\2-\1"),
    (rf"{_YEAR}[- ]([a-z]{{3,9}})", r"\2 \1"),
    (rf"{_YEAR}[-: ]Q([1-4])", r"\1Q\2"),
    (rf"Q([1-4])[-/ ]?{_YEAR}", r"\2Q\1"),
    (r"(\d\d?:\d\d)", r"\1:00"),
)
"""How agencies, Stata and R write a period, and the same as `days_in` reads it. Only in a time is 202401 a month."""
_NUMBERED = re.compile(r"(\D*[^\d-])(\d+)")


def times_in(cells: Sequence[str], place_of: Callable[[int], str], decimal: str | None) -> NDArray[np.float64]:
    """Read the distinct cells of a column as dates, numbers or numbered words. `place_of` says where one stands.

    >>> times_in(["wave 10", "wave 9"], str, None), times_in(["1970M02", "1970M01"], str, None)
    (array([10.,  9.]), array([31.,  0.]))
    """
    texts, doubts = _respelt(cells), list[str]()
    mark = decimal or min(decimal_marks(texts), default=".")
    times = [number_in(text, mark) for text in texts]
    days = days_in(texts, "", doubts) if None in times else None
    if doubts:
        raise InputError(
            f"{place_of(0)}: dates such as {cells[0][:60]!r} have more than one reading. Write them as 2024-12-31."
        )
    for at, time in enumerate(days or times):
        if time is None or not np.isfinite(time):
            raise InputError(
                f"{place_of(at)}: {cells[at][:60]!r} is no time. Write a number, or a date such as 2024-12-31."
            )
    return without_weekends(np.array(days or times), dated=days is not None)


def _respelt(cells: Sequence[str]) -> list[str]:
    for pattern, plain in _SPELLINGS:
        whole = re.compile(pattern, re.IGNORECASE)
        if all(map(whole.fullmatch, cells)):
            return [whole.sub(plain, cell) for cell in cells]
    if all(map(_NUMBERED.fullmatch, cells)) and len({_NUMBERED.sub(r"\1", cell) for cell in cells}) == 1:
        return [_NUMBERED.sub(r"\2", cell) for cell in cells]
    return list(cells)


def without_weekends(times: NDArray[np.float64], dated: bool) -> NDArray[np.float64]:
    """Count working days, if the times are whole days and two neighbouring days of the week never occur.

    >>> without_weekends(np.array([4.0, 5, 6, 7, 8, 11]), dated=True)
    array([0., 1., 2., 3., 4., 5.])
    """
    since = times - times.min()
    days = np.round(since)
    # Summer time moves a local midnight by an hour.
    whole = np.allclose(since, days, rtol=0, atol=1.1 / 24 if dated else 0) and len(set(days)) == len(set(times))
    if not whole or not (dated or len(times) >= FEWEST_WORKING_DAYS):
        return times
    worked = np.isin(np.arange(7), days % 7)
    if worked.sum() != 5 or not (~worked & ~np.roll(worked, 1)).any():
        return times
    return np.asarray(days // 7 * 5 + (np.cumsum(worked) - 1)[(days % 7).astype(np.intp)])
