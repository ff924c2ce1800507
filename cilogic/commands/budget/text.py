"""The result of `budget` as text."""

import math
import sys
from collections.abc import Sequence

from cilogic.commands.budget.result import BudgetRecord
from cilogic.core.facts import fact_line
from cilogic.core.names import counted, printable
from cilogic.data.citests.registry import TESTS
from cilogic.discovery.registry import ALGORITHMS
from cilogic.planning.bound.record import Samples, Saving
from cilogic.planning.practical.record import Dependency, Practical
from cilogic.report.wording import left_out, number, paragraphs, power_of_ten, table, wrapped

MOST_LINES = 12
"""Keeps each table to half a screen. The JSON and the report hold the rest."""
GAP = "Equation (5) is below the guaranteed figure: its Lemma 1 needs α·M ≤ 2C′ of each test, which fails here."
ASSUMPTION_1 = {
    "holds": "holds at ε = {:g}: every dependence is further than that from independence.",
    "fails": "fails at ε = {:g}: some dependence is nearer than that to independence.",
    "undecided": "is undecided at ε = {:g}: the bounds on the distance to independence do not settle it.",
}


def budget_text(result: BudgetRecord) -> str:
    realistic = practical_lines(result.practical) if result.practical else []
    blocks = [wrapped(headline(result)), realistic, _guarantee(result)]
    if result.equation5:
        blocks += [bought_lines(result), _allocation(result), _expertise(result), question_lines(result)]
        blocks.append(wrapped(assumptions(result)))
    if not result.complete:
        blocks.append(["Cut short, so this is not the whole answer."])
    return paragraphs(*blocks)


def headline(result: BudgetRecord) -> str:
    """Return the answer in a sentence or two: the practical figure first, since the guarantee is far above it."""
    goal, practical = f"the true class with {100 * result.confidence:.10g}% confidence", result.practical
    if practical and practical.rows:
        return f"About {counted(practical.rows, 'row')} should find {goal}. {_bound(result, 'that')}"
    if practical:
        return f"No practical number of rows can be given; the reason is below. {_bound(result, goal)}"
    advice = " For a practical figure, usually far lower, give a distribution or pilot data."
    return _bound(result, goal) + (advice if result.complete and result.tests else "")


def _bound(result: BudgetRecord, goal: str) -> str:
    if result.levels is None:
        return "There is no guarantee: Equation (5) needs level counts, and the input is continuous."
    if result.guaranteed is None:
        return "There is no guarantee yet."
    if not result.tests:
        return "The knowledge settles every test, so the bound asks for no rows."
    return f"To guarantee {goal} in the worst case takes {rows_text(result.guaranteed)} rows."


def power_text(log10: float) -> str:
    """Write a number of any size from its logarithm."""
    return number(10**log10) if abs(log10) < sys.float_info.max_10_exp else power_of_ten(log10)


def rows_text(figure: Samples) -> str:
    if figure.log10_samples is None:
        return "0"
    if figure.samples is None or figure.log10_samples >= 15:
        return power_text(figure.log10_samples)
    return f"{math.ceil(figure.samples):,}"


def tests_text(tests: int) -> str:
    return counted(tests, "test") if tests < 10**15 else f"{power_text(math.log10(tests))} tests"


def percent_text(share: float) -> str:
    return f"{number(100 * share)}%"


def guarantee_rows(result: BudgetRecord) -> list[list[str]]:
    figures = [
        ("Guaranteed", result.guaranteed, "the least rows at which the tests' error bounds sum to α"),
        ("Equation (5)", result.equation5, "Wadhwa and Dong's optimum, as printed"),
    ]
    if corollary := result.corollary:
        name = "Corollaries " if len(corollary.numbers) > 1 else "Corollary "
        figures.append((name + " and ".join(map(str, corollary.numbers)), corollary, "its closed-form bound"))
    return [[name, rows_text(figure), meaning] for name, figure, meaning in figures if figure]


def _guarantee(result: BudgetRecord) -> list[str]:
    if not result.tests:
        return []
    return [
        f"Worst case, for {tests_text(result.tests)} on {counted(len(result.variables), 'variable')} "
        f"(ε = {result.epsilon:g}, C′ = {number(result.constant, 6)}):",
        *table(guarantee_rows(result)),
        *([] if result.equation5_suffices else wrapped(GAP)),
    ]


def bought_lines(result: BudgetRecord) -> list[str]:
    bought = result.bought
    if not bought:
        return []
    rows = []
    for name, bound in (("Guaranteed", bought.guaranteed), ("Equation (5)", bought.equation5)):
        confidence, log10 = bound.confidence, bound.log10_alpha
        error = "no test is left" if log10 is None else f"the error bound is {power_text(log10)}"
        rows.append([name, f"{math.floor(confidence * 1e6) / 1e4:g}%" if confidence else "none", error])
    size = f"{bought.rows:,}" if bought.rows < 1e15 else power_text(math.log10(bought.rows))
    return [f"The confidence from {size} rows:", *table(rows)]


