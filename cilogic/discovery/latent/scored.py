"""The mixed graph of the best Gaussian score, by kicks and descents from the sparsest DAG, and its MAG.

The graphs scored have no directed cycle, but need not be ancestral, and a pair may have both an arrow and a two-headed
edge. One hidden cause then costs one edge, where a MAG may need many faint ones.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.data.scores.base import Score
from cilogic.discovery.latent.kernels import descent, ricf
from cilogic.discovery.latent.kernels.descent import MOST_STEPS, TIE
from cilogic.discovery.latent.kernels.mixed import BOTH, INTO, NONE, OUT
from cilogic.discovery.latent.kicks import KINDS, Step, kick
from cilogic.discovery.latent.obeying import Rules
from cilogic.discovery.sparsest.likelihood import MOST_PARENTS
from cilogic.discovery.sparsest.prices import under_rules
from cilogic.graphs.ancestral import Mag, mag_of
from cilogic.graphs.marked import Dag, MarkedGraph
from cilogic.numeric.covariance import Floats, slopes

MOST_PLAIN = 6
"""Up to so many variables, the search takes less time in plain Python than its compilation would."""
MOST_MEMBERS = 16
"""Of a district, whose fit takes time quartic in them."""
TWO_HEADED, JOINING = 0.65, 0.5
"""Times the price of an arrow on the same pair: that of a two-headed edge, and what is added if it joins two districts.

A hidden cause of k variables has only k weights, but makes an edge for each pair of them.
"""
FOR_GAPS = 0.25
"""Where missing cells make an arrow k times dearer, joining is dearer by k to this power on top of that.

A hidden cause shows in three or more columns, which have fewer rows in common than a pair has. In simulations, 0 gives
more false ones than complete rows as many as a pair's do, and 0.5 misses half of the true ones.
"""
KICKS_A_VARIABLE, WORK_A_VARIABLE = 15, 300_000_000
"""The search ends at either. Work is counted in multiplications and not in time, so that every run ends alike."""
TEMPERATURE = 0.2
"""In edges' costs, the loss that is usual for a kick to keep at the start. It falls to nothing."""
Kinds = NDArray[np.int8]


def better_mags(score: Score, start: Dag, rules: Rules, seed: int, clock: Clock) -> Iterator[tuple[Mag, float]]:
    """Yield the start, and then the best that the search found before its end or the time limit, each with its score."""
    allowed, score = _allowed(score.prices, rules), copy(score)
    # A required edge may touch a column that is set aside.
    score.prices = np.where(np.isfinite(score.prices), score.prices, score.edge_cost)
    first = score.total(start)
    yield Mag(start.size, start.arrows), first
    walk = _Annealing(_state_of(score, allowed, start, rules, seed), start, rules, score.edge_cost, clock)
    try:
        walk.run(_unexplained(walk.state, start), Random(seed))
    except TimeLimitError:
        yield _mag_of(walk.best), first + walk.least
        raise
    yield _mag_of(walk.best), first + walk.least


def _state_of(score: Score, allowed: Kinds, start: Dag, rules: Rules, seed: int) -> descent.State:
    most_heads = int(min(MOST_PARENTS, score.capacity - 1, rules.knowledge.largest_set(start.size) + 1))
    # A change is scored before it is known to be legal, which takes room for one more parent.
    most_parents = max(most_heads, *map(len, start.parents)) + 1
    fit = ricf.fit_of(score.covariance(), score.table.rows, min(start.size, MOST_MEMBERS), most_parents)
    joining = JOINING * score.prices * (score.prices / score.edge_cost) ** FOR_GAPS
    prices = np.array([score.prices, TWO_HEADED * score.prices, joining])
    return descent.state_of(fit, prices, allowed, most_heads, np.random.default_rng(seed))


def _allowed(prices: Floats, rules: Rules) -> NDArray[np.int8]:
    """Return the kinds that each pair may have, as far as the knowledge speaks of single edges."""
    knowledge, free = rules.knowledge, np.isfinite(prices)
    for a, b in rules.apart:
        free[a, b] = free[b, a] = False
    into = np.isfinite(under_rules(np.where(free, 0.0, np.inf), knowledge, 0.0))
    kinds = {NONE: np.ones_like(free), INTO: into, OUT: into.T, BOTH: free}
    kinds |= {INTO | BOTH: into & free, OUT | BOTH: into.T & free}
    allowed = np.asarray(sum(kinds[kind] * np.int8(1 << kind) for kind in (NONE, *KINDS)), np.int8)
    for a, b in knowledge.required_edges:
        allowed[[a, b], [b, a]] &= ~(1 << NONE)
    for a, b in knowledge.required_arrows:
        allowed[[a, b], [b, a]] &= ~(1 << BOTH)
    return allowed


