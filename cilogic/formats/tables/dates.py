"""Dates and times, which are read as days since the start of 1970."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas

_DAYS = ("%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d%b%Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p", ":%H:%M:%S")
FORMATS = (*(day + time for day in _DAYS for time in _TIMES), "%b %Y", "%B %Y", "%H:%M:%S")
"""What spreadsheets, Stata and SAS write besides ISO 8601, with a space for each of the marks between the parts."""
TRIED_CELLS = 50
"""So many cells show which formats are worth trying on a whole column."""
FARTHEST = 135_000
"""Days from 1970, to about 1600 and 2340. Beyond that, `4711-10` is more likely a code."""

_DATE = re.compile(r"\d{4}[-/.qQ]\d|.*(?:\d[-/., ] ?|[a-zA-Z][-. ]?)\d{4}\b|\d\d?:\d\d:\d\d$")
_SHORT_YEAR = re.compile(r"\d\d?([-/.])(?:\d\d?|[a-zA-Z]{3})\1\d\d")


def days_of(times: "pandas.Index") -> NDArray[np.float64]:
    """Return moments or durations in days."""
    import pandas as pd

    if times.dtype.kind == "M":
        spans = pd.DatetimeIndex(pd.to_datetime(times, utc=True)).tz_convert(None).to_numpy() - np.datetime64(0, "s")
    else:
        spans = pd.TimedeltaIndex(times).to_numpy()
    return np.asarray(spans / np.timedelta64(1, "D"), dtype=np.float64)


def days_in(cells: Sequence[Any], name: str, notes: list[str]) -> list[float | None] | None:
    """Read cells of which most are dates, with None for the others. If that would be a guess, leave a note instead.

    >>> days_in(["31/01/1970", "1/2/1970", "soon"], "day", [])
    [30.0, 31.0, None]
    """
    texts = [cell for cell in cells if isinstance(cell, str)]
    tried = texts[:TRIED_CELLS]
    dated = sum(bool(_DATE.match(text)) for text in tried) > len(tried) / 2
    readings = _best_readings(texts) if dated else []
    doubtful = any(not np.array_equal(readings[0], other, equal_nan=True) for other in readings[1:])
    if doubtful or (tried and all(map(_SHORT_YEAR.fullmatch, tried))):
        notes.append(
            f"Column {name!r} is read as text, since dates such as {texts[0][:30]!r} have more than one reading. "
            "Write them as 2024-12-31, and they are numbers."
        )
    if doubtful or not readings:
        return None
    days = {text: None if np.isnan(day) else day for text, day in zip(texts, readings[0].tolist(), strict=True)}
    # Only NaN differs from itself. Any other number is a stray among dates.
    return [days.get(cell) if cell == cell else cell for cell in cells]


def _best_readings(texts: list[str]) -> list[NDArray[np.float64]]:
    """Return the days by each format that reads the most cells, if that is over half of them."""
    iso = [re.sub(r"(?<=^\d{4})[qQ]([1-4])$", lambda quarter: f"-{3 * int(quarter[1]) - 2:02}", text) for text in texts]
    readings = [_parsed(iso, "ISO8601")]
    if np.isnan(readings[0]).any():
        spaced = [re.sub(r"[-/., ]+", " ", text) for text in texts]
        readings += [
            _parsed(spaced, form) for form in FORMATS if np.isfinite(_parsed(spaced[:TRIED_CELLS], form)).any()
        ]
    read = [int(np.isfinite(days).sum()) for days in readings]
    return [days for days, count in zip(readings, read, strict=True) if count == max(read) > len(texts) / 2]


def _parsed(texts: list[str], form: str) -> NDArray[np.float64]:
    import pandas as pd

    # pandas takes these two words for the present moment, whatever the format.
    texts = ["" if text in ("now", "today") else text for text in texts]
    days = days_of(pd.to_datetime(texts, format=form, errors="coerce", utc=True))
    return np.where(np.abs(days) < FARTHEST, days, np.nan)
