"""`ask`: what should I ask an expert next?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from cilogic.api.inputs import Input
from cilogic.api.result import NamedEdge, Record, Result
from cilogic.api.setting import InputOptions, open_setting
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import require_at_least
from cilogic.core.facts import Statement, statement_line
from cilogic.core.names import written
from cilogic.discovery.questions import Question, rank_questions
from cilogic.report.asking import ask_text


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
class AskResult(Result):
    dags: int | None
    questions: tuple[NamedQuestion, ...] = ()
    sampled: bool = False
    """Whether the ranking and the answers' counts rest on a uniform sample of the DAGs."""
    repaired: bool = False

    def __str__(self) -> str:
        return ask_text(self.to_dict())


def ask(
    source: Input,
    /,
    *,
    limit: int = 10,
    seed: int = 0,
    repair: bool = False,
    scope: str | None = None,
    solver: str = "sat",
    **options: Unpack[InputOptions],
) -> AskResult:
    """Rank the unknown statements and the undirected edges by how few DAGs the worse answer leaves.

    The middle of a path is the edge to ask about:

    >>> from cilogic import parse
    >>> [(answer.line, answer.dags) for answer in ask(parse("graph A -- B -- C -- D")).questions[0].answers]
    [('require B -> C', 2), ('require C -> B', 2)]
    """
    require_at_least("--limit", limit, 1)
    setting = open_setting(source, **options)
    run, names = setting.discovery(scope, solver), setting.source.names
    try:
        found = run.pose()
        found.decide(repair or not setting.source.exact)
        if not found.solvable:
            return AskResult(0, warnings=setting.warnings(run, explain_none=True))
        found.describe()
        total, questions, sampled = rank_questions(found, names, int(seed))
    except TimeLimitError:
        return AskResult(None, complete=False, warnings=setting.warnings(run))
    named = tuple(_named(question, names) for question in questions[:limit])
    return AskResult(total, named, sampled, found.optimal, warnings=setting.warnings(run))


def _named(question: Question, names: Sequence[str]) -> NamedQuestion:
    subject = question.subject
    a, b = names[subject[0]], names[subject[1]]
    if isinstance(subject, Statement):
        kind, given = "statement", tuple(names[v] for v in subject.given)
        lines = [statement_line(subject, names, answer) for answer in (True, False)]
    else:
        kind, given = "direction", ()
        lines = [f"require {written(tail)} -> {written(head)}" for tail, head in ((a, b), (b, a))]
    return NamedQuestion(kind, (a, b), given, tuple(map(Answer, lines, question.remaining)))
