"""`ask`: what should I ask an expert next, or which experiment should I run?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

from cilogic.classes.dag_set import DagSet
from cilogic.commands.ask.result import Answer, AskResult, Doubt, Experiment, NamedQuestion
from cilogic.commands.shared.opening import open_input
from cilogic.commands.shared.options import OneInput
from cilogic.commands.shared.warnings import warnings_without_graph
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import require_at_least
from cilogic.core.facts import Statement, statement_line
from cilogic.core.names import written
from cilogic.core.options import Help, command
from cilogic.discovery.options import Penalised, Solving
from cilogic.discovery.pipeline import learn
from cilogic.discovery.questions import Question, doubted_arrows, rank_questions
from cilogic.discovery.solution import Solution
from cilogic.planning.experiments.cells import differ_in_edges, parts_of
from cilogic.planning.experiments.plan import fewest_targets
from cilogic.planning.experiments.ranking import best_targets

EDGES_DIFFER = (
    "The DAGs differ in their edges. This assumes that setting a variable also shows which edges it has, "
    "while an `intervene` line only directs edges."
)


@dataclass(frozen=True, kw_only=True)
class AskOptions(Penalised, Solving, OneInput):
    limit: Annotated[int, Help("How many questions or experiments to show.", "N")] = 10
    experiments: Annotated[bool, Help("Say which variable to set next, and the fewest that settle the graph.")] = False


@command(AskOptions)
def ask(options: AskOptions) -> AskResult:
    """Rank the unknown statements and the undirected edges by how few DAGs the worse answer leaves.

    On data it adds the arrows of the best graph that are not firm. With `experiments` it ranks the variables to set instead.

    The middle of a path is the edge to ask about:

    >>> from cilogic import parse
    >>> [(answer.line, answer.dags) for answer in ask(parse("graph A -- B -- C -- D")).questions[0].answers]
    [('require B -> C', 2), ('require C -> B', 2)]
    >>> ask(parse("graph A -- B -- C -- D -- E"), experiments=True).plan
    ('B', 'D')
    """
    require_at_least("limit", options.limit, 1)
    opened = open_input(options.source, options)
    problem = opened.problem(options, repair=options.repair or not opened.source.exact)
    solution = learn(problem, opened.clock)
    warnings = tuple(warnings_without_graph(solution, opened.clock))
    result = AskResult(
        None, algorithm=problem.algorithm, estimated=problem.data is not None, complete=False, warnings=warnings
    )
    names, clock = opened.source.names, opened.clock
    # Each step that ends in time adds to the result.
    with suppress(TimeLimitError):
        result = replace(result, repaired=solution.whole().evidence.repair is not None)
        doubted = doubted_arrows(solution, clock)[: options.limit]
        result = replace(result, doubts=tuple(Doubt((names[a], names[b]), chance) for (a, b), chance in doubted))
        if options.experiments:
            return _with_experiments(result, solution, options.limit, clock)
        total, questions, sampled = rank_questions(solution, int(options.seed))
        named = tuple(_named(question, names) for question in questions[: options.limit])
        return replace(result, dags=total, questions=named, sampled=sampled, complete=True)
    return result


def _with_experiments(result: AskResult, solution: Solution, limit: int, clock: Clock) -> AskResult:
    if not isinstance(solution.graphs, DagSet):
        return replace(result, dags=0, experiments=(), complete=True)
    names, parts = solution.problem.source.names, parts_of(solution.graphs)
    total, plan = solution.graphs.count(), fewest_targets(parts, clock)
    result = replace(result, dags=total, plan=tuple(names[v] for v in plan))
    if any(differ_in_edges(cells) for cells in parts):
        result = replace(result, warnings=(*result.warnings, EDGES_DIFFER))
    try:
        best = best_targets(parts, total, limit, plan, clock)
    except TimeLimitError:
        return result
    return replace(result, experiments=tuple(Experiment(names[v], worst) for v, worst in best), complete=True)


def _named(question: Question, names: Sequence[str]) -> NamedQuestion:
    subject = question.subject
    a, b = names[subject[0]], names[subject[1]]
    if isinstance(subject, Statement):
        lines = [statement_line(subject, names, answer) for answer in (True, False)]
        given = tuple(names[v] for v in subject.given)
        return NamedQuestion("statement", (a, b), given, tuple(map(Answer, lines, question.remaining)))
    lines = [f"require {written(tail)} -> {written(head)}" for tail, head in ((a, b), (b, a))]
    return NamedQuestion("direction", (a, b), (), tuple(map(Answer, lines, question.remaining)))
