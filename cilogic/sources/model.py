"""An input, loaded."""

from dataclasses import dataclass

from cilogic.core.graphs import Dag
from cilogic.sources.knowledge import NO_KNOWLEDGE, Knowledge
from cilogic.sources.source import Source
from cilogic.sources.table import Table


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
    knowledge: Knowledge = NO_KNOWLEDGE

    def __repr__(self) -> str:
        return f"<cilogic.Model of {len(self.variables)} variables from {self.place}>"
