"""The result of `facts`."""

from dataclasses import dataclass

from cilogic.core.record import Result
from cilogic.report.records import NamedFact, SourceInfo


@dataclass(frozen=True, repr=False)
class FactsRecord(Result):
    variables: tuple[str, ...]
    """The names, in the order of the input."""
    source: SourceInfo
    """What the facts rest on."""
    facts: tuple[NamedFact, ...]
    """Each elementary statement once, with its answer."""
