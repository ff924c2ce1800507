"""`compare`: how do two graphs differ?"""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated

from cilogic.commands.compare.picture import compare_picture
from cilogic.commands.compare.result import CompareRecord
from cilogic.commands.compare.text import compare_text
from cilogic.commands.shared.inputs import Input, load
from cilogic.commands.shared.options import Plotted
from cilogic.commands.shared.outputs import Outputs
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.options import Help, Timed, command
from cilogic.report.pictures.scenes import MOST_VARIABLES
from cilogic.validation.comparison import Comparison


@dataclass(frozen=True, repr=False)
class CompareResult(CompareRecord):
    def __str__(self) -> str:
        return compare_text(self)

    def _repr_svg_(self) -> str | None:
        return compare_picture(self, "svg").decode() if len(self.variables) <= MOST_VARIABLES else None


@dataclass(frozen=True, kw_only=True)
class CompareOptions(Plotted, Timed):
    reference: Annotated[Input, Help("The reference: a graph, or a result of `learn`.", "A")] = field(kw_only=False)
    other: Annotated[Input, Help("The graph to compare with it.", "B")] = field(kw_only=False)


@command(CompareOptions)
def compare(options: CompareOptions) -> CompareResult:
    """Compare the classes of two graphs, or results of `learn`, on the variables that they share. Polynomial time.

    Graphs that no test of independence can tell apart need not be the same:

    >>> from cilogic import parse
    >>> result = compare(parse("graph A -> B -> C"), parse("graph A <- B <- C"))
    >>> result.equivalent, result.distance, result.same
    (True, 0, False)
    """
    files, clock = Outputs("compare", options), Clock(options.time_limit)
    first, second = load(options.reference), load(options.other)
    found, witness = Comparison.of(first.require_graph(), second.require_graph()), None
    files.require_room(found.names)
    with suppress(TimeLimitError):
        witness = found.witness(clock)
    result = CompareResult.of(found, witness, list(dict.fromkeys(first.notes + second.notes)))
    files.write(result, compare_picture)
    return result
