"""The samples that the tests need, and what an expert saves. Samples and chances of error are natural logarithms."""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.planning.bound.equation5 import SummedErrors, corollary_weight, log_rate, total_weight
from cilogic.planning.bound.expertise import weights_saved
from cilogic.planning.bound.logarithms import as_log10, log_sum, share_of
from cilogic.planning.bound.purchase import Candidate, best_purchase
from cilogic.planning.bound.settled import settled_by
from cilogic.planning.bound.workload import Batch, Kind, Regime, Workload
from cilogic.sources.knowledge import Knowledge, Quote


class Group(NamedTuple):
    """The tests of one kind of pair in one regime, with their part of α."""

    kind: Kind
    regime: Regime
    tests: int
    share: float
    alpha: float
    alpha0: float


class Worth(NamedTuple):
    """What some lines save of the samples needed `before`: together, and each with its own samples and share."""

    before: float
    saved: float
    share: float
    lines: list[tuple[Quote, float, float]]


class Spending(NamedTuple):
    """The best questions under a cost limit."""

    worth: Worth
    cost: float
    optimal: bool
    after: float
    """The samples that are still needed once they are answered."""


class Plan:
    """The bounds for a chance of error of `alpha`, with the paper's C′ as `constant`.

    >>> round(math.exp(Plan(Workload([2, 2], 0.1, Clock()), Knowledge(), 0.05, 1).equation5))
    1593995
    """

    def __init__(self, workload: Workload, knowledge: Knowledge, alpha: float, constant: float) -> None:
        self.workload, self._knowledge, self._alpha = workload, knowledge, alpha
        self._settled = settled_by(knowledge, len(workload.levels))
        self._left = workload.left(self._settled)
        self._weight, self._errors = total_weight(self._left), SummedErrors(self._left, constant)
        self._rate = log_rate(constant)
        self._scale = self._rate - math.log(alpha)
        self.equation5 = self._scale + self._weight
        self.guaranteed = self._errors.least_rows(alpha)

    def corollary(self) -> tuple[float, tuple[int, ...]] | None:
        """Return the closed-form bound, and the numbers of the corollaries that give it."""
        closed = corollary_weight(self.workload, self._settled)
        return None if closed is None else (self._scale + closed[1], closed[0])

    def errors(self, rows: int) -> tuple[float, float]:
        """Return the chance of error with so many rows: by Equation (5), and as guaranteed."""
        return self._rate + self._weight - math.log(rows), self._errors.at(math.log(rows))

    def allocation(self) -> list[Group]:
        batches: dict[tuple[Kind, Regime], list[Batch]] = defaultdict(list)
        for batch in self._left:
            batches[batch.kind, batch.regime].append(batch)
        unit, groups = math.log(self._alpha) - self._weight, []
        for (kind, regime), alike in sorted(batches.items()):
            weight, tests = total_weight(alike), sum(batch.tests for batch in alike)
            first = -2 * self.workload.sets(kind, self._settled.most).log_e
            groups.append(Group(kind, regime, tests, share_of(weight, self._weight), unit + weight, unit + first))
        return groups

    def expertise(self) -> Worth | None:
        weights = weights_saved(self.workload, self._knowledge, self._settled)
        if not weights:
            return None
        whole = self.workload.weight_up_to(len(self.workload.levels) - 2)
        return self._worth(sorted(weights.items(), key=lambda line: -line[1]), whole)

    def purchase(self, candidates: Sequence[Candidate], limit: float) -> Spending:
        chosen, optimal, settled = best_purchase(self.workload, self._settled, candidates, Fraction(str(limit)))
        worth = self._worth([(candidates[index].quote, weight) for index, weight in chosen.items()], self._weight)
        cost = float(sum(candidates[index].cost for index in chosen))
        return Spending(worth, cost, optimal, self._scale + total_weight(self.workload.left(settled)))

    def _worth(self, weights: Sequence[tuple[Quote, float]], whole: float) -> Worth:
        saved = log_sum(weight for _, weight in weights)
        lines = [(quote, self._scale + weight, share_of(weight, whole)) for quote, weight in weights]
        return Worth(self._scale + whole, self._scale + saved, share_of(saved, whole), lines)


def log10_error_of_one_row(levels: Sequence[int], epsilon: float, knowledge: Knowledge, clock: Clock) -> float | None:
    """Return log10 of the α that Equation (5) gives for one row, or None if no test is left. α falls as 1/rows."""
    left = Workload(levels, epsilon, clock).left(settled_by(knowledge, len(levels)))
    return as_log10(log_rate(1) + total_weight(left))
