"""`--test kernel`: the randomised conditional correlation test, RCoT (Strobl, Zhang and Visweswaran, 2019).

Features of x and of y are regressed on features of the set. The statistic is the sum of the squared covariances of
the two residuals, which under independence is a weighted sum of χ² variables. All of it is linear in the rows.
"""

import math
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cilogic.core.facts import Given
from cilogic.data.citests.base import CITest, Request
from cilogic.data.citests.formulas import z_of_log_p
from cilogic.data.citests.mixed import require_few_levels
from cilogic.data.citests.nonlinear.features import Column, column_of
from cilogic.data.citests.nonlinear.regression import BLOCK, FEWEST_ROWS, ROWS_A_MEMBER, Regression, regression_on
from cilogic.data.design import Design, design_of
from cilogic.numeric.covariance import SINGULAR, Floats, conditioned

LEAST_LEFT = 1e-3
"""A variable whose features keep less of their variance than this, given a set, counts as determined by it."""
MOST_CELLS = 2e7
"""So many numbers are kept for later statements."""
CAUTIOUS_RICHNESS = 3
"""A cautious score takes about so many times the features, which few statements need pay for."""
FEW_ROWS = 100
"""With fewer, a set of a few members leaves hardly more rows than features, so the user is warned."""


class Residual(NamedTuple):
    """What a set leaves of a variable's features, along its principal axes."""

    values: Floats
    variances: Floats
    spread: Floats
    """The total variance to expect at each row's values of the set, as a multiple of its mean."""

    @property
    def cells(self) -> int:
        return self.values.size + self.spread.size


class Rcot(CITest):
    name, title = "kernel", "kernel (RCoT)"
    takes_repeats = False

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        require_few_levels(request, self.name)
        self.aside = self.table.constant | self.table.identifiers
        self._columns: dict[int, Column] = {}
        self._recent = _Recent()

    def score(self, x: int, y: int, given: Given) -> float:
        return self._score(min(x, y), max(x, y), given, 1)

    def cautious_score(self, x: int, y: int, given: Given) -> float:
        """What the features miss of the set's effects passes for dependence, so a richer regression must reject too."""
        score = self.score(x, y, given)
        return float(np.fmin(score, self._score(min(x, y), max(x, y), given, CAUTIOUS_RICHNESS))) if given else score

    def cost(self, size: int) -> float:
        return 1e6 + self.table.rows * (500 + (1500 * size if size < 2 else 4000 * min(size, 5)))

    def warnings(self) -> list[str]:
        warnings = super().warnings() + self._design.warnings(self.table.names)
        if self.table.rows < FEW_ROWS:
            warnings.append(
                f"On so few rows the kernel test misses all but strong dependence. It needs {FEWEST_ROWS} rows, and "
                f"{ROWS_A_MEMBER} more for each variable in a set. --test rank needs fewer."
            )
        return warnings

    def _score(self, x: int, y: int, given: Given, richness: int) -> float:
        if self.aside[x] or self.aside[y]:
            return math.nan
        given = tuple(sorted(v for v in given if not self.aside[v]))
        gaps = tuple(sorted(v for v in (x, y, *given) if self.table.incomplete[v]))
        key = given, gaps, richness
        regression = self._recent.get(key, lambda: self._regression(*key))
        if regression is None:
            return math.nan
        of_x = self._recent.get((x, key), lambda: self._residual(x, given, regression))
        of_y = self._recent.get((y, key), lambda: self._residual(y, given, regression))
        return _z_of_residuals(of_x, of_y, regression.spare) if of_x and of_y else math.nan

    def _column(self, v: int) -> Column:
        if v not in self._columns:
            self._columns[v] = column_of(self.table.values[v], self.table.levels[v] > 0, self.table.nominal[v])
        return self._columns[v]

    def _regression(self, given: Given, gaps: Given, richness: int) -> Regression | None:
        rows = np.flatnonzero(~np.isnan(self.table.values[list(gaps)]).any(axis=0))
        return regression_on([self._column(v) for v in given], rows, richness)

    def _residual(self, v: int, given: Given, regression: Regression) -> Residual | None:
        """Return None if the set determines the variable."""
        features = self._column(v).tested[:, regression.rows]
        features -= features.mean(axis=1, keepdims=True)
        left = regression.residuals(features)
        squares, axes = np.linalg.eigh(left @ left.T)
        if squares.sum() <= max(LEAST_LEFT * np.vdot(features, features), SINGULAR) or self._is_sum_of(v, given):
            return None
        kept = squares > 1e-8 * squares[-1]
        left = axes[:, kept].T @ left
        spread = regression.fitted(np.square(left).sum(axis=0, keepdims=True))[0]
        return Residual(left, squares[kept] / regression.spare.sum(), spread / spread.mean())

    @cached_property
    def _design(self) -> Design:
        return design_of(self.table, self.aside, indicators=True)

    def _is_sum_of(self, v: int, given: Given) -> bool:
        """Features only approximate a total of several columns, so an exact one is looked for apart."""
        if len(given) < 2 or self.table.levels[v] > 2:
            return False
        moments, _ = self._design.moments([*given, v])
        return bool(conditioned(moments, len(moments) - 1)[0][0, 0] < SINGULAR)