def _unexplained(state: descent.State, dag: Dag) -> list[Step]:
    """Return two-headed edges for the pairs whose errors in the DAG are the most correlated, however far apart."""
    moments, weights = np.array(state.fit.moments), np.eye(dag.size)
    for v, parents in enumerate(map(sorted, dag.parents)):
        weights[v, parents] = -slopes(moments, v, parents)
    errors = weights @ moments @ weights.T
    gains = state.fit.rows * errors**2 / np.outer(errors.diagonal(), errors.diagonal()) - state.prices[0]
    pairs = np.argwhere(np.triu((gains > 0) & (np.array(state.allowed) >> BOTH & 1 > 0), 1)).tolist()
    return [(a, b, BOTH) for a, b in sorted(pairs, key=lambda pair: -round(gains[*pair], 3))[: 2 * dag.size]]


class _Annealing:
    """A graph under annealing. Scores are changes from that of the start."""

    def __init__(self, state: descent.State, start: Dag, rules: Rules, edge_cost: float, clock: Clock) -> None:
        self.rules, self.edge_cost, self.clock = rules, edge_cost, clock
        self.best = np.zeros((start.size, start.size), np.int8)
        for a, b in start.arrows:
            self.best[a, b], self.best[b, a] = OUT, INTO
        self.score = self.least = 0.0
        self.lawful, self.unchecked, self.batch = (self.best, 0.0), 0, 1
        """The last graph known to obey the rules, with its score; the changes since; and how many go to a check."""
        if start.size <= MOST_PLAIN:
            self.state, self.settle = _as_lists(state), descent.settle
        else:
            from cilogic.numeric.runner import compiled_call

            self.state, self.settle = state, compiled_call(descent.settle, (state, 0, descent.UNCHECKED), clock)
        self._go_to(self.best)

    def run(self, first: Sequence[Step], rng: Random) -> None:
        size, report = len(self.best), self.state.fit.report
        kicks = KICKS_A_VARIABLE * size
        for step in self.clock.watched(first):
            if report[ricf.WORK] < WORK_A_VARIABLE * size / 2:
                self._try([step], -TIE)
        for done in range(kicks):
            left = 1 - max(done / kicks, report[ricf.WORK] / WORK_A_VARIABLE / size)
            if left <= 0:
                break
            self.clock.tick("searching for hidden causes", int((1 - left) * kicks), kicks)
            slack = TIE + TEMPERATURE * self.edge_cost * left * rng.expovariate(1)
            self._try(kick(self.state.graph, done % size, rng), slack)
        self._check()

    def _try(self, steps: Sequence[Step], slack: float) -> None:
        change = self._settle(steps, 2 * self.edge_cost)
        if made := self.state.made[0]:
            if change < slack:
                self.score, self.unchecked = self.score + change, self.unchecked + 1
                if self.unchecked >= self.batch or not self.rules.bind:
                    self._check()
            else:
                self._settle([tuple(step) for step in self.state.steps[:made][::-1]], descent.UNCHECKED)

    def _check(self) -> None:
        """Keep the graph if its MAG obeys the rules, and otherwise go back. That is slow, so wide tables batch it."""
        kinds, self.unchecked = np.array(self.state.graph.kinds, np.int8), 0
        if self.rules.bind and not self.rules.allow(_mag_of(kinds)):
            self._go_to(self.lawful[0])
            self.score, self.batch = self.lawful[1], 1
            return
        self.lawful, self.batch = (kinds, self.score), min(self.batch + 1, 1 + len(kinds) // 25)
        if self.score < self.least - TIE:
            self.best, self.least = self.lawful

    def _go_to(self, kinds: Kinds) -> None:
        steps = [(v, u, int(kinds[v, u])) for v, u in np.argwhere(np.triu(kinds != self.state.graph.kinds)).tolist()]
        for first in range(0, len(steps), MOST_STEPS):
            self._settle(steps[first : first + MOST_STEPS], descent.UNCHECKED)

    def _settle(self, steps: Sequence[Sequence[int]], reach: float) -> float:
        for place, step in enumerate(steps):
            self.state.steps[place][:] = step
        return self.settle(self.state, len(steps), reach)


def _mag_of(kinds: Kinds) -> Mag:
    arrows, pairs = ([(a, b) for a, b in np.argwhere(kinds & kind).tolist()] for kind in (OUT, BOTH))
    return mag_of(MarkedGraph.mixed(len(kinds), arrows, pairs))


def _as_lists(value: Any) -> Any:
    """Plain Python reads lists several times faster than arrays."""
    if isinstance(value, tuple):
        return type(value)(*map(_as_lists, value))
    return value.tolist() if isinstance(value, np.ndarray) else value
