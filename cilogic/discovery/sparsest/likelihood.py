"""The DAG of the best score on data: proved where the subsets are few enough, and otherwise searched for."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from cilogic.core.clock import Clock
from cilogic.data.citests.contingency import Categorical
from cilogic.data.citests.fisherz import FisherZ
from cilogic.data.citests.mixed import Mixed
from cilogic.data.scores.base import Floats, Score
from cilogic.data.scores.counts import Counts
from cilogic.data.scores.linear import Linear
from cilogic.discovery.lons.known_class import member_obeying
from cilogic.discovery.method import Method
from cilogic.discovery.outcome import Search
from cilogic.discovery.sparsest.climb import Climb
from cilogic.discovery.sparsest.paths import mend, require_paths, unshown_facts, with_required
from cilogic.discovery.sparsest.prices import under_rules
from cilogic.discovery.sparsest.subsets import Cheapest, scored_choices
from cilogic.graphs.marked import Dag
from cilogic.sources.data import DataSource

MOST_CHEAP, MOST_PARENTS, REDRAWS = 16, 100, 3
CHEAP_NANOSECONDS, MOST_FLOATS = 3e9, 3e7
MOST_TIES = 200
"""So many best classes are tried against the knowledge of paths. Copies of a column make them countless."""


def is_cheap(data: DataSource) -> bool:
    """Return whether scoring every subset of the variables takes a few seconds at most."""
    size = len(data.names)
    if isinstance(data.test, Categorical):
        return size <= MOST_CHEAP and 2**size * (30_000 + 10 * data.test.table.rows) <= CHEAP_NANOSECONDS
    return size <= MOST_CHEAP and floats_needed(data) <= MOST_FLOATS


def floats_needed(data: DataSource) -> int:
    """Return the size of the largest array that scoring every subset makes, where categories stand among numbers."""
    levels = np.where(data.test.aside, 1, data.test.table.levels).tolist() if isinstance(data.test, Mixed) else []
    widths = sorted((max(1, count - 1) for count in levels), reverse=True)
    return max((2**step * sum(widths[step:]) ** 2 for step in range(len(widths))), default=0)


class BestDags:
    """One search of one table. `climb.best` holds its best so far if the clock cuts it short."""

    def __init__(self, data: DataSource, method: Method, exhaustive: bool, clock: Clock) -> None:
        self.method, self.exhaustive, self.clock, self.is_cheap = method, exhaustive, clock, is_cheap(data)
        self.rng, knowledge, test = np.random.default_rng(method.seed), method.knowledge, data.test
        self.most_parents = min(MOST_PARENTS, len(data.names) - 1, knowledge.largest_set(len(data.names)) + 1)
        self.climb = Climb(self.most_parents, self.rng, clock)
        if isinstance(test, Categorical):
            self.score: Score = Counts(test, self.rng)
        elif isinstance(test, FisherZ | Mixed):
            self.score = Linear(test, clock)
        self.required = -1e4 - 100.0 * self.score.rows
        self._misfits: Floats | None = None

    def find(self) -> tuple[Callable[[], Iterator[Dag]], bool] | None:
        """Return what lists a DAG of each best class, and whether they are proved best. None if none obeys the rules."""
        knowledge, prices = self.method.knowledge, self.score.prices * self.method.penalty
        for (x, y, _), independent in knowledge.answers.items():
            prices[x, y] = prices[y, x] = np.inf if independent else prices[x, y]
        prices = under_rules(prices, knowledge, self.required)
        if self.exhaustive and not self.is_cheap:
            self.climb(self.score, prices)
        for _ in range(REDRAWS * self.score.is_drawn):
            self.score, self._misfits = self.score.redrawn(self._first(prices), self.rng, self.clock), None
        classes = self._solve(prices)
        if first := next(self._obeying(lambda: islice(classes(), MOST_TIES)), None):
            self.climb.best, proved = first, self.exhaustive and not (self.score.is_drawn or self.score.has_copies)
            return (partial(self._obeying, classes) if proved else partial(iter, [first])), proved
        if not require_paths(next(classes()), prices, knowledge, self.required, self.clock):
            return None
        while True:
            dag = with_required(self._first(prices), prices)
            if not mend(dag, prices, knowledge, self.required, partial(self._loss, dag)):
                return partial(iter, [dag]), False

    def _first(self, prices: Floats) -> Dag:
        self.climb.best = next(self._solve(prices)())
        return self.climb.best

    def _solve(self, prices: Floats) -> Callable[[], Iterator[Dag]]:
        if not self.exhaustive:
            return partial(iter, [self.climb(self.score, prices)])
        if self._misfits is None:
            self._misfits = self.score.misfits(self.clock)
        choices = scored_choices(self.score, self._misfits, prices, self.most_parents, self.clock)
        return Cheapest(choices, self.clock).classes

    def _obeying(self, classes: Callable[[], Iterator[Dag]]) -> Iterator[Dag]:
        members = (member_obeying(dag, self.method.knowledge, self.clock) for dag in classes())
        return (dag for dag in members if dag and not unshown_facts(dag, self.method.knowledge))

    def _loss(self, dag: Dag, u: int, v: int) -> float:
        return self.score.loss(u, v, dag.parents[v], self.method.penalty)

    def search(self, dag: Dag, optimal: bool) -> Search:
        penalty = self.method.penalty
        total = sum(self.score.local(v, parents, penalty) for v, parents in enumerate(dag.parents))
        return Search(optimal, total, penalty * self.score.edge_cost, partial(self._loss, dag))
