"""Opens an input file of any kind."""

from pathlib import Path
from typing import Any

from cilogic.formats.model_file import parse_model
from cilogic.formats.text import read_text
from cilogic.sources.model import Model
from cilogic.sources.table import table_of


def read_model(path: Path) -> Model:
    if path.suffix.lower() == ".ci":
        return parse_model(read_text(path), str(path))
    from cilogic.formats.table_file import read_frame

    return frame_model(read_frame(path), str(path))


def frame_model(frame: Any, place: str) -> Model:
    return Model(tuple(str(label) for label in frame.columns), place, table_of(frame, place))
