"""The samples that the tests need, and what an expert saves. Weights and chances of error are natural logarithms."""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from cilogic.core.clock import Clock
from cilogic.planning.bound.equation5 import SummedErrors, corollary_weight, log_rate, total_weight
from cilogic.planning.bound.logarithms import LN_10, as_log10, log_less, log_sum, share_of
from cilogic.planning.bound.purchase import Candidate, best_purchase
from cilogic.planning.bound.record import (
    Allocation,
    Bought,
    Confidence,
    Corollary,
    Expertise,
    Questions,
    Samples,
    Saving,
)
from cilogic.planning.bound.settled import Settled, settled_by
from cilogic.planning.bound.workload import Batch, Kind, Regime, Workload
from cilogic.sources.knowledge import Knowledge, Quote


class Plan:
    """The bounds for a chance of error of `alpha`, with the paper's C′ as `constant`.

    >>> round(Plan(Workload([2, 2], 0.1, Clock()), Knowledge(), 0.05, 1).equation5.samples)
    1593995
    """

    def __init__(self, workload: Workload, knowledge: Knowledge, alpha: float, constant: float) -> None:
        self.workload, self._knowledge, self._alpha = workload, knowledge, alpha
        self._settled = settled_by(knowledge, len(workload.levels))
        self._left = workload.left(self._settled)
        self._weight, self._errors = total_weight(self._left), SummedErrors(self._left, constant)
        self._rate = log_rate(constant)
        self._scale = self._rate - math.log(alpha)
        least = self._errors.least_rows(alpha)
        self.equation5, self.guaranteed = self._samples(self._weight), Samples(*_figure(least))
        self.equation5_suffices = self._scale + self._weight >= least

    def corollary(self) -> Corollary | None:
        closed = corollary_weight(self.workload, self._settled)
        if closed is None:
            return None
        numbers, weight = closed
        return Corollary(*_figure(self._scale + weight), numbers)

    def bought(self, rows: int) -> Bought:
        errors = self._rate + self._weight - math.log(rows), self._errors.at(math.log(rows))
        return Bought(rows, *(Confidence(as_log10(error), 1 - math.exp(min(0.0, error))) for error in errors))

    def allocation(self) -> tuple[Allocation, ...]:
        batches: dict[tuple[Kind, Regime], list[Batch]] = defaultdict(list)
        for batch in self._left:
            batches[batch.kind, batch.regime].append(batch)
        unit, groups = math.log(self._alpha) - self._weight, []
        for (kind, regime), alike in sorted(batches.items()):
            weight, tests = total_weight(alike), sum(batch.tests for batch in alike)
            first = -2 * self.workload.sets(kind, self._settled.most).log_e
            alpha, alpha0 = (unit + weight) / LN_10, (unit + first) / LN_10
            groups.append(Allocation(kind, regime, tests, share_of(weight, self._weight), alpha, alpha0))
        return tuple(groups)

    def expertise(self) -> Expertise | None:
        weights = _weights_saved(self.workload, self._knowledge, self._settled)
        if not weights:
            return None
        whole, saved = self.workload.weight_up_to(len(self.workload.levels) - 2), log_sum(weights.values())
        lines = tuple(
            self._saving(quote, weights[quote], whole) for quote in sorted(weights, key=lambda q: -weights[q])
        )
        return Expertise(self._samples(whole), self._samples(saved), share_of(saved, whole), lines)

    def purchase(self, candidates: Sequence[Candidate], limit: float) -> Questions:
        chosen, optimal, settled = best_purchase(self.workload, self._settled, candidates, Fraction(str(limit)))
        cost, saved = float(sum(candidates[index].cost for index in chosen)), log_sum(chosen.values())
        lines = tuple(self._saving(candidates[index].quote, weight, self._weight) for index, weight in chosen.items())
        after = self._samples(total_weight(self.workload.left(settled)))
        return Questions(limit, cost, optimal, lines, self._samples(saved), share_of(saved, self._weight), after)

    def _samples(self, weight: float) -> Samples:
        return Samples(*_figure(self._scale + weight))

    def _saving(self, quote: Quote, weight: float, whole: float) -> Saving:
        return Saving(*_figure(self._scale + weight), share_of(weight, whole), *quote)


def _figure(log_samples: float) -> tuple[float | None, float | None]:
    return as_log10(log_samples), math.exp(log_samples) if log_samples < 300 * LN_10 else None


def log10_error_of_one_row(levels: Sequence[int], epsilon: float, knowledge: Knowledge, clock: Clock) -> float | None:
    """Return log10 of the α that Equation (5) gives for one row, or None if no test is left. α falls as 1/rows."""
    left = Workload(levels, epsilon, clock).left(settled_by(knowledge, len(levels)))
    return as_log10(log_rate(1) + total_weight(left))


def _weights_saved(workload: Workload, knowledge: Knowledge, settled: Settled) -> dict[Quote, float]:
    """Return the logarithm of the weight that each line removes.

    A test that several lines settle counts once, for the broadest: `max conditioning`, then a rule, then a fact.
    """
    parts: dict[Quote, list[float]] = defaultdict(list)
    most = len(workload.levels) - 2
    for bound, quote in knowledge.bounds:
        tighter = min(most, bound)
        parts[quote].append(log_less(workload.weight_up_to(most), workload.weight_up_to(tighter)))
        most = tighter
    quotes = [rule.quote for rule in knowledge.rules] + [tiers.quote for tiers in knowledge.tiers]
    for quote in quotes + [quote for _, quote in knowledge.facts.values()]:
        parts.setdefault(quote, [])
    for pair, quote in settled.pairs.items():
        parts[quote].append(workload.sets(workload.kind(*pair), most).weight)
    for claim, quote in settled.statements.items():
        parts[quote].append(workload.weight_of(claim, most))
    return {quote: log_sum(weights) for quote, weights in parts.items()}
