"""Draws of the missing cells, from a chain of regressions: each variable on those before it.

The covariates come first, then the cause, then the outcome, so the curves and interactions run the way that the
estimator's do (Ibrahim, Chen and Lipsitz, 1999). A cell is proposed by its own regression, and accepted by how well it
explains the later variables. Regressing a confounder on the outcome, as chained equations do, would flatten its curve.
"""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, count
from typing import Protocol

import numpy as np

from cilogic.core.clock import Clock
from cilogic.data.table import MOST_INTEGER_LEVELS, Table
from cilogic.effects.estimate.adjusted import far_out
from cilogic.numeric.covariance import Floats

KNOTS = (0.1, 0.35, 0.65, 0.9)
"""The quantiles at which a number's parabola may kink: enough to follow a step or a wave."""
ROWS_A_TERM = 10
"""Curves and interactions are fitted only with so many rows for each coefficient."""
MOST_PAIRED = 6
"""Up to so many lines are multiplied in pairs. Past that, only the cause is multiplied with the rest."""
MOST_CELLS = 10_000_000
"""A larger design is fitted on a sample of its rows, which errs towards a wider interval."""
DONORS = 20
"""Noise is borrowed from at least so many rows with the nearest predictions, so it keeps its local size and shape."""
WARM_UP, SPACING, PROPOSALS = 15, 3, 5
"""Sweeps before the first table and between two, and tries for a cell in each: enough if under half is missing."""
TIED = 1e-9
"""Predictions this near, in standard units, differ only by rounding."""
RIDGE = 0.1
"""A normal prior with a deviation of about 3 on each standardised coefficient. It only keeps the fits finite."""


class Regression(Protocol):
    def draw(self, design: Floats, rng: np.random.Generator) -> Floats: ...

    def log_density(self, design: Floats, values: Floats) -> Floats: ...


