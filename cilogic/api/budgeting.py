"""`budget`: how many samples, and what is an expert worth?"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Unpack

from cilogic.api.inputs import Input, PathLike, ReadOptions, load
from cilogic.api.levels import Levels, input_levels, stated_levels
from cilogic.api.outputs import Outputs
from cilogic.api.practical import Practical, practical_budget
from cilogic.api.result import Record, Result
from cilogic.api.setting import open_setting
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, require_at_least, require_choice, require_share
from cilogic.discovery.arrows import require_consistent
from cilogic.discovery.melons import ALGORITHMS
from cilogic.formats.knowledge_file import read_knowledge
from cilogic.formats.questions_file import read_questions
from cilogic.formats.table_options import TableOptions
from cilogic.planning.equation5 import SummedErrors, corollary_weight, log_rate, total_weight
from cilogic.planning.expertise import weights_saved
from cilogic.planning.logarithms import ZERO, as_log10, log_sum
from cilogic.planning.purchase import Candidate, best_purchase
from cilogic.planning.settled import Settled, settled_by
from cilogic.planning.workload import Batch, Kind, Workload
from cilogic.report import html
from cilogic.report.budgeting import budget_text
from cilogic.sources.choice import TESTS
from cilogic.sources.distribution import Distribution
from cilogic.sources.knowledge import NO_KNOWLEDGE, Knowledge, Quote
from cilogic.sources.model import Model


@dataclass(frozen=True)
class Samples(Record):
    log10_samples: float | None
    """None for no samples at all."""
    samples: float | None
    """None past 10³⁰⁰."""


@dataclass(frozen=True)
class Corollary(Samples):
    numbers: tuple[int, ...]


@dataclass(frozen=True)
class Saving(Samples):
    share: float
    """Of the samples that were needed before."""
    place: str
    text: str


@dataclass(frozen=True)
class Expertise(Record):
    without: Samples
    saved: Samples
    share: float
    lines: tuple[Saving, ...]


@dataclass(frozen=True)
class Choice(Record):
    cost_limit: float
    cost: float
    optimal: bool
    chosen: tuple[Saving, ...]
    saved: Samples
    share: float
    after: Samples


@dataclass(frozen=True)
class Allocation(Record):
    levels: Kind
    regime: int
    tests: int
    share: float
    log10_alpha: float | None
    """For the whole group."""
    log10_alpha0: float | None
    """Theorem 1's α₀: the α of one test of the first regime, for a pair with these level counts."""


@dataclass(frozen=True)
class Confidence(Record):
    log10_alpha: float | None
    confidence: float


@dataclass(frozen=True)
class Bought(Record):
    rows: int
    equation5: Confidence
    guaranteed: Confidence


@dataclass(frozen=True, repr=False)
class BudgetResult(Result):
    variables: tuple[str, ...]
    levels: tuple[int, ...] | None
    """None for continuous input, which has no Equation (5)."""
    epsilon: float
    confidence: float
    constant: float
    tests: int | None = None
    equation5: Samples | None = None
    corollary: Corollary | None = None
    guaranteed: Samples | None = None
    equation5_suffices: bool | None = None
    """False where Equation (5) is below `guaranteed`."""
    log10_alpha0: float | None = None
    allocation: tuple[Allocation, ...] = ()
    bought: Bought | None = None
    expertise: Expertise | None = None
    questions: Choice | None = None
    practical: Practical | None = None

    def __str__(self) -> str:
        return budget_text(self.to_dict())


