"""Fisher's z test on normal scores, which no increasing change of a column can alter."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cilogic.data.citests.base import Request
from cilogic.data.citests.fisherz import FisherZ
from cilogic.data.table import Table


class Rank(FisherZ):
    """Its `table` holds the scores, so whatever reads the test's table sees nothing else."""

    name, title = "rank", "rank (normal-score)"
    takes_covariances = False

    def __init__(self, request: Request) -> None:
        super().__init__(request._replace(table=_scored(request.table)))
        self.as_read = request.table

    @staticmethod
    def why_default(table: Table) -> str:
        return ""


def normal_scores(column: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the normal quantile at rank ÷ (n + 1), among the n cells present. Ties share their mean rank.

    >>> normal_scores(np.array([1e9, np.nan, 2, -5, 2])).round(2).tolist()
    [0.84, nan, 0.0, -0.84, 0.0]
    """
    from scipy.special import ndtri

    seen, scores = ~np.isnan(column), np.full(len(column), np.nan)
    _, places, counts = np.unique(column[seen], return_inverse=True, return_counts=True)
    scores[seen] = ndtri((np.cumsum(counts) - (counts - 1) / 2) / (len(places) + 1))[places]
    return scores


def _scored(table: Table) -> Table:
    """Type the numbers afresh, since a change of scale decides whether a column holds integers, and so has levels."""
    values, levels = table.values.copy(), table.levels.copy()
    for v in np.flatnonzero(~table.nominal & ~table.constant):
        values[v] = column = normal_scores(values[v])
        levels[v] = 0 if ((np.nanmin(column) < column) & (column < np.nanmax(column))).any() else 2
    return replace(table, values=values, levels=levels)
