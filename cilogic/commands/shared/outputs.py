"""The files that a call writes beside its result. Each is refused before the work starts, if it is to be refused."""

import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from cilogic.commands.shared.inputs import PathLike
from cilogic.core.errors import InputError, require_choice
from cilogic.core.record import Result
from cilogic.discovery.outcome import Outcome
from cilogic.formats.graphs.writers import graph_writer
from cilogic.formats.output import writable, write_whole
from cilogic.report.pictures import scenes as pictures
from cilogic.report.pictures.figures import picture_format

Shown = TypeVar("Shown", bound=Result)

FILE_OPTIONS = ("source", "knowledge", "graph", "definitions", "questions")


class Outputs:
    """The report's command line gives the `source`, the call's own `flags`, the paths, and then its shared `options`."""

    def __init__(
        self,
        command: str,
        source: object,
        flags: Mapping[str, object],
        options: Mapping[str, object],
        *,
        plot: PathLike | None = None,
        style: str = "evidence",
        report: PathLike | None = None,
        output: PathLike | None = None,
    ) -> None:
        paths = {"plot": plot, "report": report, "output": output}
        require_choice("style", style, pictures.STYLES)
        if style == "plain" and plot is None:
            raise InputError("--style plain: it is a style of picture. Add --plot FILE, or leave it out.")
        styled = {"style": style if style == "plain" else None}
        self._command, self._arguments = command, {"source": source, **flags, **paths, **styled, **options}
        inputs = [value for name, value in self._each() if name in FILE_OPTIONS]
        self._paths = {name: writable(f"--{name}", path, inputs) for name, path in paths.items() if path is not None}
        if len({path.resolve() for path in self._paths.values()}) < len(self._paths):
            raise InputError(f"--{', --'.join(self._paths)}: two of these name one file. Give each its own.")
        self._kind = picture_format("--plot", str(self._paths["plot"])) if "plot" in self._paths else ""
        if "report" in self._paths and self._paths["report"].suffix.lower() not in (".html", ".htm"):
            raise InputError(
                f"--report: {str(self._paths['report'])!r} does not end in .html. Choose a name that does."
            )

    def require_room(self, variables: Sequence[str]) -> None:
        """Refuse variables that are too many for the picture, or whose names the graph's format cannot carry."""
        size, most = len(variables), pictures.MOST_VARIABLES
        if self._kind and size > most:
            raise InputError(f"--plot: {size} variables is past the limit of {most}. Use --output with a graph viewer.")
        if "output" in self._paths:
            graph_writer("--output", self._paths["output"], variables)

    def write_graph(self, outcome: Outcome, variables: Sequence[str]) -> list[str]:
        """Write `output`, or return the warning that says why not."""
        if (path := self._paths.get("output")) is None:
            return []
        if outcome.final_graph is None or outcome.uncertain:
            return [f"{self._arguments['output']} was not written, since no one skeleton with a graph is known."]
        writer = graph_writer("--output", path, variables)
        write_whole(path, writer(outcome.final_graph, outcome.source.names, pag=outcome.method.latent))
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

    def _each(self) -> Iterator[tuple[str, object]]:
        """Yield the arguments, with a flag once for each of several files."""
        for name, value in self._arguments.items():
            yield from (
                (name, one) for one in (value if name == "definitions" and isinstance(value, list) else [value])
            )

    def _command_line(self) -> str:
        """Return the command that repeats the call. An input from Python is shown by its type."""
        words = ["cilogic", self._command]
        for name, value in self._each():
            if value is not None and value is not False:
                words += [] if name == "source" else [f"--{name.replace('_', '-')}"]
                words += [] if value is True else [_shown(name, value)]
        return shlex.join(words)


def _shown(name: str, value: Any) -> str:
    if isinstance(value, str | int | float | os.PathLike):
        return str(Path(value) if isinstance(value, os.PathLike) else value)
    if isinstance(value, Iterable) and name not in FILE_OPTIONS:
        return ",".join(map(str, value))
    return f"<{type(value).__name__}>"
