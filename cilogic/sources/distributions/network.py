"""A discrete Bayesian network, held as one conditional table for each variable."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.errors import InputError
from cilogic.core.facts import Statement
from cilogic.sources.distributions.discrete import Column, DiscreteDistribution, Support
from cilogic.sources.distributions.distribution import Distribution


class Conditional(NamedTuple):
    """A variable's sorted states, and their chances for each choice of its parents', of which the last runs fastest."""

    states: tuple[str, ...]
    parents: tuple[int, ...]
    rows: Sequence[Sequence[Fraction]]

    @property
    def denominator(self) -> int:
        return math.lcm(*{chance.denominator for row in self.rows for chance in row})


class Network(Distribution):
    """Draws samples at any size, and leaves statements to its `joint`. `refusal` says why it answers none itself."""

    def __init__(self, names: Sequence[str], tables: Sequence[Conditional], order: Sequence[int], refusal: str) -> None:
        super().__init__(names)
        self._tables, self._order, self._refusal = tuple(tables), tuple(order), refusal
        self.values = tuple(table.states for table in tables)
        self.levels = tuple(map(len, self.values))

    def independent(self, claim: Statement) -> bool:
        raise InputError(self._refusal)

    def sample(self, rows: int, rng: np.random.Generator) -> NDArray[np.float64]:
        drawn = np.zeros((len(self.names), rows))
        for v in self._order:
            row, uniform = self._rows(v, drawn), rng.random(rows)
            for threshold in self._thresholds[v]:
                drawn[v] += uniform >= threshold.take(row)
        return drawn

    def joint(self) -> DiscreteDistribution:
        """Multiply the tables out. Time and memory are linear in the number of outcomes."""
        codes, weights = np.zeros((len(self.names), 1), np.min_scalar_type(max(self.levels))), np.ones(1, object)
        for v in self._order:
            scale = self._tables[v].denominator
            whole = np.array([[int(chance * scale) for chance in row] for row in self._tables[v].rows], object)
            row = self._rows(v, codes)
            outcomes, states = np.nonzero((whole != 0)[row])
            codes, weights = codes[:, outcomes], weights[outcomes] * whole[row[outcomes], states]
            codes[v] = states
        columns = [Column(values, taken).trimmed() for values, taken in zip(self.values, codes, strict=True)]
        return DiscreteDistribution(self.names, Support(columns, weights))

    @cached_property
    def _thresholds(self) -> list[NDArray[np.float64]]:
        """Sums are exact until the last step, so a state of probability zero is never drawn."""
        return [np.array(np.array(table.rows, object).cumsum(axis=1).T[:-1], np.float64) for table in self._tables]

    def _rows(self, v: int, codes: NDArray[Any]) -> NDArray[np.intp]:
        row = np.zeros(codes.shape[1], np.intp)
        for parent in self._tables[v].parents:
            row = row * self.levels[parent] + codes[parent].astype(np.intp)
        return row
