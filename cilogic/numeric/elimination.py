"""Conditioning a covariance inside a kernel: in place, with nothing allocated."""

import math
from typing import Any

import numpy as np

from cilogic.numeric.covariance import SINGULAR
from cilogic.numeric.kernels import hot, vectorised

Array = Any


@hot
def unexplained(covariance: float, first: Array, second: Array, count: int) -> float:
    """Return the covariance of two variables given `count` others, from their rows of the Cholesky factor."""
    for column in range(count):
        covariance -= first[column] * second[column]
    return covariance


@vectorised
def eliminate(matrix: Array, first: int, last: int, end: int) -> tuple[int, float]:
    """Condition the later dimensions on those from `first` to `last`. Return their rank and log determinant.

    It is `covariance.conditioned`, on the upper triangle up to `end`.
    """
    rank, log_determinant = 0, 0.0
    for pivot in range(first, last):
        above = matrix[pivot]
        if above[pivot] > SINGULAR:
            rank += 1
            log_determinant += math.log(above[pivot])
            inverse = 1 / above[pivot]
            for a in range(pivot + 1, end):
                row, slope = matrix[a], above[a] * inverse
                # An unsigned index needs no check for a negative value, which lets the loop use vector instructions.
                for b in range(np.uint64(a), np.uint64(end)):
                    row[b] -= slope * above[b]
    return rank, log_determinant
