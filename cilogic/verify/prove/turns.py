"""Shares the time and the workers among theorems, so that a hard one does not starve the others."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.logic.syntax import Definition
from cilogic.verify.prove.certificates import Certificate
from cilogic.verify.prove.proofs import Attempt, Reach

SIZES_AT_ONCE = 2
"""A size that is started early is wasted if a smaller one is refuted, so only one is."""
SECONDS_TO_REPORT = 1
"""How long past the time limit a worker may take to hand in what it has."""

Start = Callable[[Callable[[Clock], Any]], Future[Any]]
Keep = Callable[[Certificate], None] | None


@dataclass
class _Progress:
    attempt: Attempt
    n: int
    proved: Reach = field(default_factory=Reach)
    refuted: Reach | None = None
    started: dict[int, Future[Any]] = field(default_factory=dict)
    resting: bool = False
    """Whether it used up a share of the time, and waits for the others to have theirs."""

    @property
    def settled(self) -> bool:
        found = self.refuted and self.refuted.found
        return not found.cut_short if found else self.proved.size == self.n

    def next_size(self) -> int | None:
        last = self.refuted.size if self.refuted else min(self.n, self.proved.size + SIZES_AT_ONCE)
        return next((size for size in range(self.proved.size + 1, last + 1) if size not in self.started), None)

    def collect(self, keep: Keep) -> None:
        """Take outcomes in order of size, so that the answer does not depend on which came first."""
        while (future := self.started.get(self.proved.size + 1)) and future.done():
            outcome = self.started.pop(self.proved.size + 1).result()
            if outcome is None:
                self.resting = True
                return
            reach, certificate = outcome
            if reach.found:
                self.refuted, self.resting = reach, True
                return
            if keep:
                keep(certificate)
            self.proved = reach.after(self.proved)


def refute(
    attempts: Sequence[Attempt], n: int, start: Start, width: Callable[[], int], keep: Keep, clock: Clock
) -> dict[Definition, Reach]:
    """Seek a counterexample to each theorem, size by size. `start` runs a task, and `width` of them can run at once."""
    theorems, busy = [_Progress(attempt, n) for attempt in attempts], set[Future[Any]]()
    with suppress(TimeLimitError):
        while unsettled := [theorem for theorem in theorems if not theorem.settled]:
            clock.check()
            busy, workers = {future for future in busy if not future.done()}, width()
            if len(busy) < workers and (turn := _next_turn(unsettled)):
                theorem, size = turn
                done = sum(n if other.settled else other.proved.size for other in theorems)
                clock.tick(f"{theorem.attempt.theorem.name[:40]} on {size} variables", done, n * len(theorems))
                share = clock.remaining * workers / sum(not other.resting for other in unsettled)
                theorem.started[size] = start(partial(theorem.attempt.run, size, theorem.proved, share))
                busy.add(theorem.started[size])
            else:
                clock.tick("proving", len(theorems) - len(unsettled), len(theorems))
                wait(busy, timeout=0.1, return_when=FIRST_COMPLETED)
            for theorem in unsettled:
                theorem.collect(keep)
    if unsettled and not clock.monitor.cancelled:
        wait(busy, timeout=SECONDS_TO_REPORT)
        for theorem in unsettled:
            theorem.collect(keep)
    return {theorem.attempt.theorem: theorem.refuted or theorem.proved for theorem in theorems}


def _next_turn(theorems: Sequence[_Progress]) -> tuple[_Progress, int] | None:
    """Choose the smallest size that is surely needed. The resting wake once every other theorem is being worked on."""
    if all(theorem.resting or theorem.proved.size + 1 in theorem.started for theorem in theorems):
        for theorem in theorems:
            theorem.resting = False
    turns = [(theorem, size) for theorem in theorems if not theorem.resting and (size := theorem.next_size())]
    return min(turns, key=lambda turn: (turn[1] - turn[0].proved.size, turn[1]), default=None)
