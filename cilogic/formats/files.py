"""Opens an input file of any kind."""

from pathlib import Path
from typing import Any

from cilogic.core.errors import InputError
from cilogic.formats import tetrad
from cilogic.formats.model_file import build_model, parse_model
from cilogic.formats.text import ENCODING, read_text, reading
from cilogic.sources.model import Model
from cilogic.sources.table import table_of


def read_model(path: Path) -> Model:
    if path.suffix.lower() == ".ci":
        return parse_model(read_text(path), str(path))
    with reading(path), path.open(encoding=ENCODING) as file:
        start = file.read(4096)
    if tetrad.is_graph(start):
        return build_model(tetrad.read_graph(read_text(path), str(path)))
    if tetrad.is_knowledge(start):
        raise InputError(
            f"{path}: this is knowledge, with no facts of its own. Pass it with --knowledge, beside the data."
        )
    from cilogic.formats.table_file import read_frame

    return frame_model(read_frame(path), str(path))


def frame_model(frame: Any, place: str) -> Model:
    return Model(tuple(str(label) for label in frame.columns), place, table_of(frame, place))
