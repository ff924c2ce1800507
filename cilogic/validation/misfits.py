"""The misfits that could change an edge. With enough rows, real data reject every graph, and bend every line."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Statement, statement
from cilogic.data.dependence.worth import design_effect
from cilogic.data.scores.linear import FOR_THE_ENDS
from cilogic.data.table import Table
from cilogic.graphs.ancestral import separator
from cilogic.graphs.marked import MarkedGraph, adjacency
from cilogic.validation.flexible import KNOTS_OF_A_CURVE, Flexible
from cilogic.validation.implied import Implied

LEAST_SIZE = 0.1
"""A missing edge that is weaker than this would explain under 1% of a variance."""
MOST_CURVES = 50
"""Only so many of the screen's plainest curves are fitted, since a few are enough to show."""
EXPLAINED = 2.0
"""An edge is explained away if its flexible score is below this, where even a single test at 0.05 would drop it."""
Kind = Literal["missing", "curve", "spurious"]


class Misfit(NamedTuple):
    kind: Kind
    claim: Statement
    size: float


def missing_edges(failures: Sequence[Fact], threshold: float, table: Table) -> Iterator[Misfit]:
    """Yield the failures that would pay for an edge. `threshold` is the score from which their margins count."""
    for fact in failures:
        yield from _if_worth_an_edge("missing", fact.statement, fact.margin + threshold, table)


def unjoined_curves(implied: Implied, flexible: Flexible, clock: Clock) -> Iterator[Misfit]:
    """Yield the pairs that the graph separates and the test lets pass, though a curve would pay for an edge."""
    test = flexible.test
    claims = [claim for pair in test.curved if (claim := implied.about(*pair))]
    for claim in clock.watched(claims[:MOST_CURVES]):
        score = float(np.fmax(flexible.score(claim, bent=claim.x), flexible.score(claim, bent=claim.y)))
        if not _pays(test.score(*claim), test.table):
            yield from _if_worth_an_edge("curve", claim, score, test.table, weights=1 + KNOTS_OF_A_CURVE)


def spurious_edges(graph: MarkedGraph, flexible: Flexible, clock: Clock) -> Iterator[Misfit]:
    """Yield the edges that only stand in for the curves of a common neighbour, as between two yes/no effects of age."""
    test, around = flexible.test, adjacency(graph.edges)
    for a, b in clock.watched(graph.edges):
        common = around[a] & around[b]
        if not common:
            continue
        claim = statement(a, b, common.union(separator(graph, a, b)))
        if flexible.applies(claim) and flexible.score(claim) < EXPLAINED:
            score = test.score(*claim)
            if _pays(score, test.table):
                yield Misfit("spurious", claim, effect_size(test.table, claim, score))


def effect_size(table: Table, claim: Statement, score: float) -> float:
    """Return the partial correlation, from 0 to 1, that would give this score on the statement's rows.

    Under Fisher-z that is the size of the partial correlation itself. It puts every other test on the same scale.
    """
    gaps = [v for v in (claim.x, claim.y, *claim.given) if table.incomplete[v]]
    rows = table.rows - (int(np.isnan(table.values[gaps]).any(axis=0).sum()) if gaps else 0)
    return math.tanh(score / math.sqrt(max(1, rows / design_effect(table, claim.x, claim.y) - len(claim.given) - 3)))


def _if_worth_an_edge(kind: Kind, claim: Statement, score: float, table: Table, weights: int = 1) -> Iterator[Misfit]:
    size = effect_size(table, claim, score)
    if _pays(score, table, weights) and size >= LEAST_SIZE:
        yield Misfit(kind, claim, size)


def _pays(score: float, table: Table, weights: int = 1) -> bool:
    """The square of a score is about what an edge would gain, and this is its price in the Gaussian score."""
    return score**2 > weights * math.log(table.rows) + FOR_THE_ENDS * math.log(len(table.names))
