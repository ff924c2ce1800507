"""The result of `facts`."""

from dataclasses import dataclass

from cilogic.core.record import Result
from cilogic.report.records import NamedFact, SourceInfo


@dataclass(frozen=True, repr=False)
class FactsRecord(Result):
    variables: tuple[str, ...]
    source: SourceInfo
    facts: tuple[NamedFact, ...]
