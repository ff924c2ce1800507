"""Runs the search over orders in short turns, so that it hears the clock and always has a DAG to give."""

from collections.abc import Sequence

import numpy as np

from cilogic.core.clock import Clock
from cilogic.data.scores.base import Score
from cilogic.discovery.sparsest.kernels import memo, orders
from cilogic.graphs.marked import Dag
from cilogic.numeric.covariance import Floats

KICKS_A_VARIABLE, FEWEST_KICKS = 6, 500
"""Each edge is then kicked a few times. On few variables kicks are cheap, and more make sure of the best."""
REACH = 4
"""In edges' costs. A move that has lost this much hardly ever gains it back."""
TURN_NANOSECONDS = 2e7
"""Short enough for Ctrl-C to seem at once, and long enough for the call to cost nothing."""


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
        reach = REACH * max(float(usual.mean()) if len(usual) else 0.0, np.log(score.table.rows))
        state = orders.state_of(memo.memo_of(score, prices, self.most_parents, self.rng), order, reach)
        draws = self.rng.integers(1 << 30, size=(kicks, 3))
        advance, families = orders.advance, 1
        if score.kernel_cost is not None:
            from cilogic.numeric.runner import compiled_call

            advance = compiled_call(advance, (state, draws, 0), self.clock)
            families += int(TURN_NANOSECONDS / score.kernel_cost / 10)
        try:
            while not advance(state, draws, families):
                if done := int(state.counts[orders.KICKS]):
                    self.clock.tick("searching orders, kicks", done, kicks)
                else:
                    self.clock.tick("searching orders, first moves", int(state.counts[orders.HEAD]))
        finally:
            self.order, self.best = state.order.tolist(), Dag(size, orders.best_arrows(state))
        return self.best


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
