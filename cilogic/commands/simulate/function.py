"""`simulate`: how often is the true class recovered?"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from cilogic.commands.shared.inputs import Input, PathLike
from cilogic.commands.shared.opening import Opened, open_input
from cilogic.commands.shared.outputs import Outputs
from cilogic.commands.simulate.picture import error_picture
from cilogic.commands.simulate.result import Recovery, SimulateRecord
from cilogic.commands.simulate.text import simulate_text
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import InputError, require_at_least
from cilogic.data.citests.base import FEWEST_ROWS
from cilogic.data.citests.canonne import DEFAULT_EPSILON
from cilogic.data.citests.registry import Choice
from cilogic.discovery.pipeline import MethodOptions
from cilogic.formats.knowledge import Stated
from cilogic.planning.simulation import Experiment, log10_error_bounds, run_trials
from cilogic.planning.workers import Workers
from cilogic.report.records import SourceInfo
from cilogic.sources.data import DataSource
from cilogic.sources.distributions.distribution import Distribution

MOST_CELLS = 200_000_000
MOST_TRIALS = 1_000_000


@dataclass(frozen=True, repr=False)
class SimulateResult(SimulateRecord):
    def __str__(self) -> str:
        return simulate_text(self)

    def _repr_svg_(self) -> str:
        return error_picture(self, "svg").decode()


def simulate(
    source: Input,
    /,
    *,
    rows: int | str | Iterable[int],
    trials: int = 100,
    seed: int = 0,
    algorithm: str = "melons",
    latent: bool = False,
    scope: str | None = None,
    penalty: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    plot: PathLike | None = None,
    knowledge: Stated | None = None,
    test: str | None = None,
    alpha: float = 0.05,
    epsilon: float | None = None,
    time_limit: float | None = None,
) -> SimulateResult:
    """Draw samples from a model, learn from each, and count those that give exactly the true class.

    A seed gives the same numbers for any `jobs` or `scheduler`, and whatever other `rows` are asked for.
    """
    files = Outputs("simulate", source, {"knowledge": knowledge}, {}, plot=plot)
    choice, workers = Choice(test, alpha, epsilon), Workers(jobs, scheduler)
    require_at_least("trials", trials, 1)
    require_at_least("seed", seed, 0)
    if trials > MOST_TRIALS:
        raise InputError(f"--trials: {trials:,} is past the limit of {MOST_TRIALS:,}. Use fewer.")
    opened = open_input(source, knowledge=knowledge, time_limit=time_limit)
    sizes = _sizes(rows, len(opened.source.names))
    how = MethodOptions(algorithm=algorithm, latent=latent, scope=scope, penalty=penalty, repair=True)
    experiment, info = _experiment(opened, sizes, replace(choice, repeats=trials * len(sizes)), how, seed)
    algorithm, scope = experiment.method.algorithm, experiment.method.scope
    tallies = run_trials(experiment, trials, workers, opened.clock)
    distance, bounds, complete = epsilon or DEFAULT_EPSILON, {}, False
    with suppress(TimeLimitError):
        # The bound is on the errors of tests, and the sparsest DAG rests on none.
        bounds = {} if algorithm == "sp" else log10_error_bounds(experiment, distance, opened.knowledge, opened.clock)
        complete = all(tally.trials == trials for tally in tallies)
    results = tuple(Recovery(*tally, bounds.get(tally.rows)) for tally in tallies)
    result = SimulateResult(results, info, algorithm, scope, distance, seed, latent, complete=complete)
    files.write(result, error_picture)
    return result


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
    opened: Opened, sizes: tuple[int, ...], choice: Choice, how: MethodOptions, seed: int
) -> tuple[Experiment, SourceInfo]:
    model = opened.model
    distribution, truth, place = model.content, model.mag if how["latent"] else model.graph, model.place
    if model.diagram and model.diagram.selected:
        raise InputError(
            f"{place}: under selection no DAG or MAG is the true one, so none can be recovered. Remove `select`."
        )
    if model.diagram and not how["latent"]:
        raise InputError(f"{place}: with hidden variables the true graph is a MAG. Add --latent.")
    if not isinstance(distribution, Distribution) or truth is None:
        raise InputError(
            f"{place}: a simulation needs a distribution to draw from, and its true graph. Write equations, or a table "
            "with `graph` lines."
        )
    # A first sample settles the test, and refuses one that cannot take these variables.
    source = DataSource(distribution.table(1000, np.random.default_rng(seed)), choice, place)
    method = replace(opened, source=source).method(**how)
    experiment = Experiment(distribution, truth, replace(choice, name=source.test.name), method, sizes, seed)
    return experiment, replace(SourceInfo.of(source), rows=None, complete_rows=None)