class Linear:
    def __init__(self, design: Floats, values: Floats, weights: Floats) -> None:
        weighted = design.T * weights
        gram = weighted @ design + RIDGE * np.eye(design.shape[1])
        self.slopes = np.linalg.solve(gram, weighted @ values)
        fitted = design @ self.slopes
        order = np.argsort(fitted)
        shrunk = max(1 - design.shape[1] / len(values), 0.1)
        self.fitted, self.noise = fitted[order], (values - fitted)[order] / np.sqrt(shrunk)
        self.variance = max(float(weights[order] @ self.noise**2) / len(values), 1e-12)
        self.weights = np.concatenate([[0], np.cumsum(weights[order])])

    def draw(self, design: Floats, rng: np.random.Generator) -> Floats:
        predicted, rows = design @ self.slopes, len(self.fitted)
        width = min(rows, max(DONORS, round(rows**0.5)))
        # Where predictions tie, as they do with few predictors, all the tied rows are donors.
        low, high = np.searchsorted(self.fitted, [predicted - TIED, predicted + TIED])
        first = np.minimum(low, ((low + high - width) // 2).clip(0, rows - width))
        end = np.maximum(high, first + width)
        donors = np.searchsorted(self.weights, rng.uniform(self.weights[first], self.weights[end])) - 1
        return np.asarray(predicted + self.noise[donors])

    def log_density(self, design: Floats, values: Floats) -> Floats:
        return np.asarray(-((values - design @ self.slopes) ** 2) / (2 * self.variance))


class Logistic:
    def __init__(self, design: Floats, values: Floats, weights: Floats) -> None:
        from sklearn.linear_model import LogisticRegression

        # A row of no weight for each level 0 and 1 lets a sample that holds one level be fitted too.
        padded = np.vstack([design, design[:2]]), np.append(values, [0, 1]), np.append(weights, [1e-6, 1e-6])
        model = LogisticRegression(C=1 / RIDGE, fit_intercept=False, solver="newton-cholesky", tol=1e-3)
        with warnings.catch_warnings():
            # The fit is one random draw among many, so one that stops short does no harm.
            warnings.simplefilter("ignore")
            model.fit(*padded)
        self.levels = model.classes_
        self.slopes = np.vstack([np.zeros(design.shape[1]), model.coef_])[-len(self.levels) :].T

    def draw(self, design: Floats, rng: np.random.Generator) -> Floats:
        scores = design @ self.slopes
        return np.asarray(self.levels[(scores + rng.gumbel(size=scores.shape)).argmax(axis=1)])

    def log_density(self, design: Floats, values: Floats) -> Floats:
        scores = design @ self.slopes
        at = np.searchsorted(self.levels, values).clip(max=len(self.levels) - 1)
        return np.asarray(scores[np.arange(len(values)), at] - np.logaddexp.reduce(scores, axis=1))


class Column:
    """A variable as the regressions see it: the code of its level, or its number in standard units.

    A wild number counts as a gap, since `adjusted` leaves its row out. An outcome's never does.
    """

    def __init__(self, table: Table, v: int, is_outcome: bool = False) -> None:
        raw = table.values[v].copy()
        if not is_outcome and not table.levels[v]:
            cells = np.flatnonzero(~np.isnan(raw))
            raw[cells[far_out(raw[cells])]] = np.nan
        self.gaps, self.seen = np.flatnonzero(np.isnan(raw)), np.flatnonzero(~np.isnan(raw))
        self.distinct = np.unique(raw[self.seen])
        self.is_category = bool(table.nominal[v]) or len(self.distinct) == 2
        self.is_stepped = len(self.distinct) <= MOST_INTEGER_LEVELS or bool((self.distinct % 1 == 0).all())
        self.centre, self.spread = float(np.nanmean(raw)), float(np.nanstd(raw))
        coded = np.searchsorted(self.distinct, raw).astype(np.float64)
        self.start: Floats = (
            np.where(np.isnan(raw), np.nan, coded) if self.is_category else (raw - self.centre) / self.spread
        )
        quantiles = np.unique(np.quantile(self.start[self.seen], KNOTS, method="nearest"))
        inside = (quantiles > self.start[self.seen].min()) & (quantiles < self.start[self.seen].max())
        self.knots = quantiles[inside & (not self.is_category)]

    def lines(self, values: Floats) -> list[Floats]:
        return [1.0 * (values == code) for code in range(1, len(self.distinct))] if self.is_category else [values]

    def bends(self, values: Floats) -> list[Floats]:
        # Each opens away from the centre, so where the fitted rows do not reach a knot, the line goes straight on.
        kinks = [np.maximum(values - knot if knot > 0 else knot - values, 0) for knot in self.knots]
        return [values**2, *kinks] if len(self.distinct) > MOST_INTEGER_LEVELS and kinks else kinks

    def as_read(self, values: Floats) -> Floats:
        """Return the table's numbers. A count or a rating takes the nearest value that was seen."""
        if self.is_category:
            return np.asarray(self.distinct[values.astype(np.intp)])
        numbers = self.centre + self.spread * values
        if not self.is_stepped:
            return numbers
        return np.asarray(self.distinct[np.searchsorted((self.distinct[1:] + self.distinct[:-1]) / 2, numbers)])


class Chain:
    """The state of the sampler. The last two columns are the cause and the outcome."""

    def __init__(self, columns: Sequence[Column], rng: np.random.Generator) -> None:
        self.columns, self.rng, self.last = columns, rng, len(columns) - 1
        self.values = np.array([column.start for column in columns])
        for values, column in zip(self.values, columns, strict=True):
            values[column.gaps] = rng.choice(values[column.seen], len(column.gaps))
        self.first = next(at for at, column in enumerate(columns) if len(column.gaps))
        self.has_outcome = np.isin(np.arange(self.values.shape[1]), columns[-1].seen)

    def sweep(self, clock: Clock) -> None:
        models = {at: self._fit(at) for at in clock.watched(range(self.first, self.last + 1))}
        for at in clock.watched(range(self.first, self.last)):
            if len(self.columns[at].gaps):
                self._update(at, models)
        gaps = self.columns[-1].gaps
        self.values[-1, gaps] = models[self.last].draw(self._design(self.last, self.values[:, gaps]), self.rng)

    def _fit(self, at: int) -> Regression:
        """Random weights put the doubt about the coefficients into the draws: the Bayesian bootstrap (Rubin, 1981)."""
        rows = self.columns[at].seen if at == self.last else np.arange(self.values.shape[1])
        most = MOST_CELLS // self._design(at, self.values[:, :1]).shape[1]
        values = self.values[:, rows if len(rows) <= most else self.rng.choice(rows, most, replace=False)]
        kind = Logistic if self.columns[at].is_category else Linear
        return kind(self._design(at, values), values[at], self.rng.standard_exponential(len(values[at])))

    def _update(self, at: int, models: dict[int, Regression]) -> None:
        """Metropolis steps for one column's missing cells. An outcome that is missing too says nothing of them."""
        gaps = self.columns[at].gaps
        values = self.values[:, gaps]

        def likelihood() -> Floats:
            later = [models[v].log_density(self._design(v, values), values[v]) for v in range(at + 1, self.last + 1)]
            return np.asarray(sum(later[:-1]) + later[-1] * self.has_outcome[gaps])

        own, current = self._design(at, values), likelihood()
        for _ in range(PROPOSALS):
            values[at] = models[at].draw(own, self.rng)
            proposed = likelihood()
            accepted = proposed - current > -self.rng.exponential(size=len(gaps))
            self.values[at, gaps[accepted]], current[accepted] = values[at, accepted], proposed[accepted]

    def _design(self, at: int, values: Floats) -> Floats:
        """Return the terms of the columns before this one: lines, then as many kinds of other term as the rows allow."""
        earlier = list(zip(self.columns[:at], values, strict=False))
        blocks = [column.lines(cells) for column, cells in earlier]
        terms = [np.ones(values.shape[1]), *(line for block in blocks for line in block)]
        covariates, cause = blocks[: self.last - 1], blocks[self.last - 1 :]
        paired = combinations(covariates, 2) if sum(map(len, covariates)) <= MOST_PAIRED else ()
        kinds = (
            [a * b for one in cause for other in covariates for a in one for b in other],
            [bend for column, cells in earlier for bend in column.bends(cells)],
            [a * b for one, other in paired for a in one for b in other],
        )
        for kind in kinds:
            if (len(terms) + len(kind)) * ROWS_A_TERM <= len(self.columns[at].seen):
                terms += kind
        return np.array(terms).T


def completions(
    table: Table, covariates: Sequence[int], x: int, y: int, rng: np.random.Generator, clock: Clock
) -> Iterator[Table]:
    """Yield tables without end, in which these columns have no gaps. It is quickest with the complete covariates first."""
    order = [*covariates, x, y]
    chain = Chain([Column(table, v, is_outcome=v == y) for v in order], rng)
    incomplete = table.incomplete & ~np.isin(np.arange(len(table.names)), order)
    # Where only the outcome has gaps, each sweep is a fresh draw.
    warm_up, spacing = (0, 1) if chain.first == chain.last else (WARM_UP, SPACING)
    for sweep in count(-warm_up):
        chain.sweep(clock)
        if sweep >= 0 and sweep % spacing == 0:
            values = table.values.copy()
            for v, column, drawn in zip(order, chain.columns, chain.values, strict=True):
                gaps = np.isnan(values[v])
                values[v, gaps] = column.as_read(drawn[gaps])
            yield replace(table, values=values, incomplete=incomplete)
