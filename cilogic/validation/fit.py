"""Do the data reject a graph? `learn` asks for the worst few failures, and `validate` for all."""

import math
from bisect import insort
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Statement
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag, Edge
from cilogic.sources.data import DataSource
from cilogic.sources.expert import without_expert
from cilogic.sources.source import Source
from cilogic.validation.flexible import Flexible
from cilogic.validation.implied import Implied
from cilogic.validation.misfits import Misfit, missing_edges, spurious_edges, unjoined_curves

HIGHEST_LEVEL = 0.05
"""A loose `alpha` may suit learning, but a true graph should still be rejected no more than once in twenty."""
MOST_FAILURES = 5
"""Enough to show where a graph is wrong. `validate` lists the rest."""
Scores = NDArray[np.float32]
"""Each statement's score at its place. The other places, and those of untestable statements, hold NaN."""


class Fit(NamedTuple):
    tests: int = 0
    worst: Sequence[Fact] = ()
    """What the DAG implies and the data reject, the least p-value first."""
    misfits: Sequence[Misfit] = ()
    """What could change an edge, the largest first."""


def fit_of(graph: Dag | Mag, source: Source, clock: Clock) -> Fit:
    """Test one statement for each missing edge: in a DAG, the pair given the parents of its later end.

    With Holm's (1979) correction, a true graph is rejected with a chance of at most the level, however many they are.
    """
    data = without_expert(source)
    if not isinstance(data, DataSource) or data.test.alpha is None:
        return Fit()
    level, data = min(data.test.alpha, HIGHEST_LEVEL), data.in_one_setting
    past = np.flatnonzero(data.test.table.collection.past).tolist()
    implied = Implied.of(graph, graph.size, (), clock, past)
    scores = scores_of(implied, data, clock)
    flexible = Flexible(data.test)
    worst = strongest(implied, scores, data, level, MOST_FAILURES, flexible.cautious_score, clock)
    tests = count_tested(scores)
    adjusted = holm([fact.p or 0.0 for fact in worst], tests)
    failures = worst[: np.count_nonzero(adjusted <= level)]
    misfits = [
        *missing_edges(failures, data.threshold, data.test.table),
        *unjoined_curves(implied, flexible, clock),
        *spurious_edges(graph, flexible, clock),
    ]
    return Fit(tests, failures, sorted(misfits, key=lambda misfit: -misfit.size))


def unseen_curves(source: Source) -> list[Edge]:
    """Return the pairs that, taken alone, would get an edge for their curve and none for their line."""
    data, clock = without_expert(source), Clock()
    if not isinstance(data, DataSource) or not data.in_one_setting.test.curved:
        return []
    unjoined = Implied(len(data.names), Dag(len(data.names), []), {})
    return [
        (found.claim.x, found.claim.y) for found in unjoined_curves(unjoined, Flexible(data.in_one_setting.test), clock)
    ]


def scores_of(implied: Implied, data: DataSource, clock: Clock) -> Scores:
    """A score that is below the source's threshold may be given as 0."""
    if implied.dag is None:
        scores = np.full((implied.size, implied.size), np.nan, dtype=np.float32)
    else:
        scores = data.implied_scores(implied.dag, clock)
    for end, score in zip(implied.others, data.scores(list(implied.others.values()), clock), strict=True):
        scores[end] = score
    return scores


def count_tested(scores: Scores) -> int:
    return int(np.count_nonzero(scores >= 0))


def strongest(
    implied: Implied,
    scores: Scores,
    data: DataSource,
    level: float,
    most: int,
    cautious: Callable[[Statement], float],
    clock: Clock,
) -> list[Fact]:
    """Return up to `most` facts that Holm's procedure might reject, the least p-value first.

    Their p-values lie far in the tail, so each takes its `cautious` score, which also replaces its entry in `scores`.
    """
    bar = data.stricter(max(1, count_tested(scores) - most) * (data.test.alpha or level) / level).threshold
    suspects = np.flatnonzero(scores >= np.float32(bar))
    worst: list[Fact] = []
    for place in clock.watched(suspects[np.argsort(-scores.flat[suspects], kind="stable")].tolist()):
        if len(worst) >= most and worst[most - 1].margin + data.threshold > 1.001 * scores.flat[place]:
            break
        claim = implied.at(place)
        # A statement that was tested stays in the count, whatever its second score.
        scores.flat[place] = score = max(0.0, cautious(claim))
        fact = data.fact_of(claim, score)
        if fact.independent is False:
            insort(worst, fact, key=lambda fact: (-round(fact.margin, 8), fact.statement))
    return worst[:most]


def holm(least: Sequence[float], tests: int) -> NDArray[np.float64]:
    """Adjust the least p-values of so many tests, given in rising order (Holm, 1979).

    >>> holm([0.01, 0.011, 0.25], 4).tolist()
    [0.04, 0.04, 0.5]
    """
    adjusted: NDArray[np.float64] = np.maximum.accumulate(np.multiply(least, tests - np.arange(len(least))))
    return adjusted.clip(max=1)


def p_of(score: float) -> float:
    return math.erfc(score / math.sqrt(2))
