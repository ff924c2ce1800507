"""`iter_classes` and `iter_dags`: which graphs fit?"""

import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat
from typing import Annotated

from cilogic.commands.shared.graph import Graph, MixedGraph
from cilogic.commands.shared.opening import Opened, open_input
from cilogic.commands.shared.options import OneInput
from cilogic.commands.shared.warnings import outcome_warnings, why_none_fits
from cilogic.core.errors import InputError, option, require_at_least
from cilogic.core.options import Help, command
from cilogic.discovery.method import Method
from cilogic.discovery.options import Learning
from cilogic.discovery.outcome import Outcome
from cilogic.discovery.pipeline import is_oriented, learn
from cilogic.report.records import marked_edges, named_edges


@dataclass(frozen=True, kw_only=True)
class ClassOptions(Learning, OneInput):
    limit: Annotated[int | None, Help("Stop after N.", "N")] = None


@command(ClassOptions)
def iter_classes(options: ClassOptions) -> Iterator[Graph | MixedGraph]:
    """Yield each class that fits, once, as the arrows common to its DAGs, or with `latent` as a PAG.

    At `time_limit` the iterator raises `TimeLimitError`.

    >>> from cilogic import parse
    >>> print(*iter_classes(parse("graph A -> B <- C, C -> D")))
    A → B, C → B, C -- D
    """
    opened = open_input(options.source, options)
    method = opened.method(options)
    names = opened.source.names

    def graphs(outcome: Outcome) -> Iterator[Graph | MixedGraph]:
        if outcome.mags:
            yield from (MixedGraph(marked_edges(found.common(), names)) for found in outcome.mags.classes())
        elif outcome.orientation.dags:
            yield from (Graph.of(graph, names) for graph in outcome.orientation.dags.dag_set().classes())

    return _listed(opened, method, options.limit, graphs)


@dataclass(frozen=True, kw_only=True)
class DagOptions(ClassOptions):
    sample: Annotated[int | None, Help("Draw N DAGs uniformly, with replacement.", "N")] = None


@command(DagOptions)
def iter_dags(options: DagOptions) -> Iterator[Graph | MixedGraph]:
    """Yield each DAG that fits once, or draw `sample` of them uniformly, with replacement. With `latent`, each MAG.

    A class is streamed in constant memory. At `time_limit` the iterator raises `TimeLimitError`.
    """
    sample = options.sample
    if sample is not None and options.latent:
        raise InputError(
            f"{option('sample')}: MAGs cannot be drawn uniformly. "
            f"List some with {option('limit')}, or leave {option('latent')} out."
        )
    if sample is not None:
        require_at_least("sample", sample, 0)
    opened = open_input(options.source, options)
    names, rng = opened.source.names, random.Random(int(options.seed))

    def graphs(outcome: Outcome) -> Iterator[Graph | MixedGraph]:
        if outcome.mags:
            return (MixedGraph(marked_edges(mag, names)) for found in outcome.mags.classes() for mag in found.members())
        if outcome.orientation.dags is None:
            return iter(())
        dags = outcome.orientation.dags.dag_set()
        drawn = (named_edges(dags.sample(rng), names) for _ in range(sample or 0))
        return map(Graph, dags.dags(names) if sample is None else drawn, repeat(()))

    return _listed(opened, opened.method(options), options.limit, graphs)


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
