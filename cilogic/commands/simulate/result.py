"""The result of `simulate`."""

from dataclasses import dataclass

from cilogic.core.record import Record, Result
from cilogic.report.records import SourceInfo


@dataclass(frozen=True)
class Recovery(Record):
    rows: int
    trials: int
    recovered: float | None
    interval: tuple[float, float] | None
    log10_bound: float | None
    """The log of the error that Equation (5) allows Algorithm 2 with these rows. None if continuous, or cut short."""


@dataclass(frozen=True, repr=False)
class SimulateRecord(Result):
    results: tuple[Recovery, ...]
    source: SourceInfo
    algorithm: str
    scope: str
    epsilon: float
    seed: int
    latent: bool = False
