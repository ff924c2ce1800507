"""`count`, `iter_classes` and `iter_dags`: how many DAGs fit, and which?"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from cilogic.api.inputs import Input
from cilogic.api.result import Graph, Result
from cilogic.api.setting import Setting, open_setting
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, require_at_least, require_choice
from cilogic.core.graphs import Pattern
from cilogic.discovery import census
from cilogic.discovery.orientation import Orientation
from cilogic.report.counting import count_text
from cilogic.solve.backends import BACKENDS

NEEDS_REPAIR = (
    "No DAG fits, because the labels conflict. `learn` shows why; --repair takes the optimal repairs instead."
)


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
    graph_only: bool = False,
    test: str | None = None,
    alpha: float = 0.05,
    time_limit: float | None = None,
) -> CountResult:
    """Count the DAGs that fit an input and their Markov equivalence classes, or all those on so many `variables`.

    >>> result = count(variables=3)
    >>> result.dags, result.classes
    (25, 11)
    """
    if source is None and variables is not None:
        return _count_all(variables, solver, Clock(time_limit))
    if source is None or variables is not None:
        raise InputError("count: give either an input or --variables N, as in `cilogic count --variables 4`.")
    setting = open_setting(source, graph_only=graph_only, test=test, alpha=alpha, time_limit=time_limit)
    run = setting.discovery(scope, solver)
    try:
        found = run.pose()
        found.decide(repair)
        dags, classes = _size(found) if found.solvable else (0, 0)
    except TimeLimitError:
        return CountResult(None, None, "unknown", run.scope.name, complete=False, warnings=setting.warnings(run))
    warnings = setting.warnings(run) + (() if found.solvable else (NEEDS_REPAIR,))
    return CountResult(dags, classes, found.status, run.scope.name, found.optimal, warnings=warnings)


def _size(found: Orientation) -> tuple[int, int]:
    return sum(1 for _ in found.dags()), sum(1 for _ in found.classes())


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
    graph_only: bool = False,
    test: str | None = None,
    alpha: float = 0.05,
    time_limit: float | None = None,
) -> Iterator[Graph]:
    """Yield each Markov equivalence class that fits, once. At `time_limit` the iterator raises `TimeLimitError`.

    >>> from cilogic import parse
    >>> print(*iter_classes(parse("graph A -> B <- C, C -> D")))
    A → B, C → B, C -- D
    """
    setting = open_setting(source, graph_only=graph_only, test=test, alpha=alpha, time_limit=time_limit)
    return _listed(setting, scope, solver, repair, limit, dags=False)


def iter_dags(
    source: Input,
    /,
    *,
    repair: bool = False,
    limit: int | None = None,
    scope: str | None = None,
    solver: str = "sat",
    graph_only: bool = False,
    test: str | None = None,
    alpha: float = 0.05,
    time_limit: float | None = None,
) -> Iterator[Graph]:
    """Yield each DAG that fits, once. At `time_limit` the iterator raises `TimeLimitError`."""
    setting = open_setting(source, graph_only=graph_only, test=test, alpha=alpha, time_limit=time_limit)
    return _listed(setting, scope, solver, repair, limit, dags=True)


def _listed(
    setting: Setting, scope: str | None, solver: str, repair: bool, limit: int | None, dags: bool
) -> Iterator[Graph]:
    run = setting.discovery(scope, solver)
    if limit is not None:
        require_at_least("--limit", limit, 0)

    def graphs() -> Iterator[Graph]:
        found = run.pose()
        found.decide(repair)
        for warning in setting.warnings(run) + (() if found.solvable else (NEEDS_REPAIR,)):
            setting.clock.monitor.notice(warning)
        if found.solvable:
            for dag in found.dags() if dags else found.classes():
                yield Graph.of(Pattern(tuple(sorted(dag.arrows)), ()) if dags else dag.cpdag(), setting.source.names)

    return islice(graphs(), limit)
