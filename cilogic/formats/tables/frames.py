"""A table of data from a text file, a workbook, a Parquet file or a statistics package's file."""

import csv
import warnings
from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

import pandas as pd

from cilogic.core.errors import InputError, option, suggestion
from cilogic.core.names import counted, listing
from cilogic.formats.tables.cells import MISSING_MARKS, decimal_marks
from cilogic.formats.tables.columns import DECIMAL_MARK, LABELS, NOTES, ROW_WORD, SPACED, with_named_index
from cilogic.formats.tables.layout import (
    Layout,
    decimal_mark,
    find_layout,
    is_number,
    layout_of,
    looks_like_data,
    rows_of,
)
from cilogic.formats.tables.lookalikes import ROW_NAMES
from cilogic.formats.tables.options import TableOptions
from cilogic.formats.text import open_text, reading

SAMPLED_LINES = 200
"""Enough for the rows of data to outnumber any title above them."""
SUMMARIES = ("total", "totals", "grand total", "sum", "mean")
"""What spreadsheets call a last row that sums up the others."""
READSTAT = {
    ".sav": ("an SPSS file", "read_sav"),
    ".zsav": ("an SPSS file", "read_sav"),
    ".por": ("an SPSS file", "read_por"),
    ".sas7bdat": ("a SAS file", "read_sas7bdat"),
    ".xpt": ("a SAS file", "read_xport"),
}
"""By ending, the function of pyreadstat. pandas' own reader of .xpt lacks version 8."""


def read_delimited(path: Path, options: TableOptions) -> pd.DataFrame:
    """Return the table in a text file, with each row under the number of its line."""
    try:
        with reading(path):
            with open_text(path) as lines:
                layout = find_layout(list(islice(lines, SAMPLED_LINES + (options.header_row or 0))), str(path), options)
            decimal = options.decimal_mark or decimal_mark(layout, str(path))
            frame = _named(_read_body(path, layout, decimal or ".", options.cluster), layout, str(path), options)
    except (csv.Error, pd.errors.ParserError) as error:
        raise InputError(f"{path}: cannot read it as a table: {error}. Check its quotation marks.") from None
    frame.attrs |= {DECIMAL_MARK: decimal, ROW_WORD: "line"}
    return frame


def _read_body(path: Path, layout: Layout, decimal: str, cluster: str | None) -> pd.DataFrame:
    width = len(layout.header)
    # pandas takes the start of a long first row for an index, and pads a short row with missing cells.
    uneven = any(len(cells) != width for _, cells in layout.sample)
    widest = _widest_row(path, layout) if uneven else width
    try:
        with open_text(path) as file:
            # `skiprows` would count a header with a quoted line break as one line.
            for _ in range(layout.line):
                file.readline()
            frame = pd.read_csv(
                file,
                sep=r"\s+" if layout.separator == " " else layout.separator,
                decimal=decimal,
                names=range(widest),
                index_col=False,
                # The clusters 1.1 and 1.10 are two.
                dtype={column: str for column, name in enumerate(layout.header) if name == cluster},
                na_values=MISSING_MARKS,
                keep_default_na=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                # Otherwise each chunk is typed by itself, and `01` is a number in one and a word in the next.
                low_memory=False,
            )
    except pd.errors.ParserError:
        _widest_row(path, layout)
        raise
    if not uneven and frame[width - 1].isna().any():
        _widest_row(path, layout)
    frame.index = pd.RangeIndex(layout.line + 1, layout.line + 1 + len(frame))
    return frame


def _widest_row(path: Path, layout: Layout) -> int:
    """Refuse a ragged row. Separators at the end of a line, with nothing after them, are harmless."""
    header, widest = layout.header, len(layout.header)
    with open_text(path) as lines:
        for line, cells in (row for row in rows_of(lines, layout.separator) if row[0] > layout.line):
            if any(header[len(cells) :]) or any(cells[len(header) :]):
                raise InputError(
                    f"{path}:{line}: this row has {counted(len(cells), 'cell')}, and the header on line {layout.line} has "
                    f"{len(header)}. It starts {cells[0][:30]!r}. "
                    "Add or remove cells, and quote any cell that holds the separator."
                )
            widest = max(widest, len(cells))
    return widest


