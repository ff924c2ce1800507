"""How large a dependence may be that a test did not find."""

import math
from statistics import NormalDist

import numpy as np

from cilogic.core.facts import Statement
from cilogic.data.citests.contingency import Categorical
from cilogic.data.citests.fisherz import FisherZ
from cilogic.data.dependence.worth import design_effect
from cilogic.sources.data import DataSource
from cilogic.sources.expert import without_expert
from cilogic.sources.source import Source

TAIL = 0.025
"""The bound is the far end of a 95% interval."""


def dependence_bound(source: Source, claim: Statement) -> float | None:
    """Return an upper confidence bound on the size of the partial correlation, or for categories on Cohen's w.

    The two agree on a 2 × 2 table. Other tests have no such scale, and give None.
    """
    source = without_expert(source)
    test = source.test if isinstance(source, DataSource) else None
    if isinstance(test, FisherZ):
        table = test.table
        rows = table.rows
        if table.incomplete.any():
            rows = int((~np.isnan(table.values[[claim.x, claim.y, *claim.given]])).all(axis=0).sum())
        spare = max(1, int(rows / design_effect(table, claim.x, claim.y)) - len(claim.given) - 3)
        return math.tanh((test.score(*claim) - NormalDist().inv_cdf(TAIL)) / math.sqrt(spare))
    return _of_categories(test, claim) if isinstance(test, Categorical) else None


def _of_categories(test: Categorical, claim: Statement) -> float:
    """Pearson's statistic follows a χ² law whose non-centrality is the number of rows times w²."""
    from scipy.special import chndtrinc

    stratum, observed, across, down, total = test.cells(*claim)
    effect = design_effect(test.table, claim.x, claim.y)
    heights, widths = (np.bincount(stratum, observed / margin).round() for margin in (across, down))
    freedom = max(1, (heights - 1) @ (widths - 1))
    statistic = observed @ (observed * total / (across * down) - 1) / effect
    # A statistic that is low by chance would give an empty interval, so it counts as its mean under independence.
    return math.sqrt(chndtrinc(max(statistic, freedom), freedom, TAIL) * effect / observed.sum())
