"""The BDeu marginal likelihood, for categories (Heckerman, Geiger and Chickering, 1995)."""

import math
from collections.abc import Callable, Collection
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.data.citests.base import CITest
from cilogic.data.dependence.notice import LEAST_EXCESS
from cilogic.data.diagnostics import copies_among
from cilogic.data.scores.base import SetScore
from cilogic.data.scores.kernels.counts import MOST_CELLS, PRIOR_ROWS, tallies_of
from cilogic.graphs.marked import Dag
from cilogic.numeric.covariance import Floats

SWEEPS = 6
"""Of the missing cells. Few, since a cell depends mostly on its own row, and each passes over the whole table."""
MOST_CHEAP, CHEAP_NANOSECONDS = 16, 3e9
"""The variables and the time within which scoring every subset beats waiting for the search to compile."""
CAUTION = 1.0
"""Times log p. It leaves log p for the choice of an edge's ends, as the Gaussian score does."""
Whole = NDArray[np.int64]


class Counts(SetScore):
    """The likelihood already pays for each probability, so an edge costs only 2·log p, for the choice of its ends."""

    def __init__(self, test: CITest, penalty: float, rng: np.random.Generator, clock: Clock) -> None:
        super().__init__(test, penalty, rng, clock)
        table, size = self.table, len(self.aside)
        self.aside = self.aside | table.identifiers
        self.codes = np.where(self.aside[:, None], 0, table.codes).astype(np.int32, copy=False)
        self.levels, self.gaps = self.codes.max(axis=1).astype(np.int64) + 1, self.codes < 0
        self.is_drawn = bool(self.gaps.any())
        for column, gaps in zip(self.codes, self.gaps, strict=True):
            column[gaps] = rng.choice(column[~gaps], gaps.sum())
        self.sizes, self.capacity = np.log(self.levels), math.log(MOST_CELLS + 0.5)
        self.set_prices(2 * math.log(size), seen=~self.gaps if self.is_drawn else None)
        self.caution = penalty * CAUTION * math.log(size) * self.design_effect
        self.tie_copies({v: first for first, *rest in copies_among(table.codes, ~self.aside) for v in rest})
        self._is_discounted = self.design_effect > 1 + LEAST_EXCESS
        self.kernel_cost = None if self._is_discounted else size * (2000 + table.rows)

    @classmethod
    def subsets_are_cheap(cls, test: CITest) -> bool:
        size = len(test.table.names)
        return size <= MOST_CHEAP and (30_000 + 10 * test.table.rows) << size <= CHEAP_NANOSECONDS

    def misfit(self, variables: Collection[int]) -> float:
        return self._misfit(self._cells(variables)[1], float(self.levels[list(variables)].prod(dtype=float)))

    def _misfit(self, counts: Whole, span: float) -> float:
        """Dependent rows are counted as the fewer independent ones that they are worth."""
        if not self._is_discounted:
            return _misfit(counts, span)
        from scipy.special import gammaln

        logs = gammaln(PRIOR_ROWS / span + counts / self.design_effect) - gammaln(PRIOR_ROWS / span)
        return -2 * self.design_effect * float(logs.sum())

    def row_misfits(self, rows: NDArray[np.intp]) -> Callable[[Collection[int]], Floats]:
        def of(variables: Collection[int]) -> Floats:
            cells, counts = self._cells(variables)
            return -2 * np.log(counts)[cells[rows]]

        return of

    def _cells(self, variables: Collection[int]) -> tuple[Whole, Whole]:
        """Return each row's cell in the table of these columns, and the rows in each cell."""
        cells, span = np.zeros(self.table.rows, dtype=np.int64), 1
        for v in variables:
            if span > self.table.rows:
                cells, counts = _numbered(cells)
                span = len(counts)
            cells, span = cells * self.levels[v] + self.codes[v], span * int(self.levels[v])
        return _numbered(cells)

    def misfits(self, clock: Clock) -> Floats:
        size = len(self.codes)
        found = np.full(1 << size, self.misfit([]))
        stack = [(0, 1, np.zeros(self.table.rows, dtype=np.int64))]
        done = 0
        while stack:
            mask, span, cells = stack.pop()
            for v in range(mask.bit_length(), size):
                done, wider = done + 1, span * int(self.levels[v])
                clock.tick("scoring sets", done, 1 << size)
                if wider <= MOST_CELLS:
                    finer, counts = _numbered(cells * self.levels[v] + self.codes[v])
                    found[mask | 1 << v] = self._misfit(counts, wider)
                    stack.append((mask | 1 << v, wider, finer))
        return found

    def kernel(self, most_parents: int) -> Any:
        return tallies_of(self.codes, self.levels)

    def redrawn(self, dag: Dag, rng: np.random.Generator, clock: Clock) -> "Counts":
        """Draw each missing cell given its Markov blanket, and count again, a few times over: stochastic EM."""
        fresh = copy(self)
        fresh.codes = self.codes.copy()
        for _ in range(SWEEPS):
            for v in clock.watched(np.flatnonzero(self.gaps.any(axis=1)).tolist()):
                logs = sum(fresh._log_chances(v, [*dag.parents[child], child]) for child in (v, *dag.children[v]))
                fresh.codes[v, self.gaps[v]] = (logs + rng.gumbel(size=np.shape(logs))).argmax(axis=1)
        return fresh

    def _log_chances(self, v: int, family: list[int]) -> Floats:
        """For each gap of v and each of its levels, return the log chance of the family's last column given the rest."""
        shape = self.levels[family].tolist()
        counts = np.bincount(np.ravel_multi_index(self.codes[family], shape), minlength=math.prod(shape)).reshape(shape)
        smooth = counts + PRIOR_ROWS / counts.size
        cells = tuple(np.arange(self.levels[v]) if u == v else self.codes[u, self.gaps[v], None] for u in family)
        logs = np.log(smooth / smooth.sum(axis=-1, keepdims=True))[cells]
        return np.broadcast_to(logs, (self.gaps[v].sum(), self.levels[v]))


def _numbered(places: Whole) -> tuple[Whole, Whole]:
    """Number from 0 the cells that have rows. Return each row's cell, and the rows in each."""
    counts = np.bincount(places)
    return (np.cumsum(counts > 0) - 1)[places], counts[counts > 0]


def _misfit(counts: Whole, span: float) -> float:
    """Γ(a + c) ÷ Γ(a) is a(a + 1)…(a + c − 1), so the factor a + k comes once for each cell with over k rows."""
    fuller = len(counts) - np.cumsum(np.bincount(counts))[:-1]
    return -2 * float(fuller @ np.log(PRIOR_ROWS / span + np.arange(len(fuller))))
