"""Gaussian tests between blocks of columns, on the rows that have no missing cell in any of them.

They serve the mixed test and, with one column a block, Fisher-z on incomplete data.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.data.citests.formulas import z_of_blocks, z_of_covariance
from cilogic.data.design import Design
from cilogic.numeric.elimination import eliminate
from cilogic.numeric.kernels import compiled, vectorised

Array = Any


class Blocks(NamedTuple):
    design: Design
    fisher: bool
    present: NDArray[np.int64]
    variables: NDArray[np.int64]
    """The set's members, then x and y."""
    offsets: NDArray[np.int64]
    """Where the dimensions of each of those begin in `moments`."""
    dimensions: NDArray[np.int64]
    kept: NDArray[np.bool_]
    listed: NDArray[np.uint32]
    means: NDArray[np.float64]
    moments: NDArray[np.float64]
    """Two upper triangles: the one being eliminated, and a copy."""

    def push(self, depth: int, variable: int) -> None:
        self.present[depth] = variable

    def score(self, x: int, y: int, depth: int, low: float, high: float) -> float:
        rows = _fill_moments(self, x, y, depth)
        given, middle, end = self.offsets[depth], self.offsets[depth + 1], self.offsets[depth + 2]
        matrix, copy = self.moments[0], self.moments[1]
        rank, _ = eliminate(matrix, 0, given, end)
        if self.fisher:
            if rank < given or end != given + 2:
                return math.nan
            return z_of_covariance(
                matrix[given, middle], matrix[given, given], matrix[middle, middle], rows - depth - 3, low, high
            )
        for a in range(middle, end):
            for b in range(a, end):
                copy[a, b] = matrix[a, b]
        height, _ = eliminate(matrix, given, middle, end)
        width, alone = eliminate(copy, middle, end, end)
        left, beside = eliminate(matrix, middle, end, end)
        return z_of_blocks(rows - rank, height, width, width - left, alone - beside)


def blocks_of(design: Design, depth: int, fisher: bool) -> Blocks:
    size, rows = design.seen.shape
    most = int(np.sort(np.diff(design.starts))[-(depth + 2) :].sum())
    present, variables, offsets, dimensions = (np.zeros(n, dtype=np.int64) for n in (size, size + 2, size + 3, most))
    by_row, by_dimension = (np.empty(rows, np.bool_), np.empty(rows + 1, np.uint32)), np.empty(most)
    return Blocks(
        design, fisher, present, variables, offsets, dimensions, *by_row, by_dimension, np.empty((2, most, most))
    )


@compiled
def _fill_moments(test: Any, x: int, y: int, depth: int) -> int:
    """Put the covariance of the statement's dimensions into the first triangle, and return the rows that it rests on.

    Where most rows are complete, it starts from the totals of all rows and takes the others out.
    """
    design, matrix, means, chosen = test.design, test.moments[0], test.means, test.dimensions
    size, gaps = 0, False
    for place in range(depth + 2):
        v = test.variables[place] = test.present[place] if place < depth else x if place == depth else y
        gaps |= design.incomplete[v]
        for dimension in range(design.starts[v], design.starts[v + 1]):
            chosen[size] = dimension
            size += 1
        test.offsets[place + 1] = size
    rows = _mark_complete(test, depth + 2) if gaps else len(test.kept)
    from_all = 2 * rows >= len(test.kept)
    for a in range(size):
        means[a] = from_all * design.sums[chosen[a]]
        for b in range(a, size):
            matrix[a, b] = from_all * design.products[chosen[a], chosen[b]]
    if gaps:
        count = 0
        for row in range(len(test.kept)):
            test.listed[count] = row
            count += test.kept[row] != from_all
        _add_rows(test, depth + 2, test.listed[:count], -1.0 if from_all else 1.0)
    rows = max(1, rows)
    share = 1 / rows
    for a in range(size):
        means[a] /= rows
    for a in range(size):
        mean, scale = means[a], design.scales[chosen[a]]
        for b in range(a, size):
            matrix[a, b] = (matrix[a, b] * share - mean * means[b]) * (scale * design.scales[chosen[b]])
    return rows


@compiled
def _mark_complete(test: Any, count: int) -> int:
    """Mark the rows that have all the statement's variables, and return how many there are."""
    kept, rows = test.kept, 0
    for row in range(len(kept)):
        kept[row] = True
    for v in test.variables[:count]:
        if test.design.incomplete[v]:
            seen = test.design.seen[v]
            for row in range(len(kept)):
                kept[row] &= seen[row]
    for row in range(len(kept)):
        rows += kept[row]
    return rows


@vectorised
def _add_rows(test: Any, count: int, rows: Array, sign: float) -> None:
    """Add rows to the sums and products. A row costs one step for each pair of variables, whatever their levels."""
    design, matrix, offsets = test.design, test.moments[0], test.offsets
    for a in range(count):
        top, height = offsets[a], offsets[a + 1] - offsets[a]
        firsts, down = design.values[test.variables[a]], design.places[test.variables[a]]
        if height == 0:
            continue
        for row in rows:
            test.means[top + down[row]] += sign * firsts[row]
        for b in range(a, count):
            left, width = offsets[b], offsets[b + 1] - offsets[b]
            seconds, across = design.values[test.variables[b]], design.places[test.variables[b]]
            if height * width == 1:
                total = 0.0
                for row in rows:
                    total += firsts[row] * seconds[row]
                matrix[top, left] += sign * total
            elif height * width:
                for row in rows:
                    matrix[top + down[row], left + across[row]] += sign * firsts[row] * seconds[row]
