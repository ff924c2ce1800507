"""Wadhwa and Dong's (2021) Equation (5), its corollaries, and the bound that does without their Lemma 1.

By their Lemma 2 every test needs the same number of samples at the optimum, so m = 16C′/(αγ) · Σ h and
α_t = α·h_t/Σ h. Sums and results are natural logarithms, unless a name says otherwise.
"""

import math
from collections.abc import Sequence

import numpy as np

from cilogic.planning.bound.conditioning import log_moment
from cilogic.planning.bound.logarithms import ZERO, log_of, log_sum
from cilogic.planning.bound.settled import Settled
from cilogic.planning.bound.workload import Batch, Workload

GAMMA = 1 - 5 / (2 * math.e)
"""The paper's γ."""


def total_weight(batches: Sequence[Batch]) -> float:
    return log_sum(batch.weight for batch in batches)


def log_rate(constant: float) -> float:
    """Return what one unit of weight adds to the product m·α."""
    return math.log(16 / GAMMA) + math.log(constant)


def corollary_weight(workload: Workload, settled: Settled) -> tuple[tuple[int, ...], float] | None:
    """Return which closed forms apply, and their bound on Σ h. They need equal level counts, and ignore single facts."""
    if len(set(workload.levels)) > 1:
        return None
    level, size = workload.levels[0], len(workload.levels)
    applies = {3: settled.most < size - 2, 4: bool(settled.pairs)}
    numbers = tuple(number for number in applies if applies[number])
    pairs = log_of(math.comb(size, 2) - len(settled.pairs))
    sets = log_moment({level: size - 2}, settled.most, 3 / 8, workload.clock)
    return numbers or (1,), pairs + sets + 2 * (math.log(level) - math.log(workload.epsilon))


class SummedErrors:
    """The sum over the tests of their Equation (3): C′·[64·M·h²/(γm)² + 8h·√(M/min(M, m))/(γm)]."""

    def __init__(self, batches: Sequence[Batch], constant: float) -> None:
        self._linear = math.log(8 / GAMMA) + math.log(constant)
        self._square = math.log(64 / GAMMA**2) + math.log(constant) + log_sum(batch.spread for batch in batches)
        self._total = total_weight(batches)
        table = np.array([(b.weight, b.sparse, b.strata, b.mixed) for b in batches], dtype=np.float64)
        self._weight, self._sparse, self._strata, self._mixed = table.reshape(-1, 4).T

    def at(self, rows: float) -> float:
        if self._total == ZERO:
            return ZERO
        over = self._strata > rows
        # A mixed batch may have tests on both sides of M = m, and the sum of the two terms bounds the larger.
        terms = np.concatenate([self._weight[~over | (self._mixed > 0)], self._sparse[over] - rows / 2])
        top = float(terms.max())
        linear = self._linear + top + math.log(np.exp(terms - top).sum())
        return log_sum([self._square - 2 * rows, linear - rows])

    def least_rows(self, alpha: float) -> float:
        """Return the least m whose errors sum to at most α: a quadratic's root, unless some M is larger than that."""
        if self._total == ZERO:
            return ZERO
        a, log_alpha = self._linear + self._total, math.log(alpha)
        low = log_sum([a, log_sum([2 * a, math.log(4 * alpha) + self._square]) / 2]) - math.log(2 * alpha)
        high = max(low, float(self._strata.max()))
        # Bisect until no float lies between the ends.
        while low < (middle := (low + high) / 2) < high:
            low, high = (low, middle) if self.at(middle) <= log_alpha else (middle, high)
        return high
