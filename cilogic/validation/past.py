"""The nodes of a graph that lie in the past."""

from cilogic.core.errors import InputError
from cilogic.core.names import split_lag, written
from cilogic.data.table import Table
from cilogic.graphs.graph import Graph


def past_of(graph: Graph, table: Table | None = None) -> frozenset[int]:
    """Return the nodes with names such as `X[t-1]`, hidden ones too, and those that the table puts in the past.

    A graph in which the observed present may cause any of them is refused.
    """
    past = {name for name in graph.nodes if split_lag(name)[1]}
    if table is not None:
        past.update(name for name, before in zip(table.names, table.collection.past, strict=True) if before)
    present = set(graph.observed) - past
    for edge in graph.edges:
        for (later, earlier), mark in zip((edge.pair, edge.pair[::-1]), edge.marks, strict=True):
            if later in present and earlier in past and mark != "arrow":
                raise InputError(
                    f"{graph.place}: {edge} lets {written(later)} cause {written(earlier)}, which is settled before "
                    f"it. Write {written(earlier)} -> {written(later)}, or remove the edge."
                )
    return frozenset(v for v, name in enumerate(graph.nodes) if name in past)
