"""The Gaussian score of every addition and removal, from one Cholesky factor of a family."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.numeric.covariance import Floats
from cilogic.numeric.elimination import eliminate
from cilogic.numeric.kernels import compiled

Array = Any
LEAST_VARIANCE = 1e-12
"""Stands in where rounding has eaten even the ridge."""


class Factor(NamedTuple):
    """Step s of the factor takes the family's dimension number s. The parents' come first, and the child's last."""

    moments: Floats
    starts: NDArray[np.int64]
    rows: float
    factor: Floats
    """For each step, its covariance with every dimension."""
    inverse: Floats
    """The inverse of the family's own triangle, whose Gram matrix is the precision."""
    variances: Floats
    """Each dimension's variance given the parents, and given the whole family."""
    block: Floats

    def toggles(self, v: int, parents: Array, prices: Array, changes: Array) -> float:
        starts, before, after, steps = self.starts, self.variances[0], self.variances[1], 0
        for dimension in range(len(after)):
            after[dimension] = self.moments[0, 0]
        for u in parents:
            for dimension in range(starts[u], starts[u + 1]):
                _step(self, steps, dimension)
                steps += 1
        for dimension in range(len(after)):
            before[dimension] = after[dimension]
        given, misfit = steps, 0.0
        for dimension in range(starts[v], starts[v + 1]):
            misfit += math.log(_step(self, steps, dimension))
            steps += 1
        for u in range(len(changes)):
            first, width, changes[u] = starts[u], starts[u + 1] - starts[u], math.inf
            # log x ≤ x − 1, so most numbers need no logarithm.
            if (
                width == 1
                and self.rows * (before[first] - after[first]) > prices[u] * after[first]
                and after[first] > 0
            ):
                changes[u] = prices[u] - self.rows * math.log(before[first] / after[first])
            elif width > 1 and prices[u] < math.inf:
                ratio = _log_determinant(self, False, first, width, steps)
                changes[u] = prices[u] + self.rows * (ratio - _log_determinant(self, False, first, width, given))
        first = 0
        for u in parents:
            width = starts[u + 1] - starts[u]
            ratio = _log_determinant(self, True, first, width, steps) - _log_determinant(
                self, True, first, width, given
            )
            changes[u] = self.rows * ratio - prices[u]
            first += width
        return float(self.rows * misfit)


def factor_of(moments: Floats, starts: NDArray[np.int64], rows: int, depth: int) -> Factor:
    size, widest = len(moments), np.diff(starts).max()
    scratch = np.empty((depth, size)), np.zeros((depth, depth)), np.empty((2, size)), np.empty((widest, widest))
    return Factor(moments, starts, float(rows), *scratch)


@compiled
def _step(self: Any, step: int, dimension: int) -> float:
    """Condition on one more dimension, and return the variance that it had left."""
    row, own, left, source = self.factor[step], self.inverse[step], self.variances[1], self.moments[dimension]
    variance = max(left[dimension], LEAST_VARIANCE)
    scale = 1 / math.sqrt(variance)
    for a in range(len(row)):
        row[a] = source[a]
    for a in range(step + 1):
        own[a] = a == step
    for earlier in range(step):
        old, slope = self.factor[earlier], self.factor[earlier, dimension]
        for a in range(len(row)):
            row[a] -= slope * old[a]
        for a in range(earlier + 1):
            own[a] -= slope * self.inverse[earlier, a]
    for a in range(len(row)):
        row[a] *= scale
        left[a] -= row[a] * row[a]
    for a in range(step + 1):
        own[a] *= scale
    return float(variance)


@compiled
def _log_determinant(self: Any, of_precision: bool, first: int, width: int, steps: int) -> float:
    """Of a block of the family's precision, or of the covariances that are left, after so many steps."""
    for a in range(first, first + width):
        for b in range(a, first + width):
            entry = 0.0 if of_precision else self.moments[a, b]
            for step in range(steps):
                if of_precision:
                    entry += self.inverse[step, a] * self.inverse[step, b]
                else:
                    entry -= self.factor[step, a] * self.factor[step, b]
            self.block[a - first, b - first] = entry
    rank, log_determinant = eliminate(self.block, 0, width, width)
    return log_determinant + (width - rank) * math.log(LEAST_VARIANCE)
