"""The front door from rows, by least squares with curves and interactions.

The outcome is regressed on the mediators, the cause and the covariates. Averaging the cause out of that fit gives what
each row's mediators pass on to the outcome. The effect is that of the cause on this amount, adjusted for the covariates.
"""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from cilogic.effects.estimate.influence import NOISE, Clusters, NoEstimateError, unshrunk
from cilogic.effects.estimate.models.frame import CAUSE, OUTCOME, Frame
from cilogic.effects.estimate.models.terms import Term, curves_of, design, whitening, width_of
from cilogic.numeric.covariance import Floats

ROWS_A_TERM = 10
"""A model with curves or interactions is tried only with so many rows for each coefficient, the usual rule of thumb."""
MOST_CELLS, MOST_TERMS = 40_000_000, 500
"""The fit holds about five designs at once, and these keep them under 2 GB, and a step under a few seconds."""
STEP = 1e-4
"""The slope of a curve is its rise over this many standard deviations. Rounding and bending then both cost about 1e-8."""


class Fitted(NamedTuple):
    effects: list[tuple[float, Floats]]
    """The mean slope, or each level's contrast with the baseline, and each row's influence on it."""
    words: str


class _Terms(NamedTuple):
    strata: list[Term]
    """In the covariates alone."""
    cause: list[Term]
    mediators: list[Term]
    modified: list[Term]
    """The mediators' terms that are crossed with the cause."""

    @property
    def of_outcome(self) -> list[Term]:
        return self.strata + self.cause + self.mediators + [term + self.cause[0] for term in self.modified]

    @property
    def words(self) -> str:
        if any(factor.kind == "curve" for term in self.strata + self.cause + self.mediators for factor in term):
            return "regressions with curves and interactions"
        return "regressions with interactions" if self.modified else "linear regressions"


class _Regression:
    """Least squares on columns that may repeat one another."""

    def __init__(self, matrix: Floats, clusters: Clusters = None) -> None:
        self._clusters = clusters
        self._gram = matrix.T @ matrix
        self._whitening = whitening(self._gram)
        self._basis = matrix @ self._whitening
        self._free = 1 - np.einsum("ij,ij->i", self._basis, self._basis)

    def coefficients(self, response: Floats) -> Floats:
        return self._whitening @ (self._basis.T @ response)

    def fitted(self, response: Floats) -> Floats:
        return self._basis @ (self._basis.T @ response)

    def errors(self, response: Floats) -> Floats:
        """Return the residuals, raised to allow for the leverage of their rows or clusters."""
        return unshrunk(self._basis, (response - self.fitted(response))[:, None], self._clusters)[0][:, 0]

    def weights(self, combination: Floats, otherwise: str) -> Floats:
        """Return each row's weight in a combination of the coefficients, if the rows determine it."""
        along = combination @ self._whitening
        if np.linalg.norm(combination - self._gram @ self._whitening @ along) > STEP * np.linalg.norm(combination):
            raise NoEstimateError(otherwise)
        weights = self._basis @ along
        # Such a row has no residual to show its error. It is let pass if it counts for no more than its share.
        if (weights[self._free < NOISE] ** 2).sum() > 2 * np.count_nonzero(self._free < NOISE) * np.mean(weights**2):
            raise NoEstimateError("it rests on a single row")
        return weights


