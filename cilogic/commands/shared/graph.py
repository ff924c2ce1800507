"""The graphs that users get."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cilogic.core.record import Record
from cilogic.report.pictures import scenes as pictures
from cilogic.report.records import GraphRecord, MarkedEdge, marked_networkx
from cilogic.report.wording import graph_line, marked_text

if TYPE_CHECKING:
    import networkx


@dataclass(frozen=True, slots=True, init=False)
class Graph(GraphRecord):
    """A partially directed graph: a DAG, or the arrows common to several."""

    def __str__(self) -> str:
        return graph_line(self.directed, self.undirected)

    def _repr_svg_(self) -> str | None:
        size = len({name for edge in self.directed + self.undirected for name in edge})
        return pictures.graph_picture(self, "svg").decode() if size <= pictures.MOST_VARIABLES else None


@dataclass(frozen=True, slots=True)
class MixedGraph(Record):
    """A MAG, or the marks common to several."""

    edges: tuple[MarkedEdge, ...]

    def __str__(self) -> str:
        return ", ".join(map(marked_text, self.edges)) or "no edges"

    def to_networkx(self) -> "networkx.DiGraph":
        """Return a DiGraph with each edge both ways. The attribute `mark` of (a, b) is the mark at b."""
        return marked_networkx(self.edges)

    def _repr_svg_(self) -> str | None:
        size = len({name for edge in self.edges for name in edge.pair})
        return pictures.marked_picture(self.edges, "svg").decode() if size <= pictures.MOST_VARIABLES else None
