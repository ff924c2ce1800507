"""`simulate`: how often is the true class recovered?"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np

from cilogic.commands.shared.inputs import Input
from cilogic.commands.shared.opening import Opened, open_input
from cilogic.commands.shared.options import (
    INPUT,
    Informed,
    Plotted,
    Questioning,
)
from cilogic.commands.shared.outputs import Outputs
from cilogic.commands.simulate.picture import error_picture
from cilogic.commands.simulate.result import Recovery, SimulateRecord
from cilogic.commands.simulate.text import simulate_text
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import InputError, require_at_least
from cilogic.core.options import Help, Timed, command
from cilogic.data.citests.base import FEWEST_ROWS
from cilogic.data.citests.canonne import DEFAULT_EPSILON
from cilogic.data.citests.registry import Choice, Testing
from cilogic.discovery.options import Searching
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


@dataclass(frozen=True, kw_only=True)
class SimulateOptions(Searching, Workers, Plotted, Informed, Testing, Timed):
    source: Annotated[Input, INPUT] = field(kw_only=False)
    rows: Annotated[int | str | Iterable[int], Help("The sizes of the samples.", "M,…")]
    trials: Annotated[int, Help("How many samples of each size.", "T")] = 100


@command(SimulateOptions)
def simulate(options: SimulateOptions) -> SimulateResult:
    """Draw samples from a model, learn from each, and count those that give exactly the true class.

    A seed gives the same numbers for any `jobs` or `scheduler`, and whatever other `rows` are asked for.
    """
    files, trials, seed = Outputs("simulate", options), options.trials, options.seed
    choice, workers = Choice(options.test, options.alpha, options.epsilon), options.part(Workers)
    require_at_least("trials", trials, 1)
    if trials > MOST_TRIALS:
        raise InputError(f"--trials: {trials:,} is past the limit of {MOST_TRIALS:,}. Use fewer.")
    opened = open_input(options.source, Questioning(knowledge=options.knowledge, time_limit=options.time_limit))
    sizes = _sizes(options.rows, len(opened.source.names))
    experiment, info = _experiment(opened, sizes, replace(choice, repeats=trials * len(sizes)), options)
    algorithm, scope = experiment.method.algorithm, experiment.method.scope
    tallies = run_trials(experiment, trials, workers, opened.clock)
    distance, bounds, complete = options.epsilon or DEFAULT_EPSILON, {}, False
    with suppress(TimeLimitError):
        # The bound is on the errors of tests, and the sparsest DAG rests on none.
        bounds = {} if algorithm == "sp" else log10_error_bounds(experiment, distance, opened.knowledge, opened.clock)
        complete = all(tally.trials == trials for tally in tallies)
    results = tuple(Recovery(*tally, bounds.get(tally.rows)) for tally in tallies)
    result = SimulateResult(results, info, algorithm, scope, distance, seed, options.latent, complete=complete)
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
    opened: Opened, sizes: tuple[int, ...], choice: Choice, options: SimulateOptions
) -> tuple[Experiment, SourceInfo]:
    model = opened.model
    distribution, truth, place = model.content, model.mag if options.latent else model.graph, model.place
    if model.diagram and model.diagram.selected:
        raise InputError(
            f"{place}: under selection no DAG or MAG is the true one, so none can be recovered. Remove `select`."
        )
    if model.diagram and not options.latent:
        raise InputError(f"{place}: with hidden variables the true graph is a MAG. Add --latent.")
    if not isinstance(distribution, Distribution) or truth is None:
        raise InputError(
            f"{place}: a simulation needs a distribution to draw from, and its true graph. Write equations, or a table "
            "with `graph` lines."
        )
    # A first sample settles the test, and refuses one that cannot take these variables.
    source = DataSource(distribution.table(1000, np.random.default_rng(options.seed)), choice, place)
    method = replace(opened, source=source).method(options, repair=True)
    experiment = Experiment(distribution, truth, replace(choice, name=source.test.name), method, sizes, options.seed)
    return experiment, replace(SourceInfo.of(source), rows=None, complete_rows=None)
