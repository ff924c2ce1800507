"""Opens an input file of any kind."""

from pathlib import Path
from typing import Any

from cilogic.core.errors import InputError
from cilogic.formats import tetrad
from cilogic.formats.foreign import read_foreign
from cilogic.formats.model_file import parse_model
from cilogic.formats.table_options import TableOptions
from cilogic.formats.text import ENCODING, read_text, reading
from cilogic.sources.model import Model
from cilogic.sources.table import table_of

WORKBOOKS, PARQUET = (".xlsx", ".xlsm"), (".parquet", ".pq")


def read_model(path: Path, options: TableOptions) -> Model:
    ending = path.suffix.lower()
    if ending in (".xls", ".ods"):
        raise InputError(f"{path}: {ending} workbooks are not read. Save it as .xlsx or CSV.")
    if options.sheet is not None and ending not in WORKBOOKS:
        raise InputError(f"--sheet: {path} is no .xlsx workbook. Leave the option out.")
    if ending not in WORKBOOKS + PARQUET and (model := _read_other(path)):
        options.require_unused(str(path))
        return model
    from cilogic.formats import table_file

    if ending in WORKBOOKS + PARQUET:
        frame = table_file.read_workbook(path, options) if ending in WORKBOOKS else table_file.read_parquet(path)
        return frame_model(frame, str(path), options)
    frame, decimal = table_file.read_text_table(path, options)
    return frame_model(frame, str(path), options, decimal)


def _read_other(path: Path) -> Model | None:
    """Return the model in a text file, or None if it is to be read as a table."""
    if path.suffix.lower() == ".ci":
        return parse_model(read_text(path), str(path))
    with reading(path), path.open(encoding=ENCODING) as file:
        start = file.read(4096)
    if tetrad.is_knowledge(start):
        raise InputError(
            f"{path}: this is knowledge, with no facts of its own. Pass it with --knowledge, beside the data."
        )
    return read_foreign(path, start)


def frame_model(frame: Any, place: str, options: TableOptions, decimal: str | None = None) -> Model:
    names = [str(label) for label in frame.columns]
    kinds = options.kinds(names)
    if chosen := options.chosen("columns", names):
        frame = frame.iloc[:, [column for name in chosen for column, other in enumerate(names) if other == name]]
    return Model(tuple(chosen or names), place, table_of(frame, place, kinds, options.decimal_mark or decimal))
