"""Resamples of the rows, as weights.

Where the model is wrong, two graphs differ in score by an amount whose noise grows with the rows, so one of them is
certain in each sample, and the other in the next. Averaging over resamples undoes that (Huggins and Miller, 2023).
Each row's cost is weighed anew with no new fit (Kishino, Miyata and Hasegawa, 1990), so a repeated row cannot pass
for dependence, and equivalent DAGs still cost the same.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.data.scores.base import Score
from cilogic.numeric.covariance import Floats

MOST_ROWS = 2000
"""Only the spread of the rows' costs matters, and so many rows give it to within a few percent."""
SPREAD = 0.6
"""The standard deviation of a row's weight. The bootstrap's is 1, but the posterior already holds the doubt that a right
model leaves. On simulated tables, arrows that 1 put at 0.75 were true 0.89 of the time."""


class Resamples(NamedTuple):
    rows: NDArray[np.intp]
    """Those that stand for all."""
    shifts: Floats
    """At [row, resample], what is added to that row's weight of 1. Each resample's add up to 0."""
    worth: float
    """What a row is worth against a complete and independent one. It multiplies every cost."""

    @property
    def size(self) -> int:
        return int(self.shifts.shape[1])


def resamples_of(score: Score, count: int, rng: np.random.Generator) -> Resamples:
    """Return an even number of resamples, in opposite pairs, whose average is steadier than that of unrelated ones."""
    total, worth = score.table.rows, score.seen_share / score.design_effect
    rows = np.sort(rng.choice(total, min(total, MOST_ROWS), replace=False))
    shifts = rng.standard_normal((len(rows), count // 2)) * (SPREAD * math.sqrt(total / len(rows) / worth))
    shifts -= shifts.mean(axis=0)
    return Resamples(rows, np.hstack([shifts, -shifts]), worth)
