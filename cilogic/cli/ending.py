"""The exit statuses, and how the process ends. Python, Typer and OpenBLAS all fail with 1, which here means "refuted"."""

import atexit
import ctypes
import errno
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import typer

from cilogic.core.names import printable
from cilogic.formats.output import NO_ROOM

REFUTED, BAD_INPUT, LIMIT, INTERRUPTED = 1, 2, 3, 130
BUG, NO_MEMORY, IO_FAILED = 70, 71, 74
"""As in `sysexits.h`: an error of the software, of the operating system, and of input or output."""

MEMORY_IN_OTHER_WORDS = (
    "failed to map segment",
    "cannot map zero-fill",
    "Cannot allocate memory",
    "can't start new thread",
)
"""What the loader of libraries, the system and `threading` say of it, in errors that have no type of their own."""
REPORT_IT = "This is a bug in cilogic; please report it with your input."


def run_to_the_end(program: Callable[[], object]) -> None:
    """Run the program, say in one line why it failed if it did, and have the process exit with the right status."""
    status, message = BUG, ""
    # Registered first, this runs last. It skips the tearing down of libraries, which crashes a thread that is still
    # compiling after Ctrl-C. It skips the flushing of stdout too, so whatever prints there must flush.
    atexit.register(lambda: os._exit(status))
    # After a kill, loky's trackers free its semaphores, and need not warn that they did.
    sys.warnoptions.append("ignore:resource_tracker")
    if sys.platform == "linux":
        _catch_compiled_libraries()
    try:
        program()
    except BaseException as error:
        status, message = outcome_of(error)
    _say(message)


def outcome_of(error: BaseException) -> tuple[int, str]:
    """Return the exit status and the message, if one is needed, for what ended the program."""
    if isinstance(error, SystemExit) and isinstance(error.code, int):
        if error.code != REFUTED or isinstance(error.__context__, typer.Exit):
            return error.code, ""
        # Typer has turned a closed pipe or an EOFError into this.
        *_, error = _chain(error)
    if isinstance(error, KeyboardInterrupt):
        return INTERRUPTED, ""
    if any(map(_is_lack_of_memory, _chain(error))):
        detail = f" ({error})" if isinstance(error, MemoryError) and str(error) else ""
        return NO_MEMORY, f"out of memory{detail}. Allow the command more, or give it less to do at once."
    if isinstance(error, OSError) and error.errno:
        place = f"{error.filename}: " if error.filename else ""
        fix = " Make room, or write elsewhere." if error.errno in NO_ROOM else ""
        return IO_FAILED, f"{place}{error.strerror}.{fix}"
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return BUG, f"{error!r:.300}, at {Path(frame.filename).name}:{frame.lineno}. {REPORT_IT}"


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__context__


def _is_lack_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or any(words in str(error) for words in MEMORY_IN_OTHER_WORDS)


def _say(message: str) -> None:
    if message:
        with suppress(OSError):  # The log may be on the full disk.
            print(f"Error: {printable(message)}", file=sys.stderr)


def _catch_compiled_libraries() -> None:
    """Out of memory, OpenBLAS calls C's `exit(1)`, and Glucose and LLVM call `abort`. Each prints a line first."""
    c = ctypes.CDLL(None)
    c["__cxa_atexit"](c["_exit"], ctypes.c_void_p(NO_MEMORY), None)
    c.signal(signal.SIGABRT, _ON_ABORT)


def _on_abort(_: int) -> None:
    """Python's own handlers run between its instructions, and `abort` never returns to them. Any other crash goes on."""
    if ctypes.get_errno() == errno.ENOMEM:
        os._exit(NO_MEMORY)


_ON_ABORT = ctypes.CFUNCTYPE(None, ctypes.c_int, use_errno=True)(_on_abort)
"""Kept here, since C would not keep it alive."""
