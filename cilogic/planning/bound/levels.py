"""The level counts of a budget: from the options, or from the input."""

from collections.abc import Iterable

from cilogic.core.errors import InputError, option
from cilogic.core.names import listing
from cilogic.data.table import Table
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.model import Model

Counts = int | str | Iterable[int]
"""One whole number or several, which may be written as "2,3,4"."""
MOST_VARIABLES = 20_000
"""The number of tests is kept exactly, and has some 6,000 digits by then."""
MOST_LEVELS = 999_999_999
"""More levels than any table has rows."""


def words_of(counts: Counts) -> list[str]:
    if isinstance(counts, str):
        return [word.strip() for word in counts.split(",")]
    return list(map(str, counts)) if isinstance(counts, Iterable) else [str(counts)]


def stated_levels(levels: Counts | None, variables: int | None) -> list[int]:
    """Return one count for each variable.

    >>> stated_levels("2, 3", None), stated_levels(2, 3)
    ([2, 3], [2, 2, 2])
    """
    if levels is None:
        raise InputError(
            f"{option('levels')} is missing. Give a discrete input, {option('levels', '2,3,4')}, "
            f"or {option('variables', 5)} with {option('levels', 2)}."
        )
    counts = [_count(word) for word in words_of(levels)]
    size = len(counts) if variables is None else variables
    if size < 2:
        raise InputError(
            f"A budget needs 2 variables or more, not {size}. "
            f"Use {option('levels', '2,3,4')}, or add {option('variables', 5)}."
        )
    if size > MOST_VARIABLES:
        raise InputError(f"{size:,} variables is past the limit of {MOST_VARIABLES:,} for a budget. Use fewer.")
    if len(counts) not in (1, size):
        raise InputError(
            f"{option('levels')}: {len(counts)} counts for {size} variables. Give one for each, or one for all."
        )
    return counts * (size // len(counts))


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 20 and 2 <= int(text) <= MOST_LEVELS):
        raise InputError(
            f"{option('levels')}: {text[:20]!r} is no level count. "
            f"Use whole numbers from 2 to {MOST_LEVELS:,}, as in 2,3,4."
        )
    return int(text)


def input_levels(model: Model, levels: Counts | None, variables: int | None) -> list[int] | None:
    """Return the counts in name order, or None if a variable is continuous."""
    content, size = model.content, len(model.variables)
    if size < 2:
        raise InputError(f"{model.place}: a budget needs 2 variables or more, not {size}. Add a variable.")
    if variables not in (None, size):
        raise InputError(
            f"{option('variables', variables)}: {model.place} has {size} variables. Leave {option('variables')} out."
        )
    if not isinstance(content, Table | Distribution):
        if levels is None:
            raise InputError(f"{model.place} gives no level counts. Add them, as in {option('levels', 2)}.")
        stated = dict(zip(model.variables, stated_levels(levels, size), strict=True))
        return [stated[name] for name in content.names]
    if levels is not None:
        raise InputError(
            f"{option('levels')}: {model.place} says itself what values its variables take. Leave {option('levels')} out."
        )
    own = content.levels
    if 0 in own:
        return None
    if constant := [name for name, count in zip(content.names, own, strict=True) if count < 2]:
        raise InputError(f"{model.place}: fewer than 2 levels in {listing(constant)}. Remove what never varies.")
    return [int(count) for count in own]
