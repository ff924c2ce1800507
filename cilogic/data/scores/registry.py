"""Which score suits which test."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

import numpy as np

from cilogic.core.clock import Clock
from cilogic.data.citests.base import CITest, Request
from cilogic.data.citests.fisherz import FisherZ
from cilogic.data.experiments import centred, cost_of_centring
from cilogic.data.scores.base import Score
from cilogic.data.scores.counts import Counts
from cilogic.data.scores.linear import DegenerateGaussian, Linear
from cilogic.data.scores.own_rows import OwnRows
from cilogic.data.table import Table

SCORES: Mapping[str, type[Score]] = {
    "fisherz": Linear,
    "rank": Linear,
    "mixed": DegenerateGaussian,
    "g2": Counts,
    "chi2": Counts,
    "canonne": Counts,
}
"""By the name of a test, the score that sees what it sees. Under any other test, graphs are judged by tests alone."""
LEAST_BATCH = 10
"""The rows of an average setting. With fewer, its own means would use up too many of them."""


def score_for(test: CITest, penalty: float, rng: np.random.Generator, clock: Clock) -> Score:
    """Return the score of the table of a test that has one."""
    score = SCORES[test.name](test, penalty, rng, clock)
    if (intervened := test.table.collection.intervened) is not None:
        left_out, part_of = np.unique(intervened, axis=0, return_inverse=True)
        parts = [
            type(score)(_on(test.table.without(rows), test), penalty, rng, clock) if rows.any() else score
            for rows in clock.watched(left_out)
        ]
        score = OwnRows(score, parts, part_of.ravel(), ~left_out)
    for (a, b), surcharge in test.treatment.surcharges.items():
        score.prices[[a, b], [b, a]] += surcharge
    return score


def batched_score(score: Score, test: CITest, rng: np.random.Generator, clock: Clock) -> OwnRows | None:
    """Return the rival score of numbers, in which each experiment has means of its own, as a batch may."""
    table = test.table
    if not (isinstance(score, OwnRows) and isinstance(test, FisherZ)) or table.collection.intervened is None:
        return None
    if not 1 < len(table.collection.targets) <= table.rows / LEAST_BATCH:
        return None
    rival = cast(OwnRows, score_for(_on(centred(table), test), score.penalty, rng, clock))
    rival.batch_cost = cost_of_centring(table, table.collection.intervened)
    return rival


def _on(table: Table, test: CITest) -> CITest:
    """Return the test on another form of its table. Ranks are not taken anew."""
    kind = FisherZ if isinstance(test, FisherZ) else type(test)
    return kind(Request(replace(test.treatment, table=table), "", True, test.alpha or 1.0, test.epsilon, table.rows))
