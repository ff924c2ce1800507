"""The result of `ask`, and its text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cilogic.commands.shared.estimated import FROM_A_SAMPLE
from cilogic.core.names import counted, listing, written
from cilogic.core.record import Record, Result
from cilogic.graphs.graph import NamedEdge
from cilogic.report.wording import paragraphs, table, wrapped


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


@dataclass(frozen=True)
class Experiment(Record):
    """An experiment that sets one variable, and so shows its parents and children."""

    target: str
    """The variable to set."""
    worst: int
    """The most DAGs that setting it can leave."""


@dataclass(frozen=True, repr=False)
class AskResult(Result):
    """The questions or the experiments that would settle most."""

    dags: int | None
    """How many DAGs fit now. Null after a limit."""
    questions: tuple[NamedQuestion, ...] = ()
    """The best first: those whose worse answer leaves the fewest DAGs. Empty under `experiments`."""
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
    experiments: tuple[Experiment, ...] | None = None
    """Under `experiments`, those that rule out some DAG, the best first. Null after a limit."""
    plan: tuple[str, ...] | None = None
    """Under `experiments`, the fewest targets that, set one at a time, leave one DAG whichever is true. Null if no DAG
    fits."""

    def __str__(self) -> str:
        if self.dags is None:
            return "Cut short, so there is no ranking."
        if not self.dags:
            return "Nothing to ask: no DAG fits."
        size = counted(self.dags, "DAG") + (", over all optimal repairs" if self.repaired else "")
        doubts, caution = _doubt_lines(self.doubts), [FROM_A_SAMPLE] if self.estimated else []
        if self.plan is not None:
            return paragraphs(*_experiment_blocks(self.experiments, self.plan, size), _unfirm(self.doubts) + caution)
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


def _experiment_blocks(experiments: Sequence[Experiment] | None, plan: Sequence[str], size: str) -> list[list[str]]:
    if not plan:
        return [[f"No experiment is needed: there is only {size}."]]
    targets = listing(plan, most=len(plan))
    how = f"1 experiment, on {targets}" if len(plan) == 1 else f"{len(plan):,} experiments, one on each of {targets}"
    whole = wrapped(f"A fixed plan that always leaves one DAG needs {how}.")
    if experiments is None:
        return [[f"Cut short, so there is no ranking of the experiments on the {size}.", *whole]]
    first = experiments[0]
    lead = f"Set {written(first.target)} next. Of the {size}, that leaves {_at_most(first.worst)}."
    rows = [[written(one.target), f"leaves {_at_most(one.worst)}"] for one in experiments]
    return [[lead, *whole], ["Each experiment alone, the best first:", *table(rows)]]


def _at_most(dags: int) -> str:
    return "1" if dags == 1 else f"at most {dags:,}"


def _unfirm(doubts: Sequence[Doubt]) -> list[str]:
    arrows = ", ".join(" -> ".join(map(written, one.arrow)) for one in doubts)
    return wrapped(f"This takes as settled what the data leave in doubt: {arrows}.") if doubts else []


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
