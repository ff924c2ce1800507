"""`count`, `iter_classes` and `iter_dags`: how many DAGs fit, and which?"""

import random
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice, repeat
from typing import Unpack

from cilogic.api.inputs import Input
from cilogic.api.result import Graph, Result, named_edges
from cilogic.api.setting import InputOptions, Setting, open_setting
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, require_at_least, require_choice
from cilogic.discovery import census
from cilogic.discovery.family import Family
from cilogic.discovery.orientation import Orientation
from cilogic.discovery.solutions import Solutions
from cilogic.report.counting import count_text
from cilogic.solve.backends import BACKENDS
from cilogic.sources.choice import Choice


@dataclass(frozen=True, repr=False)
class CountResult(Result):
    """Both counts are None if a limit cut the work short."""

    dags: int | None
    classes: int | None
    status: str | None = None
    scope: str | None = None
    repaired: bool = False

    def __str__(self) -> str:
        return count_text(self.to_dict())


def count(
    source: Input | None = None,
    /,
    *,
    variables: int | None = None,
    repair: bool = False,
    scope: str | None = None,
    solver: str = "sat",
    **options: Unpack[InputOptions],
) -> CountResult:
    """Count the DAGs that fit an input and their Markov equivalence classes, or all those on so many `variables`.

    >>> result = count(variables=3)
    >>> result.dags, result.classes
    (25, 11)
    """
    if source is None and variables is not None:
        if options.get("knowledge") is not None:
            raise InputError("--knowledge: with --variables there are no names for it to speak of. Give an input.")
        _require_no_input_options({"repair": repair, "scope": scope, **options})
        return _count_all(variables, solver, Clock(options.get("time_limit")))
    if source is None or variables is not None:
        raise InputError("count: give either an input or --variables N, as in `cilogic count --variables 4`.")
    setting = open_setting(source, **options)
    run = setting.discovery(scope, solver)
    try:
        found = run.pose()
        found.decide(repair)
        dags, classes = _size(found) if found.solvable else (0, 0)
    except TimeLimitError:
        return CountResult(None, None, "unknown", run.scope.name, complete=False, warnings=setting.warnings(run))
    warnings = setting.warnings(run, explain_none=not found.solvable)
    return CountResult(dags, classes, found.status, run.scope.name, found.optimal, warnings=warnings)


def _require_no_input_options(options: Mapping[str, object]) -> None:
    for name, value in options.items():
        if name != "time_limit" and value not in (None, False) and (name, value) != ("alpha", Choice.alpha):
            flag = "--" + name.replace("_", "-")
            raise InputError(f"{flag}: with --variables there is no input for it to act on. Leave it out.")


def _size(found: Solutions) -> tuple[int, int]:
    family = found.family()
    return family.count_dags(), family.count_classes()


def _count_all(variables: int, solver: str, clock: Clock) -> CountResult:
    require_choice("--solver", solver, BACKENDS)
    require_at_least("--variables", variables, 1)
    if variables > census.MOST_VARIABLES:
        raise InputError(
            f"--variables: {variables} is past the limit of {census.MOST_VARIABLES}, since classes are counted one by "
            "one. Use fewer, or count the DAGs that fit an input."
        )
    dags = classes = 0
    try:
        for problem, copies in census.free_problems(variables):
            found = Orientation(problem, solver, clock)
            found.decide(repair=False)
            more_dags, more_classes = _size(found)
            dags, classes = dags + copies * more_dags, classes + copies * more_classes
    except TimeLimitError:
        return CountResult(None, None, complete=False)
    return CountResult(dags, classes)


def iter_classes(
    source: Input,
    /,
    *,
    repair: bool = False,
    limit: int | None = None,
    scope: str | None = None,
    solver: str = "sat",
    **options: Unpack[InputOptions],
) -> Iterator[Graph]:
    """Yield each class that fits, once, as the arrows common to its DAGs. At `time_limit` the iterator raises `TimeLimitError`.

    >>> from cilogic import parse
    >>> print(*iter_classes(parse("graph A -> B <- C, C -> D")))
    A → B, C → B, C -- D
    """
    setting = open_setting(source, **options)
    names = setting.source.names
    return _listed(
        setting, scope, solver, repair, limit, lambda family: (Graph.of(pattern, names) for pattern in family.classes())
    )


def iter_dags(
    source: Input,
    /,
    *,
    repair: bool = False,
    limit: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    scope: str | None = None,
    solver: str = "sat",
    **options: Unpack[InputOptions],
) -> Iterator[Graph]:
    """Yield each DAG that fits once, or draw `sample` of them uniformly, with replacement.

    A class is streamed in constant memory. At `time_limit` the iterator raises `TimeLimitError`.
    """
    if sample is not None:
        require_at_least("--sample", sample, 0)
    setting = open_setting(source, **options)
    names, rng = setting.source.names, random.Random(int(seed))

    def dags(family: Family) -> Iterator[Graph]:
        drawn = (named_edges(family.sample(rng), names) for _ in range(sample or 0))
        return map(Graph, family.dags(names) if sample is None else drawn, repeat(()))

    return _listed(setting, scope, solver, repair, limit, dags)


def _listed(
    setting: Setting,
    scope: str | None,
    solver: str,
    repair: bool,
    limit: int | None,
    graphs: Callable[[Family], Iterator[Graph]],
) -> Iterator[Graph]:
    """Check the options now, and leave the work until the first graph is asked for."""
    run = setting.discovery(scope, solver)
    if limit is not None:
        require_at_least("--limit", limit, 0)

    def solved() -> Iterator[Iterator[Graph]]:
        found = run.pose()
        found.decide(repair)
        for warning in setting.warnings(run, explain_none=not found.solvable):
            setting.clock.monitor.notice(f"Warning: {warning}")
        if found.solvable:
            yield graphs(found.family())

    return islice(chain.from_iterable(solved()), limit and min(limit, sys.maxsize))
