"""The result of `ask`."""

from dataclasses import dataclass
from typing import Literal

from cilogic.core.record import Record, Result
from cilogic.graphs.graph import NamedEdge


@dataclass(frozen=True)
class Answer(Record):
    """One of the two answers to a question."""

    line: str
    """What to add to the knowledge file."""
    dags: int
    """How many DAGs it leaves."""


@dataclass(frozen=True)
class NamedQuestion(Record):
    """A question for an expert."""

    kind: Literal["statement", "direction"]
    """Whether it is about an independence, or about which way an edge runs."""
    pair: NamedEdge
    """The two variables."""
    given: tuple[str, ...]
    """A statement's conditioning set."""
    answers: tuple[Answer, ...]
    """Independent and dependent, or the arrow from the first name and the other."""


@dataclass(frozen=True, repr=False)
class AskRecord(Result):
    dags: int | None
    """How many DAGs fit now. Null after a limit."""
    questions: tuple[NamedQuestion, ...] = ()
    """The best first: those whose worse answer leaves the fewest DAGs."""
    sampled: bool = False
    """Whether the ranking and the answers' counts rest on a uniform sample of the DAGs."""
    repaired: bool = False
    """Whether the DAGs are those of all optimal repairs of a conflict."""