def read_workbook(path: Path, options: TableOptions) -> pd.DataFrame:
    """Return the one sheet that holds a table, or the one that was asked for."""
    sheets = _read_binary(
        path,
        "an Excel workbook",
        pd.read_excel,
        sheet_name=None,
        header=None,
        dtype=object,
        engine="openpyxl",
        na_values=[""],
        keep_default_na=False,
    )
    if options.sheet is not None and options.sheet not in sheets:
        raise InputError(
            f"{option('sheet')}: {path} has no sheet {options.sheet!r}. {suggestion(options.sheet, sheets)}"
        )
    layouts = {}
    for name, sheet in sheets.items():
        sheet.index += 1
        head = sheet.dropna(how="all").head(SAMPLED_LINES + (options.header_row or 0))
        rows = [
            (line, ["" if pd.isna(cell) else str(cell).strip() for cell in cells]) for line, *cells in head.itertuples()
        ]
        layout = layout_of(rows, "", options.header_row)
        if options.sheet in (None, name) and layout and layout.sample:
            layouts[name] = layout
    if not layouts:
        raise InputError(
            f"{path}: found no table. A sheet needs a header, two or more columns, and one observation in each row."
        )
    if len(layouts) > 1:
        raise InputError(f"{path}: the sheets {listing(layouts)} each hold a table. Choose one with {option('sheet')}.")
    ((name, layout),) = layouts.items()
    # The marks are missing cells only below the header, where NA is no name.
    body = sheets[name].loc[layout.line + 1 :]
    frame = _named(body.mask(body.isin(MISSING_MARKS)).infer_objects(), layout, str(path), options)
    # Numbers kept as text share one decimal mark, which tells how to read 1.000 in another column.
    marks = decimal_marks(cell for cell in body.iloc[:50, :100].to_numpy().flat if isinstance(cell, str))
    if len(marks) == 1:
        frame.attrs[DECIMAL_MARK] = marks.pop()
    return frame


def read_parquet(path: Path, _: TableOptions) -> pd.DataFrame:
    return _numbered(_read_binary(path, "a Parquet file", pd.read_parquet))


def read_stata(path: Path, _: TableOptions) -> pd.DataFrame:
    """Codes and dates stay the numbers that Stata stores."""

    def read(file: BinaryIO) -> tuple[pd.DataFrame, dict[str, Any]]:
        with pd.read_stata(file, iterator=True, convert_categoricals=False, convert_dates=False) as reader:
            frame, sets = reader.read(), reader.value_labels()
            # The sets have names of their own, and no public method says which one a column takes.
            return frame, {name: sets[key] for name, key in zip(frame, reader._lbllist, strict=True) if key in sets}

    return _with_labels(*_read_binary(path, "a Stata file", read))


def read_spss_or_sas(path: Path, _: TableOptions) -> pd.DataFrame:
    """Codes and dates stay the numbers that are stored. The values that SPSS declares missing are."""
    kind, function = READSTAT[path.suffix.lower()]
    read = getattr(_extra("pyreadstat", path, kind), function)
    frame, about = _read_binary(path, kind, lambda file: read(file.name, disable_datetime_conversion=True))
    return _with_labels(frame, about.variable_value_labels)


