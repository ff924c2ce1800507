"""`ask`: what should I ask an expert next?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from cilogic.commands.ask.result import Answer, AskResult, Doubt, NamedQuestion
from cilogic.commands.shared.opening import open_input
from cilogic.commands.shared.options import OneInput
from cilogic.commands.shared.warnings import warnings_without_graph
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import require_at_least
from cilogic.core.facts import Statement, statement_line
from cilogic.core.names import written
from cilogic.core.options import Help, command
from cilogic.discovery.options import Penalised, Solving
from cilogic.discovery.pipeline import learn
from cilogic.discovery.questions import Question, doubted_arrows, rank_questions


@dataclass(frozen=True, kw_only=True)
class AskOptions(Penalised, Solving, OneInput):
    limit: Annotated[int, Help("How many questions to show.", "N")] = 10


@command(AskOptions)
def ask(options: AskOptions) -> AskResult:
    """Rank the unknown statements and the undirected edges by how few DAGs the worse answer leaves.

    On data it adds the arrows of the best graph that are not firm.

    The middle of a path is the edge to ask about:

    >>> from cilogic import parse
    >>> [(answer.line, answer.dags) for answer in ask(parse("graph A -- B -- C -- D")).questions[0].answers]
    [('require B -> C', 2), ('require C -> B', 2)]
    """
    require_at_least("limit", options.limit, 1)
    opened = open_input(options.source, options)
    problem = opened.problem(options, repair=options.repair or not opened.source.exact)
    solution = learn(problem, opened.clock)
    warnings = tuple(warnings_without_graph(solution, opened.clock))
    result = partial(AskResult, algorithm=problem.algorithm, estimated=problem.data is not None, warnings=warnings)
    try:
        total, questions, sampled = rank_questions(solution.whole(), int(options.seed))
        doubted = doubted_arrows(solution, opened.clock)
    except TimeLimitError:
        return result(None, complete=False)
    names = opened.source.names
    named = tuple(_named(question, names) for question in questions[: options.limit])
    doubts = tuple(Doubt((names[a], names[b]), chance) for (a, b), chance in doubted[: options.limit])
    return result(total, named, sampled, solution.evidence.repair is not None, doubts=doubts)


def _named(question: Question, names: Sequence[str]) -> NamedQuestion:
    subject = question.subject
    a, b = names[subject[0]], names[subject[1]]
    if isinstance(subject, Statement):
        lines = [statement_line(subject, names, answer) for answer in (True, False)]
        given = tuple(names[v] for v in subject.given)
        return NamedQuestion("statement", (a, b), given, tuple(map(Answer, lines, question.remaining)))
    lines = [f"require {written(tail)} -> {written(head)}" for tail, head in ((a, b), (b, a))]
    return NamedQuestion("direction", (a, b), (), tuple(map(Answer, lines, question.remaining)))
