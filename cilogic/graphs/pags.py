"""From a MAG to the marks that its class shares, which are its partial ancestral graph (PAG), and back."""

from cilogic.core.clock import interruptible
from cilogic.core.facts import members_of
from cilogic.graphs.ancestral import Mag, is_mag, mag_of
from cilogic.graphs.extension import extension
from cilogic.graphs.fci import Marks
from cilogic.graphs.marked import MarkedGraph, masks_into


def pag_of(mag: Mag) -> MarkedGraph:
    """Return the marks common to all MAGs with the same separations, by the rules of Zhang (2008). Polynomial time.

    With no collider nothing is common, and below one the arrows are real causes:

    >>> pag = pag_of(Mag(4, [(0, 2), (1, 2), (2, 3)]))
    >>> pag.marks(0, 2), pag.marks(2, 3)
    (('circle', 'arrow'), ('tail', 'arrow'))
    """

    def separates(v: int, x: int, y: int) -> bool:
        return bool((mag.ancestors[x] | mag.ancestors[y]) >> v & 1)

    marks = Marks(mag.size, mag.edges, separates)
    for b, heads in enumerate(interruptible(masks_into(mag.size, mag.heads))):
        for a in members_of(heads):
            if marks.apart(a, heads):
                marks.add_head(a, b)
    # Marks spread down the graph, so this order needs the fewest passes.
    ends = sorted(marks.ends, key=lambda end: mag.dag.position[end[1]])
    marks.close_heads(ends)
    marks.close_tails([end for end in ends if end not in mag.heads])
    return marks.graph()


def mag_in(size: int, pag: MarkedGraph) -> Mag | None:
    """Return a MAG that has the graph's heads and tails and makes no new collider, or None if none is found.

    For the PAG of a class it is a member with the fewest two-headed edges (Zhang, 2008, Theorem 2).
    """
    dag = None if pag.has_selection else extension(size, MarkedGraph(pag.edges, pag.heads))
    if dag is None:
        return None
    found = MarkedGraph.mixed(size, [(a, b) for a, b in dag.arrows if (b, a) not in pag.heads], pag.two_headed)
    return mag_of(found) if is_mag(found) else None
