"""The practical budget, as `budget` reports it."""

from dataclasses import dataclass

from cilogic.core.record import Record
from cilogic.discovery.problem import Scope
from cilogic.graphs.graph import NamedEdge
from cilogic.planning.practical.farness import Farness


@dataclass(frozen=True)
class Dependency(Record):
    """A dependence that the tests must detect."""

    pair: NamedEdge
    given: tuple[str, ...]
    effect: float
    """The conditional mutual information in nats for G², or the size of the partial correlation for Fisher-z."""
    freedom: int
    """The test's degrees of freedom."""
    miss: float | None
    """The predicted chance that its test accepts, at the budget's rows and level."""


@dataclass(frozen=True, kw_only=True)
class Practical(Record):
    """A prediction from the power of the tests. It is no guarantee."""

    rows: int | None = None
    """The rows that should find the true class. None if there is a `reason`."""
    alpha: float | None = None
    """The test level to use with those rows."""
    test: str
    """The test that is planned for."""
    algorithm: str
    scope: Scope
    """Which conditioning sets it tries."""
    confidence: float
    """The wanted chance of the true class."""
    weakest: tuple[Dependency, ...] = ()
    """The hardest test of each of the five hardest pairs."""
    reason: str | None = None
    """Why there is no figure."""
    pilot_rows: int | None = None
    """The size of the pilot. None for a model."""
    cautious_rows: int | None = None
    """From a pilot, the rows needed if each effect is at its lower 95% confidence limit."""
    epsilon: float
    """The ε of `assumption_1`."""
    assumption_1: Farness | None = None
    """For a discrete model, whether every dependence is more than ε from independence in total variation."""
