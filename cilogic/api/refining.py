"""`learn --refine`: what the search changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cilogic.api.result import Graph, NamedEdge, NamedFact, Record, named_edges
from cilogic.core.graphs import Dag, Edge, Pattern, undirected
from cilogic.discovery.refinement import refined_class
from cilogic.report.wording import fact_text
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.source import Source


@dataclass(frozen=True)
class Refined(Record):
    """How `graph` differs from that of the paper's rule. A `turned` edge has another direction, or gained or lost one.

    Added and turned edges are written as `graph` has them, and removed ones as pairs in name order.
    """

    added: tuple[NamedEdge, ...]
    removed: tuple[NamedEdge, ...]
    turned: tuple[NamedEdge, ...]


def refined_keys(dag: Dag, before: Pattern, knowledge: Knowledge, names: Sequence[str]) -> dict[str, Any]:
    """Return the keys of the result that the search replaces."""
    after = refined_class(dag, knowledge)
    old, new = _marks(before), _marks(after)
    turned = [edge for edge in old.keys() & new.keys() if old[edge] != new[edge]]
    changes = (
        sorted(new.get(edge) or edge for edge in edges)
        for edges in (new.keys() - old.keys(), old.keys() - new.keys(), turned)
    )
    refined = Refined(*(named_edges(edges, names) for edges in changes))
    return {"dag": named_edges(sorted(dag.arrows), names), "graph": Graph.of(after, names), "refined": refined}


def search_warnings(searched: bool, dag: Dag | None, source: Source) -> list[str]:
    """Say why a finished run has no refined graph, or which of an expert's independencies that graph does not show."""
    if not searched:
        return ["--refine did not run, since there is no DAG to start from."]
    if dag is None:
        return ["--refine found no DAG that obeys the knowledge, so the result is that of the paper's rule."]
    unshown = [
        fact_text(NamedFact.of(fact, source.names).to_dict())
        for fact in source.separations
        if fact.statement.y in dag.connected(fact.statement.x, fact.statement.given)
    ]
    return [f"The search's graph has an open path against what is stated: {'; '.join(unshown)}."] if unshown else []


def _marks(pattern: Pattern) -> dict[Edge, Edge | None]:
    return dict.fromkeys(pattern.undirected) | {undirected(*arrow): arrow for arrow in pattern.directed}
