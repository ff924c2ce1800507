"""Which score suits which test."""

from collections.abc import Mapping

import numpy as np

from cilogic.core.clock import Clock
from cilogic.data.citests.base import CITest
from cilogic.data.scores.base import Score
from cilogic.data.scores.counts import Counts
from cilogic.data.scores.linear import DegenerateGaussian, Linear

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
    for (a, b), surcharge in test.treatment.surcharges.items():
        score.prices[[a, b], [b, a]] += surcharge
    return score
