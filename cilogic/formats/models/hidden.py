"""The `latent` and `select` lines of a model file."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from cilogic.formats.tokens import Line

Role = Literal["latent", "selection"]

_QUOTED = r'"(?:[^"\\]|\\.)*"'
VALUE = rf"""{_QUOTED}|'[^']*'|(?:[^\s,/()]|\s*/\s*)+"""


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
