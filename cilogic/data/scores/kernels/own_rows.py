"""Hands each variable to the kernel of its own rows. They are stacked, so one compiled form serves any number."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.data.scores.kernels.counts import Tallies
from cilogic.data.scores.kernels.linear import Factor, factor_of
from cilogic.numeric.kernels import hot, method
from cilogic.numeric.tiers import viewed

Array = Any


@method
def toggles(self: Any, v: int, parents: Array, prices: Array, changes: Array) -> float:
    """Call `Score.toggles`, or its kernel's."""
    return float(self.toggles(v, parents, prices, changes))


class Factors(NamedTuple):
    part_of: Array
    capacities: Array
    moments: Array
    starts: Array
    rows: Array
    scratch: tuple[Array, Array, Array, Array]

    def toggles(self, v: int, parents: Array, prices: Array, changes: Array) -> float:
        at = self.part_of[v]
        starts, (factor, inverse, variances, block) = self.starts[at], self.scratch
        own = Factor(self.moments[at], starts, self.rows[at], factor, inverse, variances, block)
        cost, room = toggles(own, v, parents, prices, changes), self.capacities[at] - (starts[v + 1] - starts[v])
        for u in parents:
            room -= starts[u + 1] - starts[u]
        # Few rows of its own would let a variable be fitted exactly.
        for u in range(len(changes)):
            if starts[u + 1] - starts[u] > room and u not in parents:
                changes[u] = math.inf
        return cost

    def plain(self) -> "Factors":
        return Factors._make([*map(viewed, self[:-1]), tuple(array.tolist() for array in self.scratch)])


def factors_of(parts: Sequence[Factor], part_of: NDArray[np.intp], capacities: Sequence[float], depth: int) -> Factors:
    """Rows that lack a level have fewer dimensions, and are padded with some that no variable has."""
    moments, starts = _stacked([part.moments for part in parts]), np.array([part.starts for part in parts])
    widest = factor_of(moments[0], starts[np.diff(starts).max(axis=1).argmax()], 0, depth)
    rows = np.array([part.rows for part in parts])
    return Factors(part_of, np.array(capacities, dtype=float), moments, starts, rows, widest[3:])


class ManyTallies(NamedTuple):
    part_of: Array
    rows: Array
    stacks: tuple[Array, Array, Array, Array, Array, Array]
    scratch: tuple[Array, Array, Array, Array]

    def toggles(self, v: int, parents: Array, prices: Array, changes: Array) -> float:
        return toggles(_tallies(self, self.part_of[v]), v, parents, prices, changes)

    def plain(self) -> "_Each":
        return _Each([_tallies(self, at).plain() for at in range(len(self.rows))], self.part_of)


class _Each(NamedTuple):
    kernels: Sequence[Any]
    part_of: Array

    def toggles(self, v: int, parents: Array, prices: Array, changes: Array) -> float:
        return toggles(self.kernels[self.part_of[v]], v, parents, prices, changes)


@hot
def _tallies(self: Any, at: int) -> Tallies:
    codes, levels, commonest, rare_rows, rare_codes, starts = self.stacks
    own = codes[at, :, : self.rows[at]], levels[at], commonest[at], rare_rows[at], rare_codes[at], starts[at]
    return Tallies(*(own + self.scratch))


def many_tallies_of(parts: Sequence[Tallies], part_of: NDArray[np.intp]) -> ManyTallies:
    rows = np.array([part.codes.shape[1] for part in parts])
    stacks: Any = tuple(_stacked([part[field] for part in parts]) for field in range(6))
    return ManyTallies(part_of, rows, stacks, parts[int(rows.argmax())][6:])


def _stacked(arrays: Sequence[Array]) -> Array:
    """Stack arrays of unequal shapes, padded with zeros."""
    shape = np.max([array.shape for array in arrays], axis=0)
    return np.array([np.pad(array, [(0, extra) for extra in shape - array.shape]) for array in arrays])