def _shown(rows: Sequence[Sequence[str]]) -> list[str]:
    return table(rows[:MOST_LINES]) + left_out(rows, MOST_LINES)


def allocation_rows(result: BudgetRecord) -> list[list[str]]:
    return [
        [
            "{} by {} levels".format(*group.levels),
            str(group.regime),
            tests_text(group.tests),
            power_text(group.log10_alpha),
            power_text(group.log10_alpha0),
        ]
        for group in sorted(result.allocation, key=lambda group: -group.log10_alpha)
    ]


def _allocation(result: BudgetRecord) -> list[str]:
    rows = [
        [levels, f"regime {regime}", tests, f"α = {alpha}", f"α₀ = {alpha0}"]
        for levels, regime, tests, alpha, alpha0 in allocation_rows(result)
    ]
    return [f"How Equation (5) divides α = {1 - result.confidence:.3g}:", *_shown(rows)] if rows else []


def _savings(lines: Sequence[Saving]) -> list[str]:
    return _shown([[rows_text(s), percent_text(s.share), printable(f"{s.place}: {s.text}")] for s in lines])


def _expertise(result: BudgetRecord) -> list[str]:
    worth = result.expertise
    if not worth:
        return []
    saved = f"{rows_text(worth.saved)} of Equation (5)'s {rows_text(worth.without)} rows ({percent_text(worth.share)})"
    return [*wrapped(f"The knowledge saves {saved}, overlaps counted once:"), *_savings(worth.lines)]


def question_lines(result: BudgetRecord) -> list[str]:
    choice = result.questions
    if not choice:
        return []
    limit = number(choice.cost_limit, 13)
    if not choice.chosen:
        return [f"No question within a cost of {limit} {'saves' if choice.optimal else 'was found to save'} any rows."]
    proof = "proven optimal" if choice.optimal else "not proven optimal"
    return [
        f"The best questions to buy, at a cost of {number(choice.cost, 13)} out of {limit} ({proof}):",
        *_savings(choice.chosen),
        f"They save {rows_text(choice.saved)} rows ({percent_text(choice.share)}), "
        f"and leave {rows_text(choice.after)}.",
    ]


def assumptions(result: BudgetRecord) -> str:
    return (
        "The guarantee assumes IC with the canonne test on a Poisson number of independent rows, a faithful "
        f"distribution with no hidden causes, every dependence at least ε = {result.epsilon:g} from independence in "
        f"total variation, and correct knowledge. The paper gives no value for C′; this uses {number(result.constant, 6)}."
    )


def practical_lines(practical: Practical) -> list[str]:
    lines = [line for sentence in figure_sentences(practical) for line in wrapped(sentence)]
    if practical.weakest:
        lines += ["The weakest dependencies, which are the ones to ask an expert about:"]
        lines += table(dependency_rows(practical))
    return lines + wrapped(assumption_1(practical))


def assumption_1(practical: Practical) -> str:
    verdict = practical.assumption_1
    return "Assumption 1 " + ASSUMPTION_1[verdict].format(practical.epsilon) if verdict else ""


def figure_sentences(practical: Practical) -> list[str]:
    if not practical.rows:
        return [f"Practical budget: none. {practical.reason}"]
    sentences = [
        f"Practical budget: {counted(practical.rows, 'row')}, with {TESTS[practical.test].title} tests at level "
        f"{practical.alpha:g}, for {ALGORITHMS[practical.algorithm].title} (scope {practical.scope}) to find the "
        f"true class {100 * practical.confidence:g}% of the time. These are predictions, not guarantees."
    ]
    if practical.pilot_rows and practical.cautious_rows:
        sentences.append(
            f"The effects come from a pilot of {counted(practical.pilot_rows, 'row')}, less their upward bias. At "
            f"their lower 95% limits it takes {counted(practical.cautious_rows, 'row')}. A dependence too weak to "
            "show in the pilot is not counted."
        )
    return sentences


def dependency_rows(practical: Practical) -> list[list[str]]:
    return [_dependency_row(dependency, practical.test) for dependency in practical.weakest]


def _dependency_row(dependency: Dependency, test: str) -> list[str]:
    effect, miss = dependency.effect, dependency.miss
    size = f"information {number(effect)} nats" if test == "g2" else f"partial correlation {number(effect)}"
    chance = "" if miss is None else f", missed {miss:.1%} of the time"
    return [fact_line(dependency.pair, dependency.given, False, "⊥"), size + chance]
