"""The result of `budget`."""

import math
from dataclasses import dataclass, replace
from typing import Self

from cilogic.core.record import Record, Result
from cilogic.planning.bound.logarithms import as_log10
from cilogic.planning.bound.plan import Plan, Spending, Worth
from cilogic.planning.bound.workload import Kind, Regime
from cilogic.planning.practical.record import Practical

LN_10 = math.log(10)
LOOSE = "The level counts are too varied to count every kind of set, so the figures are upper bounds."


@dataclass(frozen=True)
class Samples(Record):
    """A number of rows, which may be past the largest float."""

    log10_samples: float | None
    """Its logarithm. None for no rows at all."""
    samples: float | None
    """The number itself. None past 10³⁰⁰."""


@dataclass(frozen=True)
class Corollary(Samples):
    """A closed-form bound on Equation (5)."""

    numbers: tuple[int, ...]
    """The corollaries that give it: 1, 3, 4, or 3 and 4."""


@dataclass(frozen=True)
class Saving(Samples):
    """The rows that one line of knowledge, or one question, saves."""

    share: float
    """Their share of the rows that were needed before."""
    place: str
    """The file and the line's number."""
    text: str
    """The line itself."""


@dataclass(frozen=True)
class Expertise(Record):
    """What the knowledge takes off Equation (5)."""

    without: Samples
    """The rows needed without it."""
    saved: Samples
    """The rows that it saves."""
    share: float
    """`saved` as a share of `without`."""
    lines: tuple[Saving, ...]
    """What each line saves, the most first. A test that several lines settle counts once."""

    @staticmethod
    def of(worth: Worth) -> "Expertise":
        return Expertise(_samples(worth.before), _samples(worth.saved), worth.share, _savings(worth))


@dataclass(frozen=True)
class Questions(Record):
    """The questions and experiments that save the most rows within a cost."""

    cost_limit: float
    """The most that may be spent."""
    cost: float
    """What the chosen ones cost."""
    optimal: bool
    """Whether no other choice saves more. False if the time limit came first."""
    chosen: tuple[Saving, ...]
    """Each one, with what it saves beyond those above it."""
    saved: Samples
    """The rows that they save together."""
    share: float
    """`saved` as a share of Equation (5)."""
    after: Samples
    """The rows that are still needed."""

    @staticmethod
    def of(spending: Spending, limit: float) -> "Questions":
        worth, cost, optimal, after = spending
        return Questions(limit, cost, optimal, _savings(worth), _samples(worth.saved), worth.share, _samples(after))


@dataclass(frozen=True)
class Allocation(Record):
    """The part of α that Equation (5) gives to a group of tests."""

    levels: Kind
    """The level counts of their pairs, the smaller first."""
    regime: Regime
    """Which case of Lemma 1 they fall under."""
    tests: int
    """How many there are."""
    share: float
    """Their share of α."""
    log10_alpha: float
    """The logarithm of the α of the whole group."""
    log10_alpha0: float
    """That of Theorem 1's α₀: the α of one test of the first regime, for a pair with these level counts."""


@dataclass(frozen=True)
class Confidence(Record):
    """What one bound says of a number of rows."""

    log10_alpha: float | None
    """The logarithm of the bound on the chance of error, which may exceed 1. None if no test is left."""
    confidence: float
    """1 − α, or 0 where α exceeds 1."""


@dataclass(frozen=True)
class Bought(Record):
    """The confidence that a given number of rows buy."""

    rows: int
    """That number."""
    equation5: Confidence
    """By Equation (5)."""
    guaranteed: Confidence
    """By the sum of the tests' error bounds."""


@dataclass(frozen=True, repr=False)
class BudgetRecord(Result):
    variables: tuple[str, ...]
    """The names, in the order of the input."""
    levels: tuple[int, ...] | None
    """Their level counts. None for continuous input, which has no Equation (5)."""
    epsilon: float
    """The least distance of a dependence from independence, in total variation."""
    confidence: float
    """The wanted chance of the true class."""
    constant: float
    """The bound's C′."""
    tests: int | None = None
    """The exact number of tests that no knowledge settles."""
    equation5: Samples | None = None
    """Wadhwa and Dong's optimum, as printed."""
    corollary: Corollary | None = None
    """Its closed-form bound, which needs equal level counts, and ignores single facts."""
    guaranteed: Samples | None = None
    """The least rows at which the tests' error bounds sum to α."""
    equation5_suffices: bool | None = None
    """False where Equation (5) is below `guaranteed`."""
    log10_alpha0: float | None = None
    """The logarithm of Theorem 1's α₀, where all pairs have the same level counts."""
    allocation: tuple[Allocation, ...] = ()
    """How Equation (5) divides α among the tests."""
    bought: Bought | None = None
    """The confidence that `rows` buy."""
    expertise: Expertise | None = None
    """What the knowledge saves."""
    questions: Questions | None = None
    """The best questions to buy."""
    practical: Practical | None = None
    """The realistic figure, from a distribution or a pilot."""

    def with_bounds(self, plan: Plan, rows: int | None) -> Self:
        closed = plan.corollary()
        groups = tuple(
            Allocation(kind, regime, tests, share, alpha / LN_10, alpha0 / LN_10)
            for kind, regime, tests, share, alpha, alpha0 in plan.allocation()
        )
        return replace(
            self,
            tests=sum(group.tests for group in groups),
            equation5=_samples(plan.equation5),
            corollary=None if closed is None else Corollary(*_figure(closed[0]), closed[1]),
            guaranteed=_samples(plan.guaranteed),
            equation5_suffices=plan.equation5 >= plan.guaranteed,
            log10_alpha0=groups[0].log10_alpha0 if groups and len(plan.workload.pairs) == 1 else None,
            allocation=groups,
            bought=None if rows is None else Bought(rows, *map(_confidence, plan.errors(rows))),
            warnings=() if plan.workload.exact else (LOOSE,),
        )


def _savings(worth: Worth) -> tuple[Saving, ...]:
    return tuple(Saving(*_figure(samples), share, *quote) for quote, samples, share in worth.lines)


def _samples(log_samples: float) -> Samples:
    return Samples(*_figure(log_samples))


def _figure(log_samples: float) -> tuple[float | None, float | None]:
    return as_log10(log_samples), math.exp(log_samples) if log_samples < 300 * LN_10 else None


def _confidence(log_alpha: float) -> Confidence:
    return Confidence(as_log10(log_alpha), 1 - math.exp(min(0.0, log_alpha)))
