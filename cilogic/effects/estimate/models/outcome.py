"""The outcome's regression, and the average effect that it gives once its residuals are weighted in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cilogic.effects.estimate.influence import DETERMINED, NOISE, Estimate, NoEstimateError, Spread, summed, unshrunk
from cilogic.effects.estimate.models.frame import CAUSE, OUTCOME, Frame, Rows
from cilogic.effects.estimate.models.links import LINEAR, LOGISTIC, POISSON, Link
from cilogic.effects.estimate.models.terms import Term, design, whitening, width_of
from cilogic.numeric.covariance import Floats

EVENTS_A_WEIGHT = 5
"""With fewer events for each weight, a link's fit is worse than a line's (Vittinghoff and McCulloch, 2007)."""
STEP = 1e-4
"""A slope is taken over this share of the cause's spread, at which neither a curve nor rounding shows."""


class Regression(NamedTuple):
    terms: list[Term]
    """Those with the cause come last."""
    link: Link
    weights: Floats
    """Fitted on the frame's sample."""


class Averaged(NamedTuple):
    estimates: list[Estimate]
    residual_degrees: int
    caveat: str | None
    """Why there is no interval."""


def regression_of(frame: Frame, predictors: Sequence[Term], linear: bool) -> Regression:
    """Fit the outcome on the terms that predict it and on `predictors`, those of the cause (Belloni and others, 2014)."""
    alone, with_cause = frame.candidates
    y, base = frame.compared(frame.sample[OUTCOME], frame.sampled), [*frame.covariates, *predictors, frame.lines[0]]
    fits = []
    for link in [LINEAR] if linear else _links(frame, width_of(base)):
        matrix = frame.sample_design(base)
        weights = link.fit(matrix, y)
        mean = link.mean(matrix @ weights)
        added = frame.selected(base, alone + with_cause, y - mean, link.variance(mean))
        terms = sorted(base + added, key=_has_cause)
        if added:
            matrix = frame.sample_design(terms)
            weights = link.fit(matrix, y)
        squares = np.square(y - link.mean(matrix @ weights)).sum()
        # BIC, as a factor on the squares.
        fits.append((squares * len(y) ** (len(weights) / len(y)), Regression(terms, link, weights)))
    return min(fits, key=lambda fit: fit[0])[1]


def _links(frame: Frame, width: int) -> list[Link]:
    y, events = frame.values[OUTCOME], np.count_nonzero(frame.sample[OUTCOME])
    if frame.categorical[OUTCOME]:
        return [LOGISTIC if min(events, frame.sample.shape[1] - events) >= EVENTS_A_WEIGHT * width else LINEAR]
    is_count = y.min() >= 0 and (y == y.round()).all() and y.max() < 2**53
    return [LINEAR, POISSON] if is_count and events >= EVENTS_A_WEIGHT * width else [LINEAR]


def _has_cause(term: Term) -> bool:
    return any(factor.variable == CAUSE for factor in term)


