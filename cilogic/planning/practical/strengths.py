"""The size of a dependence, on the scale that decides a test's power."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.facts import Statement
from cilogic.numeric.covariance import SINGULAR, Floats, conditioned
from cilogic.sources.distributions.gaussian import GaussianDistribution


class Effect(NamedTuple):
    """On m rows, a test's statistic is about χ² on `freedom` degrees, with noncentrality (m − `spent`)·`strength`."""

    strength: float
    """2I for G², with I the conditional mutual information in nats; atanh(ρ)² for Fisher-z."""
    freedom: int
    """Zero where the statement cannot be tested, because some of its variables determine another."""
    spent: int = 0
    excess: float = 0.0
    """Under independence the mean of G² is about `freedom` + `excess`/m (Williams's correction)."""

    def statistic(self, rows: int) -> float:
        """Return the test's statistic, where the effect was measured on `rows` rows."""
        return max(0, rows - self.spent) * self.strength


UNTESTABLE = Effect(0.0, 0)


class Outcomes(NamedTuple):
    """A discrete distribution: codes of shape (variables, outcomes), with −1 for a missing cell, and their chances."""

    codes: NDArray[Any]
    chances: NDArray[np.float64]

    def cells(self, variables: Sequence[int]) -> NDArray[np.intp]:
        """Number the groups of outcomes that agree on `variables`."""
        key = np.zeros(len(self.chances), np.intp)
        for v in variables:
            key = self.split(key, v)
        return key

    def split(self, cells: NDArray[np.intp], v: int) -> NDArray[np.intp]:
        return np.unique(cells * (int(self.codes[v].max()) + 1) + self.codes[v], return_inverse=True)[1]

    def effect(self, claim: Statement) -> Effect:
        """Return the effect for G². Only the levels that occur in a stratum count towards its degrees of freedom.

        >>> copy = Outcomes(np.array([[0, 1], [0, 1]]), np.array([0.5, 0.5])).effect(Statement(0, 1, ()))
        >>> math.isclose(copy.strength, 2 * math.log(2)), copy.freedom
        (True, 1)
        """
        codes = self.codes[[claim.x, claim.y, *claim.given]]
        whole = (codes >= 0).all(axis=0) & (self.chances > 0)
        if not whole.any():
            return UNTESTABLE
        kept = Outcomes(codes[:, whole], self.chances[whole])
        z = kept.cells(range(2, len(codes)))
        xz, yz = kept.split(z, 0), kept.split(z, 1)
        xyz = kept.split(xz, 1)
        stratum, left, right, joint = (np.bincount(cells, kept.chances)[cells] for cells in (z, xz, yz, xyz))
        information = float(kept.chances @ np.log(joint / left * (stratum / right)))
        # An outcome's share of its margin sums to 1 over that margin, so these sums count each level once.
        height, width = (np.rint(np.bincount(z, kept.chances / margin)) - 1 for margin in (left, right))
        down, across = (np.bincount(z, kept.chances / margin * (stratum / margin)) - 1 for margin in (left, right))
        excess = float((down * across / (6 * np.bincount(z, kept.chances))).sum())
        return Effect(max(0.0, 2 * information), int(height @ width), 0, max(0.0, excess))


def correlation_effect(correlation: Floats, claim: Statement) -> Effect:
    """Return the effect for Fisher-z. A singular matrix is untestable, even where the cause is a perfect dependence:

    >>> correlation_effect(np.ones((2, 2)), Statement(0, 1, ())).freedom
    0
    """
    order = [*claim.given, claim.x, claim.y]
    pair, rank, _ = conditioned(correlation[np.ix_(order, order)], len(claim.given))
    if rank + conditioned(pair, 2).rank < len(order):
        return UNTESTABLE
    return _fisher_effect(pair[0, 1] ** 2 / (pair[0, 0] * pair[1, 1]), claim)


def gaussian_effect(model: GaussianDistribution, claim: Statement) -> Effect:
    """Return the same for a model, in exact arithmetic, since paths that nearly cancel would leave only rounding."""
    x, y, given = claim
    order, covariance = (*given, x, y), model.partial_covariance
    if any(covariance(v, v, order[:at]) <= Fraction(SINGULAR) * covariance(v, v, ()) for at, v in enumerate(order)):
        return UNTESTABLE
    square = covariance(x, y, given) ** 2 / (covariance(x, x, given) * covariance(y, y, given))
    return _fisher_effect(float(square), claim)


def _fisher_effect(squared_correlation: float, claim: Statement) -> Effect:
    return Effect(math.atanh(math.sqrt(squared_correlation)) ** 2, 1, len(claim.given) + 3)
