"""What the covariates say of the cause: the terms that predict it, the chance of each level, and who has a counterpart."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.effects.estimate.influence import DETERMINED, NoEstimateError
from cilogic.effects.estimate.models.frame import CAUSE, Frame
from cilogic.effects.estimate.models.links import LOGISTIC, RIDGE, logit_weights
from cilogic.effects.estimate.models.terms import Term, design, width_of
from cilogic.numeric.covariance import Floats

RARE = 0.02
"""A level is out of a row's reach below this share of its usual chance: 1 in 100, where the arms are equal."""
MOST_BRIDGED = 0.05
"""The outcome's model may stand in for the counterparts of this share of the rows, as any tail needs it to."""
NO_ACCIDENT = 0.001
"""A stratum that lacks a level less often than this by chance is never bridged, however small its share."""
Mask = NDArray[np.bool_]


class Propensity(NamedTuple):
    terms: list[Term]
    """The curves and interactions that predict the cause."""
    chances: Floats
    """By row and level."""
    counted: bool = False
    """Whether the chances are the shares of strata, which need no model."""


def cause_terms(frame: Frame) -> list[Term]:
    """Return the terms that predict the cause by least squares."""
    columns, even = frame.sample_design(frame.lines[:1]).T, np.ones(frame.sample.shape[1])
    base, tried = frame.covariates, frame.candidates[0]
    found = (frame.selected(base, tried, column, even) for column in columns)
    return list(dict.fromkeys(term for terms in found for term in terms))


def propensity_of(frame: Frame) -> Propensity:
    factors = [term[0] for term in frame.lines[1:]]
    if not factors:
        return Propensity([], np.tile(frame.counts / frame.rows, (frame.rows, 1)), counted=True)
    if len(factors) == 1 and factors[0].kind == "levels":
        counts = _stratum_counts(frame, factors[0].variable)
        return Propensity([], counts / counts.sum(axis=1, keepdims=True), counted=True)
    sample, base, terms = frame.sample, frame.covariates, list[Term]()
    weights = _logit(frame, base)
    chances = _softmax(design(base, sample) @ weights)
    for arm in range(1, len(frame.counts)):
        residuals, variances = (sample[CAUSE] == arm) - chances[:, arm], LOGISTIC.variance(chances[:, arm])
        found = frame.selected(base, frame.candidates[0], residuals, variances)
        terms += [term for term in found if term not in terms]
    if terms:
        weights = _logit(frame, base + terms)
    # The sample holds a different share of each arm, which moves only the constant.
    weights[0] += np.log(frame.counts / np.bincount(sample[CAUSE].astype(np.intp)))
    chances = np.empty((frame.rows, len(frame.counts)))
    for rows, matrix in frame.chunks(base + terms):
        chances[rows] = _softmax(matrix @ weights)
    return Propensity(terms, chances)


def _logit(frame: Frame, terms: list[Term]) -> Floats:
    """Shrink more as the terms near the smallest arm in number, or chance alone would tell the arms apart."""
    # With clusters, the cause was given to each as a whole, and its rows only repeat that.
    repeats = frame.rows / (frame.collection.cluster_count or frame.rows)
    ridge = repeats * max(RIDGE, (width_of(terms) - 1) ** 2 * repeats / int(frame.counts.min()) / 4)
    return logit_weights(design(terms, frame.sample), frame.sample[CAUSE], ridge)


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _stratum_counts(frame: Frame, v: int) -> NDArray[np.intp]:
    """Return, for each row, how many rows of each arm share its level of v."""
    levels, strata = np.unique(frame.values[v], return_inverse=True)
    size = len(frame.counts)
    return np.bincount(strata * size + frame.arms, minlength=len(levels) * size).reshape(-1, size)[strata]


def in_mixed_strata(frame: Frame, treated: bool) -> Mask:
    """Mark the rows to keep: not those with a level of a covariate at which an arm that they need is never seen."""
    needed = slice(1 if treated else None)
    alone, sure = np.zeros(frame.rows, dtype=np.bool_), np.zeros(frame.rows, dtype=np.bool_)
    for (factor,) in frame.lines[1:]:
        if factor.kind == "levels":
            counts = _stratum_counts(frame, factor.variable)
            absent = counts[:, needed] == 0
            by_chance = counts.sum(axis=1, keepdims=True) * np.log1p(-frame.counts[needed] / frame.rows)
            alone |= absent.any(axis=1)
            sure |= (absent & (by_chance < math.log(NO_ACCIDENT / (factor.width + 1)))).any(axis=1)
    many = alone[frame.arms == 1 if treated else slice(None)].mean() > MOST_BRIDGED
    return ~alone if many or sure.any() else np.ones_like(alone)


def with_counterparts(frame: Frame, propensity: Propensity, treated: bool) -> Mask:
    """Mark the rows to keep. Where too many are out of an arm's reach, they are those of Crump and others (2009)."""
    chances, arms, kept = propensity.chances, frame.arms, np.ones(frame.rows, dtype=np.bool_)
    if propensity.counted:
        return kept
    needed, whom = ([0], arms == 1) if treated else (list(range(len(frame.counts))), kept)
    beyond = np.any([_out_of_reach(chances[:, arm]) for arm in needed], axis=0)
    if beyond[whom].mean() > MOST_BRIDGED:
        if any(chances[arms == arm, arm].min() > chances[arms != arm, arm].max() for arm in needed):
            raise NoEstimateError(DETERMINED)
        costs = (1 / np.maximum(chances[:, needed], 1e-12)).sum(axis=1)
        rising = np.sort(costs[whom])
        kept = costs <= rising[rising <= 2 * rising.cumsum() / np.arange(1, len(rising) + 1)][-1]
    if treated:
        # Controls unlike every treated row would only bend the outcome's model.
        kept &= ~_out_of_reach(chances[:, 1]) | (arms == 1)
    return kept


def _out_of_reach(chances: Floats) -> Mask:
    """Mark the rows with a small chance of an arm, among all of which less than one row of it is expected."""
    rising = np.sort(chances)
    return np.asarray(chances < min(RARE * chances.mean(), rising[np.searchsorted(rising.cumsum(), 1)]))


def inverse_weights(frame: Frame, propensity: Propensity, treated: bool, floor: float = 0) -> Floats:
    """Return weights that make each arm like the rows that the effect is for. They sum to 1 in each arm.

    A modelled chance is bounded as by Gruber and others (2022), in proportion to its arm's share, and by `floor` times
    that share.
    """
    own = propensity.chances[np.arange(frame.rows), frame.arms]
    if not propensity.counted:
        bound = np.clip(10 / math.sqrt(frame.rows) / math.log(frame.rows), floor, 1)
        own = np.maximum(own, bound * frame.counts[frame.arms] / frame.rows)
    weights = np.where(frame.arms == 1, 1, propensity.chances[:, 1] / own) if treated else 1 / own
    return np.asarray(weights / np.bincount(frame.arms, weights)[frame.arms])
