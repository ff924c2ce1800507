"""What the input itself says against an effect: a graph that it rejects, and dependence that is not linear."""

from collections.abc import Collection
from dataclasses import replace

from cilogic.core.clock import Clock
from cilogic.data.citests.curves import curved_pairs
from cilogic.data.table import Covariance
from cilogic.graphs.graph import NamedEdge, named_edges
from cilogic.sources.data import DataSource
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.distributions.network import Network
from cilogic.sources.expert import without_expert
from cilogic.sources.model import Model
from cilogic.sources.source import Source
from cilogic.sources.subset import Margin
from cilogic.validation.fit import HIGHEST_LEVEL, MOST_FAILURES, Fit
from cilogic.validation.trials import Tester


def fit_of_drawn(drawn: Model, source: Source, clock: Clock) -> Fit | None:
    """Test the graph as `validate` does, against data or a distribution. Equations need no test of their own graph."""
    graph, source, level = drawn.require_graph(), without_expert(source), HIGHEST_LEVEL
    if (drawn.content is source and drawn.graph_is_derived) or isinstance(source, Network):
        return None
    if isinstance(source, Distribution):
        source = Margin(source, graph.observed)
    elif not isinstance(source, DataSource):
        return None
    elif source.test.alpha is None:
        return Fit()
    else:
        level = min(level, source.test.alpha)
    tester = Tester(source, graph.selection, level, clock)
    trial = tester.trial(graph.require_member())
    failed = [found.fact for found in tester.findings(trial) if found.fact.independent is False]
    return Fit(trial.tested, failed[:MOST_FAILURES])


def curves(source: Source, cause: str, outcome: str, adjusted: Collection[str]) -> tuple[NamedEdge, ...]:
    """Return the curves that can move the estimate: the outcome's with the cause, or with what bends with both."""
    data = without_expert(source)
    if not isinstance(data, DataSource) or isinstance(data.test.table, Covariance):
        return ()
    table = data.test.as_read
    aside = table.constant | [name not in (cause, outcome, *adjusted) for name in table.names]
    pairs = named_edges(curved_pairs(replace(table, levels=table.levels * ~aside, constant=aside)), table.names)
    with_cause = {cause}.union(*(pair for pair in pairs if cause in pair))
    return tuple(pair for pair in pairs if outcome in pair and set(pair) - {outcome} <= with_cause)
