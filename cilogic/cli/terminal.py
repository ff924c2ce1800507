"""Progress and notices on stderr, and Ctrl-C."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import typer

from cilogic.cli.ending import BAD_INPUT, BUG, INTERRUPTED, LIMIT
from cilogic.core.clock import Monitor, TimeLimitError, monitored
from cilogic.core.errors import AT_TERMINAL, InputError, InternalError
from cilogic.core.names import printable


class Terminal(Monitor):
    """Shows progress once work has lasted a second: a bar on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self._due = time.monotonic() + 1
        self._bar: Any = None

    def progress(self, task: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        if not sys.stderr.isatty():
            self._due = now + 10
            self.notice(f"Working: {task}" + (f", {done:,} of {total:,}" if total else f", {done:,}" if done else ""))
            return
        self._due = now + 0.1
        if self._bar is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

            parts = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
            self._bar = Progress(*parts, console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.add_task(task, total=None)
            self._bar.start()
        self._bar.tasks[0].total = total
        self._bar.update(self._bar.task_ids[0], description=task, completed=done)

    def notice(self, message: str) -> None:
        self.clear()
        with suppress(BrokenPipeError):
            print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar, self._due = None, time.monotonic() + 1

    def cancel(self, *_: object) -> None:
        """The first Ctrl-C asks for what is known; a second one ends the process."""
        self.cancelled = True
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def stop(self) -> typer.Exit:
        return typer.Exit(INTERRUPTED if self.cancelled else LIMIT)


@contextmanager
def attended() -> Iterator[Terminal]:
    """Run a command's work with progress and Ctrl-C, and turn cilogic's own errors into messages and exit statuses."""
    terminal = Terminal()
    before = signal.signal(signal.SIGINT, terminal.cancel)
    spelling = AT_TERMINAL.set(True)
    try:
        with monitored(terminal):
            yield terminal
    except (InputError, InternalError) as error:
        terminal.notice(f"Error: {error}")
        raise typer.Exit(BAD_INPUT if isinstance(error, InputError) else BUG) from None
    except TimeLimitError as error:
        terminal.notice(f"Cut short: {error}.")
        raise terminal.stop() from None
    finally:
        terminal.clear()
        AT_TERMINAL.reset(spelling)
        signal.signal(signal.SIGINT, before)
