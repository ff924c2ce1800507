"""What a row is worth. A pair's design effect is how many rows say as much about it as one independent row (Kish, 1965)."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from cilogic.data.dependence.columns import cluster_sums, standardised, to_the_power
from cilogic.data.dependence.notice import ROWS_A_WEIGHT, autocorrelations
from cilogic.data.table import Table
from cilogic.numeric.covariance import Floats

ENOUGH_CLUSTERS = 30
"""Fewer cannot tell one pair's design effect from another's."""
MOST_MEASURED = 40
"""The products of so many columns are summed pair by pair. The other pairs take their average."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Dependent(Table):
    """A table whose dependent rows have been allowed for, so that neither it nor a resample is treated again."""

    design_effects: Floats
    """Of each pair of columns, 1 or more."""
    span: int
    """Over how many neighbouring rows some dependence is left, where no clusters are named."""

    def only(self, columns: NDArray[np.intp]) -> "Dependent":
        narrow = cast("Dependent", super().only(columns))
        return replace(narrow, design_effects=self.design_effects[np.ix_(columns, columns)])

    def resampled(self, rng: np.random.Generator, repeats: bool = True) -> Table:
        """Draw whole clusters, or else blocks of neighbouring rows."""
        blocks = self.collection.clusters
        if blocks is None:
            blocks = (np.arange(self.rows) + rng.integers(self.rows)) % self.rows // self.span
        times = np.bincount(rng.integers(blocks.max() + 1, size=blocks.max() + 1), minlength=blocks.max() + 1)
        return self.with_rows(np.repeat(np.arange(self.rows), (times if repeats else times > 0)[blocks]))


def design_effects(table: Table) -> Floats:
    size = len(table.names)
    return table.design_effects if isinstance(table, Dependent) else np.broadcast_to(1.0, (size, size))


def design_effect(table: Table, x: int, y: int) -> float:
    return float(table.design_effects[x, y]) if isinstance(table, Dependent) else 1.0


def usual_design_effect(table: Table) -> float:
    if not isinstance(table, Dependent) or len(table.names) < 2:
        return 1.0
    return float(np.median(table.design_effects[np.triu_indices(len(table.names), 1)]))


def for_few_clusters(spare: float | Floats) -> float | Floats:
    """Return about (t ÷ z)² at z = 3, near where edges are decided, for a variance with so many degrees of freedom."""
    return (1 + 2.5 / spare) ** 2


def of_series(vectors: Floats) -> Floats:
    """Return the design effects of pairs of vectors from their autocorrelations (Bartlett, 1935)."""
    own, left = autocorrelations(vectors), autocorrelations(_each_given_the_rest(vectors))
    excess = 2 * np.maximum(own @ own.T, left @ left.T).clip(0)
    # A series of few long swings understates its own persistence. Each swing counts as a cluster would.
    return np.asarray(1 + excess * for_few_clusters(vectors.shape[1] / (2 + 2 * excess)))


def of_clusters(vectors: Floats, clusters: NDArray[np.int64]) -> Floats:
    """Return the design effects of pairs of vectors from their correlations within clusters (Moulton, 1986)."""
    sizes = np.bincount(clusters)
    size = sizes @ sizes / len(clusters)
    if size == 1:
        return np.ones((len(vectors), len(vectors)))
    sums = (cluster_sums(each, clusters) for each in (vectors, _each_given_the_rest(vectors)))
    squares = np.max([np.vecdot(each, each) for each in sums], axis=0) / (len(clusters) - size)
    alike = np.clip((squares - 1) / (size - 1), 0, 1)
    return np.asarray(1 + (size - 1) * np.minimum(np.outer(alike, alike) * for_few_clusters(len(sizes) - 1), 1))


def of_products(vectors: Floats, clusters: NDArray[np.int64]) -> Floats:
    """Return the design effects of pairs of vectors from how their products vary between clusters, with no model.

    One pair's is noisy, so it takes the average of all, unless it is surely higher.
    """
    effects, count = np.ones((len(vectors), len(vectors))), int(clusters.max()) + 1
    measured = np.flatnonzero(vectors.any(axis=1))[: min(MOST_MEASURED, len(clusters) // ROWS_A_WEIGHT)]
    if len(measured) < 2:
        return effects
    white = standardised(to_the_power(vectors[measured] @ vectors[measured].T, -0.5) @ vectors[measured])
    means, errors = np.zeros((2, len(white), len(white)))
    for a, vector in enumerate(white):
        products = white * vector
        squares = cluster_sums(products - products.mean(axis=1, keepdims=True), clusters) ** 2 * (count / len(clusters))
        means[a], errors[a] = squares.sum(axis=1) / (count - 1), squares.std(axis=1) / np.sqrt(count)
    effects *= means[np.triu_indices(len(white), 1)].mean()
    if count >= ENOUGH_CLUSTERS:
        pairs = np.ix_(measured, measured)
        effects[pairs] = np.where(means - 2.5 * errors > effects[pairs], means, effects[pairs])
    return np.asarray(1 + np.maximum(effects - 1, 0) * for_few_clusters(count - 1))


def _each_given_the_rest(vectors: Floats) -> Floats:
    """Noise may follow its neighbours more than the column does, where its causes do not."""
    if len(vectors) * ROWS_A_WEIGHT > vectors.shape[1] or not vectors.any():
        return vectors
    return standardised(to_the_power(vectors @ vectors.T, -1) @ vectors * vectors.any(axis=1, keepdims=True))
