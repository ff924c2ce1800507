"""The Markov DAGs with the fewest edges, for exact facts (Raskutti and Uhler, 2018).

Along any order of a Markov DAG, each variable is independent of the earlier ones given its parents. Nothing else is
assumed, so every set of parents is tried, and intersection may fail. Under the semigraphoid axioms that property is
also enough; facts that may break them are checked against each DAG in full.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from math import comb

import numpy as np

from cilogic.classes.dag_set import member_obeying
from cilogic.core.clock import Clock
from cilogic.core.facts import all_statements, key_of, members_of
from cilogic.discovery.sparsest.prices import under_rules
from cilogic.discovery.sparsest.subsets import Cheapest, Choices, sums_of
from cilogic.graphs.marked import Dag
from cilogic.graphs.walks import OPEN, reach
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.source import Source

MOST_VARIABLES = 12
"""Every statement is asked, and each variable tries 3ⁿ⁻¹ ways to split the others."""
REQUIRED = -1000.0
"""The price of a required edge. Any other costs 1, so no saving of edges pays for dropping one."""


class Markov:
    """A source's every answer. One that is not known counts as a dependence, so that each DAG is surely Markov."""

    def __init__(self, source: Source, clock: Clock) -> None:
        self.size, self.clock, self.has_gaps = len(source.names), clock, False
        self.is_semigraphoid = isinstance(source, Distribution)
        self.independent = np.zeros((self.size, self.size, 1 << self.size), dtype=np.bool_)
        for fact in source.facts(list(all_statements(range(self.size))), clock):
            x, y, given = key_of(fact.statement)
            self.independent[x, y, given] = self.independent[y, x, given] = bool(fact.independent)
            self.has_gaps |= fact.independent is None

    def sparsest(self, knowledge: Knowledge) -> Callable[[], Iterator[Dag]] | None:
        """Return what lists a DAG of each sparsest class that obeys the knowledge, or None if there is none."""
        prices = under_rules(np.ones((self.size, self.size)), knowledge, REQUIRED)
        cheapest = Cheapest(
            [self._choices(v, sums_of(prices[v])) for v in self.clock.watched(range(self.size))], self.clock
        )
        fewest = cheapest.cost - (REQUIRED - 1) * len(knowledge.required_edges)

        def classes(slack: int) -> Iterator[Dag]:
            members = (member_obeying(dag, knowledge, self.clock) for dag in cheapest.classes(slack))
            return (dag for dag in members if dag and (self.is_semigraphoid or self.holds_of(dag)))

        slacks = range(int(max(-1, comb(self.size, 2) - fewest)) + 1)
        return next((partial(classes, slack) for slack in slacks if any(islice(classes(slack), 1))), None)

    def _choices(self, v: int, prices: np.ndarray) -> Choices:
        parents = others = np.zeros(1, dtype=np.int64)
        for u in chain(range(v), range(v + 1, self.size)):
            parents, others = np.r_[parents, parents | 1 << u, parents], np.r_[others, others, others | 1 << u]
        for u in range(self.size):
            # By the chain rule, v is independent of all the others if it is of each, given the higher ones too.
            kept = (others >> u & 1 == 0) | self.independent[v, u, parents | others & -2 << u]
            parents, others = parents[kept], others[kept]
        order = np.argsort(parents | others, kind="stable")
        earlier, parents, best = (parents | others)[order], parents[order], np.full(1 << self.size, np.inf)
        np.minimum.at(best, earlier, prices[parents])
        return Choices(parents, prices[parents], best, earlier)

    def holds_of(self, dag: Dag) -> bool:
        """Return whether every d-separation is an independence."""
        for x in self.clock.watched(range(self.size)):
            apart = [y for y in range(x) if y not in dag.parents[x] and x not in dag.parents[y]]
            if not apart:
                continue
            for given in range(1 << self.size):
                dependent = {y for y in apart if not (given & (1 << x | 1 << y) or self.independent[x, y, given])}
                if dependent and not dependent <= reach(dag, x, OPEN, members_of(given)):
                    return False
        return True
