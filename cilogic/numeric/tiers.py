"""Runs a kernel as plain Python until its compiled form is worth the wait. This file loads no numba."""

import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from cilogic.core.clock import Clock

LOAD_SECONDS = 1.5
"""Plain work that pays for importing numba and looking in its cache, even if that is often empty."""
COMPILE_SECONDS = 4.0
"""Plain work that pays for compiling. That takes about twice as long, but serves every later run too."""


def viewed(value: Any) -> Any:
    """Return a kernel's data in the form that plain Python reads fastest. It shares their memory.

    A matrix becomes a list of rows, so the kernel must write `[a][b]`. A NamedTuple may give its own form, by `plain`.
    """
    if isinstance(value, np.ndarray):
        return value.data if value.ndim == 1 else [viewed(row) for row in value]
    if isinstance(value, tuple):
        return value.plain() if hasattr(value, "plain") else type(value)(*map(viewed, value))
    return value


class Tiers:
    """Chooses the form of a kernel that works in turns. Both forms must take the same steps, since time decides."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.use_compiled = function, False
        self.spent = 0.0
        """CPU seconds of plain work in this process, so that many small jobs count as one large one."""
        self._has_looked = False

    def plain(self, *arguments: Any) -> Any:
        start = time.thread_time()
        outcome = self.function(*arguments)
        self.spent += time.thread_time() - start
        return outcome

    def expect(self, seconds: float, idle: Sequence[Any], clock: Clock) -> None:
        """Choose again, with so much more plain work to come. `idle` is as for `runner.compiled_call`."""
        # Compiling stops the clock, so a time limit that the compiled form would meet is met with an empty cache too.
        if self.spent + seconds >= COMPILE_SECONDS or seconds > clock.remaining:
            self.use_compiled = True
        elif self.spent + seconds >= LOAD_SECONDS and not self._has_looked:
            from cilogic.numeric.runner import is_cached

            self.use_compiled, self._has_looked = is_cached(self.function, idle), True


@cache
def tiers_of(function: Callable[..., Any], kind: type) -> Tiers:
    """Return this process's choice for a function, on kernels of one class."""
    return Tiers(function)
