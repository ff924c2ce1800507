"""One trial of a simulation: draw rows, learn, and compare with the truth."""

import math
from dataclasses import dataclass
from itertools import islice
from statistics import NormalDist

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.graphs import Dag
from cilogic.discovery.learner import Learner
from cilogic.sources.choice import FEWEST_ROWS
from cilogic.sources.distribution import Distribution
from cilogic.sources.table import coded_table


@dataclass(frozen=True)
class Experiment:
    """Trial number t draws `rows[t % len(rows)]` rows, so that all sizes advance together."""

    distribution: Distribution
    truth: Dag
    learner: Learner
    rows: tuple[int, ...]
    seed: int

    def __call__(self, number: int, clock: Clock) -> bool:
        """Return whether the DAGs that fit, after any repair, are exactly the true class, less what knowledge rules out."""
        trial, place = divmod(number, len(self.rows))
        expected = self.rows[place]
        rng = np.random.default_rng([self.seed, expected, trial])
        rows = int(rng.poisson(expected)) if self.learner.test.name == "canonne" else expected
        if rows < FEWEST_ROWS:
            return False
        table = coded_table(
            self.distribution.names, self.distribution.sample(rows, rng), self.distribution.level_counts
        )
        run = self.learner.discovery(table, clock, expected)
        found = run.pose()
        if tuple(run.edges) != self.truth.edges:
            return False
        found.decide(repair=True)
        if not found.solvable or found.dag is None or len(list(islice(found.family().classes(), 2))) > 1:
            return False
        return found.dag.cpdag() == self.truth.cpdag()


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a share, which stays inside 0 to 1 and has width even with no failure.

    >>> [round(end, 4) for end in wilson_interval(10, 10)]
    [0.7225, 1.0]
    """
    z = NormalDist().inv_cdf(0.975)
    centre = successes + z * z / 2
    spread = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4)
    return (centre - spread) / (trials + z * z) if successes else 0.0, (centre + spread) / (
        trials + z * z
    ) if successes < trials else 1.0
