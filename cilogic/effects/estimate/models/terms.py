"""The terms of a regression: lines, indicators, curves and their products, as recipes that apply to any rows."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.effects.estimate.influence import NOISE
from cilogic.numeric.covariance import Floats

FEWEST_KNOTS, MOST_KNOTS = 4, 9
"""Of the coarse spline. Fewer add nothing to a square, and with twice as many the fine one follows several waves."""


class Factor(NamedTuple):
    """One variable, as some columns."""

    variable: int
    width: int
    expand: Callable[[Floats], Floats | NDArray[np.bool_]]
    """From the variable's values to an array with one row for each of the columns."""
    kind: str = "line"
    """Or "levels", or "curve"."""


Term = tuple[Factor, ...]
"""The products of its factors' columns. With no factor, the constant."""


def width_of(terms: Iterable[Term]) -> int:
    return sum(math.prod(factor.width for factor in term) for term in terms)


def design(terms: Sequence[Term], values: Floats) -> Floats:
    """Return the terms' columns side by side. `values` has one row for each variable."""
    rows = values.shape[1]
    matrix, start = np.empty((width_of(terms), rows)), 0
    for term in terms:
        block = np.ones((1, rows))
        for factor in term:
            block = (block[:, None] * factor.expand(values[factor.variable])).reshape(-1, rows)
        matrix[start : start + len(block)] = block
        start += len(block)
    return matrix.T


def whitening(gram: Floats) -> Floats:
    """Return the matrix that makes orthonormal the columns with these products, and drops what they repeat."""
    norms = np.sqrt(gram.diagonal())
    norms[norms == 0] = 1
    sizes, vectors = np.linalg.eigh(gram / np.outer(norms, norms))
    kept = sizes > NOISE
    return np.asarray(vectors[:, kept] / np.sqrt(sizes[kept]) / norms[:, None])


def lines_of(values: Floats, categorical: Iterable[bool]) -> list[Term]:
    """Return a term for each variable that varies: its indicators, or its standardised line."""
    return [
        (_indicators(v, column) if has_levels else _line(v, column),)
        for v, (column, has_levels) in enumerate(zip(values, categorical, strict=True))
        if len(column) and np.ptp(column)
    ]


def _indicators(v: int, column: Floats) -> Factor:
    levels = np.unique(column)[1:, None]
    return Factor(v, len(levels), lambda values: values == levels, "levels")


def _line(v: int, column: Floats) -> Factor:
    centre, span = column.mean(), np.ptp(column)
    spread = span * (column / span).std()
    return Factor(v, 1, lambda values: (values[None] - centre) / spread)


def curves_of(line: Factor, sample: Floats, whole: Floats) -> list[Factor]:
    """Return the ways in which a number may bend: a square, a logarithm if it has one, and a coarse and a fine spline."""
    v, count = line.variable, int(np.clip(0.7 * len(sample) ** (1 / 3), FEWEST_KNOTS, MOST_KNOTS))
    curves = [Factor(v, 1, lambda values: np.square(line.expand(values)), "curve")]
    if whole.min() > 0:
        centre, floor = np.log(sample).mean(), whole.min() / 2
        curves.append(Factor(v, 1, lambda values: np.log(np.maximum(values[None], floor)) - centre, "curve"))
    for size in (count, 2 * count - 1):
        # The knots crowd towards the tails, where a skewed variable has most of its range.
        shares = (1 - np.cos(np.linspace(0, np.pi, size))) / 2
        knots = np.unique(line.expand(np.quantile(sample, shares, method="nearest")))
        if len(knots) >= FEWEST_KNOTS:
            curves.append(_spline(line, knots.astype(float)))
    return curves


def _spline(line: Factor, knots: Floats) -> Factor:
    from scipy.interpolate import CubicSpline

    spline = CubicSpline(knots, np.eye(len(knots))[:, 1:-1], bc_type="natural")

    def expand(values: Floats) -> Floats:
        return np.asarray(spline(np.clip(line.expand(values)[0], knots[0], knots[-1])).T)

    return Factor(line.variable, len(knots) - 2, expand, "curve")
