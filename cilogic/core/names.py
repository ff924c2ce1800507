"""Variables' names: their order, and how they are written."""

import json
import re
from collections.abc import Iterable

KEYWORDS = frozenset(
    {"variables", "graph", "markov", "not", "otherwise", "table", "require", "forbid", "tiers", "max", "conditioning"}
)
LAG = r"\[t-([1-9][0-9]{0,8})\]"
"""What follows a variable's name to make that of its past."""


def in_name_order(names: Iterable[str]) -> tuple[str, ...]:
    """Sort names, with numbers by value. All work runs in this order, so the order of columns changes no answer.

    >>> in_name_order(["X10", "X2", "A"])
    ('A', 'X2', 'X10')
    """
    return tuple(sorted(names, key=lambda name: (re.sub(r"[0-9]+", lambda run: run[0].zfill(20), name), name)))


def split_lag(name: str) -> tuple[str, int]:
    """Return the variable that a name is a step of, and how many steps back it lies.

    >>> split_lag("rain[t-2]"), split_lag("rain")
    (('rain', 2), ('rain', 0))
    """
    match = re.fullmatch(rf"(.+){LAG}", name, re.DOTALL)
    return (match[1], int(match[2])) if match else (name, 0)


def printable(text: str) -> str:
    """Escape whatever a terminal would obey rather than show."""
    return text if text.isprintable() else "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)


def written(name: str) -> str:
    """Return a name as a model file writes it: bare where it can be, else as a JSON string.

    >>> print(written("höhe"), written("a,b"), written("graph"), written("X[t-1]"))
    höhe "a,b" "graph" X[t-1]
    """
    if re.fullmatch(rf"[\w.]+(?:{LAG})?", name) and name.lower() not in KEYWORDS:
        return name
    return printable(json.dumps(name, ensure_ascii=False))


def listing(names: Iterable[str], most: int = 12) -> str:
    """Join names with commas, and count those past `most`."""
    every = list(names)
    rest = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(map(written, every[:most])) + rest


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Return a number with its noun.

    >>> counted(1, "edge"), counted(8782, "class", "classes")
    ('1 edge', '8,782 classes')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
