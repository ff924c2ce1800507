"""A structure that is to be realised, with the DAGs that are Markov to it."""

from functools import cache, cached_property
from itertools import permutations
from typing import NamedTuple

from cilogic.core.facts import Given, Statement, all_statements, mask_of, members_of, statement
from cilogic.graphs.marked import Dag
from cilogic.graphs.walks import is_separated


class MarkovDag(NamedTuple):
    """A DAG that is Markov to the structure, on which candidates are built."""

    order: tuple[int, ...]
    parents: tuple[Given, ...]


@cache
def statements_on(size: int) -> tuple[Statement, ...]:
    """Return all statements. A set of them is a bit mask over this order."""
    return tuple(all_statements(range(size)))


class Target:
    """The independencies of a semigraphoid on `size` variables, and perhaps a DAG that is shown with them."""

    def __init__(self, size: int, independent: frozenset[Statement], dag: Dag | None = None) -> None:
        self.size, self.independent, self.dag = size, independent, dag
        self.dependent = sum(1 << at for at, claim in enumerate(statements_on(size)) if claim not in independent)
        self._unfaithful: dict[MarkovDag, list[Statement]] = {}

    @cached_property
    def own_dag(self) -> MarkovDag | None:
        """The DAG that is shown, less the arrows that carry nothing, if it is Markov."""
        dag, dependent = self.dag, set(statements_on(self.size)) - self.independent
        if dag is None or any(is_separated(dag, *claim) for claim in dependent):
            return None
        parents = (self._boundary(v, mask_of(a for a, b in dag.arrows if b == v)) for v in range(self.size))
        return MarkovDag(tuple(dag.order), tuple(parents))

    @cached_property
    def markov_dags(self) -> list[MarkovDag]:
        """A minimal Markov DAG for each order of the variables, without repeats: its own, then the sparsest. O(n!·n)."""
        boundary = cache(self._boundary)
        orders: dict[tuple[Given, ...], tuple[int, ...]] = {}
        for order in permutations(range(self.size)):
            parents: list[Given] = [()] * self.size
            earlier = 0
            for v in order:
                parents[v] = boundary(v, earlier)
                earlier |= 1 << v
            orders.setdefault(tuple(parents), order)
        every = [MarkovDag(orders[dag], dag) for dag in sorted(orders, key=lambda dag: sum(map(len, dag)))]
        own = self.own_dag
        return every if own is None else [own, *(dag for dag in every if dag.parents != own.parents)]

    def unfaithful(self, markov_dag: MarkovDag) -> list[Statement]:
        """Return the independencies that are no d-separations, and so need a coincidence among the parameters."""
        if markov_dag not in self._unfaithful:
            dag = Dag(self.size, frozenset((u, v) for v, parents in enumerate(markov_dag.parents) for u in parents))
            self._unfaithful[markov_dag] = [s for s in sorted(self.independent) if not is_separated(dag, *s)]
        return self._unfaithful[markov_dag]

    def _boundary(self, v: int, earlier: int) -> Given:
        # By contraction, v is independent of all that are dropped, given those that are kept.
        kept = set(members_of(earlier))
        for u in members_of(earlier):
            if statement(u, v, kept - {u}) in self.independent:
                kept.remove(u)
        return tuple(sorted(kept))
