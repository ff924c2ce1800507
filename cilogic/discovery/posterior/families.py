"""How probable each set of parents is, on each resample. Sets are bit masks over a variable's candidates."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.data.scores.base import Score
from cilogic.data.scores.linear import RIDGE, Linear
from cilogic.data.scores.own_rows import OwnRows
from cilogic.discovery.posterior.candidates import Candidates
from cilogic.discovery.posterior.resamples import Resamples
from cilogic.discovery.sparsest.subsets import Masks, sums_of
from cilogic.numeric.covariance import Floats

NEGLIGIBLE = 9.0
"""A set whose log weight is so far below the sum over its subsets is drawn once in 8,000 times at the most."""
PROMISING = 5.0
"""A set is extended if it costs at most so much more than the best of its subsets: a near miss, and not mere noise."""
WIDEST_LEVEL = 24
"""So many sets of one size are extended. That is all of them among five or six strong candidates."""
MOST_INDICATORS = 12
"""With more dimensions than this beyond one a variable, few sets pay their price, and scoring those alone is quicker."""
STEP = 1e-3
"""The share of a resample's shift by which the moments are moved, so that the costs move as they do with no new fit."""
IMPOSSIBLE = -1e30
"""Stands for the log of 0, and unlike minus infinity can be subtracted from itself."""


class Families(NamedTuple):
    """One variable's log weights, with a column for each resample."""

    sums: Floats
    """For each set of earlier candidates, that of all the sets of parents that they allow."""
    masks: Masks
    weights: Floats
    """For each of `masks`, which are the sets worth drawing."""

    def drawn(self, earlier: Masks, required: int, rng: np.random.Generator) -> Masks:
        """Draw a set of parents for each set of earlier candidates, at [draw, resample]."""
        masks = self.masks[:, None, None]
        fits = (masks & ~earlier == 0) & (earlier & required & ~masks == 0)
        total = np.take_along_axis(self.sums, earlier, axis=0)
        below = np.exp(np.where(fits, self.weights[:, None] - total, -np.inf).astype(np.float32)).cumsum(axis=0)
        chosen: Masks = self.masks[(below < (1 - rng.random(earlier.shape)) * below[-1]).sum(axis=0)]
        return chosen


def families_of(
    score: Score,
    candidates: Sequence[Candidates],
    prices: Floats,
    most_parents: int,
    resamples: Resamples,
    clock: Clock,
) -> Iterator[Families]:
    parts: list[tuple[Sequence[int], Score, Resamples]] = [(range(len(candidates)), score, resamples)]
    if isinstance(score, OwnRows):
        parts = [
            (np.flatnonzero(score.part_of == at).tolist(), part, _among(resamples, score.kept[at]))
            for at, part in enumerate(score.parts)
        ]
    found: dict[int, Families] = {}
    for variables, part, own_resamples in parts:
        weigh = _weigher(part, prices, most_parents, own_resamples, clock)
        for v in variables:
            clock.tick("weighing parents, variables", len(found), len(candidates))
            found[v] = weigh(v, candidates[v])
    return (found[v] for v in range(len(candidates)))


def _among(resamples: Resamples, kept: NDArray[np.bool_]) -> Resamples:
    """Return the same resamples of only these rows, which are numbered anew. A row has one weight for all variables."""
    chosen = kept[resamples.rows]
    return resamples._replace(rows=(np.cumsum(kept) - 1)[resamples.rows[chosen]], shifts=resamples.shifts[chosen])


def _weigher(
    score: Score, prices: Floats, most_parents: int, resamples: Resamples, clock: Clock
) -> Callable[[int, Candidates], Families]:
    unpriced, row_costs = score.unpriced_costs(), score.row_costs(resamples.rows)
    vectors = score.vectors(resamples.rows) if isinstance(score, Linear) else None

    def weigh(v: int, own: Candidates) -> Families:
        price = _prices(score, v, own, prices, most_parents)
        # Knowledge may require an arrow that the score bars, and that arrow explains nothing.
        own = own._replace(fixed=[u for u in own.fixed if score.prices[v, u] < math.inf])
        if not own.free:
            costs = np.zeros((1, resamples.size))
        elif isinstance(score, Linear) and vectors is not None and _is_narrow(score, [v, *own.fixed, *own.free]):
            costs = _all_costs(score, v, own, vectors, resamples)
        else:
            costs = _promising_costs(v, own, price, unpriced, row_costs, resamples, clock)
        weights = np.maximum((costs + price[:, None]) * (-resamples.worth / 2), IMPOSSIBLE)
        sums = _summed(weights, own)
        masks = np.flatnonzero((weights > sums - NEGLIGIBLE).any(axis=1))
        return Families(sums, masks, weights[masks])

    return weigh


