"""`simulate`: how often is the true class recovered?"""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from cilogic.api.inputs import Input, PathLike
from cilogic.api.outputs import Outputs
from cilogic.api.result import Record, Result, SourceInfo
from cilogic.api.setting import Setting, open_setting, tested
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, require_at_least
from cilogic.planning.equation5 import log10_error_bound
from cilogic.planning.trials import Experiment, wilson_interval
from cilogic.planning.workers import Workers
from cilogic.report.simulation import error_picture, simulate_text
from cilogic.sources.choice import DEFAULT_EPSILON, FEWEST_ROWS, Choice
from cilogic.sources.distribution import Distribution
from cilogic.sources.table import coded_table

MOST_CELLS = 200_000_000
MOST_TRIALS = 1_000_000
SECONDS_FOR_BOUND = 0.25
"""The bound usually takes a moment, so it gets one even after the trials have used up the time limit."""


@dataclass(frozen=True)
class Recovery(Record):
    rows: int
    trials: int
    recovered: float | None
    interval: tuple[float, float] | None
    log10_bound: float | None
    """The log of the error that Equation (5) allows Algorithm 2 with these rows. None if continuous, or cut short."""


@dataclass(frozen=True, repr=False)
class SimulateResult(Result):
    results: tuple[Recovery, ...]
    source: SourceInfo
    algorithm: str
    scope: str
    epsilon: float
    seed: int

    def __str__(self) -> str:
        return simulate_text(self.to_dict())

    def _repr_svg_(self) -> str:
        return error_picture(self.to_dict(), "svg").decode()


def simulate(
    source: Input,
    /,
    *,
    rows: int | str | Iterable[int],
    trials: int = 100,
    seed: int = 0,
    algorithm: str = "melons",
    scope: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    plot: PathLike | None = None,
    knowledge: PathLike | None = None,
    test: str | None = None,
    alpha: float = 0.05,
    epsilon: float | None = None,
    time_limit: float | None = None,
) -> SimulateResult:
    """Draw samples from a model, learn from each, and count those that give exactly the true class.

    A seed gives the same numbers for any `jobs` or `scheduler`, and whatever other `rows` are asked for.
    """
    files = Outputs("simulate", locals())
    choice, workers = Choice(test, alpha, epsilon), Workers(jobs, scheduler)
    require_at_least("--trials", trials, 1)
    require_at_least("--seed", seed, 0)
    if trials > MOST_TRIALS:
        raise InputError(f"--trials: {trials:,} is past the limit of {MOST_TRIALS:,}. Use fewer.")
    setting = open_setting(source, knowledge=knowledge, time_limit=time_limit)
    experiment, info = _experiment(setting, _sizes(rows, len(setting.source.names)), choice, algorithm, scope, seed)
    tallies = {size: [0, 0] for size in experiment.rows}
    with suppress(TimeLimitError):
        outcomes = workers.run(experiment, trials * len(tallies), "simulating", setting.clock)
        for recovered, tally in zip(outcomes, cycle(tallies.values()), strict=False):
            tally[recovered] += 1
    distance, bound, complete = epsilon or DEFAULT_EPSILON, None, False
    with suppress(TimeLimitError):
        bound = _bound_for_one_row(experiment.distribution.level_counts, distance, setting)
        complete = all(sum(tally) == trials for tally in tallies.values())
    results = tuple(
        Recovery(
            size,
            wrong + right,
            right / (wrong + right) if wrong + right else None,
            wilson_interval(right, wrong + right) if wrong + right else None,
            None if bound is None else bound - math.log10(size),
        )
        for size, (wrong, right) in tallies.items()
    )
    result = SimulateResult(results, info, algorithm, experiment.learner.scope.name, distance, seed, complete=complete)
    files.write(result.to_dict, error_picture)
    return result


def _bound_for_one_row(levels: Sequence[int], epsilon: float, setting: Setting) -> float | None:
    """The bound is inversely proportional to the rows."""
    if min(levels) < 2 or len(levels) < 2:
        return None
    clock = Clock(max(setting.clock.remaining, SECONDS_FOR_BOUND))
    return log10_error_bound(levels, epsilon, 1, setting.knowledge, clock=clock)


def _sizes(rows: int | str | Iterable[int], variables: int) -> tuple[int, ...]:
    words = rows.split(",") if isinstance(rows, str) else rows if isinstance(rows, Iterable) else [rows]
    try:
        sizes = tuple(dict.fromkeys(int(str(word).removesuffix(".0")) for word in words))
    except ValueError:
        sizes = ()
    if not sizes or min(sizes) < FEWEST_ROWS:
        raise InputError(
            f"--rows: {rows!r} is not a list of whole numbers from {FEWEST_ROWS} up. Write it as 100,1000."
        )
    if max(sizes) * variables > MOST_CELLS:
        raise InputError(
            f"--rows: {max(sizes):,} rows of {variables} variables pass the limit of {MOST_CELLS:,} cells. Use fewer."
        )
    return sizes


def _experiment(
    setting: Setting, sizes: tuple[int, ...], choice: Choice, algorithm: str, scope: str | None, seed: int
) -> tuple[Experiment, SourceInfo]:
    distribution, truth, place = setting.model.content, setting.model.graph, setting.model.place
    if not isinstance(distribution, Distribution) or truth is None:
        raise InputError(
            f"{place}: a simulation needs a distribution to draw from, and its true graph. Write equations, or a table "
            "with `graph` lines."
        )
    # A first sample settles the test, and refuses one that cannot take these variables.
    sample = distribution.sample(1000, np.random.default_rng(seed))
    source, info = tested(coded_table(distribution.names, sample, distribution.level_counts), choice, place)
    learner = replace(setting, source=source).learner(replace(choice, name=info.test), scope, "sat", algorithm)
    return Experiment(distribution, truth, learner, sizes, seed), replace(info, rows=None, complete_rows=None)
