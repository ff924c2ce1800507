"""The covariances of a table with missing cells, by the EM algorithm (Dempster, Laird and Rubin, 1977)."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.data.design import Design

MOST_ROUNDS, TOLERANCE = 60, 0.1
"""The rounds end once the misfit moves by far less than an edge costs, which seldom takes so many."""
CELLS_AT_ONCE = 1 << 21
"""Keeps a batch's arrays to 16 MB each."""


def expected_covariance(design: Design, clock: Clock) -> NDArray[np.float64]:
    """Fill each gap with its expected value given the rest of its row, add what that leaves out, and repeat."""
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
