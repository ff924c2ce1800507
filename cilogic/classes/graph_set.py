"""A set of graphs, of which all are DAGs or all are MAGs."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag, Edge, MarkedGraph

Heads = tuple[tuple[str, str], ...]
"""One graph, as the pair of names (a, b) for each edge that has a head at b. For a DAG these are its arrows."""


class GraphSet(ABC):
    """One or more graphs, held in whatever form found them. The questions may come in any order."""

    member: Dag | Mag
    """Any one of them."""

    def common(self) -> MarkedGraph:
        """Return the edges that any of them has, with the heads that all have. What differs among MAGs is a circle."""
        classes = list(self.classes())
        heads = frozenset.intersection(*(graph.heads for graph in classes))
        loose = {end for graph in classes for end in graph.heads | graph.circles} - heads
        edges = (edge for graph in classes for edge in graph.edges)
        return MarkedGraph.of(edges, heads, loose if isinstance(self.member, Mag) else ())

    @abstractmethod
    def count(self) -> int:
        """Return the number of graphs."""

    @abstractmethod
    def count_classes(self) -> int:
        """Return the number of Markov equivalence classes that have a graph here."""

    @abstractmethod
    def classes(self) -> Iterator[MarkedGraph]:
        """Yield for each class the marks that its graphs here share."""

    @abstractmethod
    def members(self, names: Sequence[str]) -> Iterator[Heads]:
        """Yield each graph once. Naming them here is several times quicker than naming each afterwards."""

    @abstractmethod
    def sample(self, rng: random.Random) -> list[Edge]:
        """Return the sorted heads of one graph, each graph with exactly the same probability."""
