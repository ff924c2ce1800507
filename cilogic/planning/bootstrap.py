"""One resample of a bootstrap."""

from dataclasses import dataclass

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.graphs import Pattern
from cilogic.discovery.learner import Learner
from cilogic.discovery.refinement import OrderSearch, refined_class
from cilogic.sources.table import Table


@dataclass(frozen=True)
class Resampling:
    table: Table
    learner: Learner
    seed: int
    refine: bool

    def __call__(self, number: int, clock: Clock) -> Pattern:
        """Return the graph that `learn` gives on resample `number`; where no repair helps, its skeleton."""
        run = self.learner.discovery(self.table.resampled(np.random.default_rng([self.seed, number])), clock)
        found = run.pose()
        found.decide(repair=True)
        if found.solvable:
            found.describe()
        if self.refine and found.dag:
            search = OrderSearch(run.source, found.dag, run.knowledge, clock)
            search.run()
            if refined := search.dag:
                return refined_class(refined, run.knowledge)
        return found.pattern or Pattern((), tuple(run.edges))
