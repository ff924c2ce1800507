"""How alike the two arms are, before and after weighting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cilogic.core.record import Record
from cilogic.data.table import Table
from cilogic.effects.estimate.adjusted import Adjusted, level_names
from cilogic.numeric.covariance import Floats

BINS = 20
"""Steps of 0.05 show the tails, and still fill with a few hundred rows."""
MOST_LEVELS = 12
"""A covariate with more levels would fill the picture alone, so only those that differ most are kept."""


@dataclass(frozen=True)
class Balance(Record):
    """The difference between the arms in one covariate's mean, in pooled standard deviations."""

    name: str
    """The covariate, or one of its levels, as in `race = black`."""
    before: float
    after: float
    """With each row weighted by its propensity, and without the rows that have no counterpart."""


@dataclass(frozen=True)
class Propensities(Record):
    """A histogram of the chance of being treated, in each arm."""

    edges: tuple[float, ...]
    treated: tuple[int, ...]
    untreated: tuple[int, ...]


def balance_of(table: Table, adjust: Sequence[int], found: Adjusted) -> tuple[Balance, ...]:
    """Return nothing unless the cause has two levels."""
    treated, weights, lines = found.treated, found.weights, list[Balance]()
    if treated is None or weights is None:
        return ()
    signed = np.where(treated, weights, -weights)
    for v in adjust:
        own = []
        for name, column in _columns(table, v, table.values[v, found.used]):
            one, other = column[treated], column[~treated]
            spread = np.sqrt((one.var() + other.var()) / 2)
            if spread > 0:
                own.append(Balance(name, float((one.mean() - other.mean()) / spread), float(signed @ column / spread)))
        lines += own if len(own) <= MOST_LEVELS else sorted(own, key=lambda line: -abs(line.before))[:MOST_LEVELS]
    return tuple(lines)


def _columns(table: Table, v: int, column: Floats) -> Iterator[tuple[str, Floats]]:
    levels = list(zip(level_names(table, v), np.unique(table.values[v]) if table.levels[v] else (), strict=False))
    if not levels:
        yield table.names[v], column
    for name, code in levels[1:] if len(levels) == 2 else levels:
        yield f"{table.names[v]} = {name}", (column == code).astype(float)


def propensities_of(found: Adjusted) -> Propensities | None:
    if found.treated is None or found.propensities is None:
        return None
    edges = np.arange(BINS + 1) / BINS
    arms = (np.histogram(found.propensities[arm], edges)[0].tolist() for arm in (found.treated, ~found.treated))
    return Propensities(tuple(edges.tolist()), *map(tuple, arms))
