"""Conditioning a covariance matrix, by Schur complements. Every variable should have a variance of about 1."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock

Floats = NDArray[np.float64]

SINGULAR = 1e-11
"""A variable with less than this share of its variance left, given others, counts as determined by them.
Rounding leaves about 1e-15 of a variance that is truly zero, and more with each step."""


class Conditioned(NamedTuple):
    covariance: Floats
    rank: int
    """Of the variables conditioned on."""
    log_determinant: float
    """Of those of them that the earlier ones do not determine."""


def conditioned(covariance: Floats, count: int) -> Conditioned:
    """Return the covariances of the other variables given the first `count`. One that is determined is skipped."""
    rank, log_determinant = 0, 0.0
    for _ in range(count):
        variance, shared, covariance = covariance[0, 0], covariance[0, 1:], covariance[1:, 1:]
        if variance > SINGULAR:
            rank, log_determinant = rank + 1, log_determinant + math.log(variance)
            covariance = covariance - (shared * (1 / variance))[:, None] * shared
    return Conditioned(covariance, rank, log_determinant)


def partial_covariance(covariance: Floats, kept: Sequence[int], given: Sequence[int]) -> Floats:
    """Return the covariances of `kept` given `given`. Two independent causes are opposed, given their sum:

    >>> partial_covariance(np.array([[1.0, 0, 1], [0, 1, 1], [1, 1, 2]]), [0, 1], [2]).tolist()
    [[0.5, -0.5], [-0.5, 0.5]]
    """
    chosen = [*given, *kept]
    return conditioned(covariance[np.ix_(chosen, chosen)], len(given)).covariance


def slopes(covariance: Floats, target: int, given: Sequence[int]) -> Floats:
    """Return the weights of the regression of `target` on `given`; the smallest ones, if several fit alike."""
    return np.asarray(np.linalg.lstsq(covariance[np.ix_(given, given)], covariance[given, target])[0], np.float64)


class Cholesky:
    """Conditions every variable at once, on one more at a time. A step is linear in the size of the matrix."""

    def __init__(self, covariance: Floats, steps: int) -> None:
        self._covariance, self._factor, self._steps = covariance, np.empty((steps, len(covariance))), 0
        self.variances = covariance.diagonal().copy()

    def covariances(self, v: int) -> Floats:
        """Return the covariance of v with each variable, given those so far."""
        factor = self._factor[: self._steps]
        left: Floats = self._covariance[v] - factor[:, v] @ factor
        return left

    def condition_on(self, v: int) -> None:
        """The earlier variables must not determine v."""
        row = self._factor[self._steps] = self.covariances(v) / math.sqrt(self.variances[v])
        self.variances -= row * row
        self._steps += 1


def log_determinants(covariance: Floats, starts: NDArray[np.int64], clock: Clock) -> Floats:
    """Return the log determinant of every set of blocks, by its bit mask. Block v runs from starts[v] to starts[v + 1].

    It takes the blocks in turn, and keeps for each subset so far the covariances of the rest given it.
    """
    widths = np.diff(starts)
    widest_first = np.argsort(-widths, kind="stable").tolist()
    chosen = [dimension for v in widest_first for dimension in range(starts[v], starts[v + 1])]
    rest, logs, masks = covariance[np.ix_(chosen, chosen)][None], np.zeros(1), np.zeros(1, dtype=np.int64)
    for v in clock.watched(widest_first):
        width = widths[v]
        root = np.linalg.cholesky(rest[:, :width, :width])
        explained, rest = np.linalg.solve(root, rest[:, :width, width:]), rest[:, width:, width:]
        rest = np.concatenate([rest, rest - explained.mT @ explained])
        logs = np.concatenate([logs, logs + 2 * np.log(root.diagonal(0, 1, 2)).sum(axis=1)])
        masks = np.concatenate([masks, masks | 1 << v])
    return logs[np.argsort(masks)]


def floats_for_log_determinants(widths: Sequence[int]) -> int:
    """Return the size of the largest array that `log_determinants` makes."""
    widths = sorted(widths, reverse=True)
    return max(sum(widths[step:]) ** 2 << step for step in range(len(widths)))
