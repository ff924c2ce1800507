"""What the commands that read the definition language share."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cilogic.commands.shared.inputs import PathLike
from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, option, suggestion
from cilogic.core.names import printable
from cilogic.core.options import Help, Timed
from cilogic.formats.text import read_text
from cilogic.logic.library import read_definitions
from cilogic.logic.syntax import Definition
from cilogic.verify.algorithms.recorded import Recorded
from cilogic.verify.algorithms.subject import Named, Subject, subject_of


@dataclass(frozen=True, kw_only=True)
class Defining(Timed):
    definitions: Annotated[
        PathLike | Iterable[PathLike] | None, Help("Your own definitions, in one file or several.", "FILE.cil…")
    ] = None
    algorithm: Annotated[
        Named | None,
        Help("What `recovers(G)` runs: one of ours, or your own Python function.", "NAME|FILE.py:FUNCTION"),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.definitions, str | os.PathLike | None):
            object.__setattr__(self, "definitions", list(dict.fromkeys(self.definitions)))

    @property
    def definition_files(self) -> list[PathLike]:
        return [self.definitions] if isinstance(self.definitions, str | os.PathLike) else list(self.definitions or ())

    def subject(self, clock: Clock) -> Subject | None:
        """Return the algorithm, if one was given. This runs a user's file."""
        return None if self.algorithm is None else subject_of(self.algorithm, clock)

    def own_definitions(self, names: Sequence[str] | None = None) -> dict[str, Definition]:
        """Read the files in order. Each may use the earlier ones, but not replace what they define.

        With an `algorithm`, the first definition is `recovers`, which runs it on `names`, or else on X1, X2, …
        """
        subject = self.subject(Clock(self.time_limit))
        own = {"recovers": Recorded(subject, names).definition} if subject else {}
        for path in self.definition_files:
            for name, definition in read_definitions(read_text(Path(path)), str(path), own).items():
                if own.setdefault(name, definition) is not definition:
                    definition.place.fail(f"{name!r} is already defined, at {own[name].place}. Choose another name.")
        return own


def cautions_in(definitions: Iterable[Definition]) -> tuple[str, ...]:
    """Return the lines that go before any answer that rests on these definitions."""
    return tuple(printable(caution) for definition in definitions for caution in definition.cautions)


def chosen_names(only: str | Iterable[str], known: Mapping[str, Definition], kind: str) -> list[str]:
    wanted = [name.strip() for name in (only.split(",") if isinstance(only, str) else only)]
    for name in wanted:
        if name not in known:
            raise InputError(f"{option('only')}: unknown {kind} {name!r}. {suggestion(name, known)}")
    return wanted
