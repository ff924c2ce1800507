"""The result of `realise`."""

from dataclasses import dataclass

from cilogic.core.record import Result
from cilogic.report.records import SourceInfo


@dataclass(frozen=True, repr=False)
class RealiseRecord(Result):
    variables: tuple[str, ...]
    """The names, in the order of the input."""
    source: SourceInfo
    """What the facts rest on."""
    model: str | None
    """Model-file text, or None if no distribution was found."""
    impossible: bool
    """Whether the facts break a rule, which `reason` names. Otherwise a distribution may exist, found or not."""
    reason: str
    """The answer in a sentence."""
