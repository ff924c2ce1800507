"""Take from each row what other rows predict. A linear model keeps its weights, and its rows become independent."""

import numpy as np
from numpy.typing import NDArray

from cilogic.data.dependence.columns import cluster_sums, standardised, to_the_power, weights_of
from cilogic.data.dependence.worth import for_few_clusters
from cilogic.numeric.covariance import Floats

WINDOWS = (1, 2, 4, 12)
"""The past enters as the means of so many last rows: the short ones follow a series, and the long ones a cluster."""
ROWS_A_WEIGHT = 8
"""Each weight uses up a row, so that at most an eighth of them are lost."""


def less_the_past(values: Floats, fixed: Floats) -> tuple[Floats, int]:
    """Return the surprises of a vector autoregression, and the number of rows that its weights use up.

    The effects of the `fixed` terms stay in. One filter for each column would mix up their equations, so all columns
    predict each. Where they are too many for that, all get the same filter.
    """
    vectors = standardised(_carried_forward(values))
    size, rows = vectors.shape
    sums, ends = np.cumsum(np.pad(vectors, ((0, 0), (1, 0))), axis=1), np.arange(rows)
    means = [(sums[:, ends] - sums[:, np.maximum(ends - window, 0)]) / np.clip(ends, 1, window) for window in WINDOWS]
    if windows := min(len(WINDOWS), rows // (ROWS_A_WEIGHT * size)):
        past = np.vstack(means[:windows])
        weights = weights_of(vectors[:, 1:], np.vstack([past, fixed, np.ones(rows)])[:, 1:])
        surprises = vectors - weights[:, : len(past)] @ past
    else:
        shared = weights_of(vectors[:, 1:].reshape(1, -1), np.array([mean[:, 1:].ravel() for mean in means]))
        surprises = vectors - np.tensordot(shared[0], means, 1)
    # The first row has no past, and so nothing to be surprised at.
    surprises[:, 0] = surprises[:, 1:].mean(axis=1)
    return np.where(np.isnan(values), np.nan, surprises), windows * size


def _carried_forward(values: Floats) -> Floats:
    """Fill each gap with the last value before it, or at the start with the first."""
    seen = ~np.isnan(values)
    last = np.maximum.accumulate(np.where(seen, np.arange(values.shape[1]), seen.argmax(axis=1)[:, None]), axis=1)
    return np.take_along_axis(values, last, axis=1)


def cluster_means(values: Floats, clusters: NDArray[np.int64]) -> Floats:
    """Return the means of the cells that are there, at [column, cluster]. With none there, it is the column's mean."""
    counts = cluster_sums(~np.isnan(values) * 1.0, clusters)
    means = cluster_sums(np.nan_to_num(values), clusters) / np.maximum(counts, 1)
    return np.where(counts > 0, means, np.nanmean(values, axis=1, keepdims=True))


def within_clusters(values: Floats, fixed: Floats, clusters: NDArray[np.int64]) -> Floats:
    """Centre each cluster, but keep what the `fixed` terms, which are constant in each, predict of its means.

    That part is shrunk until its noise is no more than that of a row, so a test of it counts clusters. One matrix
    shrinks all columns, and maps the covariance between clusters to the one within, which keeps their equations whole.
    """
    values = np.where(np.isnan(values), np.nan, standardised(values))
    means = cluster_means(values, clusters)
    centred, count = values - means[:, clusters], means.shape[1]
    terms = standardised(cluster_means(fixed, clusters))
    spare = count - 1 - (np.linalg.matrix_rank(terms) if len(terms) else 0)
    if not len(terms) or spare < 1:
        return centred
    means -= means.mean(axis=1, keepdims=True)
    predicted, filled = weights_of(means, terms) @ terms, np.nan_to_num(centred)
    within = filled @ filled.T / (len(clusters) - count)
    noise = to_the_power(within, -0.5) @ (means - predicted)
    ratios, axes = np.linalg.eigh(noise @ noise.T * (len(clusters) / count / spare))
    # Few clusters spread the ratios, and the low ones are then too low.
    ratios = np.maximum(ratios, max(1, np.median(ratios[-spare:]))) * for_few_clusters(spare)
    shrink = to_the_power(within, 0.5) @ (axes / np.sqrt(ratios)) @ axes.T @ to_the_power(within, -0.5)
    return np.asarray(centred + (shrink @ predicted)[:, clusters])
