"""The result of `ask`."""

from dataclasses import dataclass

from cilogic.core.record import Record, Result
from cilogic.report.records import NamedEdge


@dataclass(frozen=True)
class Answer(Record):
    line: str
    """What to add to the knowledge file."""
    dags: int


@dataclass(frozen=True)
class NamedQuestion(Record):
    kind: str
    pair: NamedEdge
    given: tuple[str, ...]
    answers: tuple[Answer, ...]


@dataclass(frozen=True, repr=False)
class AskRecord(Result):
    dags: int | None
    questions: tuple[NamedQuestion, ...] = ()
    sampled: bool = False
    """Whether the ranking and the answers' counts rest on a uniform sample of the DAGs."""
    repaired: bool = False
