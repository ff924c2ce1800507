"""Linear Gaussian equations, whose independencies are the vanishing minors of a rational covariance matrix."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.facts import Given, Statement
from cilogic.sources.distributions.distribution import Distribution


class LinearEquation(NamedTuple):
    """A variable as a weighted sum of earlier ones, plus its own normal noise."""

    variable: int
    weights: Mapping[int, Fraction]
    mean: Fraction = Fraction(0)
    variance: Fraction = Fraction(1)


class GaussianDistribution(Distribution):
    """One equation for each variable, parents first. A variance may be zero.

    A variable that the condition determines is independent of everything:

    >>> one = Fraction(1)
    >>> copy = LinearEquation(1, {0: one}, variance=Fraction(0))
    >>> chain = GaussianDistribution("ABC", [LinearEquation(0, {}), copy, LinearEquation(2, {1: one})])
    >>> chain.independent(Statement(1, 2, ())), chain.independent(Statement(1, 2, (0,)))
    (False, True)
    """

    def __init__(self, names: Sequence[str], equations: Sequence[LinearEquation]) -> None:
        super().__init__(names)
        self.levels = (0,) * len(names)
        self.equations = tuple(equations)
        self._minor = lru_cache(maxsize=1 << 19)(self._eliminate)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return GaussianDistribution, (self.names, self.equations)

    @cached_property
    def covariance(self) -> tuple[tuple[Fraction, ...], ...]:
        """The covariance matrix, in name order. O(variables × edges)."""
        zero = Fraction(0)
        matrix = [[zero] * len(self.names) for _ in self.names]
        for done, (v, weights, _, variance) in enumerate(self.equations, 1):
            for u, *_ in self.equations[:done]:
                row = matrix[u]
                row[v] = matrix[v][u] = sum((weight * row[p] for p, weight in weights.items() if row[p]), zero)
            matrix[v][v] += variance
        return tuple(map(tuple, matrix))

    @cached_property
    def means(self) -> dict[int, Fraction]:
        means: dict[int, Fraction] = {}
        for v, weights, mean, _ in self.equations:
            means[v] = mean + sum(weight * means[parent] for parent, weight in weights.items())
        return means

    def partial_covariance(self, a: int, b: int, given: Given) -> Fraction:
        if not given:
            return self.covariance[a][b]
        return Fraction(self._minor(given, min(a, b), max(a, b)), self._last_pivot(given) * self._scale)

    def independent(self, claim: Statement) -> bool:
        x, y, given = claim
        if given:
            rest, last = given[:-1], given[-1]
            # The last step is shared with few other statements, and its division cannot change a zero.
            if pivot := self._minor(rest, last, last):
                return pivot * self._minor(rest, x, y) == self._through(rest, last, x, y)
        return self._minor(given, x, y) == 0

    def sample(self, rows: int, rng: np.random.Generator) -> NDArray[np.float64]:
        drawn = rng.standard_normal((len(self.names), rows))
        for v, weights, mean, variance in self.equations:
            drawn[v] *= math.sqrt(variance)
            drawn[v] += float(mean)
            for parent, weight in weights.items():
                drawn[v] += float(weight) * drawn[parent]
        return drawn

    @cached_property
    def _scale(self) -> int:
        return math.lcm(*{entry.denominator for row in self.covariance for entry in row})

    @cached_property
    def _whole(self) -> list[list[int]]:
        """The covariance with its denominators cleared, which keeps the same minors at zero."""
        return [[entry.numerator * (self._scale // entry.denominator) for entry in row] for row in self.covariance]

    def _eliminate(self, given: Given, a: int, b: int) -> int:
        """Return a positive multiple of the covariance of a ≤ b given a set, by one step of Bareiss's elimination.

        Sets with the same first members share the earlier steps, through the cache.
        """
        if not given:
            return self._whole[a][b]
        rest, last = given[:-1], given[-1]
        pivot, entry = self._minor(rest, last, last), self._minor(rest, a, b)
        if pivot == 0:
            # The rest of the set determines its last member, which therefore adds nothing.
            return entry
        return (pivot * entry - self._through(rest, last, a, b)) // self._last_pivot(rest)

    def _through(self, given: Given, v: int, a: int, b: int) -> int:
        return self._minor(given, min(a, v), max(a, v)) * self._minor(given, min(b, v), max(b, v))

    def _last_pivot(self, given: Given) -> int:
        for size in reversed(range(len(given))):
            if pivot := self._minor(given[:size], given[size], given[size]):
                return pivot
        return 1


class ObservedGaussian(GaussianDistribution):
    """The first variables of a larger model, given that each `selected` one is at its mean. It has no equations.

    Any other values would give the same covariance. Selecting a common effect makes its causes dependent:

    >>> one = Fraction(1)
    >>> equations = [LinearEquation(0, {}), LinearEquation(1, {}), LinearEquation(2, {0: one, 1: one})]
    >>> ObservedGaussian(GaussianDistribution("ABS", equations), 2, [2]).covariance[0]
    (Fraction(2, 3), Fraction(-1, 3))
    """

    def __init__(self, model: GaussianDistribution, size: int, selected: Sequence[int]) -> None:
        super().__init__(model.names[:size], ())
        self._model, self._selected = model, tuple(selected)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return ObservedGaussian, (self._model, len(self.names), self._selected)

    @cached_property
    def covariance(self) -> tuple[tuple[Fraction, ...], ...]:
        observed = range(len(self.names))
        return tuple(tuple(self._model.partial_covariance(a, b, self._selected) for b in observed) for a in observed)

    def sample(self, rows: int, rng: np.random.Generator) -> NDArray[np.float64]:
        """A residual is independent of what it was regressed on, so residuals have the conditional distribution."""
        model, drawn = self._model, self._model.sample(rows, rng)
        for done, s in enumerate(self._selected):
            shared = [model.partial_covariance(v, s, self._selected[:done]) for v in range(len(model.names))]
            if shared[s]:
                drawn -= np.outer([float(entry / shared[s]) for entry in shared], drawn[s] - float(model.means[s]))
        return drawn[: len(self.names)]