def _prices(score: Score, v: int, own: Candidates, prices: Floats, most_parents: int) -> Floats:
    """Return the price of each set. It is infinite past the limits that the search has, required edges aside."""
    sets = np.arange(1 << len(own.free))
    fits = sums_of(score.sizes[own.free]) + score.sizes[[v, *own.fixed]].sum() <= score.capacity
    fits &= np.bitwise_count(sets) <= max(0, most_parents - len(own.fixed))
    return np.where(fits | (sets & ~own.required == 0), sums_of(prices[v, own.free])[sets & ~own.required], np.inf)


def _summed(weights: Floats, own: Candidates) -> Floats:
    """Sum over the subsets of each set, one candidate at a time. One that is required cannot be left out."""
    sums = weights.copy()
    for place in range(own.required.bit_length(), len(own.free)):
        pairs = sums.reshape(-1, 2, sums.shape[1] << place)
        # This is `np.logaddexp`, at a third of its time.
        gap = np.minimum(np.abs(pairs[:, 0] - pairs[:, 1]), 30).astype(np.float32)
        pairs[:, 1] = np.maximum(pairs[:, 0], pairs[:, 1]) + np.log(1 + np.exp(-gap))
    return sums


def _promising_costs(
    v: int,
    own: Candidates,
    price: Floats,
    unpriced: Callable[[int, Collection[int]], float],
    row_costs: Callable[[int, Collection[int]], Floats],
    resamples: Resamples,
    clock: Clock,
) -> Floats:
    """Score any family by `local`, growing sets one parent at a time. Those that are never reached cost infinity."""
    sets, bits = np.arange(len(price)), 1 << np.arange(len(own.free))
    sizes, costs, least = np.bitwise_count(sets), np.full(len(price), np.inf), np.full(len(price), np.inf)
    # Parents that tell nothing one by one, as in a parity, are reached from the best DAG.
    seeds = (sets & ~own.required == 0) | (np.bitwise_count(sets ^ own.best) <= 1)
    found, reached = np.full((len(price), resamples.size), np.inf), seeds.copy()
    for size in range(len(own.free) + 1):
        level = sets[sizes == size]
        for mask in clock.watched(level[reached[level] & np.isfinite(price[level])].tolist()):
            costs[mask] = unpriced(v, own.parents(mask))
        total = costs[level] + price[level]
        least[level] = np.minimum(total, least[level[:, None] & ~(bits & ~own.required)].min(axis=1))
        for mask in clock.watched(level[total < least[level] + 4 * NEGLIGIBLE].tolist()):
            found[mask] = costs[mask] + row_costs(v, own.parents(mask)) @ resamples.shifts
        cheapest = np.argsort(total.round(6), kind="stable")
        promising = level[cheapest[(total < least[level] + PROMISING)[cheapest]]][:WIDEST_LEVEL]
        reached[promising[:, None] | bits] = True
    return found


def _is_narrow(score: Linear, variables: list[int]) -> bool:
    return bool(score.sizes[variables].sum() <= len(variables) + MOST_INDICATORS)


def _all_costs(score: Linear, v: int, own: Candidates, vectors: Floats, resamples: Resamples) -> Floats:
    """Score every set at once: each candidate doubles the Schur complements, into those without it and those with."""
    widest_first = sorted(range(len(own.free)), key=lambda place: -score.sizes[own.free[place]])
    chosen = score.dimensions([*own.fixed, *(own.free[place] for place in widest_first), v])
    rest = _moments(score.moments[np.ix_(chosen, chosen)], vectors[chosen], resamples.shifts / score.table.rows)
    rest, masks = _given(rest[:, :, None], len(score.dimensions(own.fixed)))[0], np.zeros(1, dtype=np.int64)
    for place in widest_first:
        width = int(score.sizes[own.free[place]])
        rest = np.concatenate([rest[width:, width:], _given(rest, width)[0]], axis=2)
        masks = np.concatenate([masks, masks | 1 << place])
    costs = score.table.rows * np.log(_given(rest, len(rest))[1]).sum(axis=0)[np.argsort(masks)]
    moved: Floats = costs[:, :1] + (costs[:, 1:] - costs[:, :1]) / STEP
    return moved


def _moments(moments: Floats, vectors: Floats, shifts: Floats) -> Floats:
    """Return the moments as they are, and then moved a `STEP` towards each resample, along the last axis."""
    stacked = np.repeat(moments[:, :, None], 1 + shifts.shape[1], axis=2)
    for a in range(len(moments)):
        stacked[a, a:, 1:] += STEP * ((vectors[a:] * vectors[a]) @ shifts)
        stacked[a:, a] = stacked[a, a:]
    return stacked


def _given(moments: Floats, count: int) -> tuple[Floats, list[NDArray[np.float64]]]:
    """Condition many matrices on their first dimensions. Also return the variance that each of those had left."""
    variances = []
    for _ in range(count):
        variances.append(np.maximum(moments[0, 0], RIDGE / 2))
        moments = moments[1:, 1:] - moments[1:, :1] * (moments[0, 1:] / variances[-1])
    return moments, variances
