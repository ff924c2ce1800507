"""A table's columns as vectors, and the regressions that the other files share."""

import numpy as np
from numpy.typing import NDArray

from cilogic.data.table import Table
from cilogic.numeric.covariance import Floats

MOST_INDICATORS = 12
"""A category's commonest levels show how its rows go together, and the rare ones would add only noise."""
NOTHING_LEFT = 1e-8
"""A smaller share of a variance than this is rounding."""


def vectors_of(table: Table, chosen: NDArray[np.bool_], most: int = MOST_INDICATORS) -> tuple[Floats, NDArray[np.intp]]:
    """Return a standardised vector for each number and each level but the commonest, and the column that each is of."""
    blocks = [
        table.values[v][None] if table.levels[v] <= 2 else indicators(table.values[v], most)
        for v in np.flatnonzero(chosen)
    ]
    owners = np.repeat(np.flatnonzero(chosen), [len(block) for block in blocks])
    return standardised(np.vstack([np.empty((0, table.rows)), *blocks])), owners


def indicators(column: Floats, most: int) -> Floats:
    levels, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    return np.asarray(levels[np.argsort(-counts, kind="stable")[1 : most + 1], None] == column, dtype=float)


def standardised(vectors: Floats) -> Floats:
    """Give each a mean of 0 and a variance of 1, or of 0 if it is constant. A missing cell sits at the mean."""
    seen = ~np.isnan(vectors)
    means = np.sum(vectors, axis=1, keepdims=True, where=seen) / np.maximum(seen.sum(axis=1, keepdims=True), 1)
    centred = np.where(seen, vectors - means, 0)
    spread = np.sqrt(np.vecdot(centred, centred) / vectors.shape[1])[:, None]
    return np.asarray(centred / np.where(spread > 1e-12 * np.abs(means), spread, np.inf))


def weights_of(targets: Floats, predictors: Floats) -> Floats:
    """Return the least-squares weights, at [target, predictor]."""
    inverse = np.linalg.pinv(predictors @ predictors.T, rtol=NOTHING_LEFT / 100, hermitian=True)
    return np.asarray(targets @ predictors.T @ inverse)


def residuals(targets: Floats, predictors: Floats) -> Floats:
    """Return, standardised, what the predictors leave of standardised targets."""
    left = targets - weights_of(targets, predictors) @ predictors
    return standardised(left * (left.var(axis=1, keepdims=True) > NOTHING_LEFT))


def to_the_power(covariance: Floats, power: float) -> Floats:
    """Directions with no variance are left out."""
    variances, axes = np.linalg.eigh(covariance)
    kept = variances > NOTHING_LEFT * variances.max()
    return np.asarray(axes[:, kept] * variances[kept] ** power @ axes[:, kept].T)


def cluster_sums(vectors: Floats, clusters: NDArray[np.int64]) -> Floats:
    sums = np.array([np.bincount(clusters, vector) for vector in vectors], dtype=float)
    return sums.reshape(len(vectors), clusters.max() + 1)
