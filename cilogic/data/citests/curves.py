"""A cheap screen for dependence that is not linear, which the linear tests cannot see."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cilogic.core.names import counted, written
from cilogic.data.table import Table

LEVEL = 0.025
"""The chance that linear data get a warning, for all pairs together. It is low, so that a warning is heeded."""
CELLS, ROWS_AT_ANY_WIDTH, FEWEST_ROWS = 50_000, 500, 30
"""The screen runs unasked, so it reads a subsample that costs little beside the tests."""
LEAST_SHARE = 0.01
"""A curve that explains less of a variance than this is not worth a warning, however sure."""
Floats = NDArray[np.float32]


def curved_pairs(table: Table) -> list[tuple[int, int]]:
    """Return the pairs in which a bend in one predicts the other beyond a straight line, the plainest first.

    On linear Gaussian data the share that two bends explain has a beta law, which gives the level for all pairs at once.
    A linear model with other noise is curved only against its arrows, so a curve must outweigh the line or show both ways.
    """
    columns = np.flatnonzero(table.continuous | (table.levels == 2))
    if len(columns) < 2:
        return []
    lines = _subsample(table, columns)
    size, rows = lines.shape
    if rows < FEWEST_ROWS:
        return []
    bar = max(LEAST_SHARE, 1 - (LEVEL / (size * (size - 1))) ** (2 / (rows - 4)))
    bends, shares, outweighs = _bends(lines), {}, set()
    for start in range(0, size, 256):
        straight, even, odd = ((part[start : start + 256] @ lines.T) ** 2 for part in (lines, *bends))
        curved = even + odd
        for x, y in zip(*np.nonzero(curved > bar * np.maximum(1 - straight, 0.01)), strict=True):
            pair = int(columns[start + x]), int(columns[y])
            shares[pair] = float(curved[x, y])
            if curved[x, y] > straight[x, y]:
                outweighs.add(pair)
    found = sorted((pair for pair in shares if pair in outweighs or pair[::-1] in shares), key=lambda p: -shares[p])
    return list(dict.fromkeys((min(pair), max(pair)) for pair in found))


def _subsample(table: Table, columns: NDArray[np.intp]) -> Floats:
    """Return evenly spaced complete rows, with each column centred and of length 1."""
    gaps = columns[table.incomplete[columns]]
    rows = np.flatnonzero(~np.isnan(table.values[gaps]).any(axis=0))
    step = max(1, len(rows) // max(ROWS_AT_ANY_WIDTH, CELLS // len(columns)))
    values = table.values[np.ix_(columns, rows[::step])]
    values -= values.sum(axis=1, keepdims=True) / max(1, values.shape[1])
    return _unit(values, 0.0).astype(np.float32)


def _bends(lines: Floats) -> list[Floats]:
    """Return an even and an odd curve of each column, both bounded, at right angles to its line and to each other."""
    bell = 1 / (1 + lines**2 * (lines.shape[1] / 2))
    basis = [lines]
    for bend in (bell, bell * lines):
        bend = _unit(bend - bend.mean(axis=1, keepdims=True), 1e-4)
        for earlier in basis:
            bend -= np.einsum("ij,ij->i", bend, earlier)[:, None] * earlier
        basis.append(_unit(bend, 0.01))
    return basis[1:]


def _unit(values: NDArray[np.floating], least: float) -> Floats:
    """Scale each row to length 1, or to 0 if it is no longer than `least`."""
    lengths = np.sqrt(np.einsum("ij,ij->i", values, values))[:, None]
    scaled: Floats = values / np.where(lengths > least, lengths, np.inf)
    return scaled


def pair_listing(pairs: Sequence[tuple[str, str]], most: int = 4) -> str:
    shown = [f"{written(a)} and {written(b)}" for a, b in pairs[:most]]
    return "; ".join(shown + ([f"and {counted(len(pairs) - most, 'more pair')}"] if len(pairs) > most else []))