def budget(
    source: Input | None = None,
    /,
    *,
    levels: Levels | None = None,
    variables: int | None = None,
    epsilon: float = 0.1,
    confidence: float = 0.95,
    constant: float = 1.0,
    rows: int | None = None,
    questions: PathLike | None = None,
    cost_limit: float | None = None,
    algorithm: str = "melons",
    scope: str | None = None,
    knowledge: PathLike | None = None,
    graph_only: bool = False,
    test: str | None = None,
    alpha: float | None = None,
    report: PathLike | None = None,
    time_limit: float | None = None,
    **options: Unpack[ReadOptions],
) -> BudgetResult:
    """Return the samples that Wadhwa and Dong's (2021) bound asks for and, from a model or data, a realistic figure.

    The tests are counted, never listed. The bound is a worst case, and far above what most models need:

    >>> result = budget(variables=5, levels=2)
    >>> result.tests, round(result.equation5.samples)
    (80, 127519575)
    """
    files = Outputs("budget", locals())
    _require_options(epsilon, confidence, constant, rows, questions, cost_limit)
    require_choice("--algorithm", algorithm, ALGORITHMS)
    if scope is not None:
        require_choice("--scope", scope, ("all", "local"))
    if test is not None:
        require_choice("--test", test, TESTS)
    if alpha is not None:
        require_share("--alpha", alpha, 0.05)
    if source is None:
        if graph_only:
            raise InputError("--graph-only: there is no input to take a graph from. Give one, or leave the flag out.")
        if test not in (None, "canonne"):
            raise InputError(f"--test {test}: there are no data to test. Give a pilot sample, or leave --test out.")
        TableOptions(**options).require_unused("--levels")
        setting, clock, stated = None, Clock(time_limit), stated_levels(levels, variables)
        counts: list[int] | None = stated
        names = shown = tuple(f"X{v + 1}" for v in range(len(stated)))
        known = NO_KNOWLEDGE if knowledge is None else read_knowledge(Path(knowledge), names)
        require_consistent(known, len(names), Clock())
    else:
        clock, model = Clock(time_limit), load(source, **options)
        setting = open_setting(model, knowledge=knowledge, graph_only=graph_only, test=_pilot_test(test, model))
        setting = replace(setting, clock=clock)
        known, names, shown = setting.knowledge, setting.source.names, model.variables
        counts = input_levels(setting.model, levels, variables)
        needs = {"--test canonne": test == "canonne", "--questions": questions is not None, "--rows": rows is not None}
        if counts is None and (flags := [flag for flag, given in needs.items() if given]):
            raise InputError(
                f"{flags[0]} needs discrete variables, and {setting.model.place} has continuous ones. "
                "Leave it out, or bin the variables."
            )
    candidates = [] if questions is None else read_questions(Path(questions), names)
    ordered = None if counts is None else tuple(map(dict(zip(names, counts, strict=True)).__getitem__, shown))
    result = BudgetResult(shown, ordered, epsilon, confidence, constant)
    try:
        if counts is not None:
            plan = _Plan(Workload(counts, epsilon, clock), known, 1 - confidence, constant)
            result = plan.bounds(result, rows)
            result = replace(result, expertise=plan.expertise())
            if cost_limit is not None:
                choice = plan.choice(candidates, cost_limit)
                result = replace(result, questions=choice, complete=choice.optimal)
        if setting is not None:
            found = practical_budget(
                setting, confidence=confidence, epsilon=epsilon, algorithm=algorithm, scope=scope, alpha=alpha
            )
            result = replace(result, practical=found)
    except TimeLimitError:
        result = replace(result, complete=False)
    warnings = [*result.warnings, *(setting.source.warnings() if setting else ())]
    if alpha is not None and result.complete and result.practical is None:
        warnings.append(
            "--alpha plays no part here: it is for the practical budget, which needs a distribution or data."
        )
    result = replace(result, warnings=tuple(warnings))
    files.write(result.to_dict, page=html.budget_page)
    return result


def _pilot_test(test: str | None, model: Model) -> str | None:
    """Return the test to run on the input. A distribution runs none, and may only name the one it is planned for."""
    if test in (None, "canonne"):
        return None
    if not isinstance(model.content, Distribution):
        return test
    planned = "fisherz" if 0 in model.content.level_counts else "g2"
    if test != planned:
        raise InputError(f"--test {test}: the practical budget of {model.place} is for {planned}. Leave --test out.")
    return None


def _require_options(
    epsilon: float, confidence: float, constant: float, rows: int | None, questions: object, cost_limit: float | None
) -> None:
    require_share("--epsilon", epsilon, 0.1)
    require_share("--confidence", confidence, 0.95)
    if not 0 < constant < math.inf:
        raise InputError(f"--constant: {constant} is not a positive number. Use a value such as 1.")
    if rows is not None:
        require_at_least("--rows", rows, 1)
        if rows == math.inf:
            raise InputError("--rows: inf is no number of rows. Use a value such as 10000.")
    if (questions is None) != (cost_limit is None):
        raise InputError("--questions and --cost-limit go together. Give both, or neither.")
    if cost_limit is not None and not 0 <= cost_limit < math.inf:
        raise InputError(f"--cost-limit: {cost_limit} is no cost. Use a finite number, 0 or more.")


