"""Decides every pair, size by size. Most follow from the others, by transitivity or from another's counterexample."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.verify.hierarchy.pairs import Counterexample, Pair, Proved, Question

FIRST_SHARE, GROWTH = 3.0, 4
"""Under a time limit a pair first gets these seconds, which decide most, and then so many times more in each round."""

Start = Callable[[Callable[[Clock], Any]], Future[Any]]


@dataclass
class Findings:
    proved: dict[Pair, int]
    """For every pair, the size up to which it is proved."""
    refuted: dict[Pair, Counterexample] = field(default_factory=dict)
    """The best counterexample so far. One that no distribution is known to have stands only for its own pair."""
    narrowed: bool = False
    """Whether some proof holds for discrete distributions only."""

    def is_open(self, pair: Pair, size: int) -> bool:
        if pair in self.refuted:
            return self.refuted[pair].found.cut_short
        return self.proved[pair] < size

    def add(self, pair: Pair, size: int, outcome: Proved | Counterexample | None) -> None:
        if isinstance(outcome, Proved):
            self._prove(pair, size)
            self.narrowed |= outcome.narrowed
        elif outcome is not None and outcome.is_real:
            for other in filter(outcome.separates, self.proved):
                self.refuted[other] = min(self.refuted.get(other, outcome), outcome, key=_cost)
        elif outcome is not None:
            self.refuted[pair] = outcome

    def _prove(self, pair: Pair, size: int) -> None:
        """Whatever implies the premise now implies whatever the conclusion does."""
        known = [other for other, reached in self.proved.items() if reached == size]
        stronger = {pair[0], *(a for a, b in known if b == pair[0])}
        weaker = {pair[1], *(b for a, b in known if a == pair[1])}
        self.proved |= {(a, b): size for a in stronger for b in weaker if (a, b) in self.proved}

    def in_order(self, size: int) -> list[Pair]:
        """Return the open pairs, those first that have the fewest assumptions between them."""
        standing = [pair for pair in self.proved if pair not in self.refuted]
        weaker = {a: {c for b, c in standing if b == a} for pair in self.proved for a in pair}
        pairs = [pair for pair in self.proved if self.is_open(pair, size)]
        return sorted(pairs, key=lambda pair: sum(pair[1] in weaker[between] for between in weaker[pair[0]]))


def _cost(counterexample: Counterexample) -> tuple[int, bool, int]:
    return counterexample.size, not counterexample.is_real, len(counterexample.found.distribution or "")


def survey(
    question: Question, pairs: Sequence[Pair], n: int, start: Start, width: Callable[[], int], clock: Clock
) -> Findings:
    """Decide the pairs on up to n variables. `start` runs a task, and `width` of them can run at once."""
    findings = Findings(dict.fromkeys(pairs, 0))
    with suppress(TimeLimitError):
        for size in range(1, n + 1):
            share = math.inf if clock.remaining == math.inf else FIRST_SHARE
            while waiting := findings.in_order(size):
                seconds = share if len(waiting) > width() else math.inf
                task = partial(_started, start, question, size, seconds)
                _one_round(findings, waiting, size, task, width, clock)
                share *= GROWTH
    return findings


def _started(start: Start, question: Question, size: int, seconds: float, pair: Pair) -> Future[Any]:
    return start(partial(question.decide, pair, size, seconds))


def _one_round(
    findings: Findings,
    pairs: Sequence[Pair],
    size: int,
    task: Callable[[Pair], Future[Any]],
    width: Callable[[], int],
    clock: Clock,
) -> None:
    """Give each pair a turn. Outcomes count in the pairs' order, so that none depends on the number of workers."""
    waiting, started = deque(pairs), deque[tuple[Pair, Future[Any]]]()
    try:
        while waiting or started:
            clock.tick(f"pairs on {size} variables", len(pairs) - len(waiting) - len(started), len(pairs))
            busy = [future for _, future in started if not future.done()]
            if started and not findings.is_open(started[0][0], size):
                started.popleft()
            elif started and started[0][1].done():
                pair, future = started.popleft()
                findings.add(pair, size, future.result())
            elif waiting and len(busy) < width():
                pair = waiting.popleft()
                if findings.is_open(pair, size):
                    started.append((pair, task(pair)))
            else:
                wait(busy, timeout=0.1, return_when=FIRST_COMPLETED)
    except TimeLimitError:
        for pair, future in started:
            if future.done() and findings.is_open(pair, size):
                findings.add(pair, size, future.result())
        raise
