"""Waves along the weighted sum of a set that best explains a variable: one step of projection pursuit.

Random waves are spread thin over three or more dimensions, and a sharp effect of a sum, linear ones included, escapes them.
"""

import numpy as np

from cilogic.data.citests.nonlinear.features import waves
from cilogic.numeric.covariance import Floats

STEPS = 4
"""Few, since the direction need only be rough and each step passes over all rows."""
HARMONICS = 0.6 * np.arange(1, 9)[:, None]
"""The slowest wave spans the usual range of the sum once, and the fastest follows a sharp bend."""
WIDTH = 2 * len(HARMONICS) + 1


def waves_along_best_sum(members: Floats, targets: Floats) -> Floats:
    """The members have a spread of about 1, and the targets a mean of 0. Each start is improved by Gauss-Newton steps."""
    fits = [_improved(members, targets, weights, 1) for weights in _starts(np.clip(members, -3, 3), targets)]
    weights = _improved(members, targets, min(fits, key=lambda fit: fit[0])[1], STEPS)[1]
    return _along(members, weights)[0]


def _starts(members: Floats, targets: Floats) -> list[Floats]:
    """Return the direction of the steepest slope, and that of the sharpest bend."""
    members = members - members.mean(axis=1, keepdims=True)
    squares, axes = np.linalg.eigh(members @ members.T)
    whitening = axes / np.sqrt(np.maximum(squares, 0) + 1e-6 * squares[-1] + 1e-12)
    white = whitening.T @ members
    bends = np.hstack([(white * target) @ white.T for target in targets])
    return [whitening @ np.linalg.eigh(part @ part.T)[1][:, -1] for part in (white @ targets.T, bends)]


def _along(members: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the waves, and the slope of their argument in the sum. Far values are drawn in."""
    total = weights @ members
    total -= np.median(total)
    scale = 3 * float(np.minimum(np.abs(total), 4 * np.abs(total).mean()).mean()) or 1.0
    place = 2.5 * np.arcsinh(total / scale)
    return np.concatenate([place[None], *waves(HARMONICS * place)]), 2.5 / np.hypot(total, scale)


def _improved(members: Floats, targets: Floats, weights: Floats, steps: int) -> tuple[float, Floats]:
    """Return the misfit before the last step, and the weights after it."""
    for _ in range(steps):
        features, stretch = _along(members, weights)
        cosines, sines = np.split(features[1:], 2)
        derivatives = np.concatenate([np.ones((1, len(stretch))), -HARMONICS * sines, HARMONICS * cosines])
        features -= features.mean(axis=1, keepdims=True)
        slopes = least_squares(features, targets, 1e-4)
        left, gradients = targets - slopes @ features, slopes @ derivatives * stretch
        steepness = np.square(gradients).sum(axis=0) + 1e-300
        centred = members - (members @ steepness / steepness.sum())[:, None]
        curvature = (centred * steepness) @ centred.T
        curvature += (1e-6 * curvature.trace() + 1e-100) * np.eye(len(members))
        weights = weights + np.linalg.solve(curvature, centred @ (gradients * left).sum(axis=0))
    return float(np.vdot(left, left)), weights


def least_squares(features: Floats, targets: Floats, ridge: float) -> Floats:
    """Return the slopes of each target on the features."""
    products = features @ features.T + ridge * features.shape[1] * np.eye(len(features))
    return np.linalg.solve(products, features @ targets.T).T
