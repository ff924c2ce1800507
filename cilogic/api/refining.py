"""`learn --refine`: what the search changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cilogic.api.result import Graph, NamedEdge, Record, named_edges
from cilogic.core.graphs import Edge, Pattern, undirected
from cilogic.discovery.refinement import OrderSearch, refined_class


@dataclass(frozen=True)
class Refined(Record):
    """How `graph` differs from that of the paper's rule. A `turned` edge has another direction, or gained or lost one."""

    added: tuple[NamedEdge, ...]
    removed: tuple[NamedEdge, ...]
    turned: tuple[NamedEdge, ...]


def refined_keys(search: OrderSearch, before: Pattern, names: Sequence[str]) -> dict[str, Any]:
    """Return the keys of the result that the search replaces; none if it has no DAG that obeys the knowledge."""
    if (found := refined_class(search)) is None:
        return {}
    dag, after = found
    old, new = _marks(before), _marks(after)
    turned = [edge for edge in old.keys() & new.keys() if old[edge] != new[edge]]
    changes = (
        sorted(marks[edge] or edge for edge in edges)
        for marks, edges in ((new, new.keys() - old.keys()), (old, old.keys() - new.keys()), (new, turned))
    )
    refined = Refined(*(named_edges(edges, names) for edges in changes))
    return {"dag": named_edges(sorted(dag.arrows), names), "graph": Graph.of(after, names), "refined": refined}


def _marks(pattern: Pattern) -> dict[Edge, Edge | None]:
    return dict.fromkeys(pattern.undirected) | {undirected(*arrow): arrow for arrow in pattern.directed}
