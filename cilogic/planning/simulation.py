"""A simulation: draw rows, learn, and count the trials that give the truth."""

import math
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.data.citests.base import FEWEST_ROWS
from cilogic.data.citests.registry import TESTS, Choice
from cilogic.discovery.method import Method
from cilogic.discovery.outcome import Outcome
from cilogic.discovery.pipeline import is_oriented, learn
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag
from cilogic.graphs.pags import pag_of
from cilogic.planning.bound.equation5 import log10_error_bound
from cilogic.planning.workers import Workers
from cilogic.sources.data import DataSource
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.expert import with_expert
from cilogic.sources.knowledge import Knowledge

HEAVY_CELLS = 5_000_000
"""Drawing a larger sample, or one test on it, can take a good part of a second."""
SECONDS_FOR_BOUND = 0.25
"""The bound usually takes a moment, so it gets one even after the trials have used up the time limit."""


@dataclass(frozen=True)
class Experiment:
    """Trial number t draws `rows[t % len(rows)]` rows, so that all sizes advance together."""

    distribution: Distribution
    truth: Dag | Mag
    choice: Choice
    """It names its test, so that no sample chooses another."""
    method: Method
    rows: tuple[int, ...]
    seed: int

    def __call__(self, number: int, clock: Clock) -> bool:
        """Return whether the DAGs that fit, after any repair, are exactly the true class, less what knowledge rules out."""
        trial, place = divmod(number, len(self.rows))
        expected = self.rows[place]
        rng = np.random.default_rng([self.seed, expected, trial])
        rows = int(rng.poisson(expected)) if TESTS[self.choice.name or ""].poisson_rows else expected
        if rows < FEWEST_ROWS:
            return False
        source = DataSource(self.distribution.table(rows, rng), self.choice, "the sample", expected)
        outcome = learn(with_expert(source, self.method.knowledge), self.method, clock, self._is_settled).whole()
        found = outcome.orientation
        if isinstance(self.truth, Mag):
            return outcome.mags is not None and pag_of(outcome.mags.mag) == pag_of(self.truth)
        if not found.dag or found.dag.cpdag() != self.truth.cpdag():
            return False
        return len(found.classes(2)) == 1

    def _is_settled(self, outcome: Outcome) -> bool:
        return is_oriented(outcome) or (bool(outcome.labels) and tuple(outcome.edges) != self.truth.edges)


class Tally(NamedTuple):
    rows: int
    trials: int
    recovered: float | None = None
    interval: tuple[float, float] | None = None


def run_trials(experiment: Experiment, trials: int, workers: Workers, clock: Clock) -> list[Tally]:
    """Return the share of the trials that recover the truth, for each size of sample. A time limit leaves fewer."""
    outcomes: dict[int, list[bool]] = {rows: [] for rows in experiment.rows}
    with suppress(TimeLimitError):
        heavy = max(experiment.rows) * len(experiment.distribution.names) > HEAVY_CELLS
        every = workers.run(experiment, trials * len(outcomes), "simulating", clock, heavy)
        for recovered, rows in zip(every, cycle(outcomes), strict=False):
            outcomes[rows].append(recovered)
    return [_tally(rows, sum(ended), len(ended)) for rows, ended in outcomes.items()]


def _tally(rows: int, right: int, trials: int) -> Tally:
    return Tally(rows, trials, right / trials, wilson_interval(right, trials)) if trials else Tally(rows, 0)


def log10_error_bounds(experiment: Experiment, epsilon: float, knowledge: Knowledge, clock: Clock) -> dict[int, float]:
    """Return the α of Equation (5) for each size of sample, unless a variable is continuous or no test is left."""
    levels = experiment.distribution.level_counts
    if min(levels) < 2 or len(levels) < 2:
        return {}
    one_row = log10_error_bound(levels, epsilon, 1, knowledge, clock=Clock(max(clock.remaining, SECONDS_FOR_BOUND)))
    return {} if one_row is None else {rows: one_row - math.log10(rows) for rows in experiment.rows}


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
