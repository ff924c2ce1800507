"""The practical budget."""

from collections.abc import Sequence
from dataclasses import dataclass

from cilogic.core.record import Record
from cilogic.planning.practical.prediction import Prediction
from cilogic.report.records import NamedEdge


@dataclass(frozen=True)
class Dependency(Record):
    """A dependence that the tests must detect."""

    pair: NamedEdge
    given: tuple[str, ...]
    effect: float
    """The conditional mutual information in nats for G², or the size of the partial correlation for Fisher-z."""
    freedom: int
    miss: float | None
    """The predicted chance that its test accepts, at the budget's rows and level."""


@dataclass(frozen=True, kw_only=True)
class Practical(Record):
    """A prediction from the power of the tests. It is no guarantee."""

    rows: int | None = None
    alpha: float | None = None
    """The test level to use with those rows."""
    test: str
    algorithm: str
    scope: str
    confidence: float
    weakest: tuple[Dependency, ...] = ()
    reason: str | None = None
    """Why there is no figure."""
    pilot_rows: int | None = None
    cautious_rows: int | None = None
    """From a pilot, the rows needed if each effect is at its lower 95% confidence limit."""
    epsilon: float
    assumption_1: str | None = None
    """For a discrete model: `holds`, `fails` or `undecided`, at `epsilon`."""

    @staticmethod
    def of(found: Prediction, names: Sequence[str], confidence: float, epsilon: float) -> "Practical":
        weakest = (
            Dependency((names[x], names[y]), tuple(names[v] for v in given), size, freedom, miss)
            for (x, y, given), size, freedom, miss in found.weakest
        )
        return Practical(
            rows=found.plan.rows if found.plan else None,
            alpha=found.plan.alpha if found.plan else None,
            test=found.test,
            algorithm=found.method.algorithm,
            scope=found.method.scope,
            confidence=confidence,
            weakest=tuple(weakest),
            reason=found.reason,
            pilot_rows=found.pilot_rows,
            cautious_rows=found.cautious_rows,
            epsilon=epsilon,
            assumption_1=found.assumption_1,
        )
