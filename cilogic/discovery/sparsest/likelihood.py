"""The DAG of the best score on data: proved where the subsets are few enough, and otherwise searched for."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from cilogic.classes.dag_set import cut_arrows, member_obeying
from cilogic.core.clock import Clock
from cilogic.data.citests.base import CITest
from cilogic.data.scores.own_rows import OwnRows
from cilogic.data.scores.registry import SCORES, batched_score
from cilogic.discovery.problem import Problem
from cilogic.discovery.solution import Search
from cilogic.discovery.sparsest.climb import Climb
from cilogic.discovery.sparsest.paths import mend, require_paths, unshown_facts, with_required
from cilogic.discovery.sparsest.prices import under_facts, under_rules
from cilogic.discovery.sparsest.subsets import Cheapest, scored_choices
from cilogic.graphs.marked import Dag
from cilogic.numeric.covariance import Floats

MOST_FOR_ALL = 20
"""The exact search holds p · 2ᵖ floats, which is then 170 MB."""
MOST_PARENTS = 100
"""Bounds the kernels' arrays, far above what a sparse graph has."""
REDRAWS = 3
"""Of missing cells, each under the best DAG for the last. Few, since each costs a whole search."""
MOST_TIES = 200
"""So many best classes are tried against the knowledge of paths. Copies of a column make them countless."""


def is_cheap(test: CITest) -> bool:
    """Return whether the exact search takes a few seconds at most, under the score of this test."""
    return SCORES[test.name].subsets_are_cheap(test)


def can_prove(test: CITest) -> bool:
    """Return whether the exact search has the memory that it needs."""
    return len(test.table.names) <= MOST_FOR_ALL and SCORES[test.name].subsets_fit(test)


def most_parents(problem: Problem) -> int:
    return min(MOST_PARENTS, problem.size - 1, problem.knowledge.largest_set(problem.size) + 1)


class BestDags:
    """One search of one table."""

    def __init__(self, problem: Problem, clock: Clock) -> None:
        self.knowledge, self.targets, self.clock = problem.knowledge, problem.targets, clock
        self.exhaustive, self.is_cheap = problem.scope == "all", problem.data and is_cheap(problem.data.test)
        self.rng = np.random.default_rng(problem.seed)
        self.score = problem.score(self.rng, clock)
        self.batched = problem.data and batched_score(self.score, problem.data.test, self.rng, clock)
        self.most_parents = most_parents(problem)
        self.climb = Climb(self.most_parents, self.rng, clock)
        self.required = -1e4 - 100.0 * self.score.table.rows
        """The price of a required arrow: a gain that no likelihood can outweigh."""
        self._families: Callable[[int], Floats] | None = None

    @property
    def best(self) -> Dag | None:
        """The best DAG so far, for when the clock cuts the search short."""
        return self.climb.best

    def find(self) -> tuple[Callable[[], Iterator[Dag]], bool] | None:
        """Return what lists a DAG of each best class, and whether they are proved best. None if none obeys the rules."""
        if self.batched:
            self._choose_means(self.batched)
        knowledge, prices = self.knowledge, self._prices()
        if self.exhaustive and not self.is_cheap:
            self.climb(self.score, prices)
        if self.score.is_drawn:
            for _ in range(REDRAWS):
                self.score, self._families = self.score.redrawn(self._first(prices), self.rng, self.clock), None
        classes = self._solve(prices)
        if first := next(self._obeying(lambda: islice(classes(), MOST_TIES)), None):
            self.climb.best, proved = first, self.exhaustive and not (self.score.is_drawn or self.score.has_copies)
            return (partial(self._obeying, classes) if proved else partial(iter, [first])), proved
        if not require_paths(next(classes()), prices, knowledge, self.required, self.clock):
            return None
        while True:
            dag = with_required(self._first(prices), prices)
            if not mend(dag, prices, knowledge, self.required, partial(self.score.loss, dag)):
                return partial(iter, [dag]), False

    def _prices(self) -> Floats:
        return under_rules(under_facts(self.score.prices.copy(), self.knowledge), self.knowledge, self.required)

    def _choose_means(self, batched: OwnRows) -> None:
        """Let each experiment have means of its own if the best DAG then scores better, their price included.

        Shared means make the most of a shift that an experiment passes on, but take a batch's own shift for edges.
        """
        shared, cost = self.score, self.score.total(self._first(self._prices()))
        families, self.score, self._families = self._families, batched, None
        if not batched.total(self._first(self._prices())) + (batched.batch_cost or 0) < cost:
            self.score, self._families = shared, families

    def _first(self, prices: Floats) -> Dag:
        self.climb.best = next(self._solve(prices)())
        return self.climb.best

    def _solve(self, prices: Floats) -> Callable[[], Iterator[Dag]]:
        if not self.exhaustive:
            return partial(iter, [self.climb(self.score, prices)])
        if self._families is None:
            self._families = self.score.families(self.most_parents, self.clock)
        choices = scored_choices(self.score, self._families, prices, self.most_parents, self.clock)
        roots = sum(
            1 << v for v in np.flatnonzero(self.score.table.collection.past & np.isinf(prices).all(axis=1)).tolist()
        )
        return Cheapest(choices, self.clock, self.targets, roots).classes

    def _obeying(self, classes: Callable[[], Iterator[Dag]]) -> Iterator[Dag]:
        members = (member_obeying(dag, self.knowledge, self.clock, *cut_arrows(dag, self.targets)) for dag in classes())
        return (dag for dag in members if dag and not unshown_facts(dag, self.knowledge))

    def search(self, dag: Dag, optimal: bool) -> Search:
        return Search(optimal, self.score.total(dag), self.score.edge_cost, partial(self.score.loss, dag), self.score)
