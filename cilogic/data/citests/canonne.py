"""Algorithm 2 of Wadhwa and Dong (2021), which is the test of Canonne, Diakonikolas, Kane and Stewart (2018)."""

import math
from typing import Any

import numpy as np

from cilogic.core.facts import Given
from cilogic.data.citests.base import Request
from cilogic.data.citests.contingency import Categorical, sum_in_order
from cilogic.data.citests.formulas import FEWEST_IN_A_STRATUM, canonne_estimate, canonne_threshold
from cilogic.data.citests.kernels.canonne import estimator_of

DEFAULT_EPSILON = 0.1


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
        return estimator_of(self.codes, self.levels, depth, self.epsilon, self._expected_rows)
