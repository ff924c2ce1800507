"""The text of a practical budget."""

from cilogic.core.facts import fact_line
from cilogic.core.names import counted
from cilogic.report.wording import ALGORITHM_NAMES, TEST_NAMES, Document, table, wrapped

ASSUMPTION_1 = {
    "holds": "holds at ε = {:g}: every dependence is further than that from independence.",
    "fails": "fails at ε = {:g}: some dependence is nearer than that to independence.",
    "undecided": "is undecided at ε = {:g}: the bounds on the distance to independence do not settle it.",
}


def practical_lines(document: Document) -> list[str]:
    lines = figure_lines(document) if document["rows"] else wrapped(f"Practical budget: none. {document['reason']}")
    if document["weakest"]:
        lines += ["The weakest dependencies, which are the ones to ask an expert about:"]
        lines += table([dependency_row(dependency, document["test"]) for dependency in document["weakest"]])
    if verdict := document["assumption_1"]:
        lines += wrapped("Assumption 1 " + ASSUMPTION_1[verdict].format(document["epsilon"]))
    return lines


def figure_lines(document: Document) -> list[str]:
    lines = wrapped(
        f"Practical budget: {counted(document['rows'], 'row')}, with {TEST_NAMES[document['test']]} tests at level "
        f"{document['alpha']:g}, for {ALGORITHM_NAMES[document['algorithm']]} (scope {document['scope']}) to find the "
        f"true class {100 * document['confidence']:g}% of the time. These are predictions, not guarantees."
    )
    if document["pilot_rows"]:
        lines += wrapped(
            f"The effects come from a pilot of {counted(document['pilot_rows'], 'row')}, less their upward bias. At "
            f"their lower 95% limits it takes {counted(document['cautious_rows'], 'row')}. A dependence too weak to "
            "show in the pilot is not counted."
        )
    return lines


def dependency_row(dependency: Document, test: str) -> list[str]:
    effect, miss = dependency["effect"], dependency["miss"]
    size = f"information {effect:.3g} nats" if test == "g2" else f"partial correlation {effect:.3g}"
    chance = "" if miss is None else f", missed {miss:.1%} of the time"
    return [fact_line(dependency["pair"], dependency["given"], False, "⊥"), size + chance]
