"""One resample of a bootstrap."""

from dataclasses import dataclass

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.graphs import Pattern
from cilogic.discovery.learner import Learner
from cilogic.sources.table import Table


@dataclass(frozen=True)
class Resampling:
    table: Table
    learner: Learner
    seed: int

    def __call__(self, number: int, clock: Clock) -> Pattern:
        """Return the graph that `learn` gives on resample `number`; where no repair helps, its skeleton."""
        run = self.learner.discovery(self.table.resampled(np.random.default_rng([self.seed, number])), clock)
        found = run.pose()
        found.decide(repair=True)
        if found.solvable:
            found.describe()
        return found.pattern or Pattern((), tuple(run.edges))
