"""The settings of a table's rows. A setting is the set of variables that an experiment set, and is empty if none did."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cilogic.data.table import Table

ENOUGH_PASSIVE = 50
"""With fewer passive rows a test has little power, and a larger experiment serves it better."""
ROUNDING = 1e-12
"""A share of a column's size that is left only by the rounding of a mean."""


def settings_of(table: Table) -> NDArray[np.intp]:
    """Return a code for each row's setting. The passive rows, if there are any, have 0."""
    intervened = table.collection.intervened
    if intervened is None:
        return np.zeros(table.rows, dtype=np.intp)
    return np.unique(np.packbits(intervened, axis=0), axis=1, return_inverse=True)[1].ravel()


def one_setting(table: Table) -> Table:
    """Return the passive rows, or those of the commonest setting if the passive ones are too few.

    Every independence of the true graph holds within a setting. Pooled, the setting is a hidden common cause.
    """
    intervened = table.collection.intervened
    if intervened is None:
        return table
    is_set, settings = np.asarray(intervened.any(axis=0)), settings_of(table)
    if np.count_nonzero(~is_set) >= ENOUGH_PASSIVE:
        return table.without(is_set)
    return table.without(settings != np.bincount(settings).argmax())


def centred(table: Table) -> Table:
    """Return the table less each setting's own means."""
    values, settings = table.values.copy(), settings_of(table)
    for column in values:
        seen, size = ~np.isnan(column), np.nanmax(np.abs(column))
        column -= (np.bincount(settings, np.nan_to_num(column)) / np.bincount(settings, seen).clip(1))[settings]
        column[np.abs(column) < ROUNDING * size] = 0
    return replace(table, values=values, levels=np.zeros_like(table.levels)).with_rows(np.arange(table.rows))


def cost_of_centring(table: Table, intervened: NDArray[np.bool_]) -> float:
    """Return how much the BIC of the graph with no edges rises if each setting has means of its own."""
    cost, settings = 0.0, settings_of(table)
    for before, after, own in zip(table.values, centred(table).values, ~intervened, strict=True):
        rows = own & ~np.isnan(before)
        if rows.any() and np.ptp(before[rows]):
            share = max(after[rows].var() / before[rows].var(), ROUNDING)
            cost += own.sum() * math.log(share) + (len(np.unique(settings[rows])) - 1) * math.log(own.sum())
    return float(cost)
