"""The settings of a table's rows. A setting is the set of variables that an experiment set, and is empty if none did."""

import numpy as np
from numpy.typing import NDArray

from cilogic.data.table import Table

ENOUGH_PASSIVE = 50
"""With fewer passive rows a test has little power, and a larger experiment serves it better."""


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
    is_set, settings = intervened.any(axis=0), settings_of(table)
    if np.count_nonzero(~is_set) >= ENOUGH_PASSIVE:
        return table.without(is_set)
    return table.without(settings != np.bincount(settings).argmax())
