"""Which variables a pair's conditioning sets draw on, and how much work that makes."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.names import written
from cilogic.discovery.problem import Problem
from cilogic.graphs.marked import Edge
from cilogic.sources.source import Source

Matrix = NDArray[np.bool_]
EXACT_NANOSECONDS = 50_000
"""About what one answer from an exact source takes."""
LONG_SECONDS = 900
"""A forecast can be out by several times, so only one of a quarter of an hour is worth a notice."""


class Pools(NamedTuple):
    members: Matrix
    later: Matrix
    """Whether v is in a later tier than x, at [v, x]. Empty unless tiers bound the sets."""

    def of(self, x: int, y: int) -> list[int]:
        """Return the pool of x, for its pair with y."""
        marks = self.members[x] & ~(self.later[:, x] & self.later[:, y]) if self.later.size else self.members[x]
        return [v for v in np.flatnonzero(marks).tolist() if v != y]

    def allowing(self, v: int) -> "Pools":
        """Return the pools with v in them whatever its tier."""
        return self._replace(later=self.later & (np.arange(len(self.later)) != v)[:, None]) if self.later.size else self

    @property
    def widths(self) -> list[int]:
        return _row_counts(self.members)

    def tests(self, alive: Matrix, sizes: Sequence[int]) -> int:
        """Return about how many tests the sets of these sizes make, if they remove no edge."""
        widths = self.widths
        sets = {width: sum(math.comb(width - 1, size) for size in sizes) for width in set(widths) - {0}}
        return (
            sum(partners * sets.get(width, 0) for partners, width in zip(_row_counts(alive), widths, strict=True)) // 2
        )

    def subsets(self, most: int) -> list[int]:
        """Return, for each variable, how many sets of up to `most` members its pool has with one member held back."""
        widths = self.widths
        sets = {width: sum(math.comb(width - 1, size) for size in range(min(most + 1, width))) for width in set(widths)}
        return [sets[width] for width in widths]


def pools_of(adjacent: Matrix, problem: Problem) -> Pools:
    """No pair needs a variable that is later than both to separate it. On data, such a set could only do so by chance."""
    knowledge, source = problem.knowledge, problem.source
    later = knowledge.later(problem.size) if knowledge.tiers and not source.exact else np.zeros((0, 0), dtype=np.bool_)
    return Pools(adjacent if problem.scope == "local" else every_pair(source), later)


def seconds_for(tests: int, problem: Problem) -> float:
    """Return a rough forecast, which does not depend on the machine."""
    data = problem.data
    cost = (data.test.kernel_cost or data.test.cost(3)) if data else EXACT_NANOSECONDS
    return min(tests, 10**100) * cost / 1e9


def say_if_long(tests: int, pools: Pools, problem: Problem, clock: Clock) -> None:
    seconds = seconds_for(tests, problem)
    if seconds > LONG_SECONDS and clock.remaining > LONG_SECONDS:
        width, source = max(pools.widths), problem.source
        clock.monitor.notice_once(
            f"This may take {'hours' if seconds > 7200 else 'many minutes'}: the sets for "
            f"{written(source.names[pools.widths.index(width)])} draw on {width:,} variables, and each one doubles the "
            f"tests. {'--algorithm sp has no such cost. ' if problem.score_type else ''}To bound the sets, put "
            "`max conditioning 3` in a --knowledge file. Ctrl-C or --time-limit gives the best so far.",
            topic="long search",
        )


def every_pair(source: Source) -> Matrix:
    matrix = ~np.eye(len(source.names), dtype=np.bool_)
    matrix[list(source.isolated)] = matrix[:, list(source.isolated)] = False
    return matrix


def within_past(problem: Problem) -> Matrix:
    """Mark the pairs that lie in the past. They depend freely, so they have no edge and yet no separating set."""
    past = problem.data.test.table.collection.past if problem.data else np.zeros(problem.size, dtype=np.bool_)
    return past[:, None] & past


def pairs_of(matrix: Matrix) -> list[Edge]:
    """Return the pairs that a symmetric matrix marks, sorted, each with its lower end first."""
    rows, columns = np.divmod(np.flatnonzero(matrix), len(matrix))
    upper = rows < columns
    return list(zip(rows[upper].tolist(), columns[upper].tolist(), strict=True))


def matrix_of(size: int, pairs: Iterable[Edge]) -> Matrix:
    """Return the symmetric matrix that marks these pairs."""
    matrix = np.zeros((size, size), dtype=np.bool_)
    rows, columns = np.array(list(pairs), dtype=np.intp).reshape(-1, 2).T
    matrix[rows, columns] = matrix[columns, rows] = True
    return matrix


def _row_counts(matrix: Matrix) -> list[int]:
    return list(matrix.sum(axis=1, dtype=np.int32).tolist())
