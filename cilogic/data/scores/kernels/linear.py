"""The Gaussian score of every addition and removal, from one Cholesky factor of a family.

No sum here is reordered, so that plain Python and compiled code round alike, even where columns are nearly collinear.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.numeric.covariance import SINGULAR, Floats
from cilogic.numeric.elimination import unexplained
from cilogic.numeric.kernels import compiled
from cilogic.numeric.tiers import viewed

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
        unit, rows = self.moments[0][0], self.rows
        for dimension in range(len(after)):
            after[dimension] = unit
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
            if width == 1 and rows * (before[first] - after[first]) > prices[u] * after[first] and after[first] > 0:
                changes[u] = prices[u] - rows * math.log(before[first] / after[first])
            elif width > 1 and prices[u] < math.inf:
                ratio = _log_determinant(self, False, first, width, steps)
                changes[u] = prices[u] + rows * (ratio - _log_determinant(self, False, first, width, given))
        first = 0
        for u in parents:
            width = starts[u + 1] - starts[u]
            ratio = _log_determinant(self, True, first, width, steps) - _log_determinant(
                self, True, first, width, given
            )
            changes[u] = rows * ratio - prices[u]
            first += width
        return float(rows * misfit)

    def plain(self) -> "Factor":
        """Return the form for `tiers.viewed`. The scratch is not shared, so it can be lists, which are faster still."""
        scratch = (array.tolist() for array in (self.factor, self.inverse, self.variances, self.block))
        return Factor(viewed(self.moments), self.starts.tolist(), self.rows, *scratch)


def factor_of(moments: Floats, starts: NDArray[np.int64], rows: int, depth: int) -> Factor:
    size, widest = len(moments), np.diff(starts).max()
    scratch = np.empty((depth, size)), np.zeros((depth, depth)), np.empty((2, size)), np.empty((widest, widest))
    return Factor(np.ascontiguousarray(moments), starts, float(rows), *scratch)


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
        old, old_inverse, slope = self.factor[earlier], self.inverse[earlier], self.factor[earlier][dimension]
        for a in range(len(row)):
            row[a] -= slope * old[a]
        for a in range(earlier + 1):
            own[a] -= slope * old_inverse[a]
    for a in range(len(row)):
        row[a] = entry = row[a] * scale
        left[a] -= entry * entry
    for a in range(step + 1):
        own[a] *= scale
    return float(variance)


@compiled
def _log_determinant(self: Any, of_precision: bool, first: int, width: int, steps: int) -> float:
    """Of a block of the family's precision, or of the covariances that are left, after so many steps."""
    terms, sign, total = self.inverse if of_precision else self.factor, 1.0 if of_precision else -1.0, 0.0
    for a in range(width):
        own = self.block[a]
        for b in range(a + 1):
            entry = 0.0 if of_precision else self.moments[first + a][first + b]
            for step in range(steps):
                entry += sign * terms[step][first + a] * terms[step][first + b]
            entry = unexplained(entry, own, self.block[b], b)
            if b < a:
                own[b] = entry * self.block[b][b]
            else:
                # The diagonal holds the inverse of the block's Cholesky factor, or 0 for a dimension that adds nothing.
                own[a] = 1 / math.sqrt(entry) if entry > SINGULAR else 0.0
                total += math.log(entry if entry > SINGULAR else LEAST_VARIANCE)
    return total
