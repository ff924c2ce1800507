"""The results of `prove` and `find`."""

from dataclasses import dataclass

from cilogic.core.record import Record, Result


@dataclass(frozen=True)
class Proof(Record):
    name: str
    status: str
    variables: int
    """The size of the counterexample if there is one, else the largest size up to which the claim is proved."""
    vacuous: bool | None = None
    counterexample: str | None = None
    reason: str | None = None
    needs: int | None = None
    """Where a proof is vacuous for lack of variables, the number that the claim needs."""


@dataclass(frozen=True, repr=False)
class ProveRecord(Result):
    over: str
    results: tuple[Proof, ...]


@dataclass(frozen=True, repr=False)
class FindRecord(Result):
    over: str
    variables: int
    """The size of the example or of the count; with neither, the largest size that has no example."""
    example: str | None = None
    realised: bool = False
    count: int | None = None
    at_least: int | None = None
    """The examples counted so far, where a count was cut short."""
    exact: bool | None = None
    """For a count, False if it may include structures that no distribution of the class has."""
    unlabelled: bool = False
    """Whether the count is up to renaming the variables."""