def averaged(frame: Frame, model: Regression, whom: Floats, inverse: Floats | None) -> Averaged:
    """Return the effect of each level against the first, or the mean slope, over the rows weighted by `whom`.

    It is the model's own answer plus a weighted sum of its residuals. The weights are the `inverse` chances, if any,
    moved as little as balances every term exactly. So it is right if either model is, and without `inverse` it is the
    regression's. Residuals are scaled by their leverage (HC2 or CR2), with the degrees of freedom of Bell and McCaffrey (2002).
    """
    terms, link, weights = model
    size, count, y = len(weights), max(1, len(frame.counts) - 1), frame.compared(frame.values[OUTCOME], slice(None))
    signed = np.zeros((frame.rows, count))
    if inverse is not None:
        signed = inverse[:, None] * (np.eye(count + 1)[:, 1:] - np.eye(count + 1)[:, :1])[frame.arms]
    step = STEP * float(np.ptp(frame.values[CAUSE]))

    gram, score, unbalanced = np.zeros((size, size)), np.zeros(size), np.zeros((size, count))
    for rows, matrix in frame.chunks(terms):
        mean = link.mean(matrix @ weights)
        weighted = matrix.T * link.variance(mean)
        gram += weighted @ matrix
        score += (y[rows] - mean) @ matrix
        unbalanced += _changes(frame, model, rows, matrix, whom[rows], step)[1] - weighted @ signed[rows]
    white, others = whitening(gram), width_of(term for term in terms if not _has_cause(term))
    if _repeats(gram, others, count):
        raise NoEstimateError(DETERMINED)

    balancing, refit = white.T @ unbalanced, white.T @ score
    values, effects, noise = np.zeros(count), np.empty((frame.rows, count)), np.empty((frame.rows, count))
    spreads, on_one_row = [Spread()] * count, 0.0
    for rows, matrix in frame.chunks(terms):
        mean, basis = link.mean(matrix @ weights), matrix @ white
        variance, own = link.variance(mean), signed[rows] + basis @ balancing
        effects[rows] = _changes(frame, model, rows, matrix, whom[rows], step)[0]
        values += whom[rows] @ effects[rows] + (y[rows] - mean) @ own
        root, clusters = np.sqrt(variance)[:, None], frame.clusters_of(rows)
        refitted = y[rows] - mean - variance * (basis @ refit)
        basis *= root
        scaled, lost = unshrunk(basis, own * root, clusters)
        noise[rows] = scaled / root * refitted[:, None]
        on_one_row += np.square(lost / root).sum(axis=0)
        spreads = [
            spread + Spread.of(basis, column, clusters) for spread, column in zip(spreads, scaled.T, strict=True)
        ]

    influence = noise + whom[:, None] * (effects - whom @ effects)
    trace, caveat = np.array([spread.trace for spread in spreads]), None
    if np.any(on_one_row > trace):
        caveat = f"it rests on a single {'row' if frame.collection.clusters is None else 'cluster'}"
    elif np.any(np.square(summed(influence, frame.collection.clusters)).sum(axis=0) <= NOISE**2 * trace * y.var()):
        caveat = "the regression leaves no noise to measure"
    estimates = [
        Estimate.of(float(values[c]), influence[:, c], spreads[c].degrees, frame.collection) for c in range(count)
    ]
    return Averaged(estimates, frame.rows - len(refit), caveat)


def _repeats(gram: Floats, others: int, count: int) -> bool:
    """Return whether the first `others` columns leave nothing of some mix of the cause's own, which come next."""
    explained = whitening(gram[:others, :others]).T @ gram[:others, others : others + count]
    own = gram[others : others + count, others : others + count]
    return bool(np.linalg.eigvalsh(own - explained.T @ explained)[0] <= NOISE * own.diagonal().min())


def _changes(
    frame: Frame, model: Regression, rows: Rows, matrix: Floats, whom: Floats, step: float
) -> tuple[Floats, Floats]:
    """Return each row's effects under the model, and the gradients of their sums by `whom` in the model's weights."""
    moved, values = [term for term in model.terms if _has_cause(term)], frame.values[:, rows].copy()
    others, levelled = len(model.weights) - width_of(moved), frame.categorical[CAUSE]
    rest, means, gradients = matrix[:, :others] @ model.weights[:others], [], []
    for setting in range(len(frame.counts)) if levelled else [values[CAUSE] - step / 2, values[CAUSE] + step / 2]:
        values[CAUSE] = setting
        columns = design(moved, values)
        means.append(model.link.mean(rest + columns @ model.weights[others:]))
        slopes = whom * model.link.variance(means[-1])
        gradients.append(np.concatenate([slopes @ matrix[:, :others], slopes @ columns]))
    span = 1 if levelled else step
    return (np.array(means[1:]) - means[0]).T / span, (np.array(gradients[1:]) - gradients[0]).T / span
