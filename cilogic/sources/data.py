"""Tests on data as a source."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import combinations, islice
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.collector import uncollected
from cilogic.core.facts import Fact, Given, Key, Statement, members_of, statement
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
        self.has_p_values = self.test.name != "canonne"
        self.threshold = -NormalDist().inv_cdf(choice.alpha / 2) if self.has_p_values else 0.0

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
            yield from self._score(rows, clock).tolist()

    def answers(self, clock: Clock) -> dict[Key, bool | None]:
        size, verdicts = len(self.names), iter(self.verdicts(clock).tolist())
        pairs = ((given, combinations(members_of((1 << size) - 1 ^ given), 2)) for given in range(1 << size))
        return {(x, y, given): (False, True, None)[next(verdicts)] for given, outside in pairs for x, y in outside}

    def verdicts(self, clock: Clock) -> NDArray[np.int8]:
        """Decide every statement, in the order of `walks.decide_all`."""
        size = len(self.names)
        outside = size - np.bitwise_count(np.arange(1 << size)).astype(np.int64)
        ends = np.cumsum(pairs := outside * (outside - 1) // 2)
        verdicts, fixed = np.empty(ends[-1], dtype=np.int8), min(size, 6)
        arguments = (fixed, self.threshold, np.empty((1 << fixed, size + 1, size, size)), ends - pairs, verdicts)
        run_tasks(walks.decide_all, self.test, size, arguments, 1 << fixed, len(verdicts), "testing", clock)
        return verdicts

    def strengths(self, v: int, others: NDArray[np.intp], given: Given, clock: Clock) -> NDArray[np.float64]:
        rows = np.empty((len(others), 3 + len(given)), dtype=np.int64)
        rows[:, 0], rows[:, 1], rows[:, 2:] = v, others, (len(given), *given)
        return self._score(rows, clock) - self.threshold

    def stricter(self, factor: float) -> "DataSource":
        source = copy(self)
        source.threshold = -NormalDist().inv_cdf(self.alpha / factor / 2) if self.has_p_values else 0.0
        return source

    def _score(self, rows: NDArray[np.int64], clock: Clock) -> NDArray[np.float64]:
        scores = np.empty(len(rows))
        run_tasks(
            walks.score_each, self.test, rows.shape[1] - 3, (rows, scores), len(rows), len(rows), "testing", clock
        )
        return scores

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
        scores = np.full((len(triples), 4), np.inf)
        sets = np.zeros((len(triples), 3, depth + 1), dtype=np.int64)
        gaps = np.zeros((len(triples), 2), dtype=np.bool_)
        arguments = (np.array(triples), pools, most, self.threshold, scores, sets, gaps)
        test = self.test.for_all_subsets() if depth == widest else self.test
        run_tasks(
            walks.survey,
            test,
            depth,
            arguments,
            len(triples),
            len(triples) << min(widest + 1, 60),
            "labels",
            clock,
        )
        # Each set is a row of its size and then its members. One flat list of those is quicker to make than many.
        used = np.arange(1, depth + 1) <= sets[:, :, :1]
        members, sizes = iter(sets[:, :, 1:][used].tolist()), sets[:, :, 0].ravel().tolist()
        givens = (tuple(islice(members, size)) for size in sizes)
        with uncollected():
            return list(map(self._survey, triples, scores.tolist(), gaps.tolist(), givens, givens, givens))

    def _survey(
        self, triple: Triple, scores: list[float], gaps: list[bool], outside: Given, inside: Given, closed: Given
    ) -> Survey:
        (i, k, j), (without, within, before, after), fact = triple, scores, self._fact
        opened = (
            None
            if math.isinf(before)
            else (fact(Statement(i, j, closed), before), fact(statement(i, j, (*closed, k)), after))
        )
        return Survey(
            opened,
            None if math.isinf(without) else fact(Statement(i, j, outside), without),
            None if math.isinf(within) else fact(statement(i, j, (*inside, k)), within),
            *gaps,
        )

    def _fact(self, claim: Statement, z: float) -> Fact:
        if math.isnan(z):
            return Fact(claim, None, self.kind, None, 0.0)
        if not self.has_p_values:
            return Fact(claim, z < self.threshold, self.kind)
        return Fact(claim, z < self.threshold, self.kind, math.erfc(z / math.sqrt(2)), abs(z - self.threshold))


def _widest(pools: Matrix) -> int:
    return int(np.count_nonzero(pools, axis=1).max())
