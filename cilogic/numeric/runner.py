"""Runs a compiled loop on all cores, while the calling thread minds the clock."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any

import numba
import numpy as np
from numba.core import event

from cilogic.core.clock import Clock
from cilogic.core.errors import writing_to
from cilogic.numeric.jit import entry_point
from cilogic.numeric.kernels import DONE, STOP

THREADS: int = vars(numba.config)["NUMBA_NUM_THREADS"]
BRIEF_NANOSECONDS = 5e6 if THREADS > 1 else 5e7
"""Work shorter than this runs on the calling thread, once its kernel is in `_READY`. With no second core to gain, the
only use of a thread is to hear the clock."""
_READY: set[object] = set()
COMPILING = "Compiling a faster form of the test for this work. It takes some seconds."


class _CompileWatch(event.Listener):
    """Says that numba is compiling, which it does only when its cache has nothing, and stops the clock meanwhile."""

    def __init__(self, clock: Clock) -> None:
        self.clock, self.nesting, self.left = clock, 0, 0.0

    def on_start(self, event: Any) -> None:
        if not self.nesting:
            self.clock.monitor.notice_once(COMPILING)
            self.left, self.clock.deadline = self.clock.deadline - time.monotonic(), float("inf")
        self.nesting += 1

    def on_end(self, event: Any) -> None:
        self.nesting -= 1
        if not self.nesting:
            self.clock.deadline = time.monotonic() + self.left


class _NotCachedError(Exception):
    pass


class _NoCompiling(event.Listener):
    """Stops this thread from compiling. numba tells its listeners of every thread's work."""

    def __init__(self) -> None:
        self.thread = threading.get_ident()

    def on_start(self, event: Any) -> None:
        if threading.get_ident() == self.thread:
            raise _NotCachedError

    def on_end(self, event: Any) -> None:
        pass


def run_tasks(
    loop: Callable[..., None],
    own: Callable[[], tuple[Any, Any]],
    shared: Sequence[Any],
    tasks: int,
    nanoseconds: float,
    tick: Callable[[int], None],
    clock: Clock,
) -> None:
    """Call `loop(kernel, scratch, control, first, last, *shared)` on ranges of the tasks, with each thread's `own` two.

    Each task runs on one thread, so no answer depends on how many threads there are.
    """
    first_own = own()
    compiled = entry_point(loop, first_own)
    brief = nanoseconds < BRIEF_NANOSECONDS and compiled in _READY
    threads = 1 if brief else min(tasks, THREADS)
    pieces = 1 if threads == 1 else min(tasks, 128 * threads)
    shares = iter([(tasks * piece // pieces, tasks * (piece + 1) // pieces) for piece in range(pieces)])
    # A row for each thread, wide enough to fill its own cache line.
    control = np.zeros((threads, 16), dtype=np.int64)

    def work(thread: int) -> None:
        kernel, scratch = own() if thread else first_own
        for first, last in shares:
            compiled(kernel, scratch, control[thread], first, last, *shared)

    if brief:
        work(0)
    else:
        _attend(work, control, tick, clock)
        _READY.add(compiled)


def compiled_call(function: Callable[..., Any], idle: Sequence[Any], clock: Clock) -> Any:
    """Return a function compiled for arguments like `idle`, with which it must do nothing. Ctrl-C need not wait."""
    compiled = entry_point(function, idle)
    _attend(lambda _: compiled(*idle), np.zeros((1, 2), dtype=np.int64), lambda _: clock.tick("loading", 0, 0), clock)
    return compiled


def is_cached(function: Callable[..., Any], idle: Sequence[Any]) -> bool:
    """Return whether `compiled_call` would have nothing to compile."""
    with suppress(_NotCachedError), event.install_listener("numba:compile", _NoCompiling()):
        entry_point(function, idle)(*idle)
        return True
    return False


def _attend(work: Callable[[int], None], control: Any, tick: Callable[[int], None], clock: Clock) -> None:
    def run(thread: int, outcome: Future[None]) -> None:
        try:
            with writing_to("the cache of compiled code (NUMBA_CACHE_DIR)"):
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
                if watch.nesting:
                    clock.tick("compiling", 0, 0)
                else:
                    tick(int(control[:, DONE].sum()))
        finally:
            control[:, STOP] = 1
    for outcome in outcomes:
        outcome.result()
