"""The level counts of a budget: from the options, or from the input."""

from collections.abc import Iterable, Sequence

from cilogic.core.errors import InputError
from cilogic.core.names import listing
from cilogic.data.table import Table
from cilogic.sources.model import Model

Levels = int | str | Sequence[int]
MOST_VARIABLES = 20_000
MOST_LEVELS = 999_999_999


def stated_levels(levels: Levels | None, variables: int | None) -> list[int]:
    """Return one count for each variable.

    >>> stated_levels("2, 3", None), stated_levels(2, 3)
    ([2, 3], [2, 2, 2])
    """
    if levels is None:
        raise InputError("--levels is missing. Give a discrete input, --levels 2,3,4, or --variables 5 --levels 2.")
    parts = levels.split(",") if isinstance(levels, str) else levels if isinstance(levels, Iterable) else [levels]
    counts = [_count(str(part).strip()) for part in parts]
    size = len(counts) if variables is None else variables
    if size < 2:
        raise InputError(f"A budget needs 2 variables or more, not {size}. Use --levels 2,3,4, or add --variables 5.")
    if size > MOST_VARIABLES:
        raise InputError(f"{size:,} variables is past the limit of {MOST_VARIABLES:,} for a budget. Use fewer.")
    if len(counts) not in (1, size):
        raise InputError(f"--levels: {len(counts)} counts for {size} variables. Give one for each, or one for all.")
    return counts * (size // len(counts))


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 20 and 2 <= int(text) <= MOST_LEVELS):
        raise InputError(
            f"--levels: {text[:20]!r} is no level count. Use whole numbers from 2 to {MOST_LEVELS:,}, as in 2,3,4."
        )
    return int(text)


def input_levels(model: Model, levels: Levels | None, variables: int | None) -> list[int] | None:
    """Return the counts in name order, or None if a variable is continuous."""
    content, size = model.content, len(model.variables)
    if size < 2:
        raise InputError(f"{model.place}: a budget needs 2 variables or more, not {size}. Add a variable.")
    if variables not in (None, size):
        raise InputError(f"--variables {variables}: {model.place} has {size} variables. Leave --variables out.")
    own = getattr(content, "levels", None)
    if own is None and (isinstance(content, Table) or content.kind != "distribution"):
        if levels is None:
            raise InputError(f"{model.place} gives no level counts. Add them, as in --levels 2.")
        stated = dict(zip(model.variables, stated_levels(levels, size), strict=True))
        return [stated[name] for name in content.names]
    if levels is not None:
        raise InputError(f"--levels: {model.place} says itself what values its variables take. Leave --levels out.")
    if own is None or 0 in own:
        return None
    if constant := [name for name, count in zip(content.names, own, strict=True) if count < 2]:
        raise InputError(f"{model.place}: fewer than 2 levels in {listing(constant)}. Remove what never varies.")
    return [int(count) for count in own]
