"""Where a table's header is, and what separates its cells, judged from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cilogic.core.errors import InputError
from cilogic.sources.table import MISSING_MARKS

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
Row = tuple[int, list[str]]
"""A line's number, and its cells."""

_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?")


class Layout(NamedTuple):
    separator: str
    line: int
    """The number of the header's line."""
    header: list[str]
    sample: list[Row]
    """The first rows of data."""


def rows_of(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Yield the rows that hold anything."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield reader.line_num, [cell.strip() for cell in cells]


def find_layout(lines: Sequence[str], place: str) -> Layout:
    """Take the separator that leaves the fewest lines unexplained; between equals, the one least likely in text."""
    readings: list[tuple[bool, int, int, Layout]] = []
    for separator in SEPARATORS.values():
        rows = list(rows_of(lines, separator))
        if not rows:
            raise InputError(f"{place}: the file is empty. It needs a header, and one observation in each row.")
        if layout := layout_of(rows, separator):
            ragged = sum(len(cells) != len(layout.header) for _, cells in layout.sample)
            # Spaces turn up in titles and inside cells, so they are the separator only if nothing else is.
            readings.append((separator == " ", layout.line + ragged, len(readings), layout))
    if not readings:
        raise InputError(
            f"{place}: found no table in {lines[0].strip()[:60]!r}. A table needs a header and two or more columns, "
            "split by commas, semicolons, tabs or spaces. A model file's name ends in .ci."
        )
    return min(readings)[-1]


def layout_of(rows: Sequence[Row], separator: str) -> Layout | None:
    """Find the header below any title: the first row with a name for each column, R's column of row names aside."""
    width = Counter(len(cells) for _, cells in reversed(rows)).most_common(1)[0][0]
    used = {column for _, cells in rows[len(rows) // 2 :] for column, cell in enumerate(cells[:width]) if cell}
    for place, (line, cells) in enumerate(rows):
        named = {column for column, cell in enumerate(cells) if cell}
        below = list(rows[place + 1 :])
        if len(cells) >= width and len(named) >= max(2, len(used) - 1) and not cells[0].startswith("# "):
            return Layout(separator, line, cells, below)
        if 1 < len(cells) == len(named) == width - 1 and below and _names_no_first_column(below):
            return Layout(separator, line, ["", *cells], below)
    return None


def _names_no_first_column(below: Sequence[Row]) -> bool:
    """R's write.table leaves the column of row names out of the header. The next row is then data, not a header."""
    firsts = [cells[0] for _, cells in below]
    return len(set(firsts)) == len(firsts) and any(is_number(cell) or cell in MISSING_MARKS for cell in below[0][1])


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def decimal_mark(layout: Layout) -> str:
    """Return "," if the sampled numbers have commas and no points."""
    numbers = [cell for _, cells in layout.sample for cell in cells[:200] if is_number(cell)]
    return "," if any("," in cell for cell in numbers) and not any("." in cell for cell in numbers) else "."
