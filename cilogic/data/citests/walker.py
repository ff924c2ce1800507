"""Runs the loops of `walks` for one test: in plain Python, until the work is worth loading its kernel."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from cilogic.core.clock import Clock
from cilogic.data.citests.base import CITest
from cilogic.numeric.kernels import DONE

PLAIN_NANOSECONDS = 1.5e9
"""The most that plain work may cost, by estimate. Tests force the kernel with 0, and the plain path with infinity."""
TESTS_A_PAIR = 10
"""About what learning a sparse graph takes."""


class Job(NamedTuple):
    """Tasks 0 to `tasks` − 1 of a walk, which make up to about `tests` tests, with sets of up to `depth` members."""

    title: str
    walk: Callable[..., None]
    arguments: Sequence[Any]
    tasks: int
    tests: int
    depth: int
    all_subsets: bool = False
    steps: int = 0
    """What its progress counts up to, if not the tasks."""


class Walker:
    """The path depends only on the table's shape and the work asked so far, so a call always gives the same answer."""

    def __init__(self, test: CITest, repeats: int) -> None:
        self.test, self.compiled = test, False
        self._nanoseconds_left = PLAIN_NANOSECONDS / repeats
        self._expect(TESTS_A_PAIR * math.comb(len(test.table.names), 2), 1)

    def _expect(self, tests: int, size: int) -> None:
        if self.test.kernel_cost is not None and tests >= self._nanoseconds_left / self.test.cost(size):
            self.compiled = True

    def run(self, job: Job, clock: Clock) -> None:
        clock.check()
        self._expect(job.tests, job.depth // 2 if job.all_subsets else job.depth)
        if self.compiled:
            self._run_compiled(job, clock)
            return
        control = np.zeros(2, dtype=np.int64)
        plain = _Plain(self.test, lambda: clock.tick(job.title, int(control[DONE]), job.steps or job.tasks))
        job.walk(plain, self._scratch(), control, 0, job.tasks, *job.arguments)
        self._nanoseconds_left -= plain.spent

    def _run_compiled(self, job: Job, clock: Clock) -> None:
        from cilogic.numeric.runner import run_tasks

        def own() -> tuple[Any, Any]:
            return self.test.kernel(job.depth, job.all_subsets), self._scratch()

        def tick(done: int) -> None:
            clock.tick(job.title, done, job.steps or job.tasks)

        run_tasks(job.walk, own, job.arguments, job.tasks, job.tests * (self.test.kernel_cost or 1), tick, clock)

    def _scratch(self) -> Any:
        return np.zeros((4, len(self.test.table.names) + 3), dtype=np.int64)


class _Plain:
    """Any test, in the form that the walks take."""

    def __init__(self, test: CITest, tick: Callable[[], None]) -> None:
        self.test, self.tick, self.spent = test, tick, 0.0
        self.present = [0] * len(test.table.names)

    def push(self, depth: int, variable: int) -> None:
        self.present[depth] = int(variable)

    def score(self, x: int, y: int, depth: int, low: float, high: float) -> float:
        self.tick()
        self.spent += self.test.cost(depth)
        return self.test.score(int(x), int(y), tuple(self.present[:depth]))
