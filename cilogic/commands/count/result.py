"""The result of `count`."""

from dataclasses import dataclass

from cilogic.core.record import Result


@dataclass(frozen=True, repr=False)
class CountRecord(Result):
    dags: int | None
    classes: int | None
    status: str | None = None
    scope: str | None = None
    repaired: bool = False
    mags: int | None = None
    """Under `latent`, in place of `dags`."""
