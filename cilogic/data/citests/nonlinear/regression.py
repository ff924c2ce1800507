"""Least squares on the features of a conditioning set, in blocks of rows so that memory stays bounded."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cilogic.data.citests.nonlinear import pursuit
from cilogic.data.citests.nonlinear.features import (
    Column,
    Rows,
    crossed,
    joint_features,
    own_features,
    own_width,
)
from cilogic.numeric.covariance import Floats

BLOCK = 1 << 14
"""Rows at a time: enough for a fast matrix product, in some tens of megabytes."""
MOST_KEPT = 6e7
"""Past this many numbers, the features are made afresh for each pass."""
RIDGE = 1e-9
"""Keeps features that repeat one another from breaking the Cholesky factor, and is too small to bias the fit."""
ROWS_A_FEATURE, MOST_HARMONICS, MOST_STRATA = 4, 16, 500
"""The features may use up a quarter of the rows. The other two bound the time, which is quadratic in the features."""
FEWEST_ROWS, ROWS_A_MEMBER = 40, 10
"""With fewer, even a correlation of 0.7 would often pass for independence."""


class Plan(NamedTuple):
    """How many features a set gets."""

    harmonics: int
    """For each number by itself."""
    pairs: int
    """Of a cosine and a sine, for the set as a whole."""
    width: int


def regression_on(columns: Sequence[Column], rows: Rows, richness: int) -> "Regression | None":
    """Return None if the rows are too few. A set of categories is held fixed exactly, stratum by stratum."""
    if len(rows) < FEWEST_ROWS + ROWS_A_MEMBER * len(columns):
        return None
    if len(columns) > 1 and all(column.levels for column in columns):
        strata = crossed(columns, rows)
        if strata.levels <= min(MOST_STRATA, len(rows) / ROWS_A_FEATURE):
            columns = [strata]
        elif any(column.nominal for column in columns):
            return None
    plan = _plan(columns, len(rows), richness)
    return plan and Regression(columns, rows, plan)


def _plan(columns: Sequence[Column], rows: int, richness: int) -> Plan | None:
    """Return more features for more rows, since less misfit then passes for dependence. None if the rows are too few."""
    room, size = rows // ROWS_A_FEATURE * min(richness, 2), len(columns)
    harmonics = min(round(richness**0.5 * 1.1 * rows**0.25), MOST_HARMONICS)
    while harmonics > 1 and sum(own_width(column, harmonics) for column in columns) > room * (0.6 if size > 1 else 1):
        harmonics -= 1
    own = 1 + sum(own_width(column, harmonics) for column in columns)
    if own > rows / 3:
        return None
    wanted = richness * 17 * min(size, 4) * min(max(rows / 1000, 1), 16) ** 0.25 if size > 1 else 0
    pairs = max(0, min(int(wanted), (room - own) // 2))
    return Plan(harmonics, pairs, own + 2 * pairs)


class Regression:
    """The projection on one set's features, over some rows."""

    def __init__(self, columns: Sequence[Column], rows: Rows, plan: Plan) -> None:
        self.columns, self.rows, self.plan = columns, rows, plan
        self._spans = [slice(start, start + BLOCK) for start in range(0, len(rows), BLOCK)]
        kind, fits = np.float64 if len(rows) <= BLOCK else np.float32, len(rows) * plan.width <= MOST_KEPT
        self._kept = [self._features(span).astype(kind, copy=False) for span in self._spans] if fits else []
        products = sum(block @ block.T for _, block in self._blocks()) + RIDGE * len(rows) * np.eye(plan.width)
        self._whitening = _inverse_root(products)
        leverages = [np.square(self._whitening @ block).sum(axis=0) for _, block in self._blocks()]
        self.spare: Floats = np.maximum(1 - np.concatenate(leverages), 1e-6)
        """The share of each row's noise that stays in its residual."""

    @property
    def cells(self) -> int:
        return self._whitening.size + 2 * len(self.rows) + sum(block.nbytes // 8 for block in self._kept)

    def residuals(self, targets: Floats) -> Floats:
        """Return what is left of one variable's centred features. Where rows allow, waves made for it join the set's."""
        members = [column.plain[self.rows] for column in self.columns if not column.nominal]
        if len(members) < 2 or len(self.rows) < ROWS_A_FEATURE * pursuit.WIDTH:
            return targets - self.fitted(targets)
        both = np.concatenate([targets, pursuit.waves_along_best_sum(np.array(members), targets)])
        left, further = np.split(both - self.fitted(both), [len(targets)])
        left -= pursuit.least_squares(further, left, 1e-6) @ further
        return left

    def fitted(self, targets: Floats) -> Floats:
        totals = sum(block @ targets[:, span].T for span, block in self._blocks())
        slopes = self._whitening.T @ (self._whitening @ totals)
        return np.concatenate([slopes.T @ block for _, block in self._blocks()], axis=1)

    def _blocks(self) -> Iterator[tuple[slice, Floats]]:
        for span, block in zip(self._spans, self._kept or map(self._features, self._spans), strict=True):
            yield span, np.asarray(block, dtype=np.float64)

    def _features(self, span: slice) -> Floats:
        rows = self.rows[span]
        own = [part for column in self.columns for part in own_features(column, rows, self.plan.harmonics)]
        joint = joint_features(self.columns, rows, self.plan.pairs) if self.plan.pairs else []
        return np.concatenate([np.ones((1, len(rows))), *own, *joint], dtype=np.float64)


def _inverse_root(products: Floats) -> Floats:
    from scipy.linalg.lapack import dtrtri

    inverse: Floats = dtrtri(np.linalg.cholesky(products), lower=True)[0]
    return inverse
