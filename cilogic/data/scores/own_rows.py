"""The score of a table with experiments (Cooper and Yoo, 1999; Hauser and Bühlmann, 2012)."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.data.scores.base import Score
from cilogic.data.scores.kernels.own_rows import factors_of, many_tallies_of
from cilogic.data.scores.linear import Linear
from cilogic.graphs.marked import Dag
from cilogic.numeric.covariance import Floats


class OwnRows(Score):
    """Each variable is scored on the rows in which it was not set, since in the others its parents had no say.

    Variables that were always set together, or never, share a score. So DAGs that no experiment tells apart cost the
    same. What is not a matter of one variable's parents is read from the score of the `whole` table.
    """

    batch_cost: float | None = None
    """If each setting's means were taken out, what they add to the cost of the graph with no edges."""

    def __init__(
        self, whole: Score, parts: Sequence[Score], part_of: NDArray[np.intp], kept: NDArray[np.bool_]
    ) -> None:
        """Variable v has the score `parts[part_of[v]]`, which is of the rows `kept[part_of[v]]`."""
        vars(self).update(vars(whole))
        self.whole, self.parts, self.part_of, self.kept = whole, parts, part_of, kept
        self.prices = np.array([self.of(v).prices[v] for v in range(len(part_of))])
        self.has_copies, self.is_drawn = any(part.has_copies for part in parts), any(part.is_drawn for part in parts)
        if any(part.kernel_cost is None for part in parts):
            self.kernel_cost = None

    def of(self, v: int) -> Score:
        return self.parts[int(self.part_of[v])]

    def local(self, v: int, parents: Collection[int]) -> float:
        return self.unpriced(v, parents) + self.price(v, parents)

    def unpriced(self, v: int, parents: Collection[int]) -> float:
        return self.of(v).unpriced(v, parents)

    def redrawn(self, dag: Dag, rng: np.random.Generator, clock: Clock) -> Score:
        fresh = OwnRows(self.whole, [part.redrawn(dag, rng, clock) for part in self.parts], self.part_of, self.kept)
        fresh.prices = self.prices
        return fresh

    def correlation(self) -> Floats:
        return self.whole.correlation()

    def families(self, most_parents: int, clock: Clock) -> Callable[[int], Floats]:
        families = [part.families(most_parents, clock) for part in self.parts]
        return lambda v: families[self.part_of[v]](v)

    def start(self, clock: Clock) -> list[int]:
        return self.whole.start(clock)

    def kernel(self, most_parents: int) -> Any:
        kernels = [part.kernel(most_parents) for part in self.parts]
        if not isinstance(self.whole, Linear):
            return many_tallies_of(kernels, self.part_of)
        depth = len(self.whole.kernel(most_parents).factor)
        return factors_of(kernels, self.part_of, [part.capacity for part in self.parts], depth)
