"""What a graph implies that data could test: one statement for each pair that some observed set separates."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations
from operator import or_

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import Statement, members_of, statement
from cilogic.graphs.ancestral import Mag, blanket, covering_dag, mag_of, projection, separator
from cilogic.graphs.marked import Dag, Edge, MarkedGraph, masks_into


@dataclass(frozen=True, eq=False)
class Implied:
    """Each statement has a place (v, u) in a square matrix, since there may be too many to list."""

    size: int
    dag: Dag | None
    """It stands for each variable v against each earlier u that is no parent, given the parents of v."""
    others: Mapping[Edge, Statement]

    @staticmethod
    def of(
        graph: MarkedGraph, observed: int, selected: Collection[int], clock: Clock, past: Collection[int] = ()
    ) -> "Implied":
        """Take the first `observed` variables of the graph as the observed ones. Those of the `past` depend freely.

        A hidden cause of B and C leaves nothing to test, though A and C have no edge:

        >>> Implied.of(MarkedGraph.mixed(4, [(0, 1), (1, 2), (3, 1), (3, 2)]), 3, (), Clock()).count
        0
        """
        if graph.size == observed and not graph.two_headed:
            if past:
                return Implied(observed, None, dict(clock.watched(list(_given_the_past(graph.dag, past)))))
            return Implied(observed, graph.dag, {})
        if past:
            graph = with_free_past(graph, past)
        if selected:
            return Implied(observed, None, dict(_under_selection(graph, observed, selected, clock)))
        mag = graph if isinstance(graph, Mag) else mag_of(projection(graph, observed))
        dag = covering_dag(mag)
        apart = clock.watched(dag.arrows - mag.heads)
        return Implied(observed, dag, {(v, u): statement(u, v, separator(mag, u, v)) for u, v in apart})

    @cached_property
    def by_parents(self) -> NDArray[np.bool_]:
        """The places of the statements that `dag` stands for."""
        if self.dag is None:
            return np.zeros((self.size, self.size), dtype=np.bool_)
        position = np.argsort(self.dag.order)
        earlier: NDArray[np.bool_] = position[:, None] > position
        earlier[[v for _, v in self.dag.arrows], [u for u, _ in self.dag.arrows]] = False
        return earlier

    @cached_property
    def places(self) -> NDArray[np.intp]:
        """Where each statement is in the flattened matrix."""
        held = self.by_parents.copy()
        held[[v for v, _ in self.others], [u for _, u in self.others]] = True
        return np.flatnonzero(held)

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.by_parents)) + len(self.others)

    def at(self, place: int) -> Statement:
        v, u = divmod(place, self.size)
        return self.others[v, u] if self.dag is None or (v, u) in self.others else statement(u, v, self.dag.parents[v])

    def about(self, a: int, b: int) -> Statement | None:
        """Return the statement that separates a pair, if there is one."""
        for v, u in (a, b), (b, a):
            if self.by_parents[v, u] or (v, u) in self.others:
                return self.at(v * self.size + u)
        return None

    def jointly(self) -> "Implied":
        """Return statements that make each variable independent of its earlier ones together, by the chain rule.

        Without composition that is more than being independent of each, as C = A xor B shows.
        """
        dag = self.dag
        if dag is None:
            return self
        chained = {
            (v, u): statement(u, v, {*dag.parents[v], *dag.order[: dag.position[u]]})
            for v, u in np.argwhere(self.by_parents).tolist()
        }
        return Implied(self.size, None, {**chained, **self.others})


def projected(graph: MarkedGraph, kept: Sequence[int]) -> MarkedGraph:
    """Return the latent projection on some variables, numbered as they are listed."""
    number = {v: new for new, v in enumerate(dict.fromkeys([*kept, *range(graph.size)]))}
    arrows, pairs = ([(number[a], number[b]) for a, b in edges] for edges in (graph.directed, graph.two_headed))
    return projection(MarkedGraph.mixed(graph.size, arrows, pairs), len(kept))


def with_free_past(graph: MarkedGraph, past: Collection[int]) -> MarkedGraph:
    """Join every two variables of the past, so that the graph claims nothing about them."""
    among = combinations(sorted(past, key=graph.dag.position.__getitem__), 2)
    return MarkedGraph.mixed(graph.size, {*graph.directed, *among}, graph.two_headed)


def _given_the_past(dag: Dag, past: Collection[int]) -> Iterator[tuple[Edge, Statement]]:
    """Set each variable of the present against the whole past and its earlier ones, given its parents."""
    earlier = set(past)
    for v in dag.order:
        if v not in earlier:
            yield from (((v, u), statement(u, v, dag.parents[v])) for u in sorted(earlier - dag.parents[v]))
            earlier.add(v)


def _under_selection(
    whole: MarkedGraph, observed: int, selected: Collection[int], clock: Clock
) -> Iterator[tuple[Edge, Statement]]:
    """Condition on all that colliders join to one end, among the ancestors of the pair and of the selection."""
    graph = projected(whole, [*range(observed), *sorted(selected)])
    above = reduce(or_, graph.ancestors[observed:])
    children = masks_into(graph.size, ((b, a) for a, b in graph.directed))
    order = sorted(range(observed), key=lambda v: (not above >> v & 1, graph.dag.position[v]))
    for u, v in clock.watched(combinations(order, 2)):
        within = above | graph.ancestors[u] | graph.ancestors[v]
        heads = children[v] & within | 1 << v
        joined = reduce(or_, (blanket(graph, head, within) for head in members_of(heads)), heads) & ~(1 << v)
        if not joined >> u & 1:
            yield (v, u), statement(u, v, members_of(joined & (1 << observed) - 1))
