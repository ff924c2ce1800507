"""From a skeleton and its separating sets to a MAG, by rules 0 to 4 of FCI (Zhang, 2008)."""

from collections.abc import Iterable, Sequence

from cilogic.graphs.ancestral import Mag
from cilogic.graphs.fci import Marks, Separates
from cilogic.graphs.marked import Edge, MarkedGraph
from cilogic.graphs.pags import mag_in
from cilogic.sources.knowledge import Knowledge


def reoriented(
    size: int,
    edges: Sequence[Edge],
    colliding: Iterable[Edge],
    separates: Separates,
    knowledge: Knowledge,
) -> Mag | None:
    """Return a MAG with these sorted edges and the heads that they force, or None if none is found.

    `colliding` are the heads of the unshielded colliders. Circles become tails, so the rules for tails are not needed.
    """
    marks = Marks(size, edges, separates)
    for a, b in colliding:
        marks.add_head(a, b)
    if knowledge.constrains_graph:
        for a, b in marks.ends:
            if knowledge.forbidding(b, a):
                marks.add_head(a, b)
    for required, relation, a, b, _ in knowledge.rules:
        if required and relation != "--" and marks.around[a] >> b & 1:
            marks.add_arrow(a, b)
    marks.close_heads(marks.ends)
    if not marks.is_consistent():
        return None
    heads = marks.graph().heads
    return mag_in(size, MarkedGraph(tuple(edges), heads, frozenset(marks.ends) - heads))
