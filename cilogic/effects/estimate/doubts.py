"""What the input itself says against an effect. Real data reject most graphs, so only what bears on this one counts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.facts import Statement
from cilogic.core.names import listing, written
from cilogic.core.record import Record
from cilogic.data.table import Covariance, Table
from cilogic.effects.estimate.estimates import Effect, Numbers
from cilogic.effects.estimate.influence import NoEstimateError
from cilogic.effects.estimate.missing import FEW, Imputer
from cilogic.effects.estimate.robustness import residuals
from cilogic.effects.identify.answer import Answer, Possibility
from cilogic.effects.identify.criterion import Criterion
from cilogic.graphs.graph import MarkedEdge, NamedEdge
from cilogic.graphs.marked import Edge, MarkedGraph
from cilogic.graphs.walks import ANCESTORS, DOWN, TWO_HEADED, Step, is_separated, reach
from cilogic.sources.data import DataSource
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.distributions.network import Network
from cilogic.sources.expert import without_expert
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.model import Model
from cilogic.sources.source import Source
from cilogic.sources.subset import Margin
from cilogic.validation.fit import HIGHEST_LEVEL, MOST_FAILURES, Fit
from cilogic.validation.misfits import LEAST_SIZE, Misfit, unjoined_curves
from cilogic.validation.trials import Tester

MOST_MISFITS = 200
"""Each costs a few searches of the graph. A graph with more is wrong nearly everywhere, so one of these will bear."""
MOST_RETESTED = 3
"""So many failures on incomplete columns are tried again with imputed cells, at up to a second each. The rest stand."""
CURVED = 0.5
"""One slope misleads if a curve in the cause explains more than this share of what the line does, beyond the line."""
CURVE_LEVEL = 0.001
"""The curve must also be this clear, since any curve beats a line that explains nothing."""


@dataclass(frozen=True)
class Doubt(Record):
    """A failure of the graph that could make the answer wrong."""

    pair: NamedEdge
    """The two variables that the graph separates, and the input does not."""
    given: tuple[str, ...]
    """The conditioning set."""
    size: float | None
    """On data, the partial correlation that would give the same p-value."""
    edge: MarkedEdge
    """An edge that would explain it, and with which the answer would not hold."""

    def __str__(self) -> str:
        (a, b), given = map(written, self.pair), f" given {listing(self.given)}" if self.given else ""
        size = "" if self.size is None else f" (a {'partial ' if given else ''}correlation of {self.size:.2f})"
        return f"{a} and {b} are dependent{given}{size}. If the graph lacks {self.edge}, the answer does not hold."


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
    failed = [found for found in tester.findings(trial) if found.fact.independent is False][:MOST_MISFITS]
    if tester.flexible is None:
        return Fit(trial.tested, [found.fact for found in failed])
    table = tester.flexible.test.as_read
    gappy = [found for found in failed if _share_lost(table, found.fact.statement) > FEW][:MOST_RETESTED]
    excused = [found for found in gappy if _holds_once_imputed(table, found.fact.statement, clock)]
    failed = [found for found in failed if found not in excused]
    misfits = [Misfit("missing", found.fact.statement, found.effect or 0) for found in failed]
    misfits += unjoined_curves(trial.implied, tester.flexible, clock)
    return Fit(
        trial.tested, [found.fact for found in failed[:MOST_FAILURES]], sorted(misfits, key=lambda misfit: -misfit.size)
    )


def _share_lost(table: Table, claim: Statement) -> float:
    incomplete = [v for v in (claim.x, claim.y, *claim.given) if table.incomplete[v]]
    return float(np.isnan(table.values[incomplete]).any(axis=0).sum()) / table.rows


def _holds_once_imputed(table: Table, claim: Statement, clock: Clock) -> bool:
    """Keeping complete rows conditions on what made them so, and that may be a collider of the pair."""
    x, y = sorted((claim.x, claim.y), key=lambda v: bool(table.incomplete[v]))
    try:
        found = Imputer(table.names)(table, x, y, claim.given, fast=True, clock=clock)
    except NoEstimateError:
        return False
    return found.rows > table.rows * (1 - FEW) and all(
        low <= 0 <= high for low, high in (one.interval for one in found.estimates)
    )


def doubt_of(
    fit: Fit | None,
    answer: Answer,
    member: MarkedGraph | None,
    names: Sequence[str],
    knowledge: Knowledge,
    effects: Sequence[Effect] = (),
) -> Doubt | None:
    """Return the largest failure that one more edge would explain, where that edge would also upset the answer.

    `member` is the graph that was tested. An edge that it has in excess makes no valid set invalid. Where
    `effects` has an estimate for a possibility, only the set that it used is judged.
    """
    if fit is None or member is None:
        return None
    failures: list[tuple[Statement, float | None]] = [
        (misfit.claim, misfit.size) for misfit in fit.misfits if misfit.kind != "spurious"
    ]
    failures += [(fact.statement, None) for fact in fit.worst if fact.p is None]
    if not failures:
        return None
    judged = [
        (_as_used(found, effect, names), _whole(found.cases[0].criterion, member))
        for found, effect in zip(answer.possibilities, chain(effects, repeat(Effect())), strict=False)
    ]
    for claim, size in failures:
        for found, criterion in judged:
            for (a, b), step in _explanations(claim, criterion, knowledge):
                if _upsets((a, b), step, criterion, found):
                    edge, given = MarkedEdge((names[a], names[b]), step), tuple(names[v] for v in claim.given)
                    return Doubt((names[claim.x], names[claim.y]), given, size, edge)
    return None


def _as_used(found: Possibility, effect: Effect, names: Sequence[str]) -> Possibility:
    return found if effect.adjust is None else found._replace(sets=[tuple(map(names.index, effect.adjust))])


def _whole(criterion: Criterion, member: MarkedGraph) -> Criterion:
    """A case leaves out the variables that lead to neither the cause nor the outcome. With one more edge, they may."""
    graph, question = criterion.graph, criterion.question
    held = {question.cause, question.outcome}.union(*graph.edges)
    arrows = [*graph.directed, *((a, b) for a, b in member.directed if b not in held)]
    pairs = [*graph.two_headed, *(pair for pair in member.two_headed if not held.issuperset(pair))]
    return Criterion(MarkedGraph.mixed(member.size, arrows, pairs), question)


def _explanations(claim: Statement, criterion: Criterion, knowledge: Knowledge) -> Iterator[tuple[Edge, Step]]:
    """Yield the edges that could join the pair, and a hidden cause of the cause and the outcome if that would."""
    graph, (x, y, _, selected, _), pair = criterion.graph, criterion.question, (claim.x, claim.y)
    for a, b in pair, pair[::-1]:
        if b not in reach(graph, a, ANCESTORS) and not knowledge.forbidding(a, b):
            yield (a, b), DOWN
    yield pair, TWO_HEADED
    given = selected.union(claim.given)
    if is_separated(graph, *pair, given) and not is_separated(_with(graph, (x, y), TWO_HEADED), *pair, given):
        yield (x, y), TWO_HEADED


def _with(graph: MarkedGraph, edge: Edge, step: Step) -> MarkedGraph:
    if step == DOWN:
        return MarkedGraph.mixed(graph.size, [*graph.directed, edge], graph.two_headed)
    return MarkedGraph.mixed(graph.size, graph.directed, [*graph.two_headed, edge])


def _upsets(edge: Edge, step: Step, criterion: Criterion, found: Possibility) -> bool:
    changed = Criterion(_with(criterion.graph, edge, step), criterion.question)
    if found.kind == "zero":
        return bool(changed.causal)
    if found.kind == "adjust":
        return not all(map(changed.accepts, found.sets))
    # A formula or an instrument rests on the graph above the cause and the outcome, which only an arrowhead there alters.
    return edge[1] in criterion.ancestors | criterion.causal or (step == TWO_HEADED and edge[0] in criterion.ancestors)


def curves(table: Numbers, cause: str, outcome: str, adjusted: Collection[str]) -> tuple[NamedEdge, ...]:
    """Return the cause and the outcome if one slope says little of the effect. The estimator follows all other curves."""
    from scipy.special import fdtrc

    if not isinstance(table, Table) or isinstance(table, Covariance):
        return ()
    x, y, *adjust = map(table.names.index, (cause, outcome, *sorted(adjusted)))
    left = None if table.levels[x] == 2 or table.nominal[[x, y]].any() else residuals(table, x, y, adjust)
    if left is None:
        return ()
    total = float(left.outcome @ left.outcome)
    after_line, after_curve = left.unexplained(left.cause[:, :1]), left.unexplained(left.cause)
    gain, bends = after_line - after_curve, left.cause.shape[1] - 1
    if not bends or left.degrees <= bends or gain <= max(CURVED * (total - after_line), LEAST_SIZE**2 * total):
        return ()
    ratio = gain / bends / max(after_curve / (left.degrees - bends), np.finfo(float).eps * total)
    # The test counts rows, and the rows of a cluster may all say the same.
    ratio *= (table.collection.cluster_count or table.rows) / table.rows
    first, second = (table.names[v] for v in sorted((x, y)))
    return ((first, second),) if fdtrc(bends, left.degrees - bends, ratio) < CURVE_LEVEL else ()
