"""A table of data from a text file, by way of pandas."""

import csv
import warnings
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from cilogic.core.errors import InputError
from cilogic.formats.table_layout import Layout, decimal_mark, find_layout, is_number, rows_of
from cilogic.formats.text import ENCODING, reading
from cilogic.sources.table import MISSING_MARKS

SAMPLED_LINES = 200


def read_frame(path: Path) -> Any:
    """Return the table, with each row under the number of its line."""
    try:
        with reading(path):
            with path.open(encoding=ENCODING) as lines:
                layout = find_layout(list(islice(lines, SAMPLED_LINES)), str(path))
            return _named(_read_body(path, layout), layout, str(path))
    except (csv.Error, pd.errors.ParserError) as error:
        raise InputError(f"{path}: cannot read it as a table: {error}. Check its quotation marks.") from None


def _read_body(path: Path, layout: Layout) -> Any:
    width = len(layout.header)
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                path,
                encoding=ENCODING,
                sep=r"\s+" if layout.separator == " " else layout.separator,
                decimal=decimal_mark(layout),
                skiprows=layout.line,
                names=range(width),
                na_values=MISSING_MARKS,
                keep_default_na=False,
                skipinitialspace=True,
                skip_blank_lines=False,
            )
    except pd.errors.ParserError:
        _refuse_ragged(path, layout)
        raise
    # pandas pads a short row with missing cells, and takes the start of a long first row for an index.
    if frame[width - 1].isna().any() or any(len(cells) != width for _, cells in layout.sample):
        _refuse_ragged(path, layout)
    frame.index = pd.RangeIndex(layout.line + 1, layout.line + 1 + len(frame))
    return frame


def _refuse_ragged(path: Path, layout: Layout) -> None:
    with path.open(encoding=ENCODING) as lines:
        for line, cells in rows_of(lines, layout.separator):
            if line > layout.line and len(cells) != len(layout.header) and any(layout.header[len(cells) :] or [True]):
                raise InputError(
                    f"{path}:{line}: this row has {len(cells)} cells, and the header on line {layout.line} has "
                    f"{len(layout.header)}. Add or remove cells, and quote any cell that holds the separator."
                )


def _named(frame: Any, layout: Layout, place: str) -> Any:
    """Drop the empty rows and columns and the row names, and put the header on."""
    header = layout.header
    if all(map(is_number, filter(None, header))) and header != [str(n) for n in range(max(3, len(header)))]:
        raise InputError(
            f"{place}:{layout.line}: the first row holds only numbers ({', '.join(header[:3])}), so it looks like data. "
            "Add a header that names the columns."
        )
    frame = frame.dropna(how="all")
    unnamed = [column for column, name in enumerate(header) if not name and frame[column].notna().any()]
    for column in unnamed:
        if any(header[:column]) or not frame[column].is_unique:
            raise InputError(f"{place}:{layout.line}: column {column + 1} has data but no name. Name it in the header.")
    named = [column for column, name in enumerate(header) if name]
    return frame[named].set_axis([header[column] for column in named], axis="columns")