def _figure(log_samples: float) -> tuple[float | None, float | None]:
    return as_log10(log_samples), math.exp(log_samples) if log_samples < 300 * math.log(10) else None


def _share(part: float, whole: float) -> float:
    return 0.0 if part == ZERO else math.exp(min(0.0, part - whole))


def _confidence(log_alpha: float) -> Confidence:
    return Confidence(as_log10(log_alpha), 1 - math.exp(min(0.0, log_alpha)))


class _Plan:
    """Turns weights into samples, and into the records of a result."""

    def __init__(self, workload: Workload, knowledge: Knowledge, alpha: float, constant: float) -> None:
        self._workload, self._knowledge, self._alpha, self._constant = workload, knowledge, alpha, constant
        self._settled: Settled = settled_by(knowledge, len(workload.levels))
        self._left = workload.left(self._settled)
        self._weight = total_weight(self._left)
        self._scale = log_rate(constant) - math.log(alpha)

    def bounds(self, result: BudgetResult, rows: int | None) -> BudgetResult:
        errors = SummedErrors(self._left, self._constant)
        least = errors.least_rows(self._alpha)
        closed = corollary_weight(self._workload, self._settled)
        allocation = self._allocation()
        if rows is not None:
            printed = _confidence(log_rate(self._constant) + self._weight - math.log(rows))
            result = replace(result, bought=Bought(rows, printed, _confidence(errors.at(math.log(rows)))))
        loose = "The level counts are too varied to count every kind of set, so the figures are upper bounds."
        return replace(
            result,
            tests=sum(group.tests for group in allocation),
            equation5=self._samples(self._weight),
            corollary=None if closed is None else Corollary(*_figure(self._scale + closed[1]), closed[0]),
            guaranteed=Samples(*_figure(least)),
            equation5_suffices=self._scale + self._weight >= least,
            log10_alpha0=allocation[0].log10_alpha0 if allocation and len(self._workload.pairs) == 1 else None,
            allocation=allocation,
            warnings=() if self._workload.exact else (loose,),
        )

    def expertise(self) -> Expertise | None:
        if not (weights := weights_saved(self._workload, self._knowledge, self._settled)):
            return None
        whole, saved = self._workload.weight_up_to(len(self._workload.levels) - 2), log_sum(weights.values())
        lines = [self._saving(quote, weights[quote], whole) for quote in sorted(weights, key=lambda q: -weights[q])]
        return Expertise(self._samples(whole), self._samples(saved), _share(saved, whole), tuple(lines))

    def choice(self, candidates: Sequence[Candidate], limit: float) -> Choice:
        chosen, optimal, settled = best_purchase(self._workload, self._settled, candidates, Fraction(str(limit)))
        cost, saved = float(sum(candidates[index].cost for index in chosen)), log_sum(chosen.values())
        lines = tuple(self._saving(candidates[index].quote, weight, self._weight) for index, weight in chosen.items())
        after = self._samples(total_weight(self._workload.left(settled)))
        return Choice(limit, cost, optimal, lines, self._samples(saved), _share(saved, self._weight), after)

    def _allocation(self) -> tuple[Allocation, ...]:
        groups: dict[tuple[Kind, int], list[Batch]] = defaultdict(list)
        for batch in self._left:
            groups[batch.kind, batch.regime].append(batch)
        unit, allocation = math.log(self._alpha) - self._weight, []
        for (kind, regime), batches in sorted(groups.items()):
            weight, tests = total_weight(batches), sum(batch.tests for batch in batches)
            first = -2 * self._workload.sets(kind, self._settled.most).log_e
            share = _share(weight, self._weight)
            allocation.append(Allocation(kind, regime, tests, share, as_log10(unit + weight), as_log10(unit + first)))
        return tuple(allocation)

    def _samples(self, weight: float) -> Samples:
        return Samples(*_figure(self._scale + weight))

    def _saving(self, quote: Quote, weight: float, whole: float) -> Saving:
        return Saving(*_figure(self._scale + weight), _share(weight, whole), *quote)
