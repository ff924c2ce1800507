"""Runs numbered trials here, in several processes, or on a dask cluster. A trial's number alone sets its random draws."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pickle import PicklingError
from typing import Annotated, Any, NamedTuple, TypeVar

from cilogic.core.children import end_with
from cilogic.core.clock import Clock, Monitor, monitored
from cilogic.core.errors import InputError, option, require_at_least
from cilogic.core.options import Help, Options

Outcome = TypeVar("Outcome")
Trial = Callable[[int, Clock], Outcome]

MOST_IN_A_BATCH = 25
"""Enough trials to outweigh the cost of sending them, and few enough that a time limit loses little."""
FEWEST_BATCHES = 32
"""Batches shrink until there are so many, so that no worker idles while another finishes a long one."""
MOST_BATCHES_SENT = 1000
"""Each waiting batch holds a copy of the trial, so this bounds the memory."""
SECONDS_TO_CONNECT = 5
"""A live scheduler answers well within this, and a mistyped address should fail soon."""
ONE_THREAD = dict.fromkeys(("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
"""The processes already fill the cores."""
NO_DUMP = {"PYTHONFAULTHANDLER": ""}
"""Or loky prints the stack of a worker whose solver aborts for want of memory."""
SAME_HASHES = {"PYTHONHASHSEED": "0"}
"""So that a user's algorithm goes through a set of names in the same order in every worker."""


class Pool(NamedTuple):
    start: Callable[[Callable[[Clock], Any]], Future[Any]]
    width: Callable[[], int]
    """How many tasks can run at once. A cluster's workers come and go."""


@dataclass(frozen=True, kw_only=True)
class Workers(Options):
    jobs: Annotated[int, Help("The number of processes.", "J")] = 1
    scheduler: Annotated[str | None, Help("Run on this dask cluster.", "ADDRESS")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_at_least("jobs", self.jobs, 1)
        if self.scheduler is not None and self.jobs != 1:
            raise InputError(
                f"{option('jobs')}: with {option('scheduler')}, the cluster's workers run the trials. "
                "Leave one of the two out."
            )

    def run(self, trial: Trial[Outcome], count: int, task: str, clock: Clock, heavy: bool = False) -> Iterator[Outcome]:
        """Yield the outcomes of trials 0 to `count` − 1 in order, so that a time limit cannot favour the quick ones.

        A `heavy` trial has steps too long to hear the clock, so even one job runs it in a process that can be ended.
        """
        if self.jobs == 1 and self.scheduler is None and not heavy:
            for number in range(count):
                with clock.step(task, number, count):
                    outcome = trial(number, clock)
                yield outcome
            return
        size = 1 if heavy else max(1, min(MOST_IN_A_BATCH, count // FEWEST_BATCHES))
        starts, sent = deque(range(0, count, size)), deque[Future[list[Outcome]]]()
        with self._executor(clock) as (executor, _):
            for done in range(0, count, size):
                while not (sent and sent[0].done()):
                    clock.tick(task, done, count)
                    if starts and len(sent) < MOST_BATCHES_SENT:
                        start = starts.popleft()
                        numbers = range(start, min(start + size, count))
                        sent.append(executor.submit(partial(_batch, trial), numbers, clock.remaining))
                    else:
                        wait([sent[0]], timeout=0.1)
                yield from sent.popleft().result()

    @contextmanager
    def pool(self, clock: Clock) -> Iterator[Pool]:
        """Lend the workers to a caller that chooses each task by the outcomes so far."""
        if self.jobs == 1 and self.scheduler is None:
            yield Pool(lambda task: _finished(task(clock)), lambda: 1)
            return
        with self._executor(clock) as (executor, width):
            yield Pool(lambda task: executor.submit(partial(_alone, task), clock.remaining), width)

    @contextmanager
    def _executor(self, clock: Clock) -> Iterator[tuple[Executor, Callable[[], int]]]:
        if self.scheduler is not None:
            with _cluster(self.scheduler, clock) as cluster:
                yield cluster
            return
        # loky starts clean processes without running the caller's script again.
        from loky import ProcessPoolExecutor

        processes = min(self.jobs, 4 * (os.cpu_count() or 1))
        env = ONE_THREAD | NO_DUMP | SAME_HASHES
        pool = ProcessPoolExecutor(processes, env=env, initializer=end_with, initargs=(os.getpid(),))
        try:
            yield pool, lambda: processes
        except PicklingError as error:
            raise InputError(
                f"{option('jobs')}: your function holds something that cannot be sent to another process, such as an "
                f"open file or a lock. Make that inside the function, or leave {option('jobs')} out."
            ) from error
        except BrokenExecutor as error:
            clock.check()
            raise MemoryError("a worker process was ended, most likely for want of memory") from error
        finally:
            # This fails every waiting batch. None may have been cancelled, or loky stops before it ends the workers.
            pool.shutdown(kill_workers=True)


class _Silent(Monitor):
    def notice(self, message: str) -> None:
        """A worker has nobody to tell."""


def _alone(task: Callable[[Clock], Outcome], seconds: float) -> Outcome:
    with monitored(_Silent()):
        clock = Clock(max(seconds, 1e-9))
    return task(clock)


def _batch(trial: Trial[Outcome], numbers: range, seconds: float) -> list[Outcome]:
    return _alone(lambda clock: [trial(number, clock) for number in numbers], seconds)


def _finished(outcome: Outcome) -> Future[Outcome]:
    future = Future[Outcome]()
    future.set_result(outcome)
    return future


@contextmanager
def _cluster(address: str, clock: Clock) -> Iterator[tuple[Executor, Callable[[], int]]]:
    """The scheduler gives a lost worker's batches to another."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            f"{option('scheduler')}: dask is not installed. Run `pip install '.[dask]'` in cilogic's folder."
        ) from None
    try:
        client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"{option('scheduler')}: nothing answers at {address}. "
            "Start one with `dask scheduler`, and use the address that it prints."
        ) from None
    with client:
        if not client.nthreads():
            clock.monitor.notice(f"The scheduler has no workers yet. Start one with `dask worker {address}`.")
        executor = client.get_executor(pure=False)
        try:
            yield executor, lambda: max(1, sum(client.nthreads().values()))
        finally:
            executor.shutdown(wait=False)
