"""`budget`: how many samples, and what is an expert worth?"""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from cilogic.commands.budget.page import budget_page
from cilogic.commands.budget.practical_result import Practical
from cilogic.commands.budget.result import BudgetRecord, named_choice, named_expertise, with_bounds
from cilogic.commands.budget.text import budget_text
from cilogic.commands.shared.inputs import Input, PathLike, model_of
from cilogic.commands.shared.opening import Opened, open_input
from cilogic.commands.shared.options import (
    INPUT,
    GraphOnly,
    Informed,
    Questioning,
    Reported,
)
from cilogic.commands.shared.outputs import Outputs
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, require_at_least, require_choice, require_share
from cilogic.core.options import Help, Timed, command
from cilogic.data.citests.registry import TESTS, TestChoice
from cilogic.discovery.method import SCOPES
from cilogic.discovery.options import ByAlgorithm, Learning
from cilogic.discovery.pipeline import ALGORITHMS
from cilogic.discovery.rules import require_consistent
from cilogic.formats.knowledge import read_knowledge
from cilogic.formats.models.questions_file import read_questions
from cilogic.formats.tables.options import Reading, TableOptions
from cilogic.planning.bound.levels import Levels, input_levels, stated_levels
from cilogic.planning.bound.plan import Plan
from cilogic.planning.bound.workload import Workload
from cilogic.planning.practical.prediction import pilot_test, predict
from cilogic.sources.data import DataSource
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.distributions.parametric import ParametricGaussian
from cilogic.sources.expert import without_expert
from cilogic.sources.knowledge import NO_KNOWLEDGE
from cilogic.sources.model import Model


@dataclass(frozen=True, repr=False)
class BudgetResult(BudgetRecord):
    def __str__(self) -> str:
        return budget_text(self)


@dataclass(frozen=True, kw_only=True)
class BudgetOptions(ByAlgorithm, Informed, GraphOnly, TestChoice, Reported, Reading, Timed):
    source: Annotated[Input | None, INPUT] = field(default=None, kw_only=False)
    levels: Annotated[Levels | None, Help("Each variable's level count, or one for all.", "L,…")] = None
    variables: Annotated[int | None, Help("The number of variables: X1, X2, …", "N")] = None
    epsilon: Annotated[float, Help("The least distance of a dependence from independence.", "E")] = 0.1
    confidence: Annotated[float, Help("The wanted chance of the true class.", "SHARE")] = 0.95
    constant: Annotated[float, Help("The bound's constant C′, which the paper leaves open.", "C")] = 1.0
    rows: Annotated[int | None, Help("Give the confidence that so many rows buy.", "M")] = None
    questions: Annotated[PathLike | None, Help("Questions and experiments, with costs.", "FILE")] = None
    cost_limit: Annotated[float | None, Help("The most to spend on the questions.", "COST")] = None
    alpha: Annotated[float | None, Help("Plan for tests at this level. By default, the best one.", "LEVEL")] = None


