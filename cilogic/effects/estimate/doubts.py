"""What the input itself says against an effect: a graph that it rejects, and dependence that is not linear."""

from collections.abc import Collection
from dataclasses import replace

from cilogic.core.clock import Clock
from cilogic.data.citests.curves import curved_pairs
from cilogic.data.table import Covariance
from cilogic.graphs.marked import Edge
from cilogic.sources.data import DataSource
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.distributions.network import Network
from cilogic.sources.drawing import Drawing
from cilogic.sources.expert import without_expert
from cilogic.sources.source import Source
from cilogic.sources.subset import Margin
from cilogic.validation.fit import HIGHEST_LEVEL, MOST_FAILURES, Fit
from cilogic.validation.trials import Tester


def fit_of_drawing(drawing: Drawing, source: Source, clock: Clock) -> Fit | None:
    """Test the graph as `validate` does, against data or a distribution. Equations need no test of their own graph."""
    source, level = without_expert(source), HIGHEST_LEVEL
    is_own = drawing.model.content is source and drawing.model.drawn is None
    if drawing.member is None or is_own or isinstance(source, Network):
        return None
    if isinstance(source, Distribution):
        source = Margin(source, drawing.observed)
    elif not isinstance(source, DataSource):
        return None
    elif source.test.alpha is None:
        return Fit()
    else:
        level = min(level, source.test.alpha)
    tester = Tester(source, drawing.selected, level, clock)
    trial = tester.trial(drawing.member)
    failed = [found.fact for found in tester.findings(trial) if found.fact.independent is False]
    return Fit(trial.tested, failed[:MOST_FAILURES])


def curves(source: Source, used: Collection[str], learnt: bool) -> list[Edge]:
    """Return the curved pairs among the variables of the regression, and those that misled the tests of learning."""
    data = without_expert(source)
    if not isinstance(data, DataSource) or isinstance(data.test.table, Covariance):
        return []
    table = data.test.table
    aside = table.constant | [name not in used for name in table.names]
    pairs = curved_pairs(replace(table, levels=table.levels * ~aside, constant=aside))
    return list(dict.fromkeys([*pairs, *data.test.curved])) if learnt else pairs
