"""Fisher's z test on normal scores, which no increasing change of a column can alter."""

from dataclasses import replace

import numpy as np

from cilogic.data.citests.base import Request
from cilogic.data.citests.fisherz import FisherZ
from cilogic.data.table import Table
from cilogic.data.treatment.skew import normal_scores


class Rank(FisherZ):
    """Its `table` holds the scores, so whatever reads the test's table sees nothing else."""

    name, title = "rank", "rank (normal-score)"
    takes_covariances, allowance = False, "discount"

    def __init__(self, request: Request) -> None:
        super().__init__(request._replace(treatment=replace(request.treatment, table=_scored(request.table))))

    @staticmethod
    def why_default(table: Table) -> str:
        return ""


def _scored(table: Table) -> Table:
    """Type the numbers afresh, since a change of scale decides whether a column holds integers, and so has levels."""
    values, levels = table.values.copy(), table.levels.copy()
    for v in np.flatnonzero(~table.nominal & ~table.constant):
        values[v] = column = normal_scores(values[v])
        levels[v] = 0 if ((np.nanmin(column) < column) & (column < np.nanmax(column))).any() else 2
    return replace(table, values=values, levels=levels)
