"""The result of `draw`."""

from dataclasses import dataclass

from cilogic.core.record import Result
from cilogic.graphs.graph import MarkedEdge


@dataclass(frozen=True, repr=False)
class DrawRecord(Result):
    variables: tuple[str, ...]
    latent: tuple[str, ...]
    selected: tuple[str, ...]
    edges: tuple[MarkedEdge, ...]

    @property
    def hidden(self) -> tuple[str, ...]:
        return self.latent + self.selected
