"""`budget`: how many samples, and what is an expert worth?"""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, get_args

from cilogic.commands.budget.page import budget_page
from cilogic.commands.budget.result import BudgetRecord
from cilogic.commands.budget.text import budget_text
from cilogic.commands.shared.inputs import Input, PathLike, model_of
from cilogic.commands.shared.opening import Opened, open_input
from cilogic.commands.shared.options import INPUT, GraphOnly, Informed, Questioning, Reported
from cilogic.commands.shared.outputs import Outputs
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, option, require_at_least, require_share
from cilogic.core.options import Help, Timed, command
from cilogic.data.citests.registry import TestChoice
from cilogic.discovery.problem import Scope
from cilogic.discovery.registry import ALGORITHMS
from cilogic.discovery.rules import require_consistent
from cilogic.formats.knowledge import read_knowledge
from cilogic.formats.models.questions_file import read_questions
from cilogic.formats.tables.options import Reading, TableOptions
from cilogic.planning.bound.levels import Counts, input_levels, stated_levels
from cilogic.planning.bound.plan import Plan
from cilogic.planning.bound.workload import Workload
from cilogic.planning.practical.prediction import pilot_test, predict
from cilogic.planning.practical.record import Practical
from cilogic.sources.data import DataSource
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.distributions.parametric import ParametricGaussian
from cilogic.sources.expert import without_expert
from cilogic.sources.knowledge import NO_KNOWLEDGE, Knowledge

BY_TESTS = [name for name, algorithm in ALGORITHMS.items() if algorithm.label_rule]
"""The power of tests says nothing of an algorithm that rests on none."""
UNUSED_ALPHA = "--alpha plays no part here: it is for the practical budget, which needs a distribution or data."


@dataclass(frozen=True, repr=False)
class BudgetResult(BudgetRecord):
    def __str__(self) -> str:
        return budget_text(self)