def read_r(path: Path, options: TableOptions) -> pd.DataFrame:
    """Return the one data frame, or the one that was asked for. Factors keep their order, and dates R's numbers."""
    read = _extra("rdata", path, "an R file").read_rds
    stored = _read_binary(path, "an R file", read, default_encoding="utf-8")
    objects = stored if isinstance(stored, dict) else {path.stem: stored}
    frames = {str(name): frame for name, frame in objects.items() if isinstance(frame, pd.DataFrame)}
    if not frames:
        raise InputError(
            f"{path}: it holds no data frame. Convert a matrix or a table with `as.data.frame`, "
            "or save a network with `write.bif`."
        )
    if options.sheet is None and len(frames) > 1:
        raise InputError(f"{path}: it holds the data frames {listing(frames)}. Choose one with {option('sheet')}.")
    name = next(iter(frames)) if options.sheet is None else options.sheet
    if name not in frames:
        raise InputError(f"{option('sheet')}: {path} has no data frame {name!r}. {suggestion(name, frames)}")
    return _numbered(frames[name])


def _extra(package: str, path: Path, kind: str) -> ModuleType:
    try:
        return import_module(package)
    except ImportError:
        raise InputError(
            f'{path}: reading {kind} needs {package}. Run `pip install "cilogic[stats]"`, or export the table as CSV.'
        ) from None


def _with_labels(frame: pd.DataFrame, labels: dict[str, Any]) -> pd.DataFrame:
    frame = _numbered(frame)
    frame.attrs[LABELS] = labels
    return frame


def _numbered(frame: pd.DataFrame) -> pd.DataFrame:
    _keep_row_names(frame, frame.index)
    return _without_empty_rows(with_named_index(frame).set_axis(range(1, len(frame) + 1)))


def _keep_row_names(frame: pd.DataFrame, names: Iterable[object]) -> None:
    if len(frame) <= frame.shape[1]:
        frame.attrs[ROW_NAMES] = list(names)


def _without_empty_rows(frame: pd.DataFrame) -> pd.DataFrame:
    written_rows, frame = len(frame), frame.dropna(how="all")
    empty = written_rows - len(frame)
    frame.attrs[SPACED] = empty > 0
    # A few empty rows are layout. Many are observations that are missing.
    if empty > max(4, written_rows / 20):
        frame.attrs[NOTES] = [
            f"{empty:,} rows in which every cell is missing are left out, and the other {len(frame):,} rows are used."
        ]
    return frame


def _read_binary(path: Path, kind: str, reader: Callable[..., Any], **arguments: Any) -> Any:
    with reading(path), path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            return reader(file, **arguments)
        except MemoryError:
            raise
        except Exception as error:
            # A damaged file can make these readers raise nearly anything.
            cause = " ".join(str(error).split())[:160].rstrip(".")
            raise InputError(
                f"{path}: cannot read it as {kind}: {cause}. Save it again, or export it as CSV."
            ) from None


def _named(frame: pd.DataFrame, layout: Layout, place: str, options: TableOptions) -> pd.DataFrame:
    """Drop the empty rows and the unnamed columns, which must be empty or the row names, and put the header on."""
    header = layout.header
    numbered = len(header) > 2 and header == [str(number) for number in range(len(header))]
    if any(map(is_number, header)) and looks_like_data(layout) and not numbered and options.header_row is None:
        raise InputError(
            f"{place}:{layout.line}: the first row ({', '.join(header[:3])[:60]}) looks like data. "
            f"Add a header that names the columns, or pass {option('header_row', layout.line)} if these are the names."
        )
    frame = _without_empty_rows(frame)
    if len(frame):
        _refuse_summary(frame, place)
    for column in (column for column, name in enumerate(header) if not name and frame[column].notna().any()):
        if any(header[:column]) or not frame[column].is_unique:
            raise InputError(
                f"{place}:{layout.line}: column {column + 1} has data but no name. "
                f"Name it, or give the header's line with {option('header_row')}."
            )
        _keep_row_names(frame, frame[column])
    named = [column for column, name in enumerate(header) if name]
    return frame[named].set_axis([header[column] for column in named], axis="columns")


def _refuse_summary(frame: pd.DataFrame, place: str) -> None:
    for column, cell in frame.iloc[-1].items():
        if str(cell).strip(" :").lower() in SUMMARIES and (frame[column] == cell).sum() == 1:
            raise InputError(
                f"{place}:{frame.index[-1]}: the last row says {cell!r}, so it is no observation. Delete it."
            )
