"""The likelihood of one district, by residual iterative conditional fitting (Drton, Eichler and Richardson, 2009).

Arrays are indexed as `a[i][j]`, so that lists can stand in for them.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from cilogic.numeric.elimination import unexplained
from cilogic.numeric.kernels import compiled, hot

Array = Any
MOST_SWEEPS, TOLERANCE = 30, 0.01
"""A fit ends once a sweep gains far less than an edge costs, which seldom takes so many."""
TINY = 1e-10
"""A share of a variance that is only rounding. The score's ridge keeps every real one a hundred times larger."""
MOST_VARIANCE = 100.0
"""An error this much wider than its variable shows a fit running off, as it can where a pair has two edges."""
HOPE = 4.0
"""All further sweeps are taken to gain at most this many times what the last one did."""


class Fit(NamedTuple):
    """A district, whose members are numbered from 0, and room to fit it."""

    moments: Array
    rows: float
    terms: Array
    """Each member's parents and then itself. Its error is their sum with `weights`."""
    widths: Array
    """How many parents each member has."""
    siblings: Array
    """Each member's siblings, as a bit mask of members."""
    weights: Array
    errors: Array
    """The covariances of the errors in the data."""
    precision: Array
    """The inverse of their covariances in the model."""
    cross: Array
    gram: Array
    pulls: Array
    chosen: Array
    report: Array
    """About how many multiplications were done so far, and whether the last fit ran to its end."""


WORK, FINISHED = 0, 1


def fit_of(moments: Array, rows: int, members: int, parents: int) -> Fit:
    """Return room for districts of so many members, each with so many parents."""
    terms, square = (members, parents + 1), (members, members)
    return Fit(
        moments=moments,
        rows=float(rows),
        terms=np.zeros(terms, np.int64),
        widths=np.zeros(members, np.int64),
        siblings=np.zeros(members, np.int64),
        weights=np.zeros(terms),
        errors=np.zeros(square),
        precision=np.zeros(square),
        cross=np.zeros(terms),
        gram=np.zeros((members + parents, members + parents)),
        pulls=np.zeros(members),
        chosen=np.zeros(members, np.int64),
        report=np.zeros(2, np.int64),
    )


@compiled
def district_misfit(fit: Any, count: int, goal: float) -> float:
    """Return −2 times the log likelihood of `count` members given their parents, less a constant.

    Each step regresses one member on its parents and its siblings' errors, which never lowers the likelihood. Once
    there is no hope of getting below `goal`, it returns the best that could be hoped for.
    """
    for i in range(count):
        for j in range(count):
            fit.precision[i][j] = 1.0 if i == j else 0.0
        for p in range(fit.widths[i] + 1):
            fit.weights[i][p] = 1.0 if p == fit.widths[i] else 0.0
    logs, last, fit.report[FINISHED] = 0.0, math.inf, 1
    for sweep in range(MOST_SWEEPS):
        for i in range(count):
            logs += _refit(fit, i, count, fit.siblings[i] if sweep else 0)
            if sweep and not fit.errors[i][i] < MOST_VARIANCE:
                return last
        trace = 0.0
        for i in range(count):
            trace += _dot(fit.precision[i], fit.errors[i], count)
        misfit = (logs + trace - count) * fit.rows
        # In exact arithmetic neither happens.
        if sweep and not (misfit < last and trace > 0):
            break
        gain, last = last - misfit, misfit
        if count == 1 or gain < TOLERANCE:
            break
        if last - HOPE * gain > goal:
            fit.report[FINISHED] = 0
            return float(last - HOPE * gain)
    return last


@hot
def _refit(fit: Any, i: int, count: int, siblings: int) -> float:
    """Fit member i with the others fixed. Return the change in the log determinant of the errors' covariances."""
    precision, pulls, weights, width = fit.precision, fit.pulls, fit.weights[i], fit.widths[i]
    pivot, shared = precision[i][i], 0
    for j in range(count):
        pulls[j] = precision[i][j]
        if siblings >> j & 1:
            fit.chosen[shared] = j
            shared += 1
    # What is left is the inverse of the other errors' covariances.
    _add_square(precision, pulls, -1 / pivot, count)
    for j in range(count):
        precision[i][j] = precision[j][i] = 0.0
    _fill_gram(fit, i, count, shared)
    variance, slopes = _regress(fit.gram, shared + width), fit.gram[shared + width]
    for p in range(width):
        weights[p] = -slopes[shared + p]
    for p in range(width + 1):
        fit.cross[i][p] = _with_error(fit, i, fit.terms[i][p])
    for j in range(count):
        fit.errors[i][j] = fit.errors[j][i] = _dot(weights, fit.cross[j], width + 1)
        pulls[j] = 1.0 if j == i else 0.0
        for s in range(shared):
            pulls[j] -= slopes[s] * precision[fit.chosen[s]][j]
    _add_square(precision, pulls, 1 / variance, count)
    fit.report[WORK] += (count + width + 4) ** 2 * (width + shared + 4)
    return math.log(variance * pivot) if pivot > 0 else math.inf


@hot
def _fill_gram(fit: Any, i: int, count: int, shared: int) -> None:
    """Write the covariances of one mixture of errors for each sibling, of the parents, and of member i itself."""
    gram, terms, width = fit.gram, fit.terms[i], fit.widths[i]
    for p in range(width + 1):
        for j in range(count):
            fit.pulls[j] = fit.cross[j][p] = _with_error(fit, j, terms[p])
        for s in range(shared):
            gram[shared + p][s] = _dot(fit.precision[fit.chosen[s]], fit.pulls, count)
        for q in range(p + 1):
            gram[shared + p][shared + q] = fit.moments[terms[p]][terms[q]]
    for s in range(shared):
        for j in range(count):
            fit.pulls[j] = _dot(fit.precision[fit.chosen[s]], fit.errors[j], count)
        for t in range(s + 1):
            gram[s][t] = _dot(fit.precision[fit.chosen[t]], fit.pulls, count)


@hot
def _with_error(fit: Any, i: int, v: int) -> float:
    """Return the covariance of member i's error with a variable."""
    total, weights, terms, moments = 0.0, fit.weights[i], fit.terms[i], fit.moments[v]
    for p in range(fit.widths[i] + 1):
        total += weights[p] * moments[terms[p]]
    return total


@hot
def _add_square(matrix: Any, vector: Any, factor: float, count: int) -> None:
    """The result is symmetric to the last bit. Any asymmetry would grow with each sweep."""
    for j in range(count):
        row = matrix[j]
        for k in range(count):
            row[k] += factor * (vector[j] * vector[k])


@hot
def _regress(gram: Any, last: int) -> float:
    """Return the variance that the other rows leave of the last, and put their slopes there. Reads the lower half."""
    left = 1.0
    for p in range(last + 1):
        row = gram[p]
        for q in range(p):
            row[q] = unexplained(row[q], row, gram[q], q) * gram[q][q]
        left = unexplained(row[p], row, row, p)
        # A regressor that the others determine is left out.
        row[p] = 1 / math.sqrt(left) if left > TINY * row[p] else 0.0
    slopes = gram[last]
    for p in range(last - 1, -1, -1):
        slopes[p] *= gram[p][p]
        for q in range(p):
            slopes[q] -= slopes[p] * gram[p][q]
    return left if left > TINY else TINY


@hot
def _dot(first: Any, second: Any, count: int) -> float:
    total = 0.0
    for k in range(count):
        total += first[k] * second[k]
    return total
