"""The result of `find`."""

from dataclasses import dataclass

from cilogic.core.record import Result
from cilogic.graphs.graph import Graph
from cilogic.report.records import NamedFact
from cilogic.verify.inference.classes import ClassName


@dataclass(frozen=True, repr=False)
class FindRecord(Result):
    over: ClassName
    """The class that was searched."""
    variables: int
    """The size of the example or of the count; with neither, the largest size that has no example."""
    example: str | None = None
    """Model-file text of a smallest example."""
    realised: bool = False
    """Whether the example is a distribution, and not only a list of facts."""
    count: int | None = None
    """The number of examples, where a count was asked for and finished."""
    at_least: int | None = None
    """The examples counted so far, where a count was cut short."""
    exact: bool | None = None
    """For a count, False if it may include structures that no distribution of the class has."""
    unlabelled: bool = False
    """Whether the count is up to renaming the variables."""
    counted: str | None = None
    """For a count, what each example consists of."""
    graphs_alone: bool = False
    """Whether the formula asks nothing of the facts, so that an example has graphs and no facts."""
    covers: ClassName | None = None
    """With no example, `discrete` if there are some among the semigraphoids, but none that is such a distribution's."""
    obstacle: str | None = None
    """The rule of distributions that the example breaks, if it breaks one."""
    trace: tuple[NamedFact, ...] | None = None
    """The facts that the algorithm asked on the example, each once, in order."""
    returned: Graph | None = None
    """What the algorithm returned there, if that was one graph."""
    fault: str | None = None
    """The exception that it raised, why what it returned is no class, or how that differs from the first DAG's."""
    cautions: tuple[str, ...] = ()
    """Where the text can be read in two ways, and which was taken."""
