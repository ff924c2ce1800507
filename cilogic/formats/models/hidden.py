"""The `latent` and `select` lines of a model file, and how they are told from the rows of a table."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cilogic.formats.models.distributions.probability_table import StatedTable, cells_in
from cilogic.formats.tokens import Line

Role = Literal["latent", "selection"]

_QUOTED = r'"(?:[^"\\]|\\.)*"'
VALUE = rf"""{_QUOTED}|'[^']*'|(?:[^\s,/()]|\s*/\s*)+"""
_CHOICE = rf"(?:{_QUOTED}|[^\s,=]+)\s*=\s*(?:{VALUE})"


class Hidden(NamedTuple):
    role: Role
    line: Line
    value: str | None = None
    """The value that is selected, as it was written."""


def read_hidden(keyword: str, line: Line) -> Iterator[tuple[str, Hidden]]:
    """Read the rest of a line that starts with `latent` or `select`."""
    while True:
        name, value = line.name(), None
        if keyword == "select" and line.take("="):
            value = line.take_text(VALUE) or line.fail(
                f"{line.text[:60]!r} lacks a value. Give a number or text, as in `select S = 1`."
            )
        yield name, Hidden("selection" if keyword == "select" else "latent", line, value)
        if not line.take(","):
            return


def is_row(line: Line, table: StatedTable) -> bool:
    """Whether a line under a table is one of its rows, whose first value may be the text `latent` or `select`."""
    if line.tokens[0].text.lower() not in ("latent", "select"):
        return True
    cells = cells_in(line)
    if re.fullmatch(rf"\w+\s+{_CHOICE}(?:\s*,\s*{_CHOICE})*", line.text):
        return line.tokens[1].text.strip('"') not in table.columns and len(cells) == len(table.columns) + 1
    return len(cells) > 1 and re.fullmatch(r"[-−+.\d][-−+.\d\s/eE%_]*", cells[-1]) is not None
