"""Algorithm 2 of Wadhwa and Dong (2021), which is the test of Canonne, Diakonikolas, Kane and Stewart (2018)."""

import math
from typing import Any, NamedTuple

import numpy as np

from cilogic.core.facts import Given
from cilogic.data.citests.base import Request
from cilogic.data.citests.contingency import Categorical, sum_in_order
from cilogic.data.citests.formulas import FEWEST_IN_A_STRATUM, canonne_estimate, canonne_threshold
from cilogic.data.citests.kernels.strata import Strata, count_levels, span_of, split, strata_of
from cilogic.data.citests.walks import push
from cilogic.numeric.kernels import compiled

Array = Any
DEFAULT_EPSILON = 0.1
"""The least distance from independence that must be found. The rows needed grow as its inverse square."""


class Canonne(Categorical):
    """Accepts independence if A = Σ |S_z|·Φ(S_z) is at most τ. There is no p-value, so the score is A − τ."""

    name, title = "canonne", "Algorithm 2 of Wadhwa and Dong"
    has_p_values, poisson_rows = False, True
    epsilon: float

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.epsilon, self._expected_rows = float(request.epsilon or DEFAULT_EPSILON), float(request.expected_rows)
        # The kernel sorts the rows for each statement, where that of G² and χ² counts bitsets.
        self.kernel_cost = 500 + 40 * self.table.rows

    @classmethod
    def wording(cls, alpha: float | None, epsilon: float | None) -> str:
        return f"{cls.title} at ε = {epsilon:g}"

    def score(self, x: int, y: int, given: Given) -> float:
        stratum, n, across, down, _ = self.cells(x, y, given)
        terms = n, n * (n - 1), n * (across - 1) * (down - 1), n * (across - 1), n * (down - 1)
        sums = np.array([np.bincount(stratum, term) for term in terms])
        estimates = canonne_estimate(*sums[:, sums[0] >= FEWEST_IN_A_STRATUM])
        if not len(estimates) or self.levels[x] < 2 or self.levels[y] < 2:
            return math.nan
        pairs, support = self.levels[x] * self.levels[y], self.levels[list(given)].prod(dtype=float)
        return sum_in_order(estimates) - canonne_threshold(self._expected_rows, self.epsilon, pairs, support)

    def kernel(self, depth: int, all_subsets: bool) -> Any:
        strata = strata_of(self.codes, self.levels, depth)
        return Estimator(strata, self.levels, np.zeros_like(self.levels), self.epsilon, self._expected_rows)


class Estimator(NamedTuple):
    """The kernel."""

    strata: Strata
    levels: Array
    present: Array
    epsilon: float
    expected_rows: float

    def push(self, depth: int, variable: int) -> None:
        self.present[depth] = variable
        push(self.strata, depth, variable)

    def score(self, x: int, y: int, depth: int, low: float, high: float) -> float:
        total, used, support = 0.0, 0, 1.0
        for stratum in range(self.strata.counts[depth]):
            rows = self.strata.order[depth, span_of(self.strata, depth, stratum)]
            part = _weighted_estimate(self.strata, rows, x, y)
            if not math.isnan(part):
                total += part
                used += 1
        for member in self.present[:depth]:
            support *= self.levels[member]
        if not used or self.levels[x] < 2 or self.levels[y] < 2:
            return math.nan
        return total - canonne_threshold(self.expected_rows, self.epsilon, self.levels[x] * self.levels[y], support)


@compiled
def _weighted_estimate(strata: Any, rows: Array, x: int, y: int) -> float:
    """Return K·Φ for one stratum of K rows, or NaN if they are too few."""
    order, bounds, tallies, ys = strata.order[-1], strata.bounds[-1], strata.tallies, strata.codes[y]
    groups = split(tallies, rows, strata.codes[x], 1, order, bounds, 0)
    width = count_levels(order[: bounds[groups]], ys, tallies[1], tallies[4])
    k = s = q = u = v = 0.0
    for group in range(groups):
        distinct = count_levels(order[bounds[group] : bounds[group + 1]], ys, tallies[2], tallies[5])
        across = 0.0
        for level in tallies[5, :distinct]:
            across += tallies[2, level]
        for level in tallies[5, :distinct]:
            n = float(tallies[2, level])
            s += n * (n - 1)
            q += n * (across - 1) * (tallies[1, level] - 1)
            tallies[2, level] = 0
        u += across * (across - 1)
        k += across
    for level in tallies[4, :width]:
        v += tallies[1, level] * (tallies[1, level] - 1.0)
        tallies[1, level] = 0
    return math.nan if k < FEWEST_IN_A_STRATUM else canonne_estimate(k, s, q, u, v)
