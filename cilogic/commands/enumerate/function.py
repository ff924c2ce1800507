"""`iter_classes` and `iter_dags`: which graphs fit?"""

import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Annotated

from cilogic.classes.graph_set import GraphSet
from cilogic.commands.shared.estimated import FROM_A_SAMPLE
from cilogic.commands.shared.opening import Opened, open_input
from cilogic.commands.shared.options import OneInput
from cilogic.commands.shared.warnings import warnings_without_graph
from cilogic.core.errors import require_at_least
from cilogic.core.options import Help, command
from cilogic.discovery.options import Learning
from cilogic.discovery.pipeline import is_oriented, learn
from cilogic.graphs.graph import Graph, named_edges
from cilogic.graphs.marked import MarkedGraph


@dataclass(frozen=True, kw_only=True)
class ClassOptions(Learning, OneInput):
    limit: Annotated[int | None, Help("Stop after N.", "N")] = None


@command(ClassOptions)
def iter_classes(options: ClassOptions) -> Iterator[Graph]:
    """Yield each class that fits, once, as the arrows common to its DAGs, or with `latent` as a PAG.

    At `time_limit` the iterator raises `TimeLimitError`.

    >>> from cilogic import parse
    >>> print(*iter_classes(parse("graph A -> B <- C, C -> D")))
    A → B, C → B, C -- D
    """
    opened = open_input(options.source, options)
    names = opened.source.names

    def classes(graphs: GraphSet) -> Iterator[Graph]:
        return (Graph.of(graph, names, "pag" if options.latent else "class") for graph in graphs.classes())

    return _listed(opened, options, classes)


@dataclass(frozen=True, kw_only=True)
class DagOptions(ClassOptions):
    sample: Annotated[int | None, Help("Draw N graphs uniformly, with replacement.", "N")] = None


@command(DagOptions)
def iter_dags(options: DagOptions) -> Iterator[Graph]:
    """Yield each DAG that fits once, or draw `sample` of them uniformly, with replacement. With `latent`, each MAG.

    A class is streamed in constant memory. At `time_limit` the iterator raises `TimeLimitError`.
    """
    sample = options.sample
    if sample is not None:
        require_at_least("sample", sample, 0)
    opened = open_input(options.source, options)
    names, rng = opened.source.names, random.Random(int(options.seed))

    def members(graphs: GraphSet) -> Iterator[Graph]:
        drawn = (named_edges(graphs.sample(rng), names) for _ in range(sample or 0))
        listed = graphs.members(names) if sample is None else drawn
        if not options.latent:
            return Graph.each_dag(names, listed)
        place = {name: v for v, name in enumerate(names)}
        mags = (MarkedGraph.of((), ((place[a], place[b]) for a, b in heads)) for heads in listed)
        return (Graph.of(mag, names, "mag") for mag in mags)

    return _listed(opened, options, members)


def _listed(opened: Opened, options: ClassOptions, listing: Callable[[GraphSet], Iterator[Graph]]) -> Iterator[Graph]:
    """Check the options now, and leave the work until the first graph is asked for."""
    problem, limit = opened.problem(options), options.limit
    if limit is not None:
        require_at_least("limit", limit, 0)

    def solved() -> Iterator[Iterator[Graph]]:
        solution = learn(problem, opened.clock, until=is_oriented).whole()
        for warning in warnings_without_graph(solution, opened.clock):
            opened.clock.monitor.notice(f"Warning: {warning}")
        if solution.graphs:
            if problem.data:
                opened.clock.monitor.notice(FROM_A_SAMPLE)
            yield listing(solution.graphs)

    return islice(chain.from_iterable(solved()), limit and min(limit, sys.maxsize))
