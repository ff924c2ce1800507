"""A second look at a statement that a linear test rejects, which assumes neither straight lines nor a bell shape."""

import math
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from cilogic.core.facts import Statement
from cilogic.data.citests.base import CITest
from cilogic.data.citests.formulas import z_of_chi_square
from cilogic.data.dependence.worth import Dependent, design_effect
from cilogic.data.treatment.skew import far_from_normal, normal_scores
from cilogic.numeric.covariance import SINGULAR, Floats

ROWS_A_TERM = 10
"""With fewer rows for each term, the curves of a fit would take the power of the test."""
KNOTS_OF_A_CURVE = 3
"""With its line, these follow a U or a wave. More would cost more than they find."""


class Flexible:
    """Correlates the normal scores of a pair, after taking from each all that smooth curves of the set predict.

    The curves are of each member, and of the weighted sums of members that best predict each end. So they follow a
    logistic model, and a linear one seen through any increasing change of its columns. The variance of the correlation
    is estimated, as in the generalised covariance measure of Shah and Peters (2020), so the noise may vary in size.
    """

    def __init__(self, test: CITest) -> None:
        self.test = test
        self._raw = test.table if isinstance(test.table, Dependent) else test.as_read
        """Whitened rows no longer match the values that the user gave."""
        self._scores = cache(lambda v: normal_scores(test.table.values[v]))

    @cached_property
    def _gaussian(self) -> NDArray[np.bool_]:
        return self._raw.continuous & ~far_from_normal(self._raw)

    def applies(self, claim: Statement) -> bool:
        """Among Gaussian columns a linear test is exact, and a covariance has no rows to look at."""
        has_rows = self.test.linear and self.test.table.values.size > 0
        return has_rows and not self._gaussian[[claim.x, claim.y, *claim.given]].all()

    def cautious_score(self, claim: Statement) -> float:
        """Return the lower of the test's score and the flexible one, so that a statement fails only if both reject it."""
        score = self.test.cautious_score(*claim)
        return float(np.fmin(score, self.score(claim))) if self.applies(claim) else score

    def cost(self, claim: Statement) -> float:
        """Return about how many nanoseconds `cautious_score` takes."""
        size = len(claim.given)
        return self.test.cost(size) + (500_000 + 300 * size * self.test.table.rows if self.applies(claim) else 0)

    def score(self, claim: Statement, bent: int | None = None) -> float:
        """Return the z whose two tails hold the p-value. The curves of the end that is `bent` count as dependence too."""
        table, ends = self.test.table, (claim.x, claim.y)
        rows = np.flatnonzero(~np.isnan(table.values[[*ends, *claim.given]]).any(axis=0))
        basis = self._basis(claim, rows)
        blocks = [self._lines(v, rows) for v in ends]
        if bent is not None and not table.levels[bent]:
            at = ends.index(bent)
            blocks[at] = np.vstack([blocks[at], _bends(blocks[at][0], KNOTS_OF_A_CURVE)])
        x, y = (_orthonormal(block - block @ basis.T @ basis) for block in blocks)
        return _z_between(x, y, int(len(rows) / design_effect(table, *ends)) - len(basis))

    def _lines(self, v: int, rows: NDArray[np.intp]) -> Floats:
        """Return a number's normal scores, or a category's indicators, each centred and of length 1."""
        table = self.test.table
        if table.levels[v] > 2:
            column = table.values[v, rows]
            return _unit(np.equal.outer(np.unique(column)[1:], column).astype(float))
        return _unit(self._scores(v)[None, rows])

    def _basis(self, claim: Statement, rows: NDArray[np.intp]) -> Floats:
        """Return orthonormal rows that span a constant, and the lines and curves of the statement's set."""
        count, raw = len(rows), self._raw.values
        lines = [self._lines(v, rows) for v in claim.given]
        raw_lines = [_unit(raw[v][None, rows]) for v in claim.given]
        to_bend = [self._scores(v)[rows] for v in claim.given if not self.test.table.levels[v]]
        if len(claim.given) > 1:
            to_bend += _best_sums(lines, [self._scores(v)[rows] for v in (claim.x, claim.y)])
            to_bend += _best_sums(raw_lines, [raw[v][rows] for v in (claim.x, claim.y)])
        # A spline's best number of knots grows as the fifth root of the rows.
        knots = min(round(1.3 * count**0.2), count // (ROWS_A_TERM * max(1, len(to_bend))))
        constant = np.full((1, count), count**-0.5)
        return _orthonormal(np.vstack([constant, *lines, *raw_lines, *(_bends(scores, knots) for scores in to_bend)]))


def _best_sums(lines: Sequence[Floats], targets: Sequence[Floats]) -> list[Floats]:
    """Return the normal scores of each target's linear prediction. Rounding keeps ties tied."""
    basis = _orthonormal(np.vstack(lines))
    return [normal_scores((target @ basis.T @ basis).round(9)) for target in _unit(np.array(targets))]


def _bends(scores: Floats, knots: int) -> Floats:
    """Return the terms of a cubic spline, with knots spread over the bulk of the values."""
    distances = np.abs(scores - scores.std() * np.linspace(-2, 2, knots + 2)[1:-1, None])
    return _unit(distances * distances * distances)


def _unit(terms: Floats) -> Floats:
    """Centre each row, and scale it to length 1 unless it is constant."""
    centred = terms - terms.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    unit: Floats = centred / np.where(lengths > 0, lengths, 1)
    return unit


def _orthonormal(terms: Floats) -> Floats:
    """Return orthonormal rows with the same span, for rows of length 1 at most."""
    variances, directions = np.linalg.eigh(terms @ terms.T)
    kept = variances > SINGULAR
    basis: Floats = (directions[:, kept] / np.sqrt(variances[kept])).T @ terms
    return basis


def _z_between(x: Floats, y: Floats, free_rows: int) -> float:
    """Test two blocks of orthonormal residuals by the likelihood ratio. NaN if either is empty, or the rows too few.

    Where the two are large in the same rows, their product varies more than Gaussian ones' would, and the ratio is cut.
    """
    freedom, spare = len(x) * len(y), free_rows - (len(x) + len(y) + 1) / 2
    if not freedom or spare < 2:
        return math.nan
    shared = np.linalg.svdvals(x @ y.T) ** 2
    ratio = -spare * np.log(np.maximum(1 - shared, SINGULAR)).sum()
    spread = x.shape[1] * (x * x).sum(axis=0) @ (y * y).sum(axis=0) / (freedom + 2 * shared.sum())
    return z_of_chi_square(ratio / max(1, spread), freedom)
