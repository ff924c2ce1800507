"""The Gaussian likelihood, for numbers. Among them a category is a block of indicators, as in the mixed test."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np

from cilogic.core.clock import Clock
from cilogic.data.citests.fisherz import FisherZ
from cilogic.data.citests.mixed import Mixed
from cilogic.data.citests.moments import design_of
from cilogic.data.scores.base import Floats, Score, evidence_prices
from cilogic.data.scores.gaps import expected_covariance

RIDGE = 1e-8
"""Added to each unit variance, so that columns which determine one another have a finite score."""
MOST_DIMENSIONS = 1500
CHOICE = 2.5


class Linear(Score):
    """An edge costs log n for each weight, as in BIC, and 2.5·log p for the choice of its ends (Chen and Chen, 2008)."""

    def __init__(self, test: FisherZ | Mixed, clock: Clock) -> None:
        table, size, seen = test.table, len(test.table.names), None
        if isinstance(test, FisherZ) and test.correlation is not None:
            self.moments, self.starts = np.nan_to_num(test.correlation), np.arange(size + 1)
        else:
            design = design_of(table, test.aside, indicators=isinstance(test, Mixed))
            self.starts, seen = design.starts, design.seen if (table.incomplete & ~test.aside).any() else None
            complete = seen is None
            self.moments = design.moments(list(range(size)))[0] if complete else expected_covariance(design, clock)
            self.moments /= np.sqrt(np.outer(self.moments.diagonal(), self.moments.diagonal()))
        np.fill_diagonal(self.moments, 1 + RIDGE)
        self.rows, self.sizes = table.rows, np.diff(self.starts).astype(float)
        self.edge_cost, self.capacity = (
            math.log(self.rows) + CHOICE * math.log(size),
            min(self.rows // 2, MOST_DIMENSIONS),
        )
        prices = np.outer(self.sizes, self.sizes * math.log(self.rows)) + CHOICE * math.log(size)
        self.prices = evidence_prices(prices, seen, test.aside)
        single = np.flatnonzero(self.sizes == 1).tolist()
        same = (np.abs(self.moments) > 1 - RIDGE / 10)[np.ix_(self.starts[single], self.starts[single])]
        self.tie_copies({v: first for v, row in zip(single, same, strict=True) if (first := single[row.argmax()]) < v})
        self.kernel_cost = 20 * len(self.moments) * float(self.sizes.mean()) ** 2

    def misfit(self, variables: Collection[int]) -> float:
        chosen = [dimension for v in variables for dimension in range(self.starts[v], self.starts[v + 1])]
        return self.rows * float(np.linalg.slogdet(self.moments[chosen][:, chosen]).logabsdet)

    def misfits(self, clock: Clock) -> Floats:
        """Take the variables in turn, and keep for each subset so far the covariances of the rest given it."""
        widest_first = np.argsort(-self.sizes, kind="stable").tolist()
        chosen = [dimension for v in widest_first for dimension in range(self.starts[v], self.starts[v + 1])]
        rest, logs, masks = self.moments[np.ix_(chosen, chosen)][None], np.zeros(1), np.zeros(1, dtype=np.int64)
        for v in clock.watched(widest_first):
            width = int(self.sizes[v])
            root = np.linalg.cholesky(rest[:, :width, :width])
            slopes, rest = np.linalg.solve(root, rest[:, :width, width:]), rest[:, width:, width:]
            rest = np.concatenate([rest, rest - slopes.mT @ slopes])
            logs = np.concatenate([logs, logs + 2 * np.log(root.diagonal(0, 1, 2)).sum(axis=1)])
            masks = np.concatenate([masks, masks | 1 << v])
        return self.rows * logs[np.argsort(masks)]

    def start(self, clock: Clock) -> list[int]:
        """Begin with the most correlated pair, and then always take the variable that those before it explain best."""
        present = np.flatnonzero(self.sizes)
        moments = self.moments[np.ix_(self.starts[present], self.starts[present])]
        left, factor, order = moments.diagonal().copy(), np.empty_like(moments), []
        v = int(np.abs(np.triu(moments, 1)).max(axis=1).round(9).argmax())
        for step in clock.watched(range(len(present))):
            order.append(int(present[v]))
            factor[step] = (moments[v] - factor[:step, v] @ factor[:step]) / math.sqrt(max(left[v], RIDGE))
            left -= factor[step] ** 2
            left[v] = math.inf
            v = int(left.round(9).argmin())
        return order + np.flatnonzero(self.sizes == 0).tolist()

    def kernel(self, most_parents: int) -> Any:
        from cilogic.discovery.sparsest.kernels.linear import factor_of

        depth = min(self.capacity + self.sizes.max(), np.sort(self.sizes)[-most_parents - 1 :].sum())
        return factor_of(self.moments, self.starts, self.rows, int(depth))
