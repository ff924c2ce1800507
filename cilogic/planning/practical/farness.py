"""Assumption 1 of Wadhwa and Dong: each dependence is more than ε from independence, in total variation."""

from itertools import islice
from typing import Literal

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.facts import Statement, all_statements
from cilogic.planning.practical.strengths import Outcomes
from cilogic.sources.distributions.discrete import DiscreteDistribution

Farness = Literal["holds", "fails", "undecided"]
MOST_STATEMENTS = 5_000
"""Enough for every statement on 9 variables."""
MOST_CELLS = 1 << 22
"""The tables of one statement are held whole, in several copies of 32 MiB each."""
MOST_WORK = 20_000_000
"""Statements times outcomes: seconds of work, for what is only a remark on the budget."""
ROUNDING = 1e-12
"""A distance that equals ε must not fall to either side by the error of floats."""


def distance_bounds(outcomes: Outcomes, claim: Statement) -> tuple[float, float]:
    """Bound the total variation distance to the nearest distribution in which the statement is true.

    The product of the conditional margins is one such, and is at most 4 times as far as the nearest. Also each stratum
    must come to have rank 1, and making a 2×2 block singular changes its cells by at least |determinant|/largest cell.
    """
    z, x, y = outcomes.cells(claim.given), outcomes.codes[claim.x], outcomes.codes[claim.y]
    strata, height, width = int(z.max()) + 1, int(x.max()) + 1, int(y.max()) + 1
    if strata * height * width > MOST_CELLS:
        return 0.0, 1.0
    flat = np.bincount((z * height + x) * width + y, outcomes.chances, strata * height * width)
    tables = flat.reshape(strata, height, width)
    totals = np.maximum(tables.sum(axis=(1, 2), keepdims=True), np.finfo(float).tiny)
    upper = float(np.abs(tables - tables.sum(2, keepdims=True) * tables.sum(1, keepdims=True) / totals).sum()) / 2
    each = np.arange(strata)
    row, column = np.divmod(flat.reshape(strata, -1).argmax(axis=1), width)
    largest = np.maximum(tables[each, row, column], np.finfo(float).tiny)[:, None, None]
    residue = tables - tables[each, :, column][:, :, None] * tables[each, row][:, None, :] / largest
    return max(upper / 4, float(np.abs(residue).max(axis=(1, 2)).sum()) / 2), upper


def assumption_1(model: DiscreteDistribution, outcomes: Outcomes, epsilon: float, clock: Clock) -> Farness:
    """Decide by the bounds. On a model too large to go through, it can only fail or stay undecided."""
    claims, all_far = all_statements(range(len(model.names))), True
    for done, claim in enumerate(islice(claims, min(MOST_STATEMENTS, MOST_WORK // len(outcomes.chances)))):
        clock.tick("checking Assumption 1", done)
        if not model.independent(claim):
            lower, upper = distance_bounds(outcomes, claim)
            if upper < epsilon - ROUNDING:
                return "fails"
            all_far = all_far and lower > epsilon + ROUNDING
    return "holds" if all_far and next(claims, None) is None else "undecided"
