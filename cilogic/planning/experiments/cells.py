"""The DAGs that fit, in the form that experiments split. Setting a variable shows its parents and its children."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from cilogic.classes.bitsets import Nodes, components
from cilogic.classes.dag_set import DagSet, cells_of
from cilogic.classes.meek import ClosedGraph
from cilogic.core.facts import members_of
from cilogic.graphs.marked import MarkedGraph, masks_into


class Neighbours(NamedTuple):
    parents: Nodes
    children: Nodes
    undirected: Nodes

    @property
    def adjacent(self) -> Nodes:
        return self.parents | self.children | self.undirected


class Cell(NamedTuple):
    """The DAGs of one class that hold some arrows."""

    graph: ClosedGraph
    """The edges within each set that undirected edges join. Each set is directed whatever happens in the others."""
    parents: Sequence[Nodes]
    """By the arrows between those sets."""
    children: Sequence[Nodes]

    @staticmethod
    def of(size: int, common: MarkedGraph) -> "Cell":
        loose = ClosedGraph(size, common.undirected).around
        home = {v: joined for joined in components((1 << size) - 1, loose) for v in members_of(joined)}
        graph = ClosedGraph(size, [(a, b) for a, b in common.edges if home[a] == home[b]])
        for a, b in common.directed:
            if graph.loose[a] >> b & 1:
                graph.orient(a, b)
        between = [(a, b) for a, b in common.directed if home[a] != home[b]]
        return Cell(graph, masks_into(size, between), masks_into(size, [(b, a) for a, b in between]))

    def neighbours(self, v: int) -> Neighbours:
        graph = self.graph
        return Neighbours(self.parents[v] | graph.parents[v], self.children[v] | graph.children[v], graph.loose[v])

    def oriented(self, tail: int, head: int) -> "Cell":
        """Return the DAGs that direct an undirected edge so."""
        graph = copy(self.graph)
        graph.loose, graph.parents, graph.children = graph.loose[:], graph.parents[:], graph.children[:]
        graph.orient(tail, head)
        return self._replace(graph=graph)


Cells = Sequence[Cell]
"""A set of DAGs, of which each is in one cell."""


def parts_of(graphs: DagSet) -> list[Cells]:
    """Return sets of DAGs that share no variable, and whose product is `graphs` but for arrows that all have."""
    size, clock = graphs.member.size, graphs.clock
    return [
        [Cell.of(size, cell.common) for member in part() for cell in cells_of(member, clock) if cell.common]
        for part in graphs.factors()[1]
    ]


def differ_in_edges(cells: Cells) -> bool:
    return any(len({cell.neighbours(v).adjacent for cell in cells}) > 1 for v in range(len(cells[0].parents)))


def disputed(cells: Cells, v: int) -> Nodes:
    """Return the variables whose edge with v is not marked alike in all the cells."""
    first, found = cells[0].neighbours(v), 0
    for cell in cells[1:]:
        for mine, theirs in zip(cell.neighbours(v), first, strict=True):
            found |= mine ^ theirs
    return found


def unsettled(cells: Cells, v: int) -> Nodes:
    """Return the variables whose edge with v differs among the DAGs."""
    return disputed(cells, v) | cells[0].neighbours(v).undirected
