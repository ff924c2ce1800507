"""The options that several commands take. Those of one subject, such as how to read a table, are declared with it."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, get_args

from cilogic.commands.shared.inputs import Input, PathLike
from cilogic.core.options import Help, Options, Timed
from cilogic.data.citests.registry import Testing
from cilogic.formats.knowledge import Stated
from cilogic.formats.tables.options import Reading

Style = Literal["evidence", "plain"]
INPUT = Help("A model file (.ci), a table of data, a covariance file, a BIF network, or another tool's graph.", "INPUT")


@dataclass(frozen=True, kw_only=True)
class Informed(Options):
    knowledge: Annotated[
        Stated | None, Help("An expert's rules and facts, in .ci or Tetrad's format, or a graph to require.", "FILE")
    ] = None


@dataclass(frozen=True, kw_only=True)
class GraphOnly(Options):
    graph_only: Annotated[bool, Help("Use the input's true graph as the oracle.")] = False


@dataclass(frozen=True, kw_only=True)
class Questioning(Informed, GraphOnly, Testing, Reading, Timed):
    """All that `open_input` needs besides the input."""


@dataclass(frozen=True, kw_only=True)
class OneInput(Questioning):
    source: Annotated[Input, INPUT] = field(kw_only=False)


@dataclass(frozen=True, kw_only=True)
class Plotted(Options):
    plot: Annotated[PathLike | None, Help("Draw the result as .svg, .png or .pdf.", "FILE")] = None


@dataclass(frozen=True, kw_only=True)
class Styled(Plotted):
    style: Annotated[Style, Help("plain draws the graph alone, as for a paper.", words=get_args(Style))] = "evidence"


@dataclass(frozen=True, kw_only=True)
class Reported(Options):
    report: Annotated[PathLike | None, Help("Write a report that works offline.", "FILE.html")] = None


@dataclass(frozen=True, kw_only=True)
class Saved(Options):
    output: Annotated[
        PathLike | None, Help("Write the graph as .ci, .txt (Tetrad), .dagitty, .dot or .graphml.", "FILE")
    ] = None
