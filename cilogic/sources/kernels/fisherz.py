"""Fisher's z test of a partial correlation."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.sources.kernels.jit import hot

SINGULAR = 1e-11
"""A variable with less than this share of its variance left, given others, counts as determined by them."""


class FisherZ(NamedTuple):
    """Each variable's row of the Cholesky factor is kept for as long as the start of the conditioning set stands."""

    correlation: NDArray[np.float64]
    rows: int
    present: NDArray[np.int64]
    """The members of the conditioning set."""
    scales: NDArray[np.float64]
    """For each member, one over its residual standard deviation."""
    versions: NDArray[np.int64]
    """For each member, the number of the push that set it. The last entry counts the pushes."""
    factor: NDArray[np.float64]
    variances: NDArray[np.float64]
    """For each variable, its variance given the first 0, 1, … members."""
    stamps: NDArray[np.int64]
    """For each entry of `factor`, the version that it was computed for."""

    def push(self, depth: int, variable: int) -> None:
        variance = _project(self, variable, depth)
        self.present[depth] = variable
        self.scales[depth] = 1 / math.sqrt(variance) if variance > SINGULAR else math.nan
        self.versions[-1] += 1
        self.versions[depth] = self.versions[-1]

    def score(self, x: int, y: int, depth: int, low: float, high: float) -> float:
        covariance, variance_x, variance_y = self.correlation[x, y], 1.0, 1.0
        if depth == 1:
            member = self.correlation[self.present[0]]
            to_x, to_y = member[x] * self.scales[0], member[y] * self.scales[0]
            covariance, variance_x, variance_y = covariance - to_x * to_y, 1 - to_x * to_x, 1 - to_y * to_y
        elif depth:
            variance_x, variance_y = _project(self, x, depth), _project(self, y, depth)
            for column in range(depth):
                covariance -= (
                    self.factor[np.uint64(x), np.uint64(column)] * self.factor[np.uint64(y), np.uint64(column)]
                )
        return z_of_covariance(covariance, variance_x, variance_y, self.rows - depth - 3, low, high)

    def decide(self, depth: int, unchanged: int, outside: Any, threshold: float, sheets: Any, verdicts: Any) -> None:
        """Sheet d holds all covariances given the first d members, so a statement costs one update and one comparison."""
        size, spare_rows, place = len(self.present), self.rows - depth - 3, 0
        for level in range(unchanged, depth):
            before, after = sheets[level] if level else self.correlation, sheets[level + 1]
            pivot, weight = before[self.present[level]], self.scales[level] ** 2
            for a in range(size):
                slope, old, new = pivot[a] * weight, before[a], after[a]
                for b in range(size):
                    new[b] = old[b] - slope * pivot[b]
        sheet = sheets[depth] if depth else self.correlation
        bound = math.tanh(threshold / math.sqrt(max(spare_rows, 1))) ** 2
        for a in range(len(outside)):
            row, x = sheet[outside[a]], np.uint64(outside[a])
            for b in range(a + 1, len(outside)):
                y = np.uint64(outside[b])
                testable = _testable(row[y], row[x], sheet[y, y], spare_rows)
                verdicts[np.uint64(place)] = testable * (1 + (row[y] ** 2 < bound * row[x] * sheet[y, y])) - 1
                place += 1


def fisher_z(correlation: NDArray[np.float64], rows: int, depth: int) -> FisherZ:
    size = len(correlation)
    return FisherZ(
        correlation,
        rows,
        np.zeros(size, dtype=np.int64),
        np.zeros(depth + 1),
        np.zeros(depth + 2, dtype=np.int64),
        np.zeros((size, depth + 1)),
        np.ones((size, depth + 2)),
        np.zeros((size, depth + 1), dtype=np.int64),
    )


@hot
def _testable(covariance: float, variance_x: float, variance_y: float, spare_rows: int) -> bool:
    left = variance_x * variance_y - covariance**2
    return (spare_rows > 0) & (variance_x > 0) & (left > SINGULAR * max(variance_x, variance_y))


@hot
def z_of_covariance(
    covariance: float, variance_x: float, variance_y: float, spare_rows: int, low: float, high: float
) -> float:
    """Return |z| from residual moments on the correlation scale; NaN if they are singular or the rows too few."""
    product = variance_x * variance_y
    if not _testable(covariance, variance_x, variance_y, spare_rows):
        return math.nan
    # r ≤ atanh r ≤ r ÷ (1 − r²), so squares settle all but the statements near a bound.
    scaled = covariance**2 * spare_rows
    if scaled > high * high * product:
        return math.inf
    if scaled * product < (low * (product - covariance**2)) ** 2:
        return 0.0
    return math.atanh(abs(covariance) / math.sqrt(product)) * math.sqrt(spare_rows)


@hot
def _project(test: Any, variable: int, depth: int) -> float:
    """Bring a variable's row of the factor up to date, and return its variance given the first `depth` members."""
    fresh = depth
    while fresh and test.stamps[variable, fresh - 1] != test.versions[fresh - 1]:
        fresh -= 1
    for column in range(fresh, depth):
        member = test.present[column]
        entry = test.correlation[member, variable]
        for earlier in range(column):
            entry -= test.factor[member, earlier] * test.factor[variable, earlier]
        entry *= test.scales[column]
        test.factor[variable, column] = entry
        test.variances[variable, column + 1] = test.variances[variable, column] - entry * entry
        test.stamps[variable, column] = test.versions[column]
    return float(test.variances[variable, depth])
