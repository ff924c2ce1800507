"""Deadlines, cancellation and progress."""

import logging
import math
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from cilogic.core.errors import CilogicError, InputError, option

Item = TypeVar("Item")


class TimeLimitError(CilogicError):
    """The time limit passed, or the user cancelled, before the work was done."""


class Monitor:
    """Whoever watches long work. This one logs notices and shows no progress; the command line has its own."""

    cancelled = False
    _said: frozenset[str] = frozenset()

    def progress(self, task: str, done: int, total: int | None) -> None:
        """Hear that `done` of `total` steps of `task` are done. Called often."""

    def notice(self, message: str) -> None:
        """Hear something that the user should know now."""
        logging.getLogger("cilogic").warning(message)

    def notice_once(self, message: str, topic: str = "") -> None:
        if (topic or message) not in self._said:
            self._said |= {topic or message}
            self.notice(message)


_LOGGING = Monitor()
_MONITOR = ContextVar("monitor", default=_LOGGING)


@contextmanager
def monitored(monitor: Monitor) -> Iterator[None]:
    """Make the clocks started in this block report to `monitor`."""
    token = _MONITOR.set(monitor)
    try:
        yield
    finally:
        _MONITOR.reset(token)


class Clock:
    """One call's deadline. Long loops call `check` or `tick`, which raise `TimeLimitError` when it is time to stop."""

    def __init__(self, seconds: float | None = None) -> None:
        if seconds is not None and not seconds > 0:
            raise InputError(
                f"{option('time_limit')}: {seconds} is not a positive number of seconds. Use a value such as 60."
            )
        self.deadline = math.inf if seconds is None else time.monotonic() + seconds
        self.monitor = _MONITOR.get()
        self._step: tuple[str, int, int | None] | None = None

    @property
    def remaining(self) -> float:
        return 0.0 if self.monitor.cancelled else max(0.0, self.deadline - time.monotonic())

    def check(self) -> None:
        if self.monitor.cancelled or time.monotonic() >= self.deadline:
            raise TimeLimitError("stopped by Ctrl-C" if self.monitor.cancelled else "the time limit passed")

    def tick(self, task: str, done: int = 0, total: int | None = None) -> None:
        self.monitor.progress(*self._step or (task, done, total))
        self.check()

    def watched(self, items: Iterable[Item]) -> Iterator[Item]:
        """Yield the items, with a `check` before each."""
        for item in items:
            self.check()
            yield item

    @contextmanager
    def step(self, task: str, done: int, total: int | None) -> Iterator[None]:
        """Show the block as one step of `task`, whatever smaller tasks tick inside it."""
        outer, self._step = self._step, (task, done, total)
        try:
            self.tick(task)
            yield
        finally:
            self._step = outer

    @contextmanager
    def at_most(self, seconds: float, quietly: bool = False) -> Iterator[None]:
        """Leave the block after `seconds`. The call's own deadline still raises, unless the block is to end `quietly`."""
        deadline, self.deadline = self.deadline, min(self.deadline, time.monotonic() + seconds)
        try:
            yield
        except TimeLimitError:
            self.deadline = deadline
            if not quietly:
                self.check()
        finally:
            self.deadline = deadline


GRACE = 0.3
"""The seconds for which a loop with no clock may always run, so that a command that is cut short can build its answer."""
_COMMAND = ContextVar[Clock | None]("command", default=None)


@contextmanager
def command_limit(seconds: float | None) -> Iterator[None]:
    """Make `interruptible` loops in this block obey a command's time limit, and Ctrl-C."""
    token = _COMMAND.set(Clock(seconds))
    try:
        yield
    finally:
        _COMMAND.reset(token)


def interruptible(items: Iterable[Item]) -> Iterator[Item]:
    """Yield the items of a loop that no clock reaches, as graphs are built in readers, constructors and properties."""
    clock, due = _COMMAND.get(), time.monotonic() + GRACE
    for item in items:
        if clock and time.monotonic() >= due:
            clock.check()
        yield item
