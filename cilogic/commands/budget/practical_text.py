"""The text of a practical budget."""

from cilogic.core.facts import fact_line
from cilogic.core.names import counted
from cilogic.data.citests.registry import TESTS
from cilogic.discovery.registry import ALGORITHMS
from cilogic.planning.practical.record import Dependency, Practical
from cilogic.report.wording import table, wrapped

ASSUMPTION_1 = {
    "holds": "holds at ε = {:g}: every dependence is further than that from independence.",
    "fails": "fails at ε = {:g}: some dependence is nearer than that to independence.",
    "undecided": "is undecided at ε = {:g}: the bounds on the distance to independence do not settle it.",
}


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
    size = f"information {effect:.3g} nats" if test == "g2" else f"partial correlation {effect:.3g}"
    chance = "" if miss is None else f", missed {miss:.1%} of the time"
    return [fact_line(dependency.pair, dependency.given, False, "⊥"), size + chance]
