"""A simulation: draw rows, learn, and count the trials that give the truth."""

import math
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from statistics import NormalDist

import numpy as np

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, option
from cilogic.data.citests.base import FEWEST_ROWS
from cilogic.data.citests.registry import TESTS, Testing
from cilogic.discovery.pipeline import algorithm_for, is_oriented, learn
from cilogic.discovery.problem import Problem
from cilogic.discovery.solution import Solution
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag
from cilogic.graphs.pags import pag_of
from cilogic.planning.bound.plan import log10_error_of_one_row
from cilogic.planning.workers import Workers
from cilogic.sources.data import DataSource
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.model import Model

HEAVY_CELLS = 5_000_000
"""Drawing a larger sample, or one test on it, can take a good part of a second."""
SECONDS_FOR_BOUND = 0.25
"""The bound usually takes a moment, so it gets one even after the trials have used up the time limit."""


def population_of(model: Model, latent: bool) -> tuple[Distribution, Dag | Mag]:
    """Return what a simulation draws from, and the graph that it should recover."""
    graph, truth = model.truth, model.mag if latent else model.dag
    if graph and graph.selected:
        raise InputError(
            f"{model.place}: under selection no DAG or MAG is the true one, so none can be recovered. Remove `select`."
        )
    if graph and graph.kind != "dag" and not latent:
        raise InputError(f"{model.place}: with hidden variables the true graph is a MAG. Add {option('latent', True)}.")
    if not isinstance(model.content, Distribution) or truth is None:
        raise InputError(
            f"{model.place}: a simulation needs a distribution to draw from, and its true graph. Write equations, or a "
            "table with `graph` lines."
        )
    return model.content, truth


@dataclass(frozen=True)
class Simulation:
    """Trial number t draws `rows[t % len(rows)]` rows, so that all sizes advance together."""

    distribution: Distribution
    truth: Dag | Mag
    testing: Testing
    """It names its test, so that no sample chooses another."""
    problem: Problem
    rows: tuple[int, ...]
    trials: int
    """For each size of sample."""
    seed: int

    def run(self, workers: Workers, clock: Clock) -> dict[int, list[bool]]:
        """Return whether each trial recovers the truth, by the size of its sample. A time limit leaves fewer."""
        outcomes: dict[int, list[bool]] = {rows: [] for rows in self.rows}
        heavy = max(self.rows) * len(self.distribution.names) > HEAVY_CELLS
        with suppress(TimeLimitError):
            every = workers.run(self.recovers, self.trials * len(self.rows), "simulating", clock, heavy)
            for recovered, rows in zip(every, cycle(self.rows), strict=False):
                outcomes[rows].append(recovered)
        return outcomes

    def recovers(self, number: int, clock: Clock) -> bool:
        """Return whether the DAGs that fit, after any repair, are exactly the true class, less what knowledge rules out."""
        trial, place = divmod(number, len(self.rows))
        expected = self.rows[place]
        rng = np.random.default_rng([self.seed, expected, trial])
        rows = int(rng.poisson(expected)) if TESTS[self.testing.test or ""].poisson_rows else expected
        if rows < FEWEST_ROWS:
            return False
        table = self.distribution.table(rows, rng)
        source = DataSource(table, self.testing, "the sample", expected, self.trials * len(self.rows))
        solution = learn(self.problem.on(source), clock, self._is_settled).whole()
        found = solution.member
        if isinstance(self.truth, Mag):
            return isinstance(found, Mag) and pag_of(found) == pag_of(self.truth)
        return isinstance(found, Dag) and found.cpdag() == self.truth.cpdag() and len(solution.classes(2)) == 1

    def _is_settled(self, solution: Solution) -> bool:
        """No orientation can mend a wrong skeleton."""
        return is_oriented(solution) or (bool(solution.evidence.labels) and tuple(solution.edges) != self.truth.edges)

    def log10_error_bounds(self, epsilon: float, clock: Clock) -> dict[int, float]:
        """Return the α of Equation (5) for each size of sample, unless a variable is continuous or no test is left.

        The bound is on the errors of tests, so it says nothing of an algorithm that rests on none.
        """
        levels, problem = self.distribution.levels, self.problem
        if algorithm_for(problem).label_rule is None or min(levels) < 2 or len(levels) < 2:
            return {}
        clock = Clock(max(clock.remaining, SECONDS_FOR_BOUND))
        one_row = log10_error_of_one_row(levels, epsilon, problem.knowledge, clock)
        return {} if one_row is None else {rows: one_row - math.log10(rows) for rows in self.rows}


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a share, which stays inside 0 to 1 and has width even with no failure.

    >>> [round(end, 4) for end in wilson_interval(10, 10)]
    [0.7225, 1.0]
    """
    z = NormalDist().inv_cdf(0.975)
    centre = successes + z * z / 2
    spread = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4)
    low, high = (centre - spread) / (trials + z * z), (centre + spread) / (trials + z * z)
    # At either extreme, rounding could leave the end just short of the share itself.
    return 0.0 if successes == 0 else low, 1.0 if successes == trials else high
