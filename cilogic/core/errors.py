"""The user's mistakes, kept apart from ours."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches

from cilogic.core.names import listing, printable

LONGEST_WORD = 200
LONGEST_MESSAGE = 800
AT_TERMINAL = ContextVar("at_terminal", default=False)
"""Whether the call came from the command line, where an option is a flag and not a keyword."""


class CilogicError(Exception):
    """The base of every error that cilogic raises on purpose."""


class InputError(CilogicError, ValueError):
    """Bad input. The message gives the place, the value and the fix."""

    def __str__(self) -> str:
        """Bound the message. The place comes first and the fix last, so what is too long loses its middle."""
        message = "\n".join(map(printable, super().__str__().split("\n")))
        return _abridged(re.sub(r"\S+", lambda word: _abridged(word[0], LONGEST_WORD), message), LONGEST_MESSAGE)


def _abridged(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2 - 1]}…{text[-most // 2 :]}"


class InternalError(CilogicError):
    """An answer failed its own check, which is a bug in cilogic."""

    def __str__(self) -> str:
        return f"a self-check failed: {super().__str__()}. This is a bug in cilogic; please report it with your input."


@contextmanager
def writing_to(place: str) -> Iterator[None]:
    """Name the place in an `OSError`, since the one that a full disk raises names none."""
    try:
        yield
    except OSError as error:
        error.filename = place
        raise


def flag(keyword: str) -> str:
    """Return an option's name on the command line."""
    return f"-{keyword}" if len(keyword) == 1 else f"--{keyword.replace('_', '-')}"


def option(keyword: str, value: str | float | None = None) -> str:
    """Return an option as its user would type it, for an error's message. A switch has the value True.

    >>> option("header_row"), option("scope", "all"), option("latent", True)
    ('`header_row`', 'scope="all"', 'latent=True')

    At the terminal these are `--header-row`, `--scope all` and `--latent`.
    """
    if AT_TERMINAL.get():
        return flag(keyword) if value is None or value is True else f"{flag(keyword)} {value}"
    if value is None:
        return f"`{keyword}`"
    return f"{keyword}={json.dumps(value, ensure_ascii=False) if isinstance(value, str) else value}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the known name closest to `word`, or else lists the names.

    >>> suggestion("smokng", ["Smoking", "Cancer"])
    "Did you mean 'Smoking'?"
    >>> suggestion("", ["Smoking", "Cancer"])
    'Choose from Smoking, Cancer.'
    """
    folded = {name.casefold(): name for name in known}
    target = word.casefold()
    close = get_close_matches(target, folded, n=1) or [name for name in folded if target and name.startswith(target)]
    if close:
        return f"Did you mean {folded[close[0]]!r}?"
    return f"Choose from {listing(folded.values())}." if folded else "None is defined."


def require_choice(keyword: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value that is not one of an option's words."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{option(keyword)}: unknown value {value!r}. Choose from {', '.join(choices)}.")


def require_share(keyword: str, value: float, example: float) -> None:
    """Refuse a value that is not strictly between 0 and 1."""
    if not 0 < value < 1:
        raise InputError(f"{option(keyword)}: {value} is not between 0 and 1. Use a value such as {example}.")


def require_at_least(keyword: str, value: float, least: int) -> None:
    """Refuse a number below `least`."""
    if not value >= least:
        raise InputError(f"{option(keyword)}: {value} is too small. Use {least} or more.")