@dataclass(frozen=True, kw_only=True)
class BudgetOptions(Informed, GraphOnly, TestChoice, Reported, Reading, Timed):
    source: Annotated[Input | None, INPUT] = field(default=None, kw_only=False)
    levels: Annotated[Counts | None, Help("Each variable's level count, or one for all.", "L,…")] = None
    variables: Annotated[int | None, Help("The number of variables: X1, X2, …", "N")] = None
    epsilon: Annotated[float, Help("The least distance of a dependence from independence.", "E")] = 0.1
    confidence: Annotated[float, Help("The wanted chance of the true class.", "SHARE")] = 0.95
    constant: Annotated[float, Help("The bound's constant C′, which the paper leaves open.", "C")] = 1.0
    rows: Annotated[int | None, Help("Give the confidence that so many rows buy.", "M")] = None
    questions: Annotated[PathLike | None, Help("Questions and experiments, with costs.", "FILE")] = None
    cost_limit: Annotated[float | None, Help("The most to spend on the questions.", "COST")] = None
    alpha: Annotated[float | None, Help("Plan for tests at this level. By default, the best one.", "LEVEL")] = None
    algorithm: Annotated[Literal["melons", "pc", "cpc", "ic"], Help("The algorithm to plan for.", words=BY_TESTS)] = (
        "melons"
    )
    scope: Annotated[
        Scope | None, Help("Plan to try every set, or as by default the neighbours' only.", words=get_args(Scope))
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_share("epsilon", self.epsilon, 0.1)
        require_share("confidence", self.confidence, 0.95)
        if self.alpha is not None:
            require_share("alpha", self.alpha, 0.05)
        if not 0 < self.constant < math.inf:
            raise InputError(f"{option('constant')}: {self.constant} is not a positive number. Use a value such as 1.")
        if self.rows is not None:
            require_at_least("rows", self.rows, 1)
        if self.rows == math.inf:
            raise InputError(f"{option('rows')}: inf is no number of rows. Use a value such as 10000.")
        if (self.questions is None) != (self.cost_limit is None):
            raise InputError(f"{option('questions')} and {option('cost_limit')} go together. Give both, or neither.")
        if self.cost_limit is not None and not 0 <= self.cost_limit < math.inf:
            raise InputError(f"{option('cost_limit')}: {self.cost_limit} is no cost. Use a finite number, 0 or more.")


class Study(NamedTuple):
    """What a budget is for."""

    variables: tuple[str, ...]
    """In the order of the input."""
    names: tuple[str, ...]
    """In the order that numbers them."""
    levels: list[int] | None
    """For each of `names`. None if any is continuous."""
    knowledge: Knowledge
    opened: Opened | None = None


@command(BudgetOptions)
def budget(options: BudgetOptions) -> BudgetResult:
    """Return the samples that Wadhwa and Dong's (2021) bound asks for and, from a model or data, a realistic figure.

    The tests are counted, never listed. The bound is a worst case, and far above what most models need:

    >>> result = budget(variables=5, levels=2)
    >>> result.tests, round(result.equation5.samples)
    (80, 127519575)
    """
    files, clock = Outputs("budget", options), Clock(options.time_limit)
    study = _stated_study(options) if options.source is None else _input_study(options.source, options)
    variables, names, levels, knowledge, opened = study
    candidates = [] if options.questions is None else read_questions(Path(options.questions), names)

    counts = dict(zip(names, levels, strict=True)) if levels else None
    shown = tuple(counts[name] for name in variables) if counts else None
    result = BudgetResult(variables, shown, options.epsilon, options.confidence, options.constant)
    try:
        if levels:
            plan = Plan(Workload(levels, options.epsilon, clock), knowledge, 1 - options.confidence, options.constant)
            result = result.with_bounds(plan, options.rows)
            result = replace(result, expertise=plan.expertise())
            if options.cost_limit is not None:
                questions = plan.purchase(candidates, options.cost_limit)
                result = replace(result, questions=questions, complete=questions.optimal)
        if opened:
            result = replace(result, practical=_practical(opened, options, clock))
    except TimeLimitError:
        result = replace(result, complete=False)

    warnings = [*result.warnings, *(opened.source.warnings() if opened else ())]
    if options.alpha is not None and result.complete and result.practical is None:
        warnings.append(UNUSED_ALPHA)
    result = replace(result, warnings=tuple(warnings))
    files.write(result, page=budget_page)
    return result


def _stated_study(options: BudgetOptions) -> Study:
    """With no input, the variables are X1, X2, …"""
    if options.graph_only:
        raise InputError(
            f"{option('graph_only', True)}: there is no input to take a graph from. Give one, or leave it out."
        )
    if options.test not in (None, "canonne"):
        raise InputError(
            f"{option('test', options.test)}: there are no data to test. Give a pilot sample, or leave {option('test')} out."
        )
    options.part(TableOptions).require_unused(option("levels"))
    levels = stated_levels(options.levels, options.variables)
    names = tuple(f"X{v + 1}" for v in range(len(levels)))
    knowledge = NO_KNOWLEDGE if options.knowledge is None else read_knowledge(options.knowledge, names)
    require_consistent(knowledge, len(names), Clock())
    return Study(names, names, levels, knowledge)


def _input_study(source: Input, options: BudgetOptions) -> Study:
    model = model_of(source, options.part(TableOptions))
    test = pilot_test(options.test, model)
    opened = open_input(model, Questioning(knowledge=options.knowledge, graph_only=options.graph_only, test=test))
    if isinstance(opened.model.content, ParametricGaussian):
        opened.model.content.refuse("the practical budget")
    levels = input_levels(opened.model, options.levels, options.variables)
    for_levels = {
        option("test", "canonne"): options.test == "canonne",
        option("questions"): options.questions is not None,
        option("rows"): options.rows is not None,
    }
    given = [name for name in for_levels if for_levels[name]]
    if levels is None and given:
        raise InputError(
            f"{given[0]} needs discrete variables, and {model.place} has continuous ones. Leave it out, or bin the variables."
        )
    return Study(model.variables, opened.source.names, levels, opened.knowledge, opened)


def _practical(opened: Opened, options: BudgetOptions, clock: Clock) -> Practical | None:
    """Only a distribution or data say how strong each dependence is."""
    source = without_expert(opened.source)
    if not isinstance(source, Distribution | DataSource):
        return None
    # The budget is for data, so the default scope is that of data, even where the input is exact.
    local = "local" if "local" in ALGORITHMS[options.algorithm].scopes else None
    problem = opened.problem(options, scope=options.scope or local)
    return predict(source, opened.model.truth, problem, clock, options.confidence, options.epsilon, options.alpha)
