"""The upper tail of a weighted sum of χ² variables, with a small relative error however far out."""

import math

import numpy as np
from numpy.typing import NDArray

from cilogic.data.citests.formulas import z_of_log_p


def z_of_weighted_squares(statistic: float, weights: NDArray[np.float64]) -> float:
    """Return the z whose two tails hold P(Σ wᵢ·χ²₁ > statistic), by the saddlepoint approximation (Kuonen, 1999).

    Matching a few moments, as is usual, makes p-values far in the tail too small.
    """
    statistic, weights = statistic / weights.max(), weights[weights > 1e-9 * weights.max()] / weights.max()
    if len(weights) == 1 or statistic < 1e-6:
        return math.sqrt(statistic) if len(weights) == 1 else 0.0
    # The reciprocal of the tilted mean is concave and rises with the gap, so Newton's steps close in from below.
    gap, step = 1 / statistic, math.inf
    while abs(step) > 1e-11 * gap:
        tilted = weights / (1 - weights + gap * weights)
        mean, half_variance = float(tilted.sum()), float(tilted @ tilted)
        step = (mean / statistic - 1) * mean / half_variance
        gap += step
    squared = (1 - gap) * statistic + float(np.log1p((gap - 1) * weights).sum())
    if squared < 1e-6:
        root = float((weights**3).sum() / (weights**2).sum() ** 1.5) * math.sqrt(2) / 3
    else:
        root = math.copysign(math.sqrt(squared), 1 - gap)
        root += math.log((1 - gap) * math.sqrt(half_variance / 2) / root) / root
    # Past 30 the tail would underflow, and one tail or two hardly moves z.
    return z_of_log_p(math.log(math.erfc(min(root, 30) / math.sqrt(2)) / 2)) + max(root - 30, 0)
