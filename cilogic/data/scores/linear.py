"""The Gaussian likelihood, for numbers. Among them a category is a block of indicators, as in the mixed test."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.data.citests.base import CITest
from cilogic.data.design import Design, design_of
from cilogic.data.scores.base import SetScore
from cilogic.data.scores.kernels.linear import factor_of
from cilogic.numeric.covariance import Cholesky, Floats, floats_for_log_determinants, log_determinants

MOST_ROUNDS, TOLERANCE = 60, 0.1
"""The rounds end once the misfit moves by far less than an edge costs."""
CELLS_AT_ONCE = 1 << 21
"""Keeps a batch's arrays to 16 MB each."""
RIDGE = 1e-8
"""Added to each unit variance, so that columns which determine one another have a finite score."""
MOST_DIMENSIONS = 1500
"""Of one family, whose factor takes time cubic in them."""
MOST_CHEAP, MOST_FLOATS = 16, 3e7
"""The variables, and the floats in one array, with which scoring every subset takes a few seconds."""
FOR_THE_ENDS = 2.5
"""Times log p. The best of p² false edges gains about 4·log p, and the log n of BIC pays for the rest."""
CAUTION = 1.5
"""Times log p. It leaves log p for the ends. With more or less, the probabilities of simulated tables were no better."""


