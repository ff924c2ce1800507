"""Whom an effect is for, and which level of the cause the others are set against."""

from collections.abc import Sequence
from typing import NamedTuple

from cilogic.core.errors import InputError, option, suggestion
from cilogic.core.names import written


class Target(NamedTuple):
    among: str = "all"
    """Or "treated"."""
    baseline: str | None = None
    """By default, the first level."""

    def order(self, cause: str, levels: Sequence[str]) -> list[int]:
        """Return the places of the cause's levels, the baseline's first. A number has none."""
        if self.among == "treated" and len(levels) != 2:
            raise InputError(
                f"{option('among')}: {written(cause)} does not have two levels, so no rows are the treated. Leave it out."
            )
        if self.baseline is None:
            return list(range(len(levels)))
        baseline = str(self.baseline)
        if not levels:
            raise InputError(
                f"{option('baseline')}: {written(cause)} is a number, and has no levels. "
                f"Leave it out, or add {option('categorical', cause)}."
            )
        if baseline not in levels:
            raise InputError(
                f"{option('baseline')}: {written(cause)} has no level {baseline[:60]!r}. {suggestion(baseline, levels)}"
            )
        return sorted(range(len(levels)), key=lambda place: levels[place] != baseline)
