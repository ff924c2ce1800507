"""`count`, `iter_classes` and `iter_dags`: how many DAGs fit, and which?"""

import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, repeat
from typing import Unpack

from cilogic.commands.count.result import CountRecord
from cilogic.commands.count.text import count_text
from cilogic.commands.shared.graph import Graph, MixedGraph
from cilogic.commands.shared.inputs import Input
from cilogic.commands.shared.opening import InputOptions, Opened, open_input
from cilogic.commands.shared.warnings import outcome_warnings, why_none_fits
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, require_at_least
from cilogic.data.citests.registry import Choice
from cilogic.discovery.all_dags import count_all
from cilogic.discovery.method import Method
from cilogic.discovery.outcome import Outcome
from cilogic.discovery.pipeline import is_oriented, learn
from cilogic.report.records import marked_edges, named_edges


@dataclass(frozen=True, repr=False)
class CountResult(CountRecord):
    """Both counts are None if a limit cut the work short."""

    def __str__(self) -> str:
        return count_text(self)


def count(
    source: Input | None = None,
    /,
    *,
    variables: int | None = None,
    repair: bool = False,
    scope: str | None = None,
    solver: str = "sat",
    algorithm: str = "melons",
    latent: bool = False,
    penalty: float | None = None,
    seed: int = 0,
    **options: Unpack[InputOptions],
) -> CountResult:
    """Count the DAGs that fit an input and their Markov equivalence classes, or all those on so many `variables`.

    With `latent` it counts MAGs.

    >>> result = count(variables=3)
    >>> result.dags, result.classes
    (25, 11)
    """
    if source is None and variables is not None:
        if options.get("knowledge") is not None:
            raise InputError("--knowledge: with --variables there are no names for it to speak of. Give an input.")
        _require_no_input_options(
            {"repair": repair, "scope": scope, "algorithm": algorithm != "melons", "penalty": penalty, **options}
        )
        with suppress(TimeLimitError):
            graphs, classes = count_all(variables, latent, solver, Clock(options.get("time_limit")))
            return CountResult(None, classes, mags=graphs) if latent else CountResult(graphs, classes)
        return CountResult(None, None, complete=False)
    if source is None or variables is not None:
        raise InputError("count: give either an input or --variables N, as in `cilogic count --variables 4`.")
    opened = open_input(source, **options)
    method = opened.method(
        algorithm=algorithm, latent=latent, scope=scope, solver=solver, repair=repair, penalty=penalty, seed=seed
    )
    outcome = learn(opened.source, method, opened.clock, until=is_oriented)
    warnings = (*outcome_warnings(outcome, opened.clock), *why_none_fits(outcome))
    with suppress(TimeLimitError):
        (graphs, classes), found = outcome.whole().counts(), outcome.orientation
        dags, mags = (None, graphs) if latent else (graphs, None)
        return CountResult(dags, classes, found.status, method.scope, found.repair is not None, mags, warnings=warnings)
    return CountResult(None, None, "unknown", method.scope, complete=False, warnings=warnings)


def _require_no_input_options(options: Mapping[str, object]) -> None:
    for name, value in options.items():
        if name != "time_limit" and value not in (None, False) and (name, value) != ("alpha", Choice.alpha):
            flag = "--" + name.replace("_", "-")
            raise InputError(f"{flag}: with --variables there is no input for it to act on. Leave it out.")


def iter_classes(
    source: Input,
    /,
    *,
    repair: bool = False,
    limit: int | None = None,
    scope: str | None = None,
    solver: str = "sat",
    algorithm: str = "melons",
    latent: bool = False,
    penalty: float | None = None,
    seed: int = 0,
    **options: Unpack[InputOptions],
) -> Iterator[Graph | MixedGraph]:
    """Yield each class that fits, once, as the arrows common to its DAGs, or with `latent` as a PAG.

    At `time_limit` the iterator raises `TimeLimitError`.

    >>> from cilogic import parse
    >>> print(*iter_classes(parse("graph A -> B <- C, C -> D")))
    A → B, C → B, C -- D
    """
    opened = open_input(source, **options)
    method = opened.method(
        algorithm=algorithm, latent=latent, scope=scope, solver=solver, repair=repair, penalty=penalty, seed=seed
    )
    names = opened.source.names

    def graphs(outcome: Outcome) -> Iterator[Graph | MixedGraph]:
        if outcome.mags:
            yield from (MixedGraph(marked_edges(found.common(), names)) for found in outcome.mags.classes())
        elif outcome.orientation.dags:
            yield from (Graph.of(graph, names) for graph in outcome.orientation.dags.dag_set().classes())

    return _listed(opened, method, limit, graphs)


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
    algorithm: str = "melons",
    latent: bool = False,
    penalty: float | None = None,
    **options: Unpack[InputOptions],
) -> Iterator[Graph | MixedGraph]:
    """Yield each DAG that fits once, or draw `sample` of them uniformly, with replacement. With `latent`, each MAG.

    A class is streamed in constant memory. At `time_limit` the iterator raises `TimeLimitError`.
    """
    if sample is not None and latent:
        raise InputError("--sample: MAGs cannot be drawn uniformly. Use --dags with --limit, or leave --latent out.")
    if sample is not None:
        require_at_least("sample", sample, 0)
    opened = open_input(source, **options)
    names, rng = opened.source.names, random.Random(int(seed))

    def graphs(outcome: Outcome) -> Iterator[Graph | MixedGraph]:
        if outcome.mags:
            return (MixedGraph(marked_edges(mag, names)) for found in outcome.mags.classes() for mag in found.members())
        if outcome.orientation.dags is None:
            return iter(())
        dags = outcome.orientation.dags.dag_set()
        drawn = (named_edges(dags.sample(rng), names) for _ in range(sample or 0))
        return map(Graph, dags.dags(names) if sample is None else drawn, repeat(()))

    return _listed(
        opened,
        opened.method(
            algorithm=algorithm, latent=latent, scope=scope, solver=solver, repair=repair, penalty=penalty, seed=seed
        ),
        limit,
        graphs,
    )


def _listed(
    opened: Opened, method: Method, limit: int | None, graphs: Callable[[Outcome], Iterator[Graph | MixedGraph]]
) -> Iterator[Graph | MixedGraph]:
    """Check the options now, and leave the work until the first graph is asked for."""
    if limit is not None:
        require_at_least("limit", limit, 0)

    def solved() -> Iterator[Iterator[Graph | MixedGraph]]:
        outcome = learn(opened.source, method, opened.clock, until=is_oriented).whole()
        for warning in (*outcome_warnings(outcome, opened.clock), *why_none_fits(outcome)):
            opened.clock.monitor.notice(f"Warning: {warning}")
        yield graphs(outcome)

    return islice(chain.from_iterable(solved()), limit and min(limit, sys.maxsize))
