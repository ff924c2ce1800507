"""The files that a call writes beside its result. Each is refused before the work starts, if it is to be refused."""

import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any, TypeVar

from cilogic.commands.shared.options import Saved
from cilogic.core.errors import InputError, flag, option
from cilogic.core.options import Declared, Options
from cilogic.core.record import Result
from cilogic.formats.graphs.writers import graph_writer
from cilogic.formats.output import writable, write_whole
from cilogic.graphs.graph import Graph
from cilogic.report.pictures import scenes as pictures
from cilogic.report.pictures.figures import picture_format

Shown = TypeVar("Shown", bound=Result)

FILES_READ = ("knowledge", "graph", "definitions", "questions")
FILES_WRITTEN = ("plot", "report", "output")


class Outputs:
    def __init__(self, command: str, options: Options) -> None:
        self._command, self._options = command, options
        given = options.changed()
        if "style" in given and "plot" not in given:
            raise InputError(
                f"{option('style', given['style'])}: it is a style of picture. Add {option('plot', 'FILE')}, or leave it out."
            )
        inputs = [value for one, value in self._each() if one.positional or one.name in FILES_READ]
        self._paths = {name: writable(option(name), given[name], inputs) for name in FILES_WRITTEN if name in given}
        if len({path.resolve() for path in self._paths.values()}) < len(self._paths):
            raise InputError(f"{', '.join(map(option, self._paths))}: two of these name one file. Give each its own.")
        self._kind = picture_format(option("plot"), str(self._paths["plot"])) if "plot" in self._paths else ""
        if "report" in self._paths and self._paths["report"].suffix.lower() not in (".html", ".htm"):
            raise InputError(
                f"{option('report')}: {str(self._paths['report'])!r} does not end in .html. Choose a name that does."
            )

    def require_room(self, variables: Sequence[str]) -> None:
        """Refuse variables that are too many for the picture, or whose names the graph's format cannot carry."""
        size, most = len(variables), pictures.MOST_VARIABLES
        if self._kind and size > most:
            viewer = f", and use {option('output')} with a graph viewer" if isinstance(self._options, Saved) else ""
            raise InputError(f"{option('plot')}: {size} variables is past the limit of {most}. Leave it out{viewer}.")
        if "output" in self._paths:
            self._writer = graph_writer(option("output"), self._paths["output"], variables)

    def write_graph(self, graph: Graph | None) -> list[str]:
        """Write `output`, for the variables that `require_room` was given, or return the warning that says why not."""
        path = self._paths.get("output")
        if path is None:
            return []
        if graph is None:
            return [f"{path} was not written, since no one skeleton with a graph is known."]
        write_whole(path, self._writer(graph))
        return []

    def write(
        self,
        result: Shown,
        picture: Callable[[Shown, str], bytes] | None = None,
        page: Callable[[Shown, str], str] | None = None,
    ) -> None:
        if picture and self._kind:
            write_whole(self._paths["plot"], picture(result, self._kind))
        if page and "report" in self._paths:
            write_whole(self._paths["report"], page(result, self._command_line()))

    def _each(self) -> Iterator[tuple[Declared, object]]:
        """Yield the options that were given, with a flag once for each of several files."""
        given = self._options.changed()
        for one in self._options.declared():
            if one.name in given:
                value = given[one.name]
                values = value if one.name == "definitions" and isinstance(value, list) else [value]
                yield from zip(repeat(one), values)

    def _command_line(self) -> str:
        """Return the command that repeats the call. An input from Python is shown by its type."""
        words = ["cilogic", self._command]
        for one, value in self._each():
            if not one.positional:
                words.append(flag(one.name))
            if value is not True:
                words.append(_shown(one, value))
        return shlex.join(words)


def _shown(one: Declared, value: Any) -> str:
    if isinstance(value, str | int | float | os.PathLike):
        return str(Path(value) if isinstance(value, os.PathLike) else value)
    if isinstance(value, Iterable) and not one.positional and one.name not in FILES_READ:
        return ",".join(map(str, value))
    return f"<{type(value).__name__}>"