def _z_of_residuals(x: Residual, y: Residual, spare: Floats) -> float:
    """Return the lower score under two estimates of the weights.

    The paper's, from the products of the residuals, follows noise that varies with the set. It is far too small where
    two rare values never meet, and the one from the two variances is not.
    """
    statistic, width = float(np.square(x.values @ y.values.T).sum()), len(x.values) * len(y.values)
    moments = np.zeros((width, width))
    for start in range(0, len(spare), BLOCK):
        span = slice(start, start + BLOCK)
        products = ((x.values[:, span] / np.sqrt(spare[span]))[:, None] * y.values[:, span]).reshape(width, -1)
        moments += products @ products.T
    apart = np.outer(x.variances, y.variances).ravel() * spare.sum() * max(1, x.spread @ y.spread / len(spare))
    score = z_of_weighted_squares(statistic, apart)
    weights = np.linalg.eigvalsh(moments).astype(np.float64)
    return min(score, z_of_weighted_squares(statistic, weights)) if moments.any() else 0.0


_Kept = TypeVar("_Kept", Regression, Residual)


class _Recent:
    """The values last used, up to a total size. No answer depends on what it holds."""

    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}
        self._cells = 0

    def get(self, key: Hashable, make: Callable[[], _Kept | None]) -> _Kept | None:
        value: _Kept | None = self._values.pop(key, None)
        if value is None:
            value = make()
            if value is None:
                return None
            self._cells += value.cells
        while self._cells > MOST_CELLS and self._values:
            self._cells -= self._values.pop(next(iter(self._values))).cells
        self._values[key] = value
        return value


def z_of_weighted_squares(statistic: float, weights: Floats) -> float:
    """Return the z whose two tails hold P(Σ wᵢ·χ²₁ > statistic), by the saddlepoint approximation (Kuonen, 1999).

    Matching a few moments, as is usual, makes p-values far in the tail too small.
    """
    statistic, weights = statistic / weights.max(), weights[weights > 1e-9 * weights.max()] / weights.max()
    if len(weights) == 1 or statistic < 1e-6:
        return math.sqrt(statistic) if len(weights) == 1 else 0.0
    # The reciprocal of the tilted mean is concave and rises with the gap, so Newton's steps close in from below.
    gap, step = 1 / statistic, math.inf
    while abs(step) > 1e-11 * gap:
        tilted = weights / (1 - weights + gap * weights)
        mean, half_variance = float(tilted.sum()), float(tilted @ tilted)
        step = (mean / statistic - 1) * mean / half_variance
        gap += step
    squared = (1 - gap) * statistic + float(np.log1p((gap - 1) * weights).sum())
    if squared < 1e-6:
        root = float((weights**3).sum() / (weights**2).sum() ** 1.5) * math.sqrt(2) / 3
    else:
        root = math.copysign(math.sqrt(squared), 1 - gap)
        root += math.log((1 - gap) * math.sqrt(half_variance / 2) / root) / root
    # Past 30 the tail would underflow, and one tail or two hardly moves z.
    return z_of_log_p(math.log(math.erfc(min(root, 30) / math.sqrt(2)) / 2)) + max(root - 30, 0)
