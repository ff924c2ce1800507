"""`count`: how many DAGs fit?"""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated

from cilogic.commands.count.result import CountResult
from cilogic.commands.shared.inputs import Input
from cilogic.commands.shared.opening import open_input
from cilogic.commands.shared.options import INPUT, Questioning
from cilogic.commands.shared.warnings import warnings_without_graph
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, option
from cilogic.core.options import Help, command
from cilogic.discovery.all_dags import count_all
from cilogic.discovery.options import Learning
from cilogic.discovery.pipeline import is_oriented, learn
from cilogic.discovery.problem import Problem


@dataclass(frozen=True, kw_only=True)
class CountOptions(Learning, Questioning):
    source: Annotated[Input | None, INPUT] = field(default=None, kw_only=False)
    variables: Annotated[int | None, Help("Count all DAGs on N variables instead.", "N")] = None


@command(CountOptions)
def count(options: CountOptions) -> CountResult:
    """Count the DAGs that fit an input and their Markov equivalence classes, or all those on so many `variables`.

    With `latent` it counts MAGs.

    >>> result = count(variables=3)
    >>> result.dags, result.classes
    (25, 11)
    """
    source, variables, latent = options.source, options.variables, options.latent
    if source is None and variables is not None:
        _require_no_input_options(options)
        with suppress(TimeLimitError):
            graphs, classes = count_all(variables, latent, options.solver or Problem.solver, Clock(options.time_limit))
            return CountResult(None, classes, mags=graphs) if latent else CountResult(graphs, classes)
        return CountResult(None, None, complete=False)
    if source is None or variables is not None:
        raise InputError(f"count: give either an input or a number of variables, as in {option('variables', 4)}.")
    opened = open_input(source, options)
    problem = opened.problem(options)
    solution = learn(problem, opened.clock, until=is_oriented)
    warnings = tuple(warnings_without_graph(solution, opened.clock))
    result = partial(CountResult, algorithm=problem.algorithm, estimated=problem.data is not None, warnings=warnings)
    with suppress(TimeLimitError):
        found = solution.whole().graphs
        graphs, classes = (found.count(), found.count_classes()) if found else (0, 0)
        dags, mags = (None, graphs) if latent else (graphs, None)
        repaired = solution.evidence.repair is not None
        return result(dags, classes, solution.status, problem.scope, repaired, mags)
    return result(None, None, "unknown", problem.scope, complete=False)


def _require_no_input_options(options: CountOptions) -> None:
    unused = [name for name in options.changed() if name not in ("variables", "latent", "solver", "seed", "time_limit")]
    if unused:
        raise InputError(
            f"{option(unused[0])}: with {option('variables')} there is no input for it to act on. Leave it out."
        )
