"""How strongly each pair of columns goes together, whatever the order of their levels."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from cilogic.data.table import Table
from cilogic.numeric.covariance import Floats

MOST_LEVELS = 12
"""A column with more is hardly a scale, and its cross-tables are too sparse to tell."""
FEWEST_ROWS, MOST_ROWS, MOST_PRODUCTS = 1000, 20_000, 4e9
"""A long table is judged by a sample of its rows, so that one matrix product takes a tenth of a second."""
LEVEL = 0.01
"""The chance that a column which goes with no other is taken to."""


class Associations:
    """The correlations between blocks: one dimension for a number, and one for each level, as in correspondence analysis.

    A scoring of a column's levels is a unit vector in its block: the scores times the roots of the levels' shares.
    """

    def __init__(self, table: Table) -> None:
        self.usable = ~table.constant & (table.levels <= MOST_LEVELS)
        widths = np.where(self.usable & (table.levels > 2), table.levels, 1)
        self.starts = np.cumsum([0, *widths])
        most = np.clip(MOST_PRODUCTS / float(self.starts[-1]) ** 2, FEWEST_ROWS, MOST_ROWS)
        self.sample = sample_of(table.rows, int(most))
        self.rows = len(self.sample)
        blocks = np.zeros((self.starts[-1], self.rows), dtype=np.float32)
        for v in np.flatnonzero(self.usable):
            blocks[self.block(v)] = _block(table, v, self.sample)
        self.correlation = blocks @ blocks.T / self.rows
        self.strength = self.by_column(self.by_column(self.correlation**2).T)
        """For each pair, the sum of its squared canonical correlations. For two categories it is χ² ÷ n."""
        np.fill_diagonal(self.strength, 0)
        self.freedom = np.maximum(widths - 1, 1)
        self.z = z_of(self.rows * self.strength, np.outer(self.freedom, self.freedom))
        self.bar = -NormalDist().inv_cdf(LEVEL / len(widths))
        """A pair whose `z` is past this is linked."""

    def block(self, v: int | np.intp) -> slice:
        return slice(self.starts[v], self.starts[v + 1])

    def by_column(self, values: NDArray[np.floating]) -> Floats:
        """Sum the last axis over each block."""
        return np.add.reduceat(values, self.starts[:-1], axis=-1).astype(np.float64)


def sample_of(rows: int, most: int) -> NDArray[np.int64]:
    """Return all the rows, or always the same `most` of them. Evenly spaced ones might keep step with a design."""
    return np.arange(rows) if rows <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def z_of(chi_square: Floats, freedom: NDArray[np.int64]) -> Floats:
    """Return the normal deviate with about the same upper tail (Wilson and Hilferty, 1931)."""
    variance = 2 / (9 * freedom)
    return np.asarray((np.cbrt(chi_square / freedom) - 1 + variance) / np.sqrt(variance))


def standardised(column: Floats) -> Floats:
    """Return the column with a mean of 0 and a variance of 1. A missing cell is put at the mean."""
    seen = ~np.isnan(column)
    centred = np.where(seen, column - column[seen].sum() / max(1, seen.sum()), 0)
    return centred / (centred.std() or 1)


def _block(table: Table, v: np.intp, sample: NDArray[np.int64]) -> Floats:
    if table.levels[v] <= 2:
        return standardised(table.values[v, sample])
    codes = table.codes[v, sample]
    indicators = codes == np.arange(table.levels[v])[:, None]
    counts = indicators.sum(axis=1, keepdims=True)
    centred = indicators - (codes >= 0) * (counts / max(1, counts.sum()))
    return np.asarray(centred * np.sqrt(len(codes) / np.maximum(counts, 1)))
