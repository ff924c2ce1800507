"""Fisher-z for a walk over all subsets of a pool, in which each set costs one small update."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.sources.kernels.fisherz import SINGULAR, z_of_covariance


class Sheets(NamedTuple):
    """Members must join in the order of the focus, and a statement must be about two that come after them all.

    Sheet d then needs only the covariances, given d members, of what comes after the last. For half of all sets that is
    just the triple.
    """

    correlation: NDArray[np.float64]
    rows: int
    present: NDArray[np.uint64]
    """Each variable's place in the focus, counted from its end."""
    sheets: NDArray[np.float64]

    def focus(self, variables: Any) -> None:
        last = len(variables) - 1
        for a in range(last + 1):
            self.present[variables[last - a]] = a
            for b in range(a + 1):
                self.sheets[0, a, b] = self.correlation[variables[last - a], variables[last - b]]

    def push(self, depth: int, variable: int) -> None:
        sheets, old, new, pivot = self.sheets, np.uint64(depth), np.uint64(depth + 1), self.present[np.uint64(variable)]
        variance = sheets[old, pivot, pivot]
        weight = 1 / variance if variance > SINGULAR else math.nan
        for a in range(pivot):
            slope = sheets[old, pivot, a] * weight
            for b in range(a + np.uint64(1)):
                sheets[new, a, b] = sheets[old, a, b] - slope * sheets[old, pivot, b]

    def score(self, x: int, y: int, depth: int, low: float, high: float) -> float:
        sheets, top, a, b = self.sheets, np.uint64(depth), self.present[np.uint64(x)], self.present[np.uint64(y)]
        return z_of_covariance(
            sheets[top, a, b], sheets[top, a, a], sheets[top, b, b], self.rows - depth - 3, low, high
        )
