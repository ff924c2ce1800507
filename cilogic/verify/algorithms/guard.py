"""Calls a user's code so that it can neither outlast the clock nor write to standard output."""

import ctypes
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, redirect_stdout
from contextvars import copy_context
from pathlib import Path
from threading import Thread
from typing import TypeVar

from cilogic.core.clock import Clock
from cilogic.core.errors import CilogicError
from cilogic.core.names import printable

Value = TypeVar("Value")

PATIENCE = 0.05
"""The seconds between looks at the clock, so that Ctrl-C seems immediate."""
LOOKS_BEFORE_NOTICE = 200
"""Ten seconds, which is a thousand times what a run on a few variables should take."""
LONGEST_MESSAGE = 200
"""Two lines of a terminal."""
PACKAGE = Path(__file__).parents[2]


class CodeError(CilogicError):
    """The user's code raised an exception. The message names it, and its line."""


def guarded(code: Callable[[], Value], file: str | None, task: str, clock: Clock) -> Value:
    """Call `code` in a thread, which is given up when the clock runs out. What it prints goes to standard error.

    An exception is placed at its last line in `file`, since a line deep in a library would not help the author.
    """
    outcome = Future[Value]()

    def call() -> None:
        try:
            outcome.set_result(code())
        except MemoryError as error:  # That is no property of the code.
            outcome.set_exception(error)
        except BaseException as error:
            outcome.set_exception(CodeError(_described(error, file)))

    clock.check()
    thread, looks = Thread(target=copy_context().run, args=(call,), daemon=True), 0
    with _stdout_to_stderr():
        try:
            thread.start()
            thread.join(PATIENCE)
            while not outcome.done():
                clock.check()
                looks += 1
                if looks == LOOKS_BEFORE_NOTICE:
                    clock.monitor.notice_once(f"{task} is taking long. Ctrl-C stops it.")
                thread.join(PATIENCE)
        finally:
            if not outcome.done():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
                )
                thread.join(PATIENCE)
    return outcome.result()


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """The descriptor moves too, for compiled libraries and child processes."""
    stdout = sys.stdout
    stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


def _described(error: BaseException, file: str | None) -> str:
    # Unlike `str(error)`, this cannot raise.
    message = str(traceback.TracebackException.from_exception(error, lookup_lines=False))
    kind, lines = type(error).__name__, message.strip().splitlines()
    text = f"{kind}: {lines[0][:LONGEST_MESSAGE]}" if lines else kind
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    foreign = [place for place in places if not Path(place[0]).is_relative_to(PACKAGE)]
    own = [place for place in foreign if place[0] == file] or foreign[:1]
    return printable(f"{text}, at {Path(own[-1][0]).name}:{own[-1][1]}" if own else text)
