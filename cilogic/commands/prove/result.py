"""The result of `prove`."""

from dataclasses import dataclass

from cilogic.core.record import Record, Result
from cilogic.verify.inference.classes import ClassName, Status


@dataclass(frozen=True)
class Proof(Record):
    """What was found about one claim."""

    name: str
    """The theorem's name, or the formula."""
    status: Status
    """`refuted_abstractly` if no distribution is known to have the counterexample's facts; `unknown` if cut short."""
    variables: int
    """The size of the counterexample if there is one, else the largest size up to which the claim is proved."""
    vacuous: bool | None = None
    """For a proof, whether no case met the claim's premises."""
    counterexample: str | None = None
    """Model-file text on which the claim fails."""
    reason: str | None = None
    """Why the claim fails on the counterexample."""
    needs: int | None = None
    """Where a proof is vacuous for lack of variables, the number that the claim needs."""


@dataclass(frozen=True, repr=False)
class ProveRecord(Result):
    over: ClassName
    """The class that the claims range over."""
    results: tuple[Proof, ...]
    """One for the formula, or for each theorem of the file."""
