"""The rows of one estimate, and the terms that their models may use."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.effects.estimate.models.selection import candidates
from cilogic.effects.estimate.models.terms import Term, design, lines_of, width_of
from cilogic.numeric.covariance import Floats

CAUSE, OUTCOME = 0, 1
MOST_SAMPLED = 20_000
"""Terms are chosen, and links fitted, on so many rows. What they miss enters the estimate only as a product of two."""
CHUNK = 1_000_000
"""The cells of a design that are held at once, so that memory does not grow with the number of terms."""


@dataclass(frozen=True, eq=False)
class Frame:
    values: Floats
    """The cause, the outcome, and then the covariates, with no missing cell. A cause's levels are 0, 1, …"""
    categorical: tuple[bool, ...]
    clock: Clock

    @property
    def rows(self) -> int:
        return int(self.values.shape[1])

    @cached_property
    def arms(self) -> NDArray[np.intp]:
        """Each row's level of the cause; 0 for all if the cause is a number."""
        return self.values[CAUSE].astype(np.intp) if self.categorical[CAUSE] else np.zeros(self.rows, dtype=np.intp)

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.arms)

    @cached_property
    def sample(self) -> Floats:
        """All the rows, or of a large table as many from each arm, so that a rare arm is kept whole."""
        if self.rows <= MOST_SAMPLED:
            return self.values
        order, share = np.random.default_rng(0).permutation(self.rows), MOST_SAMPLED // len(self.counts)
        arms = self.arms[order]
        return self.values[:, np.concatenate([order[arms == arm][:share] for arm in range(len(self.counts))])]

    @cached_property
    def lines(self) -> list[Term]:
        """The cause's term, and then each covariate's."""
        return [term for term in lines_of(self.values, self.categorical) if term[0].variable != OUTCOME]

    @property
    def covariates(self) -> list[Term]:
        return [(), *self.lines[1:]]

    @cached_property
    def candidates(self) -> tuple[list[Term], list[Term]]:
        return candidates(self.lines, self.sample, self.values)

    def only(self, rows: NDArray[np.bool_]) -> "Frame":
        return Frame(self.values.compress(rows, axis=1), self.categorical, self.clock)

    def chunks(self, terms: Sequence[Term]) -> Iterator[tuple[slice, Floats]]:
        """Yield runs of rows, each with its design."""
        size = CHUNK // width_of(terms)
        for start in self.clock.watched(range(0, self.rows, size)):
            rows = slice(start, start + size)
            yield rows, design(terms, self.values[:, rows])
