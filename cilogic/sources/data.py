"""Tests on data as a source."""

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Statement
from cilogic.core.graphs import Triple
from cilogic.sources.choice import Choice
from cilogic.sources.kernels import walks
from cilogic.sources.kernels.runner import run_tasks
from cilogic.sources.source import Matrix, Source, Survey, Sweep
from cilogic.sources.table import Table
from cilogic.sources.tests import prepare

BATCH = 1 << 16


class DataSource(Source):
    """Runs a test in compiled loops. Every test reports on one scale: the z whose two tails hold its p-value."""

    kind = "data"
    exact = False

    def __init__(self, table: Table, choice: Choice, place: str, expected_rows: int | None = None) -> None:
        super().__init__(table.names)
        self.test, self.alpha = prepare(table, choice, place, expected_rows), choice.alpha
        self.isolated = np.flatnonzero(self.test.aside).tolist()
        self._has_p = self.test.name != "canonne"
        self.threshold = -NormalDist().inv_cdf(choice.alpha / 2) if self._has_p else 0.0

    def independent(self, claim: Statement) -> bool | None:
        return self.fact(claim).independent

    def fact(self, claim: Statement) -> Fact:
        return next(self.facts([claim], Clock()))

    def facts(self, claims: Sequence[Statement], clock: Clock) -> Iterator[Fact]:
        return map(self._fact, claims, self.scores(claims, clock))

    def scores(self, claims: Sequence[Statement], clock: Clock) -> Iterator[float]:
        for start in range(0, len(claims), BATCH):
            batch = claims[start : start + BATCH]
            depth = max(len(claim.given) for claim in batch)
            rows = np.array([(x, y, len(given), *given, *(0,) * (depth - len(given))) for x, y, given in batch])
            scores = np.empty(len(batch))
            run_tasks(walks.score_each, self.test, depth, (rows, scores), len(batch), len(batch), "testing", clock)
            yield from scores.tolist()

    def warnings(self) -> list[str]:
        return self.test.warnings()

    def sweep(self, alive: Matrix, pools: Matrix, size: int, clock: Clock) -> Sweep:
        found = Sweep(np.zeros_like(alive), np.zeros_like(alive))
        tests = int(np.count_nonzero(alive)) * math.comb(_widest(pools) if size else 0, size)
        # Each pair is tried from its lower end and then from its upper end, so no two threads share one.
        for upper in (False, True) if size else (False,):
            arguments = (alive, pools, size, upper, self.threshold, *found)
            task = f"skeleton, sets of {size}"
            run_tasks(walks.sweep, self.test, size, arguments, len(alive), tests, task, clock)
        return found

    def survey(self, triples: Sequence[Triple], pools: Matrix, most: int, clock: Clock) -> list[Survey]:
        if not triples:
            return []
        widest = _widest(pools)
        depth = min(most + 1, widest)
        scores = np.full((len(triples), 4), np.nan)
        sets = np.zeros((len(triples), 3, depth + 1), dtype=np.int64)
        gaps = np.zeros((len(triples), 2), dtype=np.bool_)
        arguments = (np.array(triples), pools, most, self.threshold, scores, sets, gaps)
        run_tasks(
            walks.survey,
            self.test,
            depth,
            arguments,
            len(triples),
            len(triples) << min(widest + 1, 60),
            "labels",
            clock,
        )
        return list(map(self._survey, triples, scores.tolist(), sets.tolist(), gaps.tolist()))

    def _survey(self, triple: Triple, scores: list[float], sets: list[list[int]], gaps: list[bool]) -> Survey:
        i, k, j = triple

        def fact(slot: int, with_k: bool, z: float) -> Fact:
            given = sets[slot][1 : 1 + sets[slot][0]]
            return self._fact(Statement(i, j, tuple(sorted([*given, k]) if with_k else given)), z)

        without, within, before, after = scores
        return Survey(
            None if math.isnan(before) else (fact(2, False, before), fact(2, True, after)),
            None if math.isnan(without) else fact(0, False, without),
            None if math.isnan(within) else fact(1, True, within),
            *gaps,
        )

    def _fact(self, claim: Statement, z: float) -> Fact:
        if math.isnan(z):
            return Fact(claim, None, self.kind, None, 0.0)
        if not self._has_p:
            return Fact(claim, z < self.threshold, self.kind)
        return Fact(claim, z < self.threshold, self.kind, math.erfc(z / math.sqrt(2)), abs(z - self.threshold))


def _widest(pools: Matrix) -> int:
    return int(np.count_nonzero(pools, axis=1).max())
