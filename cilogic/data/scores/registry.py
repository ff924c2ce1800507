"""Which score suits which test."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.data.citests.base import CITest, Request
from cilogic.data.citests.fisherz import FisherZ
from cilogic.data.scores.base import Score
from cilogic.data.scores.counts import Counts
from cilogic.data.scores.linear import DegenerateGaussian, Linear
from cilogic.data.scores.own_rows import OwnRows
from cilogic.data.treatment.pipeline import Treatment

SCORES: Mapping[str, type[Score]] = {
    "fisherz": Linear,
    "rank": Linear,
    "mixed": DegenerateGaussian,
    "g2": Counts,
    "chi2": Counts,
    "canonne": Counts,
}
"""By the name of a test, the score that sees what it sees. Under any other test, graphs are judged by tests alone."""


def score_for(test: CITest, penalty: float, rng: np.random.Generator, clock: Clock) -> Score:
    """Return the score of the table of a test that has one."""
    score = SCORES[test.name](test, penalty, rng, clock)
    if (intervened := test.table.collection.intervened) is not None:
        left_out, part_of = np.unique(intervened, axis=0, return_inverse=True)
        parts = [
            type(score)(_without(test, rows), penalty, rng, clock) if rows.any() else score
            for rows in clock.watched(left_out)
        ]
        score = OwnRows(score, parts, part_of.ravel(), ~left_out)
    for (a, b), surcharge in test.treatment.surcharges.items():
        score.prices[[a, b], [b, a]] += surcharge
    return score


def _without(test: CITest, rows: NDArray[np.bool_]) -> CITest:
    """Return the test on the other rows. The columns stay as the whole table has them, so ranks are not taken anew."""
    table, kind = test.table.without(rows), FisherZ if isinstance(test, FisherZ) else type(test)
    return kind(Request(Treatment(table, table), "", True, test.alpha or 1.0, test.epsilon, table.rows))
