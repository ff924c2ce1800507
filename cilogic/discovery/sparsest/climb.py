"""Runs the search over orders in short turns, so that it hears the clock and always has a DAG to give."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.data.scores.base import Score
from cilogic.discovery.sparsest.kernels import memo, orders
from cilogic.graphs.marked import Dag
from cilogic.numeric.covariance import Floats
from cilogic.numeric.tiers import tiers_of, viewed

KICKS_A_VARIABLE, FEWEST_KICKS = 6, 500
"""Each edge is then kicked a few times. On few variables kicks are cheap, and more make sure of the best."""
REACH = 4
"""In edges' costs. A move that has lost this much hardly ever gains it back."""
TURN_NANOSECONDS = 2e7
"""Short enough for Ctrl-C to seem at once, and long enough for the call to cost nothing."""
FIRST_MOVES = 0.2
"""About the share of the work that comes before the first kick."""


class Climb:
    """Each run starts from the order at which the last one ended."""

    def __init__(self, most_parents: int, rng: np.random.Generator, clock: Clock) -> None:
        self.most_parents, self.rng, self.clock = most_parents, rng, clock
        self.order: Sequence[int] = ()
        self.best: Dag | None = None
        """What the last run found, even if it was cut short."""

    def __call__(self, score: Score, prices: Floats) -> Dag:
        size, kicks = len(prices), max(FEWEST_KICKS, KICKS_A_VARIABLE * len(prices)) // (4 if self.order else 1)
        order = _obeying(self.order or score.start(self.clock), prices)
        usual = prices[(prices > 0) & np.isfinite(prices)][: 10 * size]
        reach = REACH * max(float(usual.mean()) if len(usual) else 0.0, math.log(score.table.rows))
        state = orders.state_of(memo.memo_of(score, prices, self.most_parents, self.rng), order, reach)
        draws = self.rng.integers(1 << 30, size=(kicks, 3))
        try:
            for _ in _turns(state, draws, score.kernel_cost, self.clock):
                if done := int(state.counts[orders.KICKS]):
                    self.clock.tick("searching orders, kicks", done, kicks)
                else:
                    self.clock.tick("searching orders, first moves", int(state.counts[orders.HEAD]))
        # Not `finally`: a KeyboardInterrupt can stop plain Python in the middle of a move, where there is no DAG.
        except TimeLimitError:
            self._keep(state)
            raise
        return self._keep(state)

    def _keep(self, state: orders.State) -> Dag:
        self.order, self.best = state.order.tolist(), Dag(len(state.order), orders.best_arrows(state))
        return self.best


def _turns(state: orders.State, draws: orders.Whole, kernel_cost: float | None, clock: Clock) -> Iterator[None]:
    """Search to the end, and yield between turns. Compiled code takes over where plain Python left off."""
    if kernel_cost is None:
        while not orders.advance(state, draws, 1):
            yield
        return
    kind: type = type(state.memo.score)
    tiers, idle = tiers_of(orders.advance, kind), (state, draws, 0)
    if not tiers.use_compiled:
        views, earlier = (viewed(state), viewed(draws)), tiers.spent
        while not tiers.use_compiled:
            if tiers.plain(*views, 1):
                return
            yield
            share = FIRST_MOVES + (1 - FIRST_MOVES) * state.counts[orders.KICKS] / len(draws)
            tiers.expect((tiers.spent - earlier) * (1 / share - 1), idle, clock)
    from cilogic.numeric.runner import compiled_call

    advance = compiled_call(orders.advance, idle, clock)
    while not advance(state, draws, 1 + int(TURN_NANOSECONDS / kernel_cost / 10)):
        yield


def _obeying(order: Sequence[int], prices: Floats) -> list[int]:
    """Return the nearest order that puts the tail of each required arrow first, and otherwise follows the tiers."""
    barred = np.isinf(prices)
    one_way = ~barred & barred.T
    if not one_way.any():
        return list(order)
    # A variable of a later tier has more that may precede it, and fewer that may follow.
    lateness = (one_way.sum(axis=1) - one_way.sum(axis=0)).tolist()
    order = sorted(order, key=lambda v: lateness[v])
    heads, tails = np.nonzero((one_way & (prices < 0))[np.ix_(order, order)])
    return [order[place] for place in Dag(len(order), zip(tails.tolist(), heads.tolist(), strict=True)).order]
