"""A graph tried against a source, and then graphs that differ little from it, for the cost of the difference."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Statement
from cilogic.graphs.marked import MarkedGraph
from cilogic.sources.data import DataSource
from cilogic.sources.source import Source
from cilogic.validation.fit import Scores, count_tested, holm, p_of, scores_of, strongest
from cilogic.validation.flexible import Flexible
from cilogic.validation.implied import Implied
from cilogic.validation.misfits import effect_size

MOST_LISTED = 5000
"""This covers every pair of 100 variables."""
FEWEST_LISTED = 100
"""A list that is cut keeps this many, to show how near a graph that passes came to failing."""
MOST_JOINTLY = 12
"""Up to this many variables, an exact source that obeys every statement is asked the joint ones, whose sets are large."""
# Rough costs in nanoseconds, so that how much is tried never depends on the machine.
EXACT_COST, BOOKKEEPING_COST, ROW_COST, CELL_COST = 100_000, 25_000, 80_000, 20
MOST_PLAIN = 2e8
"""Less work than this is not worth loading a kernel for."""


class Finding(NamedTuple):
    fact: Fact
    """It counts as dependent only if it fails after the correction."""
    p_adjusted: float | None = None
    effect: float | None = None


@dataclass(frozen=True, eq=False)
class Trial:
    """An exact source scores 0 where a statement holds and infinity where it fails."""

    implied: Implied
    scores: Scores
    level: float

    @cached_property
    def tested(self) -> int:
        return count_tested(self.scores)

    @property
    def untestable(self) -> int:
        return self.implied.count - self.tested

    def ranked(self, least: float) -> NDArray[np.intp]:
        """Return the places with at least this score, the highest first."""
        places = np.flatnonzero(self.scores >= least)
        return places[np.argsort(-self.scores.flat[places], kind="stable")]

    def adjusted(self, ranked: NDArray[np.intp]) -> NDArray[np.float64]:
        return holm(list(map(p_of, self.scores.flat[ranked].tolist())), self.tested)

    @cached_property
    def failures(self) -> NDArray[np.intp]:
        ranked = self.ranked(_score_of(self.level))
        return ranked[self.adjusted(ranked) <= self.level]

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        """What each failure adds to the misfit: the square of its score, or 1 if it is exact."""
        scores = self.scores.flat[self.failures].astype(np.float64)
        return np.where(np.isinf(scores), 1.0, scores**2)

    @cached_property
    def unanswered(self) -> NDArray[np.intp]:
        """The places of the untestable statements."""
        if not self.untestable:
            return np.empty(0, dtype=np.intp)
        places = self.implied.places
        return places[np.isnan(self.scores.flat[places])]


class Tester:
    """Tries graphs on the source's variables, which come first in each graph. It keeps a tally of the `work` done."""

    def __init__(
        self, source: Source, selected: Collection[int], level: float, clock: Clock, past: Collection[int] = ()
    ) -> None:
        """`past` adds to the past that a table knows of, as for hidden nodes."""
        self.source, self.selected, self.level, self.clock, self.work = source, selected, level, clock, 0.0
        self.data = source if isinstance(source, DataSource) else None
        self.flexible = Flexible(source.test) if isinstance(source, DataSource) else None
        self.past = {*past, *(np.flatnonzero(self.data.test.table.collection.past).tolist() if self.data else ())}
        self._known: dict[Statement, float] = {}
        self._rescored: dict[Statement, float] = {}

    def trial(self, graph: MarkedGraph, like: Trial | None = None) -> Trial:
        """Test what the graph implies. The scores that it shares with an earlier trial are copied."""
        implied = Implied.of(graph, len(self.source.names), self.selected, self.clock, self.past)
        self.work += ROW_COST * graph.size + CELL_COST * implied.size**2
        data, flexible = self.data, self.flexible
        if data is None or flexible is None:
            trial = Trial(implied, self._scores(implied, like), self.level)
            if len(trial.failures) or implied.size > MOST_JOINTLY:
                return trial
            chained = implied.jointly()
            joint = Trial(chained, self._scores(chained, None), self.level)
            return joint if len(joint.failures) else trial
        scores = self._scores(implied, like) if like else self._first_scores(implied, data)
        worst = strongest(implied, scores, data, self.level, MOST_LISTED, partial(self._cautious, flexible), self.clock)
        self.work += BOOKKEEPING_COST * len(worst) + 10 * CELL_COST * np.count_nonzero(scores >= data.threshold)
        return Trial(implied, scores, self.level)

    def findings(self, trial: Trial) -> list[Finding]:
        """Return the failures, the other tests and the untestable statements, each by falling effect.

        Of more than `MOST_LISTED` statements, only the failures and a few more are kept, by least p-value.
        """
        whole, failed = trial.implied.count <= MOST_LISTED, len(trial.failures)
        ranked = trial.ranked(0)[: MOST_LISTED if whole else min(MOST_LISTED, max(FEWEST_LISTED, failed))]
        rows = zip(ranked.tolist(), trial.scores.flat[ranked].tolist(), trial.adjusted(ranked).tolist(), strict=True)
        found = [self._finding(trial.implied.at(place), score, adjusted) for place, score, adjusted in rows]
        found.sort(key=lambda one: (one.fact.independent, -(one.effect or 0), len(one.fact.statement.given)))
        untestable = trial.unanswered[: MOST_LISTED if whole else FEWEST_LISTED].tolist()
        return found + [Finding(Fact(trial.implied.at(place), None, self.source.kind)) for place in untestable]

    def _finding(self, claim: Statement, score: float, adjusted: float) -> Finding:
        fact = Fact(claim, adjusted > self.level, self.source.kind)
        if self.data is None:
            return Finding(fact)
        return Finding(fact._replace(p=p_of(score)), adjusted, effect_size(self.data.test.table, claim, score))

    def _first_scores(self, implied: Implied, data: DataSource) -> Scores:
        # This source tests at a level of 1, where the threshold is 0, so no kernel rounds a low score down.
        scores = scores_of(implied, data.stricter(self.level), self.clock)
        self._known |= {claim: float(scores[end]) for end, claim in implied.others.items()}
        self.work += self._cost() * (implied.size if data.test.scores_against(0, ()) is not None else implied.count)
        return scores

    def _scores(self, implied: Implied, like: Trial | None) -> Scores:
        scores, wanted = np.full((implied.size, implied.size), np.nan, dtype=np.float32), implied.by_parents.copy()
        if like and like.implied.dag and implied.dag:
            same = np.array(
                [old == new for old, new in zip(like.implied.dag.parents, implied.dag.parents, strict=True)]
            )
            shared = wanted & like.implied.by_parents & same[:, None]
            np.copyto(scores, like.scores, where=shared)
            wanted &= ~shared
        if self.data and implied.dag:
            for v in self.clock.watched(np.flatnonzero(wanted.any(axis=1)).tolist()):
                against = self.data.test.scores_against(v, tuple(implied.dag.parents[v]))
                if against is None:
                    break
                scores[v, wanted[v]], wanted[v] = against[wanted[v]], False
                self.work += ROW_COST
        places = [*np.flatnonzero(wanted).tolist(), *(v * implied.size + u for v, u in implied.others)]
        scores.flat[places] = self._ask([implied.at(place) for place in self.clock.watched(places)])
        return scores

    def _ask(self, claims: Sequence[Statement]) -> list[float]:
        new = [claim for claim in claims if claim not in self._known]
        plain = len(new) * self.data.test.cost(2) if self.data else 0.0
        if self.data and plain < MOST_PLAIN:
            self._known.update((claim, self.data.test.score(*claim)) for claim in self.clock.watched(new))
            self.work += plain
        elif self.data:
            self._known.update(zip(new, self.data.scores(new, self.clock), strict=True))
        else:
            exact = {True: 0.0, False: math.inf, None: math.nan}
            self._known.update((fact.statement, exact[fact.independent]) for fact in self.source.facts(new, self.clock))
        self.work += self._cost() * len(new) + BOOKKEEPING_COST / 5 * len(claims)
        return [self._known[claim] for claim in claims]

    def _cautious(self, flexible: Flexible, claim: Statement) -> float:
        if claim not in self._rescored:
            self._rescored[claim] = flexible.cautious_score(claim)
            self.work += flexible.cost(claim)
        return self._rescored[claim]

    def _cost(self) -> float:
        if self.data is None:
            return EXACT_COST
        return (self.data.walker.compiled and self.data.test.kernel_cost) or self.data.test.cost(2)


def _score_of(level: float) -> float:
    """Return a score a little below that of the level, so that rounding loses no failure."""
    return -0.999 * NormalDist().inv_cdf(level / 2)
