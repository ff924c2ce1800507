"""The files that a call writes beside its result. Each is refused before the work starts, if it is to be refused."""

import os
import shlex
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from cilogic.api.inputs import PathLike
from cilogic.core.errors import InputError
from cilogic.formats.output import writable, write_whole
from cilogic.report import pictures
from cilogic.report.figures import picture_format
from cilogic.report.wording import Document

FILE_OPTIONS = ("source", "knowledge", "graph", "definitions", "questions")


class Outputs:
    """Takes a call's arguments by name, and acts on `plot`, `report` and `output`."""

    def __init__(self, command: str, arguments: Mapping[str, Any]) -> None:
        self._arguments = {name: value for name, value in arguments.items() if name != "options"} | arguments.get(
            "options", {}
        )
        self._command = command
        inputs = [self._arguments.get(name) for name in FILE_OPTIONS]
        wanted: dict[str, PathLike] = {
            name: arguments[name] for name in ("plot", "report", "output") if arguments.get(name) is not None
        }
        self.paths = {name: writable(f"--{name}", path, inputs) for name, path in wanted.items()}
        if len({path.resolve() for path in self.paths.values()}) < len(self.paths):
            raise InputError(f"--{', --'.join(self.paths)}: two of these name one file. Give each its own.")
        self._kind = picture_format("--plot", str(self.paths["plot"])) if "plot" in self.paths else ""
        if "report" in self.paths and self.paths["report"].suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--report: {str(self.paths['report'])!r} does not end in .html. Choose a name that does.")

    def require_drawable(self, size: int) -> None:
        if self._kind and size > pictures.MOST_VARIABLES:
            raise InputError(
                f"--plot: {size} variables is past the limit of {pictures.MOST_VARIABLES}. Use --output with a graph viewer."
            )

    def write(
        self,
        document: Callable[[], Document],
        picture: Callable[[Document, str], bytes] | None = None,
        page: Callable[[Document, str], str] | None = None,
    ) -> None:
        if picture and self._kind:
            write_whole(self.paths["plot"], picture(document(), self._kind))
        if page and "report" in self.paths:
            write_whole(self.paths["report"], page(document(), self._command_line()))

    def _command_line(self) -> str:
        """Return the command that repeats the call. An input from Python is shown by its type."""
        words = ["cilogic", self._command]
        for name, value in sorted(self._arguments.items(), key=lambda item: item[0] != "source"):
            if value is not None and value is not False:
                words += [] if name == "source" else [f"--{name.replace('_', '-')}"]
                words += [] if value is True else [_shown(name, value)]
        return shlex.join(words)


def _shown(name: str, value: Any) -> str:
    if isinstance(value, str | int | float | os.PathLike):
        return str(Path(value) if isinstance(value, os.PathLike) else value)
    return (
        ",".join(map(str, value))
        if name not in FILE_OPTIONS and isinstance(value, Iterable)
        else f"<{type(value).__name__}>"
    )
