"""The result of `budget`."""

import math
from dataclasses import dataclass, replace
from typing import TypeVar

from cilogic.commands.budget.practical_result import Practical
from cilogic.core.record import Record, Result
from cilogic.planning.bound.logarithms import as_log10
from cilogic.planning.bound.plan import Plan, Worth
from cilogic.planning.bound.workload import Kind

Budget = TypeVar("Budget", bound="BudgetRecord")
LN_10 = math.log(10)


@dataclass(frozen=True)
class Samples(Record):
    log10_samples: float | None
    """None for no samples at all."""
    samples: float | None
    """None past 10³⁰⁰."""


@dataclass(frozen=True)
class Corollary(Samples):
    numbers: tuple[int, ...]


@dataclass(frozen=True)
class Saving(Samples):
    share: float
    """Of the samples that were needed before."""
    place: str
    text: str


@dataclass(frozen=True)
class Expertise(Record):
    without: Samples
    saved: Samples
    share: float
    lines: tuple[Saving, ...]


@dataclass(frozen=True)
class Choice(Record):
    cost_limit: float
    cost: float
    optimal: bool
    chosen: tuple[Saving, ...]
    saved: Samples
    share: float
    after: Samples


@dataclass(frozen=True)
class Allocation(Record):
    levels: Kind
    regime: int
    tests: int
    share: float
    log10_alpha: float
    """For the whole group."""
    log10_alpha0: float
    """Theorem 1's α₀: the α of one test of the first regime, for a pair with these level counts."""


@dataclass(frozen=True)
class Confidence(Record):
    log10_alpha: float | None
    confidence: float


@dataclass(frozen=True)
class Bought(Record):
    rows: int
    equation5: Confidence
    guaranteed: Confidence


@dataclass(frozen=True, repr=False)
class BudgetRecord(Result):
    variables: tuple[str, ...]
    levels: tuple[int, ...] | None
    """None for continuous input, which has no Equation (5)."""
    epsilon: float
    confidence: float
    constant: float
    tests: int | None = None
    equation5: Samples | None = None
    corollary: Corollary | None = None
    guaranteed: Samples | None = None
    equation5_suffices: bool | None = None
    """False where Equation (5) is below `guaranteed`."""
    log10_alpha0: float | None = None
    allocation: tuple[Allocation, ...] = ()
    bought: Bought | None = None
    expertise: Expertise | None = None
    questions: Choice | None = None
    practical: Practical | None = None


def with_bounds(result: Budget, plan: Plan, rows: int | None) -> Budget:
    closed = plan.corollary()
    groups = tuple(
        Allocation(kind, regime, tests, share, alpha / LN_10, alpha0 / LN_10)
        for kind, regime, tests, share, alpha, alpha0 in plan.allocation()
    )
    loose = "The level counts are too varied to count every kind of set, so the figures are upper bounds."
    return replace(
        result,
        tests=sum(group.tests for group in groups),
        equation5=Samples(*_figure(plan.equation5)),
        corollary=None if closed is None else Corollary(*_figure(closed[0]), closed[1]),
        guaranteed=Samples(*_figure(plan.guaranteed)),
        equation5_suffices=plan.equation5 >= plan.guaranteed,
        log10_alpha0=groups[0].log10_alpha0 if groups and len(plan.workload.pairs) == 1 else None,
        allocation=groups,
        bought=None if rows is None else Bought(rows, *map(_confidence, plan.errors(rows))),
        warnings=() if plan.workload.exact else (loose,),
    )


def named_expertise(worth: Worth) -> Expertise:
    return Expertise(Samples(*_figure(worth.before)), Samples(*_figure(worth.saved)), worth.share, _savings(worth))


def named_choice(limit: float, worth: Worth, cost: float, optimal: bool, after: float) -> Choice:
    saved = Samples(*_figure(worth.saved))
    return Choice(limit, cost, optimal, _savings(worth), saved, worth.share, Samples(*_figure(after)))


def _savings(worth: Worth) -> tuple[Saving, ...]:
    return tuple(Saving(*_figure(samples), share, *quote) for quote, samples, share in worth.lines)


def _figure(log_samples: float) -> tuple[float | None, float | None]:
    return as_log10(log_samples), math.exp(log_samples) if log_samples < 300 * LN_10 else None


def _confidence(log_alpha: float) -> Confidence:
    return Confidence(as_log10(log_alpha), 1 - math.exp(min(0.0, log_alpha)))
