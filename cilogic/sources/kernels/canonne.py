"""Algorithm 2 of Wadhwa and Dong (2021), which is the test of Canonne, Diakonikolas, Kane and Stewart (2018)."""

import math
from typing import Any, NamedTuple

from cilogic.sources.kernels.jit import compiled, push
from cilogic.sources.kernels.strata import Strata, count_levels, rows_in, split

GAMMA = 1 - 5 / (2 * math.e)
FEWEST_IN_A_STRATUM = 4
Array = Any


class Canonne(NamedTuple):
    """Accepts independence if A = Σ |S_z|·Φ(S_z) is at most τ. There is no p-value, so the score is A − τ."""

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
            part = _weighted_estimate(self.strata, rows_in(self.strata, depth, stratum), x, y)
            if not math.isnan(part):
                total += part
                used += 1
        for member in self.present[:depth]:
            support *= self.levels[member]
        if not used or self.levels[x] < 2 or self.levels[y] < 2:
            return math.nan
        m, e = self.expected_rows, self.epsilon / math.sqrt(self.levels[x] * self.levels[y])
        return total - GAMMA / 2 * min(m * e**2, (m * e) ** 4 / support**3)


@compiled
def _weighted_estimate(strata: Any, rows: Array, x: int, y: int) -> float:
    """Return K·Φ for one stratum of K rows, or NaN if K < 4. Φ is unbiased for ‖P − Pₓ⊗Pᵧ‖², and can be negative.

    The sums are floats, since K⁴ overflows a 64-bit integer from about 55,000 rows.
    """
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
    if k < FEWEST_IN_A_STRATUM:
        return math.nan
    return ((k - 1) * (k - 2) * s - 2 * (k - 1) * q + u * v) / ((k - 1) * (k - 2) * (k - 3))
