"""Tests on data as a source."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Statement
from cilogic.data.citests import walks
from cilogic.data.citests.registry import Testing, prepare
from cilogic.data.citests.walker import Job, Walker
from cilogic.data.experiments import one_setting
from cilogic.data.table import Table
from cilogic.graphs.marked import Dag
from cilogic.sources.source import Source

BATCH = 1 << 16
"""Statements to a job: enough to keep every core busy, and only a few megabytes."""


class DataSource(Source):
    """Every test reports on one scale: the z whose two tails hold its p-value."""

    kind = "data"
    exact = False

    def __init__(
        self, table: Table, testing: Testing, place: str, expected_rows: int | None = None, repeats: int = 1
    ) -> None:
        """`repeats` is how many such tables will be tested, which decides whether a kernel is worth loading."""
        super().__init__(table.names)
        self.test = prepare(table, testing, place, expected_rows)
        self.walker, self.threshold = (
            Walker(self.test, repeats),
            _threshold(self.test.alpha),
        )
        self.isolated = np.flatnonzero(self.test.aside).tolist()
        self._made_from = table, testing, place

    @cached_property
    def in_one_setting(self) -> "DataSource":
        """The source that a graph is tested on, since rows pooled over experiments need not obey its separations."""
        table, testing, place = self._made_from
        return self if table.collection.intervened is None else DataSource(one_setting(table), testing, place)

    def independent(self, claim: Statement) -> bool | None:
        return self.fact(claim).independent

    def fact(self, claim: Statement) -> Fact:
        return next(self.facts([claim], Clock()))

    def facts(self, claims: Sequence[Statement], clock: Clock) -> Iterator[Fact]:
        return map(self.fact_of, claims, self.scores(claims, clock))

    def scores(self, claims: Sequence[Statement], clock: Clock) -> Iterator[float]:
        for start in range(0, len(claims), BATCH):
            batch = claims[start : start + BATCH]
            depth = max(len(claim.given) for claim in batch)
            rows = np.array([(x, y, len(given), *given, *(0,) * (depth - len(given))) for x, y, given in batch])
            yield from self._score(rows, clock).tolist()

    def verdicts(self, clock: Clock) -> NDArray[np.int8]:
        """Decide every statement, in the order of `walks.decide_all`."""
        size = len(self.names)
        outside = size - np.bitwise_count(np.arange(1 << size)).astype(np.int64)
        ends = np.cumsum(pairs := outside * (outside - 1) // 2)
        verdicts, fixed = np.empty(ends[-1], dtype=np.int8), min(size, 6)
        arguments = (fixed, self.threshold, np.empty((1 << fixed, size + 1, size, size)), ends - pairs, verdicts)
        self.walker.run(Job("testing", walks.decide_all, arguments, 1 << fixed, len(verdicts), size), clock)
        return verdicts

    def implied_scores(self, dag: Dag, clock: Clock) -> NDArray[np.float32]:
        """Score each variable v against each earlier u that is no parent, given its parents, at [v, u]. The rest is NaN.

        A score that is below the threshold may be given as 0.
        """
        size, depth = dag.size, max(map(len, dag.parents))
        scores, arrows = np.full((size, size), np.nan, dtype=np.float32), np.zeros((size, size), dtype=np.bool_)
        arrows[[b for _, b in dag.arrows], [a for a, _ in dag.arrows]] = True
        order = np.array(dag.order)
        for place, v in enumerate(clock.watched(dag.order)):
            if (against := self.test.scores_against(v, tuple(dag.parents[v]))) is None:
                break
            scores[v, order[:place]] = against[order[:place]]
        else:
            scores[arrows] = np.nan
            return scores
        arguments = (order, arrows, self.threshold, scores)
        self.walker.run(Job("testing the graph", walks.against_earlier, arguments, size, size**2 // 2, depth), clock)
        return scores

    def stricter(self, factor: float) -> "DataSource":
        """Return the source with the level of its tests divided by `factor`."""
        source = copy(self)
        source.threshold = _threshold(self.test.alpha, factor)
        return source

    def _score(self, rows: NDArray[np.int64], clock: Clock) -> NDArray[np.float64]:
        scores = np.empty(len(rows))
        self.walker.run(
            Job("testing", walks.score_each, (rows, scores), len(rows), len(rows), rows.shape[1] - 3), clock
        )
        return scores

    def warnings(self) -> list[str]:
        return self.test.warnings()

    def fact_of(self, claim: Statement, z: float) -> Fact:
        if math.isnan(z):
            return Fact(claim, None, self.kind, None, 0.0)
        if not self.test.has_p_values:
            return Fact(claim, z < self.threshold, self.kind)
        return Fact(claim, z < self.threshold, self.kind, math.erfc(z / math.sqrt(2)), abs(z - self.threshold))


def _threshold(alpha: float | None, factor: float = 1) -> float:
    """Return the score below which a statement counts as independent."""
    return 0.0 if alpha is None else -NormalDist().inv_cdf(alpha / factor / 2)