@command(BudgetOptions)
def budget(options: BudgetOptions) -> BudgetResult:
    """Return the samples that Wadhwa and Dong's (2021) bound asks for and, from a model or data, a realistic figure.

    The tests are counted, never listed. The bound is a worst case, and far above what most models need:

    >>> result = budget(variables=5, levels=2)
    >>> result.tests, round(result.equation5.samples)
    (80, 127519575)
    """
    files, algorithm = Outputs("budget", options), options.algorithm or "melons"
    _require_options(
        options.epsilon, options.confidence, options.constant, options.rows, options.questions, options.cost_limit
    )
    _require_method(algorithm, options.scope, options.test, options.alpha)
    if options.source is None:
        _require_nothing_to_test(options.graph_only, options.test)
        options.part(TableOptions).require_unused("--levels")
        opened, clock, stated = None, Clock(options.time_limit), stated_levels(options.levels, options.variables)
        counts: list[int] | None = stated
        names = shown = tuple(f"X{v + 1}" for v in range(len(stated)))
        known = NO_KNOWLEDGE if options.knowledge is None else read_knowledge(options.knowledge, names)
        require_consistent(known, len(names), Clock())
    else:
        clock, model = Clock(options.time_limit), model_of(options.source, options.part(TableOptions))
        opened = open_input(
            model,
            Questioning(knowledge=options.knowledge, graph_only=options.graph_only).part(
                Questioning, test=pilot_test(options.test, model)
            ),
        )
        if isinstance(opened.model.content, ParametricGaussian):
            opened.model.content.refuse("the practical budget")
        opened = replace(opened, clock=clock)
        known, names, shown = opened.knowledge, opened.source.names, model.variables
        counts = input_levels(opened.model, options.levels, options.variables)
        if counts is None:
            _require_no_discrete_options(model, options.test, options.questions, options.rows)
    candidates = [] if options.questions is None else read_questions(Path(options.questions), names)
    ordered = None if counts is None else tuple(map(dict(zip(names, counts, strict=True)).__getitem__, shown))
    result = BudgetResult(shown, ordered, options.epsilon, options.confidence, options.constant)
    try:
        if counts is not None:
            plan = Plan(Workload(counts, options.epsilon, clock), known, 1 - options.confidence, options.constant)
            result = with_bounds(result, plan, options.rows)
            if worth := plan.expertise():
                result = replace(result, expertise=named_expertise(worth))
            if options.cost_limit is not None:
                choice = named_choice(options.cost_limit, *plan.purchase(candidates, options.cost_limit))
                result = replace(result, questions=choice, complete=choice.optimal)
        if opened is not None:
            result = replace(
                result,
                practical=_practical(
                    opened, algorithm, options.scope, options.confidence, options.epsilon, options.alpha
                ),
            )
    except TimeLimitError:
        result = replace(result, complete=False)
    warnings = [*result.warnings, *(opened.source.warnings() if opened else ())]
    if options.alpha is not None and result.complete and result.practical is None:
        warnings.append(
            "--alpha plays no part here: it is for the practical budget, which needs a distribution or data."
        )
    result = replace(result, warnings=tuple(warnings))
    files.write(result, page=budget_page)
    return result


def _practical(
    opened: Opened, algorithm: str, scope: str | None, confidence: float, epsilon: float, alpha: float | None
) -> Practical | None:
    if not isinstance(source := without_expert(opened.source), Distribution | DataSource):
        return None
    scope = scope or (None if algorithm == "ic" else "local")
    method, truth = (
        opened.method(Learning(), algorithm=algorithm, scope=scope),
        opened.model.diagram or opened.model.graph,
    )
    found = predict(source, truth, method, opened.clock, risk=1 - confidence, epsilon=epsilon, alpha=alpha)
    return Practical.of(found, source.names, confidence, epsilon)


def _require_options(
    epsilon: float, confidence: float, constant: float, rows: int | None, questions: object, cost_limit: float | None
) -> None:
    require_share("epsilon", epsilon, 0.1)
    require_share("confidence", confidence, 0.95)
    if not 0 < constant < math.inf:
        raise InputError(f"--constant: {constant} is not a positive number. Use a value such as 1.")
    if rows is not None:
        require_at_least("rows", rows, 1)
        if rows == math.inf:
            raise InputError("--rows: inf is no number of rows. Use a value such as 10000.")
    if (questions is None) != (cost_limit is None):
        raise InputError("--questions and --cost-limit go together. Give both, or neither.")
    if cost_limit is not None and not 0 <= cost_limit < math.inf:
        raise InputError(f"--cost-limit: {cost_limit} is no cost. Use a finite number, 0 or more.")


def _require_method(algorithm: str, scope: str | None, test: str | None, alpha: float | None) -> None:
    require_choice("algorithm", algorithm, [name for name in ALGORITHMS if name != "sp"])
    if scope is not None:
        require_choice("scope", scope, SCOPES)
    if test is not None:
        require_choice("test", test, TESTS)
    if alpha is not None:
        require_share("alpha", alpha, 0.05)


def _require_nothing_to_test(graph_only: bool, test: str | None) -> None:
    if graph_only:
        raise InputError("--graph-only: there is no input to take a graph from. Give one, or leave the flag out.")
    if test not in (None, "canonne"):
        raise InputError(f"--test {test}: there are no data to test. Give a pilot sample, or leave --test out.")


def _require_no_discrete_options(model: Model, test: str | None, questions: object, rows: int | None) -> None:
    given = {"--test canonne": test == "canonne", "--questions": questions is not None, "--rows": rows is not None}
    if flags := [flag for flag in given if given[flag]]:
        raise InputError(
            f"{flags[0]} needs discrete variables, and {model.place} has continuous ones. Leave it out, or bin the variables."
        )
