"""Logistic and Poisson regression, by scikit-learn, which is loaded on first use."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cilogic.numeric.covariance import Floats

RIDGE = 0.01
"""The precision of a prior on each weight. It keeps them finite where a covariate decides the outcome, and no more."""
LEAST_VARIANCE = 1e-6
"""A fitted variance is kept above this, since residuals are divided by its root."""
MOST_LOG = 50
"""No count is near e to this power, and its square is still a float."""


class Link(NamedTuple):
    name: str
    mean: Callable[[Floats], Floats]
    """Of the linear predictor."""
    variance: Callable[[Floats], Floats]
    """Of the mean. These links are canonical, so it is also the mean's slope."""
    fit: Callable[[Floats, Floats], Floats]
    """From a design that starts with its constant, and the outcome, to the weights."""


def logit_weights(matrix: Floats, levels: Floats, ridge: float = RIDGE) -> Floats:
    """Return a column of weights for each level, whose softmax gives the chances. With two levels the first is 0."""
    from sklearn.linear_model import LogisticRegression

    weights = _weights(LogisticRegression(C=1 / ridge, solver="newton-cholesky", tol=1e-7), matrix, levels)
    return weights if weights.shape[1] > 1 else np.hstack([np.zeros_like(weights), weights])


def _poisson_weights(matrix: Floats, counts: Floats) -> Floats:
    from sklearn.linear_model import PoissonRegressor

    model = PoissonRegressor(alpha=RIDGE / len(counts), solver="newton-cholesky", tol=1e-7)
    return _weights(model, matrix, counts)[:, 0]


def _weights(model: Any, matrix: Floats, outcome: Floats) -> Floats:
    with warnings.catch_warnings():
        # A fit that stops short does no harm: the estimate corrects it by its residuals.
        warnings.simplefilter("ignore")
        model.fit(matrix[:, 1:], outcome)
    return np.vstack([model.intercept_, np.atleast_2d(model.coef_).T])


LINEAR = Link("linear", lambda line: line, np.ones_like, lambda matrix, y: np.asarray(np.linalg.lstsq(matrix, y)[0]))
LOGISTIC = Link(
    "logistic",
    lambda line: (1 + np.tanh(line / 2)) / 2,
    lambda mean: np.maximum(mean * (1 - mean), LEAST_VARIANCE),
    lambda matrix, y: logit_weights(matrix, y)[:, 1],
)
POISSON = Link(
    "Poisson",
    lambda line: np.exp(np.minimum(line, MOST_LOG)),
    lambda mean: np.maximum(mean, LEAST_VARIANCE),
    _poisson_weights,
)