class Linear(SetScore):
    """An edge costs log n for each weight, as in BIC, and 2.5·log p for the choice of its ends (Chen and Chen, 2008)."""

    is_gaussian = True

    def __init__(self, test: CITest, penalty: float, rng: np.random.Generator, clock: Clock) -> None:
        super().__init__(test, penalty, rng, clock)
        table, size, seen = self.table, len(self.aside), None
        if test.correlation is not None:
            self.moments, self.starts = np.nan_to_num(test.correlation), np.arange(size + 1)
        else:
            design = design_of(table, self.aside, indicators=not self.is_gaussian)
            if (table.incomplete & ~self.aside).any():
                moments, seen = _expected_covariance(design, clock), design.seen
            else:
                moments = design.moments(list(range(size)))[0]
            self.moments = moments / np.sqrt(np.outer(moments.diagonal(), moments.diagonal()))
            self.starts = design.starts
        np.fill_diagonal(self.moments, 1 + RIDGE)
        self.sizes, self.capacity = np.diff(self.starts).astype(float), min(table.rows // 2, MOST_DIMENSIONS)
        weight, ends = math.log(table.rows), FOR_THE_ENDS * math.log(size)
        self.set_prices(weight + ends, np.outer(self.sizes, self.sizes * weight) + ends, seen)
        self.caution = penalty * CAUTION * math.log(size) * self.design_effect
        self.tie_copies(self._originals())
        self.kernel_cost = 20 * len(self.moments) * float(self.sizes.mean()) ** 2

    def _originals(self) -> dict[int, int]:
        """Return, for each number that repeats an earlier one up to its scale, the first such."""
        single = np.flatnonzero(self.sizes == 1).tolist()
        same = (np.abs(self.moments) > 1 - RIDGE / 10)[np.ix_(self.starts[single], self.starts[single])]
        firsts = [single[row.argmax()] for row in same]
        return {v: first for v, first in zip(single, firsts, strict=True) if first < v}

    def dimensions(self, variables: Iterable[int]) -> list[int]:
        return [dimension for v in variables for dimension in range(self.starts[v], self.starts[v + 1])]

    def misfit(self, variables: Collection[int]) -> float:
        chosen = self.dimensions(variables)
        return self.table.rows * float(np.linalg.slogdet(self.moments[np.ix_(chosen, chosen)]).logabsdet)

    def row_misfits(self, rows: NDArray[np.intp]) -> Callable[[Collection[int]], Floats]:
        vectors = self.vectors(rows)

        def distances(variables: Collection[int]) -> Floats:
            chosen = self.dimensions(variables)
            whitened = np.linalg.inv(np.linalg.cholesky(self.moments[np.ix_(chosen, chosen)])) @ vectors[chosen]
            return np.asarray(np.einsum("dr,dr->r", whitened, whitened))

        return distances

    def vectors(self, rows: NDArray[np.intp]) -> Floats:
        """Return these rows as standardised dimensions. Gaussian ones stand in for rows that are absent or have gaps."""
        table = self.table
        if not table.values.size or (table.incomplete & ~self.aside).any():
            variances, axes = np.linalg.eigh(self.moments)
            root = axes * np.sqrt(variances.clip(0)) @ axes.T
            return np.asarray(root @ np.random.default_rng(rows).standard_normal((len(root), len(rows))))
        vectors = np.zeros((len(self.moments), len(rows)))
        for v in np.flatnonzero(~self.aside).tolist():
            column, block = table.values[v], slice(self.starts[v], self.starts[v + 1])
            if self.sizes[v] == 1:
                vectors[block] = (column[rows] - column.mean()) / column.std()
            else:
                levels, counts = np.unique(column, return_counts=True)
                shares = counts[1:, None] / table.rows
                vectors[block] = ((column[rows] == levels[1:, None]) - shares) / np.sqrt(shares * (1 - shares))
        return vectors

    def correlation(self) -> Floats:
        return self.covariance() if self.sizes.max() <= 1 else super().correlation()

    def misfits(self, clock: Clock) -> Floats:
        return self.table.rows * log_determinants(self.moments, self.starts, clock)

    def covariance(self) -> Floats:
        covariance, present = np.eye(len(self.sizes)), np.flatnonzero(self.sizes)
        covariance[np.ix_(present, present)] = self.moments
        return covariance

    @classmethod
    def subsets_are_cheap(cls, test: CITest) -> bool:
        return len(test.table.names) <= MOST_CHEAP and cls._floats_needed(test) <= MOST_FLOATS

    @classmethod
    def subsets_fit(cls, test: CITest) -> bool:
        return cls._floats_needed(test) <= 4 * MOST_FLOATS

    @classmethod
    def _floats_needed(cls, test: CITest) -> int:
        widths = np.where(cls.is_gaussian | test.aside, 1, np.maximum(1, test.table.levels - 1))
        return floats_for_log_determinants(widths.tolist())

    def start(self, clock: Clock) -> list[int]:
        """Begin with the most correlated pair, and then always take the variable that those before it explain best."""
        present = np.flatnonzero(self.sizes)
        moments = self.moments[np.ix_(self.starts[present], self.starts[present])]
        given, order = Cholesky(moments, len(present)), []
        v = int(np.abs(np.triu(moments, 1)).max(axis=1).round(9).argmax())
        for _ in clock.watched(present):
            order.append(int(present[v]))
            given.variances[v] = max(given.variances[v], RIDGE)
            given.condition_on(v)
            given.variances[v] = math.inf
            v = int(given.variances.round(9).argmin())
        return order + np.flatnonzero(self.sizes == 0).tolist()

    def kernel(self, most_parents: int) -> Any:
        depth = min(self.capacity + self.sizes.max(), np.sort(self.sizes)[-most_parents - 1 :].sum())
        return factor_of(self.moments, self.starts, self.table.rows, int(depth))


class DegenerateGaussian(Linear):
    """The score of Andrews, Ramsey and Cooper (2019), for categories among numbers."""

    is_gaussian = False


def _expected_covariance(design: Design, clock: Clock) -> Floats:
    """Return the covariances of a table with missing cells, by the EM algorithm (Dempster, Laird and Rubin, 1977).

    Fill each gap with its expected value given the rest of its row, add what that leaves out, and repeat.
    """
    owners = np.repeat(np.arange(len(design.seen)), np.diff(design.starts))
    size, gaps = len(owners), ~design.seen[owners].T
    filled = (design.values[owners] * (np.arange(size) - design.starts[owners] == design.places[owners].T).T).T
    filled *= design.scales
    mean, covariance, last = filled.sum(axis=0) / (~gaps).sum(axis=0), np.eye(size), np.inf
    # With few rows for each dimension, an exact regression would fill the gaps with noise.
    ridge = np.eye(size) * (1e-8 if len(filled) > 4 * size else 0.1)
    for done in range(MOST_ROUNDS):
        precision, unexplained = np.linalg.inv(covariance + ridge), np.zeros(size * size)
        pulls = np.where(gaps, 0, filled - mean) @ precision
        for rows, columns in _alike(gaps):
            clock.tick("filling in missing cells, rounds", done, MOST_ROUNDS)
            cells = columns[:, :, None] * size + columns[:, None, :]
            spread = np.linalg.inv(precision.ravel()[cells])
            filled[rows, columns] = mean[columns] - np.einsum("rab,rb->ra", spread, pulls[rows, columns])
            unexplained += np.bincount(cells.ravel(), spread.ravel(), size * size)
        mean = filled.mean(axis=0)
        covariance = ((filled - mean).T @ (filled - mean) + unexplained.reshape(size, size)) / len(filled)
        misfit = len(filled) * np.linalg.slogdet(covariance + ridge).logabsdet
        if abs(last - misfit) < TOLERANCE:
            break
        last = misfit
    return (covariance + covariance.T) / 2


def _alike(gaps: NDArray[np.bool_]) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Yield batches of rows with equally many gaps, each with the columns of its own."""
    counts = gaps.sum(axis=1)
    for count in np.unique(counts[counts > 0]).tolist():
        rows = np.flatnonzero(counts == count)
        for batch in np.array_split(rows, min(len(rows), 1 + len(rows) * count**2 // CELLS_AT_ONCE)):
            yield batch[:, None], np.nonzero(gaps[batch])[1].reshape(len(batch), count)
