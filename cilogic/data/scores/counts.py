"""The BDeu marginal likelihood, for categories (Heckerman, Geiger and Chickering, 1995)."""

import math
from collections.abc import Collection
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.data.citests.contingency import Categorical
from cilogic.data.citests.diagnostics import copies_among
from cilogic.data.scores.base import Floats, Score, evidence_prices
from cilogic.graphs.marked import Dag

PRIOR_ROWS = 6.0
MOST_CELLS = 1 << 18
SWEEPS = 6
Whole = NDArray[np.int64]


class Counts(Score):
    """The likelihood already pays for each probability, so an edge costs only 2·log p, for the choice of its ends."""

    def __init__(self, test: Categorical, rng: np.random.Generator) -> None:
        table, aside = test.table, test.aside | test.table.identifiers
        self.codes = np.where(aside[:, None], 0, test.codes).astype(np.int32, copy=False)
        self.levels, self.gaps = np.where(aside, 1, test.levels), self.codes < 0
        self.rows, self.is_drawn, size = table.rows, bool(self.gaps.any()), len(self.codes)
        for column, gaps in zip(self.codes, self.gaps, strict=True):
            column[gaps] = rng.choice(column[~gaps], gaps.sum())
        self.edge_cost, self.sizes, self.capacity = 2 * math.log(size), np.log(self.levels), math.log(MOST_CELLS + 0.5)
        self.prices = evidence_prices(
            np.full((size, size), self.edge_cost), ~self.gaps if self.is_drawn else None, aside
        )
        self.tie_copies({v: first for first, *rest in copies_among(test.codes, ~aside) for v in rest})
        self.kernel_cost = size * (2000 + self.rows)

    def misfit(self, variables: Collection[int]) -> float:
        cells = np.zeros(self.rows, dtype=np.int64)
        for v in variables:
            cells, counts = self._split(cells, v)
        return (
            _misfit(counts, float(self.levels[list(variables)].prod(dtype=float))) if variables else self._no_columns()
        )

    def misfits(self, clock: Clock) -> Floats:
        size = len(self.codes)
        found = np.full(1 << size, self._no_columns())
        stack = [(0, 1, np.zeros(self.rows, dtype=np.int64))]
        done = 0
        while stack:
            mask, span, cells = stack.pop()
            for v in range(mask.bit_length(), size):
                clock.tick("scoring sets", done := done + 1, 1 << size)
                if (wider := span * int(self.levels[v])) <= MOST_CELLS:
                    finer, counts = self._split(cells, v)
                    found[mask | 1 << v] = _misfit(counts, wider)
                    stack.append((mask | 1 << v, wider, finer))
        return found

    def _split(self, cells: Whole, v: int) -> tuple[Whole, Whole]:
        """Split cells by a column. Return each row's new cell, numbered from 0, and the rows in each."""
        places = cells * self.levels[v] + self.codes[v]
        counts = np.bincount(places)
        return (np.cumsum(counts > 0) - 1)[places], counts[counts > 0]

    def _no_columns(self) -> float:
        return _misfit(np.array([self.rows]), 1)

    def start(self, clock: Clock) -> list[int]:
        return list(range(len(self.codes)))

    def kernel(self, most_parents: int) -> Any:
        from cilogic.discovery.sparsest.kernels.counts import tallies_of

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


def _misfit(counts: Whole, span: float) -> float:
    """Γ(a + c) ÷ Γ(a) is a(a + 1)…(a + c − 1), so the factor a + k comes once for each cell with over k rows."""
    fuller = len(counts) - np.cumsum(np.bincount(counts))[:-1]
    return -2 * float(fuller @ np.log(PRIOR_ROWS / span + np.arange(len(fuller))))
