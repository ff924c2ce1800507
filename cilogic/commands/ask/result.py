"""The result of `ask`, and its text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cilogic.commands.shared.estimated import FROM_A_SAMPLE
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


@dataclass(frozen=True)
class Doubt(Record):
    """An arrow of the best graph that the data leave in doubt."""

    arrow: NamedEdge
    """Its tail and its head."""
    probability: float
    """As in `learn`."""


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
    algorithm: str | None = None
    """As for `learn`."""
    estimated: bool = False
    """Whether the DAGs were learnt from data, so that the true one may not be among them."""
    doubts: tuple[Doubt, ...] = ()
    """Where the algorithm gives probabilities, the arrows that all those DAGs share but that are not firm, the least
    likely first."""

    def __str__(self) -> str:
        if self.dags is None:
            return "Cut short, so there is no ranking."
        if not self.dags:
            return "Nothing to ask: no DAG fits."
        size = counted(self.dags, "DAG") + (", over all optimal repairs" if self.repaired else "")
        doubts, caution = _doubt_lines(self.doubts), [FROM_A_SAMPLE] if self.estimated else []
        if not self.questions:
            nothing = [f"Nothing to ask: no single answer would narrow down the {size}.", *caution]
            return paragraphs(doubts or nothing)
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
        return paragraphs(
            [f"The questions that would settle most among the {size}:"], *blocks, doubts, closing + caution
        )


def _doubt_lines(doubts: Sequence[Doubt]) -> list[str]:
    rows = [[f"require {' -> '.join(map(written, one.arrow))}", f"{one.probability:.0%} likely"] for one in doubts]
    return (
        ["The data leave these arrows in doubt. Ask about each, and state it or its reverse:", *table(rows)]
        if rows
        else []
    )


def _wording(question: NamedQuestion) -> str:
    a, b = map(written, question.pair)
    if question.kind == "direction":
        return f"Which way does the edge between {a} and {b} run?"
    return f"Are {a} and {b} independent{' given ' + listing(question.given) if question.given else ''}?"
