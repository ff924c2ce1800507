"""Fisher-z on one correlation matrix, in two forms."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.data.citests.formulas import testable, z_of_covariance
from cilogic.numeric.covariance import SINGULAR
from cilogic.numeric.elimination import unexplained
from cilogic.numeric.kernels import hot


class Factor(NamedTuple):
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
            covariance = unexplained(covariance, self.factor[np.uint64(x)], self.factor[np.uint64(y)], depth)
        return z_of_covariance(covariance, variance_x, variance_y, self.rows - depth - 3, low, high)

    def decide(
        self, depth: int, unchanged: int, outside: Any, threshold: float, complements: Any, verdicts: Any
    ) -> None:
        """Complement d holds all covariances given the first d members, so a statement costs one update and one comparison."""
        size, spare_rows, place = len(self.present), self.rows - depth - 3, 0
        for level in range(unchanged, depth):
            before, after = complements[level] if level else self.correlation, complements[level + 1]
            pivot, weight = before[self.present[level]], self.scales[level] ** 2
            for a in range(size):
                slope, old, new = pivot[a] * weight, before[a], after[a]
                for b in range(size):
                    new[b] = old[b] - slope * pivot[b]
        left = complements[depth] if depth else self.correlation
        bound = math.tanh(threshold / math.sqrt(max(spare_rows, 1))) ** 2
        for a in range(len(outside)):
            row, x = left[outside[a]], np.uint64(outside[a])
            for b in range(a + 1, len(outside)):
                y = np.uint64(outside[b])
                known = testable(row[y], row[x], left[y, y], spare_rows)
                verdicts[np.uint64(place)] = known * (1 + (row[y] ** 2 < bound * row[x] * left[y, y])) - 1
                place += 1


def factor_of(correlation: NDArray[np.float64], rows: int, depth: int) -> Factor:
    size = len(correlation)
    return Factor(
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
def _project(test: Any, variable: int, depth: int) -> float:
    """Bring a variable's row of the factor up to date, and return its variance given the first `depth` members."""
    fresh = depth
    while fresh and test.stamps[variable, fresh - 1] != test.versions[fresh - 1]:
        fresh -= 1
    for column in range(fresh, depth):
        member = test.present[column]
        entry = unexplained(test.correlation[member, variable], test.factor[member], test.factor[variable], column)
        entry *= test.scales[column]
        test.factor[variable, column] = entry
        test.variances[variable, column + 1] = test.variances[variable, column] - entry * entry
        test.stamps[variable, column] = test.versions[column]
    return float(test.variances[variable, depth])


class Complements(NamedTuple):
    """A stack of Schur complements, for a walk over all subsets of a pool, in which each set costs one small update.

    Members must join in the order of the focus, and a statement must be about two that come after them all.
    Complement d then needs only the covariances, given d members, of what comes after the last. For half of all sets
    that is just the triple.
    """

    correlation: NDArray[np.float64]
    rows: int
    present: NDArray[np.uint64]
    """Each variable's place in the focus, counted from its end."""
    complements: NDArray[np.float64]

    def focus(self, variables: Any) -> None:
        last = len(variables) - 1
        for a in range(last + 1):
            self.present[variables[last - a]] = a
            for b in range(a + 1):
                self.complements[0, a, b] = self.correlation[variables[last - a], variables[last - b]]

    def push(self, depth: int, variable: int) -> None:
        complements, old, new, pivot = (
            self.complements,
            np.uint64(depth),
            np.uint64(depth + 1),
            self.present[np.uint64(variable)],
        )
        variance = complements[old, pivot, pivot]
        weight = 1 / variance if variance > SINGULAR else math.nan
        for a in range(pivot):
            slope = complements[old, pivot, a] * weight
            for b in range(a + np.uint64(1)):
                complements[new, a, b] = complements[old, a, b] - slope * complements[old, pivot, b]

    def score(self, x: int, y: int, depth: int, low: float, high: float) -> float:
        complements, top, a, b = (
            self.complements,
            np.uint64(depth),
            self.present[np.uint64(x)],
            self.present[np.uint64(y)],
        )
        return z_of_covariance(
            complements[top, a, b], complements[top, a, a], complements[top, b, b], self.rows - depth - 3, low, high
        )


def complements_of(correlation: NDArray[np.float64], rows: int, depth: int) -> Complements:
    places = np.zeros(len(correlation), dtype=np.uint64)
    return Complements(correlation, rows, places, np.empty((depth + 2, depth + 3, depth + 3)))
