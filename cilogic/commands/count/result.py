"""The result of `count`."""

from dataclasses import dataclass

from cilogic.core.record import Result
from cilogic.discovery.problem import Scope
from cilogic.discovery.solution import Status


@dataclass(frozen=True, repr=False)
class CountRecord(Result):
    dags: int | None
    """How many DAGs fit. Null after a limit, and under `latent`."""
    classes: int | None
    """How many Markov equivalence classes they form. Null after a limit."""
    status: Status | None = None
    """As for `learn`. Null under `variables`."""
    scope: Scope | None = None
    """As for `learn`. Null under `variables`."""
    repaired: bool = False
    """Whether the counts are over all optimal repairs of a conflict."""
    mags: int | None = None
    """Under `latent`, in place of `dags`."""
