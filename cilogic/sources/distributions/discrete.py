"""A distribution on finitely many outcomes, held as whole-number weights."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cilogic.core.facts import Statement, mask_of, members_of
from cilogic.sources.distributions.distribution import Distribution

Value: TypeAlias = "int | Fraction | str | tuple[Value, ...]"
Outcome: TypeAlias = tuple[Value, ...]

CACHED_CELLS = 1 << 24
"""Each cached margin holds a cell for every outcome, so this bounds the cache's memory."""


class Column(NamedTuple):
    """One variable: its sorted values, and the rank of the one it takes in each outcome."""

    values: tuple[Value, ...]
    codes: NDArray[Any]

    @staticmethod
    def of(taken: Sequence[Value]) -> "Column":
        values = tuple(sorted(set(taken), key=_sort_key))
        rank = {value: code for code, value in enumerate(values)}
        return Column(values, np.array([rank[value] for value in taken], np.min_scalar_type(len(values))))

    def at(self, outcomes: NDArray[Any]) -> "Column":
        return Column(self.values, self.codes[outcomes])

    def trimmed(self) -> "Column":
        """Drop the values that no outcome takes."""
        taken, ranks = np.unique(self.codes, return_inverse=True)
        return Column(tuple(self.values[code] for code in taken), ranks.astype(self.codes.dtype))


class Support(NamedTuple):
    """Distinct outcomes, column by column, with positive weights that are Python integers."""

    columns: Sequence[Column]
    weights: NDArray[Any]

    @staticmethod
    def of(probabilities: Mapping[Outcome, Fraction]) -> "Support":
        possible = {outcome: chance for outcome, chance in probabilities.items() if chance}
        scale = math.lcm(*{chance.denominator for chance in possible.values()})
        weights = [chance.numerator * (scale // chance.denominator) for chance in possible.values()]
        return Support([Column.of(taken) for taken in zip(*possible, strict=True)], np.array(weights, object))


class _Margin(NamedTuple):
    members: NDArray[Any]
    """One outcome from each cell."""
    cells: NDArray[Any]
    """The cell of each outcome."""
    weights: NDArray[Any]


def _sort_key(value: Value) -> tuple[int, Any]:
    """Numbers come first, then text, then tuples in lexicographic order."""
    if isinstance(value, tuple):
        return 2, tuple(map(_sort_key, value))
    return int(isinstance(value, str)), value


def cells_of(columns: Iterable[Column], outcomes: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Group the outcomes that agree on `columns`. Return one outcome from each cell, and the cell of each outcome."""
    key, span = np.zeros(outcomes, np.int64), 1
    for values, codes in columns:
        if span * len(values) >= 2**62:
            key, span = np.unique(key, return_inverse=True)[1], outcomes
        key, span = key * len(values) + codes, span * len(values)
    # NumPy sorts narrow integers in linear time.
    _, members, cells = np.unique(key.astype(np.min_scalar_type(span)), return_index=True, return_inverse=True)
    return members, cells.astype(np.min_scalar_type(len(members)))


class DiscreteDistribution(Distribution):
    """The probability of each outcome, which has one value for each name. Outcomes of probability zero are dropped.

    >>> xor = DiscreteDistribution("ABC", {(a, b, a ^ b): Fraction(1, 4) for a in (0, 1) for b in (0, 1)})
    >>> xor.independent(Statement(0, 2, ())), xor.independent(Statement(0, 2, (1,)))
    (True, False)
    >>> xor.marginal([2])
    {(0,): Fraction(1, 2), (1,): Fraction(1, 2)}
    """

    def __init__(self, names: Sequence[str], probabilities: Mapping[Outcome, Fraction] | Support) -> None:
        super().__init__(names)
        self._columns, weights = probabilities if isinstance(probabilities, Support) else Support.of(probabilities)
        self.values = tuple(column.values for column in self._columns)
        """Each variable's values of positive probability, sorted. A value's code is its place here."""
        self.levels = tuple(map(len, self.values))
        self._total = int(weights.sum())
        # Machine integers serve only where the product of two weights cannot overflow.
        self._weights = weights if self._total >= 2**31 else weights.astype(np.int64)
        self._margin = lru_cache(maxsize=min(1 << 16, max(8, CACHED_CELLS // len(weights))))(self._sum_out)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return DiscreteDistribution, (self.names, Support(self._columns, self._weights.astype(object)))

    def marginal(self, variables: Sequence[int]) -> dict[tuple[int, ...], Fraction]:
        """Return the positive probabilities of the codes of `variables`, which keep the order given."""
        margin = self._margin(mask_of(set(variables)))
        return {
            tuple(int(self._columns[v].codes[member]) for v in variables): Fraction(weight, self._total)
            for member, weight in zip(margin.members.tolist(), margin.weights.tolist(), strict=True)
        }

    def where(self, v: int, value: Value) -> "DiscreteDistribution":
        """Return the distribution given that a variable takes one of its values."""
        kept = np.flatnonzero(self._columns[v].codes == self.values[v].index(value))
        columns = [column.at(kept).trimmed() for column in self._columns]
        return DiscreteDistribution(self.names, Support(columns, self._weights[kept].astype(object)))

    def over_first(self, size: int) -> "DiscreteDistribution":
        """Return the marginal distribution of the first `size` variables."""
        if size == len(self.names):
            return self
        members, _, weights = self._margin((1 << size) - 1)
        columns = [column.at(members) for column in self._columns[:size]]
        return DiscreteDistribution(self.names[:size], Support(columns, weights.astype(object)))

    def outcomes(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Return the codes, of shape (variables, outcomes), and each outcome's probability as a float."""
        codes = np.array([column.codes for column in self._columns], np.intp)
        return codes, np.array(self._weights / self._total, np.float64)

    def independent(self, claim: Statement) -> bool:
        # P(x, y, z)·P(z) = P(x, z)·P(y, z) is checked only where P(x, y, z) > 0. Over all cells the two sides have
        # the same sum, so if they agree on these, the right side is zero on the others too.
        x, y, z = 1 << claim.x, 1 << claim.y, mask_of(claim.given)
        joint = self._margin(x | y | z)
        margins = self._margin(z), self._margin(x | z), self._margin(y | z)
        # The first cell alone shows most dependencies.
        for part in (0, slice(None)):
            neither, left, right = (margin.weights[margin.cells[joint.members[part]]] for margin in margins)
            if np.count_nonzero(joint.weights[part] * neither != left * right):
                return False
        return True

    def sample(self, rows: int, rng: np.random.Generator) -> NDArray[np.float64]:
        outcomes = self._cumulative.searchsorted(rng.random(rows), side="right")
        drawn = np.empty((len(self.names), rows))
        for v, column in enumerate(self._columns):
            drawn[v] = column.codes.take(outcomes)
        return drawn

    @cached_property
    def _cumulative(self) -> NDArray[np.float64]:
        return np.array(self._weights.cumsum() / self._total, np.float64)

    def _sum_out(self, kept: int) -> _Margin:
        members, cells = cells_of((self._columns[v] for v in members_of(kept)), len(self._weights))
        weights = np.zeros(len(members), self._weights.dtype)
        np.add.at(weights, cells, self._weights)
        return _Margin(members, cells, weights)
