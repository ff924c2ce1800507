"""The bootstrap: learn again from resamples of the rows, and count how often each edge and arrow comes back."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, option, require_at_least
from cilogic.data.citests.base import FEWEST_ROWS
from cilogic.data.citests.registry import TESTS, Testing
from cilogic.data.table import Covariance, Table
from cilogic.discovery.pipeline import learn
from cilogic.discovery.problem import Problem
from cilogic.graphs.marked import Edge, MarkedGraph
from cilogic.planning.workers import Workers
from cilogic.sources.data import DataSource
from cilogic.sources.model import Model

MOST_RESAMPLES = 100_000
"""By then a share is known to within 0.3 points, so a larger number is most likely a slip."""


class Tally(NamedTuple):
    resamples: int
    seed: int
    edges: Counter[Edge]
    arrows: Counter[Edge]


@dataclass(frozen=True)
class Resampling:
    table: Table
    """As the test takes it, so that every resample reads the columns alike."""
    testing: Testing
    """It names its test, so that no resample chooses another."""
    problem: Problem
    resamples: int
    seed: int

    @staticmethod
    def of(model: Model, testing: Testing, problem: Problem, resamples: int, seed: int) -> "Resampling":
        require_at_least("bootstrap", resamples, 1)
        if problem.data is None or isinstance(model.content, Covariance):
            raise InputError(f"{option('bootstrap')}: {model.place} has no rows to draw from. Give a table of data.")
        if resamples > MOST_RESAMPLES:
            raise InputError(
                f"{option('bootstrap')}: {resamples:,} is past the limit of {MOST_RESAMPLES:,}. Use fewer."
            )
        return Resampling(problem.data.test.table, testing, problem.detached(), resamples, seed)

    def __call__(self, number: int, clock: Clock) -> MarkedGraph:
        """Return the graph that `learn` gives on resample `number`; where no repair helps, its skeleton."""
        # Without its repeats, a tiny table might keep too few rows to be a table at all.
        repeats = TESTS[self.testing.test or ""].takes_repeats or self.table.rows < 5 * FEWEST_ROWS
        table = self.table.resampled(np.random.default_rng([self.seed, number]), repeats)
        source = DataSource(table, self.testing, "the sample", repeats=self.resamples)
        solution = learn(self.problem.on(source), clock).whole()
        return solution.graph or MarkedGraph.of(solution.edges)

    def tally(self, workers: Workers, clock: Clock) -> Tally | None:
        """Count over the resamples. A time limit leaves fewer, or none."""
        edges, arrows, done = Counter[Edge](), Counter[Edge](), 0
        with suppress(TimeLimitError):
            for graph in workers.run(self, self.resamples, "resampling", clock):
                edges.update(graph.edges)
                arrows.update(graph.heads)
                done += 1
        return Tally(done, self.seed, edges, arrows) if done else None
