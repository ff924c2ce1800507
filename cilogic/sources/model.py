"""An input, loaded."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cilogic.core.errors import InputError, option
from cilogic.data.citests.registry import Testing
from cilogic.data.table import Table
from cilogic.graphs.ancestral import Mag, projection
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import Dag
from cilogic.sources.data import DataSource
from cilogic.sources.graph import GraphOracle
from cilogic.sources.knowledge import NO_KNOWLEDGE, Knowledge
from cilogic.sources.listed import PartialList
from cilogic.sources.partial import MOST_VARIABLES
from cilogic.sources.source import Source


class Statements(NamedTuple):
    """What a model file states in so many words, which is all that `implies` may assume of a list."""

    facts: Sequence[tuple[list[str], list[str], list[str], bool]] = ()
    """Each has its two sides, what is given, and whether the sides are independent."""
    markov: bool = False
    otherwise_dependent: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A source of independence facts, with its graph if it has one. Every function takes one as its input.

    Make one with `cilogic.load`, `cilogic.parse` or `cilogic.oracle`. Only `variables` and `graph` are public.
    """

    variables: tuple[str, ...]
    """The names of the observed variables, in the order of the input."""
    place: str
    content: Source | Table
    graph: Graph | None = None
    """The true graph, or the class that a file draws."""
    knowledge: Knowledge = NO_KNOWLEDGE
    graph_is_derived: bool = False
    """Whether the graph was read off the equations, and so needs no test against them."""
    stated: Statements = field(default_factory=Statements)
    exposures: tuple[str, ...] = ()
    outcomes: tuple[str, ...] = ()
    adjusted: tuple[str, ...] = ()
    """The variables that a dagitty file marks so."""

    @property
    def truth(self) -> Graph | None:
        """The graph, unless it is a class."""
        return self.graph if self.graph and not self.graph.is_class else None

    @property
    def dag(self) -> Dag | None:
        """The true DAG, if nothing is hidden."""
        return self.truth.dag if self.truth else None

    @property
    def mag(self) -> Mag | None:
        """The true MAG of the observed variables, if there is a true graph and no selection."""
        return self.truth.mag if self.truth else None

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know where its graph is taken as drawn, such as why it stands for no DAG."""
        notes = self.content.warnings() if isinstance(self.content, Source) else []
        if self.knowledge.experiments:
            return (*notes, f"`intervene` in {self.place} plays no part here, since its graph is taken as drawn.")
        return tuple(notes)

    def require_graph(self) -> Graph:
        if self.graph is None:
            raise InputError(f"{self.place} holds no graph. Give a graph file, or a model with `graph` lines.")
        return self.graph

    def unmet(self, latent: bool) -> tuple[str, ...]:
        """Return the assumptions of learning that the graph breaks, with hidden causes allowed or not."""
        graph, broken = self.graph, []
        if graph is None or graph.kind in ("dag", "class"):
            return ()
        if not latent and projection(graph.require_member(), len(graph.observed)).two_headed:
            broken.append("no hidden cause")
        if graph.selected:
            broken.append("no selection")
        return tuple(broken)

    def __repr__(self) -> str:
        return f"<cilogic.Model of {len(self.variables)} variables from {self.place}>"


def as_its_graph(model: Model) -> Model:
    """Return the model with its graph as its source."""
    if isinstance(model.content, GraphOracle):
        return model
    if model.graph is None:
        raise InputError(
            f"{option('graph_only', True)}: {model.place} has no true graph. Add `graph` lines, or leave it out."
        )
    return replace(model, content=GraphOracle(model.graph))


def source_of(model: Model, testing: Testing) -> Source:
    """Return what answers the statements."""
    content = model.content
    if isinstance(content, Table):
        return DataSource(content, testing, model.place)
    if testing.test is not None:
        raise InputError(
            f"{option('test', testing.test)}: {model.place} holds exact facts, and no data to test. "
            f"Leave {option('test')} out."
        )
    if isinstance(content, PartialList) and len(content.names) > MOST_VARIABLES:
        raise InputError(
            f"{model.place}: {len(content.names)} variables is past the limit of {MOST_VARIABLES} for "
            "`otherwise unknown`. Use fewer, or complete the list."
        )
    return content
