"""Numbers that are far from normal: is the model linear in them as they stand, or in their normal scores?"""

import math
from dataclasses import replace
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from cilogic.data.diagnostics import MOST_FOR_RANK
from cilogic.data.table import Table
from cilogic.data.treatment.association import Associations, standardised
from cilogic.numeric.covariance import SINGULAR, Floats

LEAST_JARQUE_BERA = 30
"""Under one normal column in a thousand gets past this, at any number of rows."""
MOST_LIKENESS = 0.995
"""A column that correlates with its normal scores more than this would hardly change."""
CELLS_AT_ONCE = 1 << 15
"""Keeps the screen's arrays in the processor's cache."""
MOST_PAIRS = 100
"""So many settle the choice for a table of any width."""
LEAST_GAIN = 3
"""In log likelihood: odds of 20 to 1."""


def normal_scores(column: Floats) -> Floats:
    """Return the normal quantile at rank ÷ (n + 1), among the n cells present. Ties share their mean rank.

    >>> normal_scores(np.array([1e9, np.nan, 2, -5, 2])).round(2).tolist()
    [0.84, nan, 0.0, -0.84, 0.0]
    """
    seen, scores = ~np.isnan(column), np.full(len(column), np.nan)
    _, places, counts = np.unique(column[seen], return_inverse=True, return_counts=True)
    scores[seen] = _quantiles(len(places))[2 * np.cumsum(counts) - counts - 1][places]
    return scores


@lru_cache(maxsize=1)
def _quantiles(rows: int) -> Floats:
    """At the ranks 1, 1½, 2, …"""
    shares = np.arange(2, 2 * rows + 1) / (2 * rows + 2)
    return np.fromiter(map(NormalDist().inv_cdf, shares.tolist()), np.float64)


def far_from_normal(table: Table) -> NDArray[np.bool_]:
    """Mark the numbers whose skewness and kurtosis are not a normal column's (Jarque and Bera, 1980)."""
    marks, step = np.zeros(len(table.names), dtype=np.bool_), max(1, CELLS_AT_ONCE // table.rows)
    numbers = np.flatnonzero(table.continuous)
    for start in range(0, len(numbers), step):
        group = numbers[start : start + step]
        values, rows = table.values[group], np.full(len(group), table.rows)
        if table.incomplete[group].any():
            values, rows = np.array([*map(standardised, values)]), np.count_nonzero(~np.isnan(values), axis=1)
        values -= values.mean(axis=1, keepdims=True)
        values *= np.sqrt(rows / np.vecdot(values, values))[:, None]
        squares = values * values
        skewness, kurtosis = np.vecdot(squares, values) / rows, np.vecdot(squares, squares) / rows - 3
        marks[group] = rows * (skewness**2 / 6 + kurtosis**2 / 24) > LEAST_JARQUE_BERA
    return marks


def ranked(table: Table, suspects: NDArray[np.bool_]) -> tuple[Table, NDArray[np.bool_]]:
    """Return the table with normal scores for the suspects, and which those are, if it is more likely so.

    Skewed noise in a linear model gives skewed columns too, and there ranks would bend lines that are straight.
    So each suspect is paired with the column that it goes with most, and the two readings compete on those pairs.
    """
    values, chosen = table.values.copy(), np.zeros_like(suspects)
    for v in np.flatnonzero(suspects):
        scores = normal_scores(values[v])
        if _correlation(scores, values[v]) < MOST_LIKENESS:
            values[v], chosen[v] = scores, True
    if chosen.any():
        scored = replace(table, values=values)
        if _gain(table, scored, chosen) > LEAST_GAIN and _rank(scored) <= _rank(table):
            return scored, chosen
    return table, np.zeros_like(suspects)


def _gain(raw: Table, scored: Table, chosen: NDArray[np.bool_]) -> float:
    """Return how much more likely the pairs are under a Gaussian copula than under a line with noise of any shape.

    Both leave the margins free, so each log likelihood is the rows times the mutual information that it finds.
    """
    found, gain = Associations(scored), 0.0
    linked = [v for v in np.flatnonzero(chosen).tolist() if found.z[v].max() > found.bar]
    pairs = dict.fromkeys(tuple(sorted((v, int(found.z[v].argmax())))) for v in linked[:MOST_PAIRS])
    for a, b in pairs:
        rows = found.sample[~np.isnan(raw.values[a, found.sample] + raw.values[b, found.sample])]
        ways = [(x, y) for x, y in ((a, b), (b, a)) if raw.continuous[y]]
        line = max(_information(raw.values[y, rows], _fitted(raw, x, y, rows)) for x, y in ways)
        x, y = ways[0]
        explained = _correlation(scored.values[y, rows], _fitted(scored, x, y, rows)) ** 2
        # Two columns that rise together exactly have infinite information, and say nothing of the others.
        if explained < 1 - SINGULAR:
            gain += len(rows) * (-math.log1p(-explained) / 2 - max(line, 0))
    return gain


def _fitted(table: Table, x: int, y: int, rows: NDArray[np.int64]) -> Floats:
    """Return what x predicts of y, up to a constant: by a line, or by the mean at each level."""
    cause, effect = table.values[x, rows], table.values[y, rows]
    if table.levels[x]:
        codes = np.unique(cause, return_inverse=True)[1]
        return (np.bincount(codes, effect) / np.bincount(codes))[codes]
    cause = standardised(cause)
    return np.asarray(cause * (cause @ (effect - effect.mean())) / len(rows))


def _information(column: Floats, fitted: Floats) -> float:
    """Return the entropy of a column less that of its residuals. Ties are spread over the step that it is rounded to."""
    steps = np.diff(np.unique(column))
    if not len(steps):
        return 0.0
    column = column - np.median(column) + steps.min() * np.random.default_rng(0).random(len(column))
    return _entropy(column) - _entropy(column - fitted)


def _entropy(column: Floats) -> float:
    """Up to a constant, from the spacings of the sorted values (Vasicek, 1976)."""
    rising, step = np.sort(column), max(1, round(len(column) ** (1 / 3)))
    places = np.arange(len(column))
    spacings = rising.take(places + step, mode="clip") - rising.take(places - step, mode="clip")
    return float(np.log(np.maximum(spacings, np.finfo(float).tiny)).mean())


def _correlation(a: Floats, b: Floats) -> float:
    return float(standardised(a) @ standardised(b)) / len(a)


def _rank(table: Table) -> int:
    """Ranks would hide that a column is the sum of others, which the user should be told."""
    values = np.array([standardised(table.values[v]) for v in np.flatnonzero(table.continuous)[:MOST_FOR_RANK]])
    return int(np.count_nonzero(np.linalg.eigvalsh(values @ values.T / table.rows) > SINGULAR))
