"""The result of `budget`."""

from dataclasses import dataclass, replace
from typing import Self

from cilogic.core.record import Result
from cilogic.planning.bound.plan import Plan
from cilogic.planning.bound.record import Allocation, Bought, Corollary, Expertise, Questions, Samples
from cilogic.planning.practical.record import Practical

LOOSE = "The level counts are too varied to count every kind of set, so the figures are upper bounds."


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
        groups = plan.allocation()
        return replace(
            self,
            tests=sum(group.tests for group in groups),
            equation5=plan.equation5,
            corollary=plan.corollary(),
            guaranteed=plan.guaranteed,
            equation5_suffices=plan.equation5_suffices,
            log10_alpha0=groups[0].log10_alpha0 if groups and len(plan.workload.pairs) == 1 else None,
            allocation=groups,
            bought=None if rows is None else plan.bought(rows),
            warnings=() if plan.workload.exact else (LOOSE,),
        )
