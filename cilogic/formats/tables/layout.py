"""Where a table's header is, and what separates its cells, judged from its first rows."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cilogic.core.errors import InputError, option
from cilogic.formats.tables.cells import MISSING_MARKS, decimal_marks, number_in, refuse_two_readings
from cilogic.formats.tables.options import SEPARATORS, TableOptions

Row = tuple[int, list[str]]
"""A line's number, and its cells."""


class Layout(NamedTuple):
    separator: str
    line: int
    """The number of the header's last line."""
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


class _Doubt(NamedTuple):
    """What speaks against a separator, the gravest first."""

    mostly_ragged: bool
    weak: bool
    """Spaces and commas turn up in titles, in names and in numbers, so a reading by them must do better."""
    unexplained_lines: int


def find_layout(lines: Sequence[str], place: str, options: TableOptions) -> Layout:
    """Take the separator that leaves the fewest lines unexplained."""
    if not any(line.strip(" \t\n,;") for line in lines):
        raise InputError(f"{place}: the file is empty. It needs a header, and one observation in each row.")
    readings: list[tuple[_Doubt, Layout]] = []
    for separator in options.separators:
        rows = list(rows_of(lines, separator))
        if layout := layout_of(rows, separator, options.header_row):
            readings.append((_doubt(layout, len(rows)), layout))
    if not readings:
        raise InputError(
            f"{place}: found no table in {lines[0].strip()[:60]!r}. A table needs a header and two or more columns, "
            "split by commas, semicolons, tabs or spaces. A model file's name ends in .ci."
        )
    least = min(doubt for doubt, _ in readings)
    best, *rivals = (layout for doubt, layout in readings if doubt == least)
    # Between a tab and anything else, or where one reading gives only numbers, nobody would be in doubt.
    obvious = best.separator == "\t" or not best.sample or all(map(is_number, filter(None, best.sample[0][1])))
    if rivals and not (obvious or least.mostly_ragged or least.weak):
        first, second = (word for word, mark in SEPARATORS.items() if mark in (best.separator, rivals[0].separator))
        raise InputError(
            f"{place}: both a {first} and a {second} split every row evenly. "
            f"Say which, as in {option('separator', first)}."
        )
    return best


def _doubt(layout: Layout, rows: int) -> _Doubt:
    ragged = sum(len(cells) != len(layout.header) for _, cells in layout.sample)
    mixed = layout.separator == "\t" and _mixes_blanks(layout)
    weak = mixed or layout.separator == " " or (layout.separator == "," and _cuts_numbers(layout))
    return _Doubt(ragged > rows / 2, weak, layout.line + ragged + mixed)


def _cuts_numbers(layout: Layout) -> bool:
    """Whether the commas are decimal ones, so that cutting at them leaves pieces such as `5;2` and `5 -2`."""
    pieces = [cell.replace(";", " ").split() for _, cells in layout.sample[:5] for cell in cells[1:-1]]
    return bool(pieces) and all(len(words) > 1 and words[0].isdigit() for words in pieces)


def _mixes_blanks(layout: Layout) -> bool:
    """Whether spaces separate cells too, so that cutting at tabs alone loses the header or leaves numbers joined."""
    short = (" ".join(cells).split() for _, cells in layout.sample if len(cells) < len(layout.header))
    joined = any(len(words) == len(layout.header) and all(map(is_number, words)) for words in short)
    # A header that is one name short would otherwise make row names of a column of measurements.
    first = layout.sample[0][1][0] if layout.sample else ""
    measured = is_number(first) and not first.isdigit()
    unsplit = measured and not layout.header[0] and len(" ".join(layout.header).split()) == len(layout.header)
    return joined or unsplit or (layout.line > 1 and looks_like_data(layout))


def looks_like_data(layout: Layout) -> bool:
    """Whether each name in the header is a number, marks a missing cell, or comes again in its own column."""
    return all(
        name in MISSING_MARKS or is_number(name) or any(cells[v : v + 1] == [name] for _, cells in layout.sample)
        for v, name in enumerate(layout.header)
    )


def layout_of(rows: Sequence[Row], separator: str, header_row: int | None) -> Layout | None:
    """Find the header below any title: the first row with a name for each column, R's column of row names aside."""
    rows = [row for row in rows if row[0] >= (header_row or 0)]
    if not rows:
        return None
    width = Counter(len(cells) for _, cells in reversed(rows)).most_common(1)[0][0]
    used = {column for _, cells in rows[len(rows) // 2 :] for column, cell in enumerate(cells[:width]) if cell}
    for place, (line, cells) in enumerate(rows):
        named = {column for column, cell in enumerate(cells) if cell}
        below = list(rows[place + 1 :])
        if 1 < len(cells) == len(named) == width - 1 and below and _lacks_row_names(below):
            return Layout(separator, line, ["", *cells], below)
        if header_row:
            return Layout(separator, line, cells, below) if len(named) > 1 else None
        full = len(named) >= max(2, len(used) - 1) and (len(cells) >= width or not _starts_table(below, width))
        if full and not _is_title(line, cells, below, separator, width):
            return Layout(separator, line, cells, below)
    return None


def _starts_table(rows: Sequence[Row], width: int) -> bool:
    return bool(rows) and not any(map(is_number, rows[0][1])) and len(rows[0][1]) >= width - 1


def _lacks_row_names(below: Sequence[Row]) -> bool:
    """R's write.table leaves the column of row names out of the header. The next row is then data, not a header."""
    firsts = [cells[0] for _, cells in below]
    return len(set(firsts)) == len(firsts) and any(map(is_number, below[0][1]))


def _is_title(line: int, cells: list[str], below: Sequence[Row], separator: str, width: int) -> bool:
    """Whether a row as wide as the table stands above its real header. Otherwise a second row of words is an error."""
    if len(below) < 2:
        return False
    (next_line, words), (_, first) = below[:2]
    names = set(filter(None, words))
    if any(map(is_number, words)) or len(names) < max(2, width - 1):
        return False
    if len(cells) > width and (separator == " " or next_line > line + 1):
        return True
    unlike_a_header = (
        len(set(filter(None, cells))) != len(names) or any(map(is_number, cells)) or cells[0].startswith("#")
    )
    return any(map(is_number, first)) and (unlike_a_header or separator == " " or next_line > line + 1)


def is_number(cell: str) -> bool:
    return number_in(cell, ".") is not None or number_in(cell, ",") is not None


def decimal_mark(layout: Layout, place: str) -> str | None:
    """Return the decimal mark, if the first rows show it."""
    cells = [cell for _, row in layout.sample[:50] for cell in row[:100]]
    marks = decimal_marks(cells)
    if not marks and layout.separator == ";":
        # Where semicolons separate, a point groups thousands as often as not.
        for column in zip(*(row for _, row in layout.sample), strict=False):
            refuse_two_readings(column, place)
    return marks.pop() if len(marks) == 1 else None
