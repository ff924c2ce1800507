"""An estimate with each row's influence on it. Every interval from rows is summed here."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import CilogicError
from cilogic.data.collection import Collection
from cilogic.numeric.covariance import Floats

LEVEL = 0.95
"""The coverage of an interval: the one that readers expect."""
SPARE_ROWS = 2
"""With fewer degrees of freedom, the t distribution of the interval has no mean."""
NOISE = 1e-10
"""A variable with less than this share of its variance left is taken to be determined: rounding leaves about 1e-15."""
WAVES = 0.4
"""A series of n rows is summed in this times n^(2/3) slow waves, as Lazarus and others (2018) advise."""
FLAT = 0.2
"""With a correlation ρ between neighbours, the spectrum is nearly flat over this times n(1 − ρ) waves, and no more."""
Clusters = NDArray[np.int64] | None
OUT_OF_RANGE = "it is beyond the range of a float; change the units"
DETERMINED = "the adjustment set determines the cause, so no like cases differ in it"


class NoEstimateError(CilogicError):
    """The input gives no estimate. The message says why, as the note of a result."""


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    influence: Floats
    """What each row of the table adds to the estimate's error; 0 for a row that was not used."""
    degrees: float
    """Of the t distribution behind the interval."""
    collection: Collection = field(default_factory=Collection)

    @staticmethod
    def of(value: float, influence: Floats, degrees: float, collection: Collection) -> "Estimate":
        """Take `degrees` to be right for independent rows. Dependent ones may leave fewer."""
        return Estimate(value, influence, min(degrees, most_degrees(influence[None], collection)), collection)

    @cached_property
    def error(self) -> float:
        # Squares of the user's own units could overflow.
        largest = float(abs(self.influence).max(initial=0)) or 1.0
        return largest * math.sqrt(covariance(self.influence[None] / largest, self.collection)[0, 0])

    @property
    def variance(self) -> float:
        return self.error * self.error

    @property
    def interval(self) -> tuple[float, float]:
        half = self.error * interval(0, 1, self.degrees)[1]
        return self.value - half, self.value + half

    def scaled(self, scale: float) -> "Estimate":
        return replace(self, value=self.value * scale, influence=self.influence * scale)


def covariance(influences: Floats, collection: Collection) -> Floats:
    """Return the covariances of estimates, given one row of influences for each."""
    parts = independent_parts(influences, collection)
    return parts @ parts.T


def independent_parts(influences: Floats, collection: Collection) -> Floats:
    """Return what is independent in each estimate's error: its rows, its clusters, or the slow waves of a series."""
    if collection.clusters is not None or not collection.timed:
        return summed(influences.T, collection.clusters).T
    from scipy.fft import dct

    waves = _waves(influences)
    return np.asarray(dct(influences, norm="ortho")[:, 1 : 1 + waves] * math.sqrt(influences.shape[1] / waves))


def most_degrees(influences: Floats, collection: Collection) -> float:
    if collection.clusters is not None:
        return max(1, int(np.count_nonzero(summed(abs(influences).sum(axis=0), collection.clusters))) - 1)
    return _waves(influences) if collection.timed else math.inf


def _waves(influences: Floats) -> int:
    rows, tiny = influences.shape[1], np.finfo(float).tiny
    scaled = influences / np.maximum(abs(influences).max(axis=1, keepdims=True), tiny)
    neighbours = (scaled[:, 1:] * scaled[:, :-1]).sum(axis=1) / np.maximum(np.square(scaled).sum(axis=1), tiny)
    return int(max(SPARE_ROWS, np.fmin(WAVES * rows ** (2 / 3), FLAT * rows * (1 - neighbours.max()))))


def summed(values: Floats, clusters: Clusters) -> Floats:
    """Sum the rows of each cluster. With no clusters, each row is its own."""
    if clusters is None:
        return values
    sums = np.zeros((clusters.max(initial=-1) + 1, *values.shape[1:]))
    np.add.at(sums, clusters, values)
    return sums


def cluster_means(values: Floats, clusters: NDArray[np.int64]) -> Floats:
    return np.asarray((summed(values, clusters)[clusters].T / np.bincount(clusters)[clusters]).T)


def unshrunk(basis: Floats, values: Floats, clusters: Clusters) -> tuple[Floats, Floats]:
    """Undo the shrinking of residuals by a fit on an orthonormal basis: HC2, or by clusters CR2 (Bell and McCaffrey, 2002).

    Return the columns of `values` so raised, and the part of them that one row or cluster fits alone, which is lost.
    """
    if clusters is None:
        free = 1 - np.einsum("rk,rk->r", basis, basis)[:, None]
        return values * _gains(free), values * (free < NOISE**0.5)
    raised, lost = np.empty_like(values), np.empty_like(values)
    for rows in _by_size(clusters):
        vectors, sizes, _ = np.linalg.svd(basis[rows], full_matrices=False)
        free, along = 1 - sizes[:, :, None] ** 2, vectors.swapaxes(1, 2) @ values[rows]
        raised[rows] = values[rows] + vectors @ (along * (_gains(free) - 1))
        lost[rows] = vectors @ (along * (free < NOISE**0.5))
    return raised, lost


@dataclass(frozen=True)
class Spread:
    """The sums behind the degrees of Bell and McCaffrey (2002). Those of runs of whole clusters add up."""

    trace: float = 0
    """The variance estimate's mean, were the errors independent with variance 1."""
    diagonal: float = 0
    inner: Floats | float = 0

    @staticmethod
    def of(basis: Floats, weights: Floats, clusters: Clusters) -> "Spread":
        """The estimate is a sum of the responses with these weights, which have been unshrunk."""
        squares, fitted = summed(weights**2, clusters), summed(basis * weights[:, None], clusters)
        explained = np.einsum("rk,rk->r", fitted, fitted)
        return Spread((squares - explained).sum(), (squares - 2 * explained) @ squares, fitted.T @ fitted)

    def __add__(self, other: "Spread") -> "Spread":
        return Spread(self.trace + other.trace, self.diagonal + other.diagonal, self.inner + other.inner)

    @property
    def degrees(self) -> float:
        return max(1, float(self.trace**2 / max(self.diagonal + np.square(self.inner).sum(), np.finfo(float).tiny)))


def _gains(free: Floats) -> Floats:
    return np.asarray((free >= NOISE**0.5) / np.sqrt(np.maximum(free, NOISE)))


def _by_size(clusters: NDArray[np.int64]) -> Iterator[NDArray[np.intp]]:
    """Yield, for each size of cluster, a matrix with the rows of one such cluster in each line."""
    order = np.argsort(clusters, kind="stable")
    sizes = np.bincount(clusters)[clusters[order]]
    for size in np.unique(sizes):
        yield order[sizes == size].reshape(-1, size)


def interval(centre: float, variance: float, degrees: float) -> tuple[float, float]:
    from scipy.special import stdtrit

    half = float(stdtrit(degrees, (1 + LEVEL) / 2)) * math.sqrt(variance)
    return centre - half, centre + half