def front_door(frame: Frame, mediators: int) -> Fitted:
    """The frame has so many mediators after the cause and the outcome, and then the covariates."""
    terms, values, rows = _terms(frame, mediators), frame.values, frame.rows
    outcome, arms = values[OUTCOME], terms.strata + terms.cause
    x, m = design(frame.lines[:1], values), design(terms.modified, values)

    def with_cause(lines: Floats) -> Floats:
        return np.hstack([design(terms.mediators, values), (m[:, :, None] * lines[:, None]).reshape(rows, -1)])

    clusters = frame.collection.clusters
    of_cause, of_passed = (
        _Regression(design(part, values), clusters) for part in frame.clock.watched([terms.strata, arms])
    )
    of_outcome = _Regression(np.hstack([design(arms, values), with_cause(x)]), clusters)
    frame.clock.check()
    averaged = with_cause(of_cause.fitted(x))
    coefficients = of_outcome.coefficients(outcome)[width_of(arms) :]
    passed = averaged @ coefficients
    # What each row passes on for one unit more of the cause's mean in its stratum.
    rates = m @ coefficients[width_of(terms.mediators) :].reshape(m.shape[1], x.shape[1])

    found = []
    for change in frame.clock.watched(_changes(frame, arms)):
        effects = change @ of_passed.coefficients(passed)
        weights = of_passed.weights(change.mean(axis=0), "in some stratum of the covariates the cause does not vary")
        outcome_weights = of_outcome.weights(
            np.concatenate([np.zeros(width_of(arms)), weights @ averaged]),
            "the cause and the covariates leave a mediator no room to vary",
        )
        influence = (effects - effects.mean()) / rows
        influence += weights * of_passed.errors(passed) + outcome_weights * of_outcome.errors(outcome)
        for rate, line in zip(rates.T, x.T, strict=True):
            influence += of_cause.fitted(weights * rate) * of_cause.errors(line)
        found.append((float(effects.mean()), influence))
    return Fitted(found, f"{terms.words}, in two steps through the front door")


def _changes(frame: Frame, terms: list[Term]) -> Iterator[Floats]:
    """Yield how the design changes from the baseline to each other level, or for each unit of a numeric cause."""

    def at(cause: Floats) -> Floats:
        return design(terms, np.vstack([cause, frame.values[OUTCOME:]]))

    if frame.categorical[CAUSE]:
        for level in range(1, len(frame.counts)):
            yield at(np.full(frame.rows, level)) - at(np.zeros(frame.rows))
    else:
        cause = frame.values[CAUSE]
        step = STEP * cause.std()
        yield (at(cause + step) - at(cause - step)) / (2 * step)


def _terms(frame: Frame, mediators: int) -> _Terms:
    """Return the best of four models by AIC. A table too large to be its own sample takes the richest that has room."""
    x, m, c = frame.lines[:1], frame.lines[1 : 1 + mediators], frame.lines[1 + mediators :]
    if len(m) < mediators or m[-1][0].variable != OUTCOME + mediators:
        raise NoEstimateError("a mediator never varies in the complete rows")

    def curves(lines: list[Term]) -> list[Term]:
        numeric = [line for (line,) in lines if line.kind == "line"]
        return [
            (f,) for line in numeric for f in curves_of(line, frame.sample[line.variable], frame.values[line.variable])
        ]

    def pairs(lines: list[Term]) -> list[Term]:
        return [a + b for a, b in combinations(lines, 2)]

    def crossed(these: list[Term], those: list[Term]) -> list[Term]:
        return [a + b for a, b in product(these, those)]

    curved = _Terms([(), *c, *curves(c)], x + curves(x), m + curves(m), m)
    joint = _Terms([(), *c, *pairs(c)], x + crossed(x, c), m + pairs(m) + crossed(m, c), m)
    both = _Terms(joint.strata + curves(c), joint.cause + curves(x), joint.mediators + curves(m), m)
    # The cause is crossed with the mediators whatever the fit, so that a combination that no row has is not guessed at.
    plain = _Terms([(), *c], x, m, m)
    choices = [terms for terms in (both, curved, joint, plain) if _has_room(width_of(terms.of_outcome), frame.rows)]
    if not choices:
        return plain._replace(modified=[])
    if frame.rows > frame.sample.shape[1]:
        return choices[0]
    lines = design(m, frame.values)
    return min(
        frame.clock.watched(choices),
        key=lambda terms: (
            _aic(design(terms.of_outcome, frame.values), frame.values[OUTCOME, :, None])
            + _aic(design(terms.strata + terms.cause, frame.values), lines)
        ),
    )


def _has_room(width: int, rows: int) -> bool:
    return width * ROWS_A_TERM <= rows and width * rows <= MOST_CELLS and width <= MOST_TERMS


def _aic(matrix: Floats, responses: Floats) -> float:
    """Return Akaike's criterion, summed over the regressions of each response on the matrix."""
    scaled = (responses - responses.mean(axis=0)) / np.ptp(responses, axis=0)
    left = ((scaled - _Regression(matrix).fitted(scaled)) ** 2).mean(axis=0)
    return float((len(matrix) * np.log(np.maximum(left, NOISE)) + 2 * matrix.shape[1]).sum())
