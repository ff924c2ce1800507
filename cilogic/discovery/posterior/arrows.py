"""The drawn DAGs, and the probability of each arrow among them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from cilogic.classes.dag_set import ListedClasses, Targets
from cilogic.core.clock import Clock
from cilogic.graphs.marked import Dag, Edge, MarkedGraph, undirected
from cilogic.sources.knowledge import Knowledge

FIRM = 0.9
"""An arrow at least so probable is firm. On simulated tables fewer than 1 in 25 of those is false."""


class Posterior(NamedTuple):
    dags: Sequence[Dag]
    """Each obeys the knowledge. A probable one comes many times."""
    arrows: Mapping[Edge, float]
    """The probability of a → b, at (a, b). An arrow that no draw allows is left out."""


def posterior_of(dags: Sequence[Dag], knowledge: Knowledge, clock: Clock, targets: Targets = ()) -> Posterior:
    """Count the arrows of the draws. An edge that its class, the knowledge and the experiments leave open counts half.

    Counting the DAGs as they are would make the arrows out of a hub firm, only because most of its class has them.

    >>> star = Dag(3, [(0, 1), (0, 2)])
    >>> posterior_of([star], Knowledge(), Clock()).arrows
    {(0, 1): 0.5, (0, 2): 0.5, (1, 0): 0.5, (2, 0): 0.5}
    >>> posterior_of([star], Knowledge(), Clock(), [{1}]).arrows
    {(0, 1): 1.0, (0, 2): 0.5, (2, 0): 0.5}
    """

    @cache
    def common(dag: Dag) -> MarkedGraph:
        return ListedClasses(dag, knowledge, clock, targets=targets).common()

    def left_open(dag: Dag) -> set[Edge]:
        edges = set(dag.cpdag().undirected)
        if not (edges and (knowledge.constrains_graph or targets)):
            return edges
        if knowledge.ancestries:
            return set(common(dag).undirected)
        # Experiments and rules on single arrows act on the open edges alone, which are few, and the same in many draws.
        return set(common(Dag(dag.size, (arrow for arrow in dag.arrows if undirected(*arrow) in edges))).undirected)

    counts = defaultdict[Edge, float](float)
    for dag, times in clock.watched(Counter(dags).items()):
        edges = left_open(dag)
        for a, b in dag.arrows:
            if undirected(a, b) in edges:
                counts[a, b] += times / 2
                counts[b, a] += times / 2
            else:
                counts[a, b] += times
    return Posterior(dags, {arrow: counts[arrow] / len(dags) for arrow in sorted(counts)})
