"""Fisher's z test of a partial correlation."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.sources.kernels.jit import compiled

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

    def score(self, x: int, y: int, depth: int) -> float:
        variance_x, variance_y = _project(self, x, depth), _project(self, y, depth)
        covariance = self.correlation[x, y]
        for column in range(depth):
            covariance -= self.factor[x, column] * self.factor[y, column]
        return z_of_covariance(covariance, variance_x, variance_y, self.rows - depth - 3)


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


@compiled
def z_of_covariance(covariance: float, variance_x: float, variance_y: float, spare_rows: int) -> float:
    """Return |z| from residual moments on the correlation scale; NaN if they are singular or the rows too few."""
    product = variance_x * variance_y
    if spare_rows < 1 or not (variance_x > 0 and product - covariance**2 > SINGULAR * max(variance_x, variance_y)):
        return math.nan
    return math.atanh(abs(covariance) / math.sqrt(product)) * math.sqrt(spare_rows)


@compiled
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
