"""Runs a compiled loop on all cores, while the calling thread minds the clock."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import Any, Protocol

import numba
import numpy as np
from numba.core import event

from cilogic.core.clock import Clock
from cilogic.sources.kernels.walks import DONE, STOP

THREADS: int = vars(numba.config)["NUMBA_NUM_THREADS"]
BRIEF_NANOSECONDS = 5e6 if THREADS > 1 else 5e7
"""Work shorter than this runs on the calling thread, once its kernel is in `_READY`. With no second core to gain, the
only use of a thread is to hear the clock."""
_READY: set[tuple[object, type]] = set()
COMPILING = "Compiling the tests on data. This takes some seconds, and happens only on the first run."


class _CompileWatch(event.Listener):
    """Says that numba is compiling, which it does only when its cache has nothing, and stops the clock meanwhile."""

    def __init__(self, clock: Clock) -> None:
        self.clock, self.nesting, self.left = clock, 0, 0.0

    def on_start(self, event: Any) -> None:
        if not self.nesting:
            self.clock.notice_once(COMPILING)
            self.left, self.clock.deadline = self.clock.deadline - time.monotonic(), float("inf")
        self.nesting += 1

    def on_end(self, event: Any) -> None:
        self.nesting -= 1
        if not self.nesting:
            self.clock.deadline = time.monotonic() + self.left


class Test(Protocol):
    cost: float

    def workspace(self, depth: int) -> Any: ...


def run_tasks(
    kernel: Callable[..., None],
    test: Test,
    depth: int,
    arguments: Sequence[Any],
    count: int,
    tests: int,
    task: str,
    clock: Clock,
) -> None:
    """Run tasks 0 to `count` − 1 of `kernel`, which make at most `tests` tests.

    Each task runs on one thread, so no answer depends on how many threads there are.
    """
    clock.check()
    brief = tests < BRIEF_NANOSECONDS / test.cost and (kernel, type(test)) in _READY
    threads = 1 if brief else min(count, THREADS)
    pieces = 1 if threads == 1 else min(count, 128 * threads)
    shares = iter([(count * piece // pieces, count * (piece + 1) // pieces) for piece in range(pieces)])
    # A row for each thread, wide enough to fill its own cache line.
    control = np.zeros((threads, 16), dtype=np.int64)

    def work(thread: int) -> None:
        workspace = test.workspace(depth)
        scratch = np.zeros((4, len(workspace.present) + 3), dtype=np.int64)
        for first, last in shares:
            kernel(workspace, scratch, control[thread], first, last, *arguments)

    if brief:
        work(0)
    else:
        _attend(work, control, count, task, clock)
        _READY.add((kernel, type(test)))


def _attend(work: Callable[[int], None], control: Any, count: int, task: str, clock: Clock) -> None:
    def run(thread: int, outcome: Future[None]) -> None:
        try:
            work(thread)
            outcome.set_result(None)
        except BaseException as error:
            outcome.set_exception(error)

    outcomes: list[Future[None]] = [Future() for _ in control]
    watch = _CompileWatch(clock)
    with event.install_listener("numba:compile", watch):
        try:
            # Daemons, so that Ctrl-C need not wait for a compilation.
            for thread, outcome in enumerate(outcomes):
                threading.Thread(target=run, args=(thread, outcome), daemon=True).start()
            while wait(outcomes, timeout=0.05).not_done:
                clock.tick("compiling" if watch.nesting else task, int(control[:, DONE].sum()), count)
        finally:
            control[:, STOP] = 1
    for outcome in outcomes:
        outcome.result()
