"""A table as a design matrix, and the covariances that the Gaussian tests and scores read from it."""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.data import diagnostics
from cilogic.data.table import Table
from cilogic.numeric.covariance import SINGULAR

MOST_LEVELS = 200
"""Each level is a dimension, and a test takes time cubic in the dimensions."""
WIDE = 8
"""Past this many dimensions a variable, on average, counting pairs of levels is quicker than multiplying indicators."""
MOST_ROWS = 1 << 15
"""More are summed in halves, so that rounding stays far below the least variance that counts."""


class Design(NamedTuple):
    """A table as blocks of dimensions, one block for each variable that is not set aside.

    A number is one dimension. A category has an indicator for each level but the first, so a cell fills at most one.
    """

    values: NDArray[np.float64]
    """What each cell puts in its dimension: a standardised number, or 1. It is 0 for a missing cell or a first level."""
    places: NDArray[np.int16]
    """Which of its variable's dimensions that is."""
    starts: NDArray[np.int64]
    """Variable v has the dimensions from starts[v] to starts[v + 1]."""
    seen: NDArray[np.bool_]
    incomplete: NDArray[np.bool_]
    scales: NDArray[np.float64]
    """What gives each dimension a variance of 1 where it is seen."""
    sums: NDArray[np.float64]
    products: NDArray[np.float64]
    """Over all rows, as `sums` is."""

    def dimensions(self, v: int) -> range:
        return range(self.starts[v], self.starts[v + 1])

    def moments(self, variables: list[int]) -> tuple[NDArray[np.float64], int]:
        """Return the covariances of these variables' dimensions, and the number of rows that have them all."""
        chosen = [dimension for v in variables for dimension in self.dimensions(v)]
        if self.incomplete[variables].any():
            kept = self.seen[variables].all(axis=0)
            values, places = self.values[variables].compress(kept, 1), self.places[variables].compress(kept, 1)
            rows, (sums, products) = max(1, values.shape[1]), _totals(values, places, np.diff(self.starts)[variables])
        else:
            rows, sums, products = self.seen.shape[1], self.sums[chosen], self.products[np.ix_(chosen, chosen)]
        means, scales = sums / rows, self.scales[chosen]
        return (products / rows - means[:, None] * means) * (scales[:, None] * scales), rows

    def cost(self, size: int) -> float:
        dimensions = (size + 2) * len(self.sums) / len(self.seen)
        counting = self.incomplete.any() * self.seen.shape[1] * (size + 2) * (10 + min(dimensions, 5 * size + 10))
        return float(50_000 + 10_000 * dimensions + dimensions**3 + counting)

    def kernel_cost(self) -> float:
        """Time is cubic in the dimensions, so the dozen widest variables stand for a statement."""
        dimensions = float(np.sort(np.diff(self.starts))[-12:].sum())
        return float(2000 + dimensions**3 / 10 + 20 * self.seen.shape[1] * self.incomplete.any())

    def warnings(self, names: tuple[str, ...]) -> list[str]:
        widths = np.diff(self.starts)
        moments, rows = self.moments(np.flatnonzero(widths).tolist())
        if rows <= len(moments):
            return []
        owners = tuple(names[v] for v in np.repeat(np.arange(len(names)), widths))
        scale = 1 / np.sqrt(np.where(moments.diagonal() > SINGULAR, moments.diagonal(), np.nan))
        return diagnostics.of_correlation(owners, moments * scale * scale[:, None], rows)


def design_of(table: Table, aside: NDArray[np.bool_], indicators: bool) -> Design:
    seen, scales = ~np.isnan(table.values), [np.empty(0)] * len(aside)
    values, places = np.zeros(seen.shape), np.zeros(seen.shape, dtype=np.int16)
    for v in np.flatnonzero(~aside):
        column = table.values[v, seen[v]]
        if indicators and table.levels[v] > 2:
            codes = np.unique(column, return_inverse=True)[1]
            shares = np.bincount(codes)[1:] / len(codes)
            values[v, seen[v]], places[v, seen[v]] = codes > 0, np.maximum(codes - 1, 0)
            scales[v] = 1 / np.sqrt(shares * (1 - shares))
        else:
            values[v, seen[v]], scales[v] = (column - column.mean()) / column.std(), np.ones(1)
    starts = np.cumsum([0, *map(len, scales)])
    totals = _totals(values, places, np.diff(starts))
    return Design(values, places, starts, seen, table.incomplete, np.concatenate(scales), *totals)


def _totals(
    values: NDArray[np.float64], places: NDArray[np.int16], widths: NDArray[np.int64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the sums over the rows of each dimension, and of each product of two."""
    if values.shape[1] > MOST_ROWS:
        halves = map(_totals, np.array_split(values, 2, axis=1), np.array_split(places, 2, axis=1), (widths, widths))
        sums, products = map(np.add, *halves)
        return sums, products
    starts = np.cumsum([0, *widths])
    if starts[-1] <= WIDE * len(widths):
        owners = np.repeat(np.arange(len(widths)), widths)
        columns = values[owners]
        if (widths > 1).any():
            columns *= places[owners] == (np.arange(len(owners)) - starts[owners])[:, None]
        return columns.sum(axis=1), columns @ columns.T
    blocks = {v: slice(starts[v], starts[v + 1]) for v in np.flatnonzero(widths)}
    products = np.empty((starts[-1], starts[-1]))
    for a, b in combinations_with_replacement(blocks, 2):
        block = np.bincount(places[a] * widths[b] + places[b], values[a] * values[b], widths[a] * widths[b])
        products[blocks[a], blocks[b]] = block.reshape(widths[a], widths[b])
        products[blocks[b], blocks[a]] = products[blocks[a], blocks[b]].T
    return np.concatenate([np.bincount(places[v], values[v], widths[v]) for v in blocks]), products


def correlation_of(values: NDArray[np.float64], aside: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Return the correlation matrix from one matrix product. The entries of the rows set `aside` are NaN."""
    rows = values.shape[1]
    means, head = values.sum(axis=1) / rows, values[:, :256]
    # Taking the means out afterwards saves a copy of the data, and loses no digit while they are small.
    if (np.abs(means) > np.ptp(head, axis=1) * np.sqrt(min(1, 256 / rows))).any():
        values, means = values - means[:, None], np.zeros_like(means)
    product: NDArray[np.float64] = values @ values.T
    for v in range(0, len(product), 256):
        product[v : v + 256] -= rows * (means[v : v + 256, None] * means)
    scale = 1 / np.sqrt(np.where(aside, np.nan, product.diagonal()))
    product *= scale
    product *= scale[:, None]
    return product
