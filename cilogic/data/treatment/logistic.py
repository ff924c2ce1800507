"""Yes/no columns with numeric causes. A line cannot follow their curves, so two with a common cause seem joined."""

import math
from collections.abc import Sequence

import numpy as np

from cilogic.data.table import Table
from cilogic.data.treatment.association import MOST_ROWS, sample_of, standardised
from cilogic.numeric.covariance import Floats

MOST_STEPS, TOLERANCE, RIDGE = 25, 1e-3, 1e-2
"""Newton's method needs about six steps. The ridge keeps the weights finite where a cause decides the outcome."""
SURE = 3
"""The z from which a pair is dependent. An edge costs about its square, or more."""
LEAST_DROP = 1.5
"""The two z of a pair differ by less where the curves do not matter."""
MOST_CAUSES, MOST_PAIRS = 4, 30
"""The common causes that are tried for a pair, and the pairs, the most curved first. Each try is two regressions."""


def logit_chances(features: Floats, counts: Floats) -> Floats:
    """Fit a multinomial logit, and return its chances. `counts` is by case and outcome, and `features` has a third axis."""
    size, totals = features.shape[2], counts.sum(axis=1, keepdims=True)
    weights, flat = np.zeros(size), features.reshape(-1, size)
    for _ in range(MOST_STEPS):
        logits = (flat @ weights).reshape(counts.shape)
        chances: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        expected, means = totals * chances, np.einsum("ck,ckf->cf", chances, features)
        curvature = (flat.T * expected.ravel()) @ flat - means.T @ (totals * means) + RIDGE * np.eye(size)
        step = np.linalg.solve(curvature, (counts - expected).ravel() @ flat - RIDGE * weights)
        if np.abs(step).max() < TOLERANCE:
            break
        weights += step
    return chances


def logistic_z(table: Table, x: int, y: int, given: Sequence[int]) -> float:
    """Return the z of the covariance of two yes/no columns' residuals, each from a logistic regression on `given`."""
    values = table.values[[x, y, *given]]
    values = values[:, ~np.isnan(values).any(axis=0)]
    design = [np.ones(values.shape[1])]
    for v, column in zip(given, values[2:], strict=True):
        design += [column == level for level in np.unique(column)[1:]] if table.levels[v] else [standardised(column)]
    features = np.array([np.zeros_like(design), design]).transpose(2, 0, 1).copy()
    yes = values[:2] == values[:2].max(axis=1, keepdims=True, initial=-math.inf)
    chances = np.array([logit_chances(features, np.column_stack([~one, one]).astype(float))[:, 1] for one in yes])
    # A variance under 1 means that hardly a row leaves both in doubt.
    variance = max(1.0, (chances * (1 - chances)).prod(axis=0).sum())
    return float(abs((yes - chances).prod(axis=0).sum()) / math.sqrt(variance))


def joined_by_curves(table: Table) -> dict[tuple[int, int], float]:
    """Return the pairs of yes/no columns that common causes separate by logistic curves but not by lines, with the z²
    that lines leave."""
    binary, numbers = np.flatnonzero((table.levels == 2) & ~table.constant), np.flatnonzero(table.continuous)
    if len(binary) < 2 or not len(numbers):
        return {}
    sample = sample_of(table.rows, MOST_ROWS)
    of_binary, of_numbers = (
        np.array([standardised(table.values[v, sample]) for v in part]) for part in (binary, numbers)
    )
    ties = np.abs(of_binary @ of_numbers.T) / len(sample)
    common = np.triu([(own * ties).max(axis=1) for own in ties], 1)
    found = {}
    for place in np.argsort(-common, axis=None, kind="stable")[:MOST_PAIRS].tolist():
        a, b = divmod(place, len(binary))
        # What a line misses of a logistic curve is about the square of what it explains, or less.
        if math.sqrt(table.rows) * common[a, b] ** 2 < 1:
            break
        causes = numbers[np.argsort(-ties[a] * ties[b], kind="stable")[:MOST_CAUSES]].tolist()
        x, y = int(binary[a]), int(binary[b])
        for count in range(1, len(causes) + 1):
            linear = _linear_z(table, x, y, causes[:count])
            if linear > SURE and logistic_z(table, x, y, causes[:count]) < min(SURE, linear - LEAST_DROP):
                found[x, y] = linear**2
                break
    return found


def _linear_z(table: Table, x: int, y: int, given: list[int]) -> float:
    values = table.values[[x, y, *given]]
    values = np.array([*map(standardised, values[:, ~np.isnan(values).any(axis=0)])]).T
    a, b = (values[:, :2] - values[:, 2:] @ np.linalg.lstsq(values[:, 2:], values[:, :2])[0]).T
    return float(abs(a @ b) * math.sqrt(len(a) / max(1.0, (a @ a) * (b @ b))))
