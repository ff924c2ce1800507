"""The result of `simulate`."""

from collections.abc import Sequence
from dataclasses import dataclass

from cilogic.core.record import Record, Result
from cilogic.discovery.problem import Scope
from cilogic.planning.simulation import wilson_interval
from cilogic.report.records import SourceInfo


@dataclass(frozen=True)
class Recovery(Record):
    """The trials of one size of sample."""

    rows: int
    trials: int
    """How many ended. A time limit leaves fewer than were asked for."""
    recovered: float | None
    """The share of them that gave exactly the true class. None if none ended."""
    interval: tuple[float, float] | None
    """Wilson's 95% interval for that share."""
    log10_bound: float | None
    """The log of the error that Equation (5) allows Algorithm 2 with these rows. None if continuous, or cut short."""

    @staticmethod
    def of(rows: int, outcomes: Sequence[bool], log10_bound: float | None) -> "Recovery":
        right, trials = sum(outcomes), len(outcomes)
        if not trials:
            return Recovery(rows, 0, None, None, log10_bound)
        return Recovery(rows, trials, right / trials, wilson_interval(right, trials), log10_bound)


@dataclass(frozen=True, repr=False)
class SimulateRecord(Result):
    results: tuple[Recovery, ...]
    """One for each size of sample."""
    source: SourceInfo
    """The test that was run on the samples."""
    algorithm: str
    scope: Scope
    """Which conditioning sets it tried."""
    epsilon: float
    """The ε of Equation (5), and of the test `canonne`."""
    seed: int
    latent: bool = False
    """Whether hidden causes were allowed, so that the true class is one of MAGs."""
