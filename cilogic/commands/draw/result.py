"""The result of `draw`."""

from dataclasses import dataclass

from cilogic.core.record import Result
from cilogic.graphs.graph import MarkedEdge


@dataclass(frozen=True, repr=False)
class DrawRecord(Result):
    variables: tuple[str, ...]
    """The observed variables, in the order of the input."""
    latent: tuple[str, ...]
    """The nodes that are not observed."""
    selected: tuple[str, ...]
    """The hidden nodes by which the cases were selected."""
    edges: tuple[MarkedEdge, ...]
    """The edges as they were drawn. A pair may have both an arrow and a two-headed edge."""

    @property
    def hidden(self) -> tuple[str, ...]:
        return self.latent + self.selected
