"""`simulate`: how often is the true class recovered?"""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np

from cilogic.commands.shared.inputs import Input
from cilogic.commands.shared.opening import open_input
from cilogic.commands.shared.options import Informed, Plotted, Questioning
from cilogic.commands.shared.outputs import Outputs
from cilogic.commands.simulate.picture import error_picture
from cilogic.commands.simulate.result import Recovery, SimulateRecord
from cilogic.commands.simulate.text import simulate_text
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import InputError, option, require_at_least
from cilogic.core.options import Help, Timed, command
from cilogic.data.citests.base import FEWEST_ROWS
from cilogic.data.citests.canonne import DEFAULT_EPSILON
from cilogic.data.citests.registry import Testing
from cilogic.discovery.options import ABOUT_ALGORITHMS, AlgorithmName, Searching
from cilogic.discovery.registry import ALGORITHMS, defaults_for
from cilogic.planning.bound.levels import Counts, words_of
from cilogic.planning.simulation import Simulation, population_of
from cilogic.planning.workers import Workers
from cilogic.report.records import SourceInfo
from cilogic.sources.data import DataSource

MOST_CELLS = 200_000_000
"""Each worker holds a sample, which is then 1.6 GB."""
MOST_TRIALS = 1_000_000
"""By then a share is known to within 0.1 points, so a larger number is most likely a slip."""


@dataclass(frozen=True, repr=False)
class SimulateResult(SimulateRecord):
    def __str__(self) -> str:
        return simulate_text(self)

    def _repr_svg_(self) -> str:
        return error_picture(self, "svg").decode()


@dataclass(frozen=True, kw_only=True)
class SimulateOptions(Searching, Workers, Plotted, Informed, Testing, Timed):
    source: Annotated[Input, Help("Equations, a probability table with its graph, or a BIF network.", "MODEL")] = field(
        kw_only=False
    )
    rows: Annotated[Counts, Help("The sizes of the samples.", "M,…")]
    trials: Annotated[int, Help("How many samples of each size.", "T")] = 100
    algorithm: Annotated[AlgorithmName | None, Help(f"{ABOUT_ALGORITHMS} By default, melons.", words=ALGORITHMS)] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_at_least("trials", self.trials, 1)
        if self.trials > MOST_TRIALS:
            raise InputError(f"{option('trials')}: {self.trials:,} is past the limit of {MOST_TRIALS:,}. Use fewer.")


@command(SimulateOptions)
def simulate(options: SimulateOptions) -> SimulateResult:
    """Draw samples from a model, learn from each, and count those that give exactly the true class.

    A seed gives the same numbers for any `jobs` or `scheduler`, and whatever other `rows` are asked for.
    """
    files, trials, seed = Outputs("simulate", options), options.trials, options.seed
    opened = open_input(options.source, Questioning(knowledge=options.knowledge, time_limit=options.time_limit))
    sizes = _sizes(options.rows, len(opened.source.names))
    distribution, truth = population_of(opened.model, options.latent)
    # A first sample settles the test, and refuses one that cannot take these variables.
    first = DataSource(distribution.table(1000, np.random.default_rng(seed)), options.part(Testing), opened.model.place)
    # The default is that of the model, since the papers' bounds and `budget` are about tests.
    default, *_ = defaults_for(options.latent, on_data=False)
    problem = replace(opened, source=first).problem(options, algorithm=options.algorithm or default, repair=True)
    testing = options.part(Testing, test=first.test.name)
    simulation = Simulation(distribution, truth, testing, problem.detached(), sizes, trials, seed)

    outcomes = simulation.run(options.part(Workers), opened.clock)
    epsilon, bounds, complete = options.epsilon or DEFAULT_EPSILON, {}, False
    with suppress(TimeLimitError):
        bounds = simulation.log10_error_bounds(epsilon, opened.clock)
        complete = all(len(ended) == trials for ended in outcomes.values())

    results = tuple(Recovery.of(rows, ended, bounds.get(rows)) for rows, ended in outcomes.items())
    info = replace(SourceInfo.of(first), rows=None, complete_rows=None)
    result = SimulateResult(
        results, info, problem.algorithm, problem.scope, epsilon, seed, options.latent, complete=complete
    )
    files.write(result, error_picture)
    return result


def _sizes(rows: Counts, variables: int) -> tuple[int, ...]:
    try:
        sizes = tuple(dict.fromkeys(int(word.removesuffix(".0")) for word in words_of(rows)))
    except ValueError:
        sizes = ()
    if not sizes or min(sizes) < FEWEST_ROWS:
        raise InputError(
            f"{option('rows')}: {rows!r} is not a list of whole numbers from {FEWEST_ROWS} up. "
            f"Write it as {option('rows', '100,1000')}."
        )
    if max(sizes) * variables > MOST_CELLS:
        raise InputError(
            f"{option('rows')}: {max(sizes):,} rows of {variables} variables pass the limit of {MOST_CELLS:,} cells. "
            "Use fewer."
        )
    return sizes
