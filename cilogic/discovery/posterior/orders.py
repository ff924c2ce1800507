"""Orders of the variables, drawn by the weight of all the DAGs that they allow (Friedman and Koller, 2003).

Both samplers return each variable's place, at [draw, variable, resample]. An arrow of `limits` must run forwards.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.discovery.posterior.candidates import Candidates
from cilogic.discovery.sparsest.subsets import Masks
from cilogic.graphs.marked import Dag
from cilogic.numeric.covariance import Floats


def exact_orders(
    candidates: Sequence[Candidates],
    sums: Sequence[Floats],
    limits: Dag,
    draws: int,
    rng: np.random.Generator,
    clock: Clock,
) -> Iterator[Floats]:
    """Sum over the orders of every subset (Koivisto and Sood, 2004), and then draw each order from its end."""
    size, count = len(candidates), sums[0].shape[1]
    sets, bits, columns = np.arange(1 << size), 1 << np.arange(size), np.arange(count)
    # At [v, S], the log weight of the orders of S that end with v.
    last = np.full((size, len(sets), count), -np.inf)
    total = np.zeros((len(sets), count))
    earlier = [((sets[:, None] & bits[own.free]) > 0) @ bits[: len(own.free)] for own in candidates]
    for members in clock.watched(range(1, size + 1)):
        level = sets[np.bitwise_count(sets) == members]
        for v, before in enumerate(limits.parent_masks):
            wanted = before | 1 << v
            rest = level[level & wanted == wanted] ^ 1 << v
            last[v, rest | 1 << v] = total[rest] + sums[v][earlier[v][rest]]
        total[level] = np.logaddexp.reduce(last[:, level], axis=0)
    for _ in clock.watched(range(draws)):
        left, places = np.full(count, sets[-1]), np.empty((size, count))
        for place in reversed(range(size)):
            chosen = (last[:, left, columns] + rng.gumbel(size=(size, count))).argmax(axis=0)
            places[chosen, columns], left = place, left ^ bits[chosen]
        yield places


def earlier_candidates(own: Candidates, v: int, places: Floats) -> Masks:
    """Return the mask of the candidates that come before v. The variables lie along the last axis but one."""
    masks: Masks = (1 << np.arange(len(own.free))) @ (places[..., own.free, :] < places[..., [v], :])
    return masks


class _Near(NamedTuple):
    """The variables whose order against one variable changes a weight."""

    variables: NDArray[np.intp]
    own_bits: Masks
    """The bit of each among that variable's candidates, or 0."""
    their_bits: Masks
    """The bit of that variable among the candidates of each, or 0."""


class Chains:
    """A Gibbs sampler for each resample, all in step.

    Each variable has a time between 0 and 1, and the times give the order. A move then looks only at its neighbours.
    """

    def __init__(
        self, candidates: Sequence[Candidates], sums: Sequence[Floats], limits: Dag, start: Sequence[int]
    ) -> None:
        size, count = len(candidates), sums[0].shape[1]
        self.limits, self.sums, self.columns = limits, np.concatenate(sums), np.arange(count)
        self.starts = np.cumsum([0, *map(len, sums)])
        self.times = np.repeat(np.argsort(start)[:, None] / size, count, axis=1)
        self.earlier = np.array([earlier_candidates(own, v, self.times) for v, own in enumerate(candidates)])
        bits = np.zeros((size, size), dtype=np.int64)
        for v, own in enumerate(candidates):
            bits[v, own.free] = 1 << np.arange(len(own.free))
        around = [np.flatnonzero(bits[v] | bits[:, v]) for v in range(size)]
        self.near = [_Near(near, bits[v, near], bits[near, v, None]) for v, near in enumerate(around)]

    def orders(self, warm_up: int, draws: int, rng: np.random.Generator, clock: Clock) -> Iterator[Floats]:
        for sweep in range(warm_up + draws):
            # Fresh times in the same order open the gaps that happen to be narrow.
            fresh = np.sort(rng.random(self.times.shape), axis=0)
            np.put_along_axis(self.times, self.times.argsort(axis=0), fresh, axis=0)
            for v in rng.permutation(len(self.near)).tolist():
                clock.tick("drawing orders, sweeps", sweep, warm_up + draws)
                self._move(v, rng)
            if sweep >= warm_up:
                yield self.times.copy()

    def _move(self, v: int, rng: np.random.Generator) -> None:
        """Draw the time of v given all the others. Its neighbours cut the line into gaps, each of one weight."""
        (near, own_bits, their_bits), columns = self.near[v], self.columns
        times, without = self.times[near], self.earlier[near] & ~their_bits
        rows = self.starts[near, None] + without
        passing = self.sums[rows, columns] - self.sums[rows + their_bits, columns]
        order, ends = times.argsort(axis=0), np.ones((len(near) + 2, len(columns)))
        ends[0], ends[1:-1] = 0, times[order, columns]
        if self.limits.parents[v] or self.limits.children[v]:
            low = self.times[list(self.limits.parents[v])].max(axis=0, initial=0)
            ends = ends.clip(low, self.times[list(self.limits.children[v])].min(axis=0, initial=1))
        masks, logs = np.zeros(ends[1:].shape, dtype=np.int64), np.zeros(ends[1:].shape)
        masks[1:], logs[1:] = own_bits[order].cumsum(axis=0), passing[order, columns].cumsum(axis=0)
        widths = ends[1:] - ends[:-1]
        logs = np.where(widths > 0, logs + self.sums[self.starts[v] + masks, columns], -np.inf)
        below = (np.exp(np.maximum(logs - logs.max(axis=0), -600)) * widths).cumsum(axis=0)
        gap = (below < (1 - rng.random(len(columns))) * below[-1]).sum(axis=0)
        self.times[v] = ends[gap, columns] + rng.random(len(columns)) * widths[gap, columns]
        self.earlier[v], self.earlier[near] = masks[gap, columns], without + their_bits * (self.times[v] < times)
