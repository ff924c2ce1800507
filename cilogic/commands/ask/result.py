"""The result of `ask`, and its text."""

from dataclasses import dataclass
from typing import Literal

from cilogic.core.names import counted, listing, written
from cilogic.core.record import Record, Result
from cilogic.graphs.graph import NamedEdge
from cilogic.report.wording import paragraphs, table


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
class AskResult(Result):
    """The questions whose answers would settle most."""

    dags: int | None
    """How many DAGs fit now. Null after a limit."""
    questions: tuple[NamedQuestion, ...] = ()
    """The best first: those whose worse answer leaves the fewest DAGs."""
    sampled: bool = False
    """Whether the ranking and the answers' counts rest on a uniform sample of the DAGs."""
    repaired: bool = False
    """Whether the DAGs are those of all optimal repairs of a conflict."""

    def __str__(self) -> str:
        if self.dags is None:
            return "Cut short, so there is no ranking."
        if not self.dags:
            return "Nothing to ask: no DAG fits."
        size = counted(self.dags, "DAG") + (", over all optimal repairs" if self.repaired else "")
        if not self.questions:
            return f"Nothing to ask: no single answer would narrow down the {size}."
        about = "about " if self.sampled else ""
        blocks = [
            [
                f"{rank}. {_wording(question)}",
                *table([[a.line, f"leaves {about}{counted(a.dags, 'DAG')}"] for a in question.answers]),
            ]
            for rank, question in enumerate(self.questions, 1)
        ]
        closing = ["Add the line of the true answer to your knowledge file."]
        closing += ["The ranking and its counts rest on a uniform sample of the DAGs."] if self.sampled else []
        return paragraphs([f"The questions that would settle most among the {size}:"], *blocks, closing)


def _wording(question: NamedQuestion) -> str:
    a, b = map(written, question.pair)
    if question.kind == "direction":
        return f"Which way does the edge between {a} and {b} run?"
    return f"Are {a} and {b} independent{' given ' + listing(question.given) if question.given else ''}?"
