"""What a class of DAGs gets wrong about the causes, where the true graph has hidden variables."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from cilogic.graphs.marked import Edge, MarkedGraph, undirected

Drawn = Literal["arrow", "undirected", "missing"]
Actual = Literal["direct", "indirect", "reversed", "confounded", "neither"]


class Mistake(NamedTuple):
    pair: Edge
    drawn: Drawn
    actual: Actual
    """How the first of the pair stands to the second in the true graph."""


def mistakes(returned: MarkedGraph, truth: MarkedGraph, selected: bool) -> Iterator[Mistake]:
    """Read each edge as the claim of a direct cause, one way or the other, and judge it by the latent projection.

    An instrument is no direct cause of the outcome, though no set separates them:

    >>> truth = MarkedGraph.mixed(3, [(0, 1), (1, 2)], [(1, 2)])
    >>> list(mistakes(MarkedGraph.of([(0, 1), (0, 2), (1, 2)]), truth, False))
    [Mistake(pair=(0, 2), drawn='undirected', actual='indirect')]
    """
    lines = [(b, a) if truth.ancestors[a] >> b & 1 else (a, b) for a, b in returned.undirected]
    claims: dict[Edge, Drawn] = dict.fromkeys(returned.directed, "arrow")
    claims.update((line, "undirected") for line in lines)
    for (a, b), drawn in claims.items():
        actual = _actual(truth, a, b)
        if actual != "direct":
            yield Mistake((a, b), drawn, actual)
    # An arrow of the projection may run through a selected variable, which no data could show.
    if selected:
        return
    for arrow in truth.directed:
        if undirected(*arrow) not in returned.edges:
            yield Mistake(arrow, "missing", "direct")


def _actual(truth: MarkedGraph, a: int, b: int) -> Actual:
    if truth.ancestors[b] >> a & 1:
        return "direct" if truth.parent_masks[b] >> a & 1 else "indirect"
    return "reversed" if truth.ancestors[a] >> b & 1 else "confounded" if truth.siblings[a] >> b & 1 else "neither"
