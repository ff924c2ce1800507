"""An input, loaded."""

from dataclasses import dataclass, replace

from cilogic.core.errors import InputError
from cilogic.data.citests.registry import Choice
from cilogic.data.table import Table
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag, MarkedGraph
from cilogic.sources.data import DataSource
from cilogic.sources.diagram import Diagram, DiagramOracle, oracle_of
from cilogic.sources.graph import GraphOracle, NoExtension
from cilogic.sources.knowledge import NO_KNOWLEDGE, Knowledge
from cilogic.sources.listed import PartialList
from cilogic.sources.partial import MOST_VARIABLES
from cilogic.sources.source import Source


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A source of independence facts, with its true graph if it has one. Every function takes one as its input.

    Make one with `cilogic.load`, `cilogic.parse` or `cilogic.oracle`. Only `variables` is public.
    """

    variables: tuple[str, ...]
    """The names, in the order of the input."""
    place: str
    content: Source | Table
    graph: Dag | None = None
    """The true DAG, if nothing is hidden."""
    knowledge: Knowledge = NO_KNOWLEDGE
    diagram: Diagram | None = None
    """The true graph, if something is hidden."""
    drawn: MarkedGraph | None = None
    """The graph as its file gave it, numbered as `diagram.names` if there is a diagram.

    One graph is a `Dag`, an `Admg` if something is hidden, or a `Mag` if the file calls it that. A plain `MarkedGraph`
    is a class: of MAGs if the content is a `DiagramOracle`, and else of DAGs.
    """
    exposures: tuple[str, ...] = ()
    outcomes: tuple[str, ...] = ()
    """The variables that a dagitty file marks so."""

    @property
    def mag(self) -> Mag | None:
        """The true MAG of the observed variables, if there is a true graph and no selection."""
        if self.diagram:
            return self.diagram.mag
        return Mag(self.graph.size, self.graph.arrows) if self.graph else None

    def unmet(self, latent: bool) -> tuple[str, ...]:
        """Return the assumptions of learning that the graph breaks, with hidden causes allowed or not."""
        diagram = self.content.diagram if isinstance(self.content, DiagramOracle) else self.diagram
        if diagram is None:
            return ()
        confounded = not latent and bool(diagram.graph.over_first(diagram.observed).two_headed)
        return ("no hidden cause",) * confounded + ("no selection",) * bool(diagram.selected)

    def __repr__(self) -> str:
        return f"<cilogic.Model of {len(self.variables)} variables from {self.place}>"


def as_its_graph(model: Model) -> Model:
    """Return the model with its true graph as its source."""
    if isinstance(model.content, GraphOracle | NoExtension | DiagramOracle):
        return model
    if (truth := model.diagram or model.graph) is None:
        raise InputError(f"--graph-only: {model.place} has no true graph. Add `graph` lines, or leave the flag out.")
    return replace(model, content=oracle_of(truth, model.content.names))


def source_of(model: Model, choice: Choice) -> Source:
    """Return what answers the statements."""
    content = model.content
    if isinstance(content, Table):
        return DataSource(content, choice, model.place)
    if choice.name is not None:
        raise InputError(
            f"--test {choice.name}: {model.place} holds exact facts, and no data to test. Leave --test out."
        )
    if isinstance(content, PartialList) and len(content.names) > MOST_VARIABLES:
        raise InputError(
            f"{model.place}: {len(content.names)} variables is past the limit of {MOST_VARIABLES} for "
            "`otherwise unknown`. Use fewer, or complete the list."
        )
    return content
