"""The report of `hierarchy`."""

from cilogic.commands.hierarchy import text
from cilogic.commands.hierarchy.picture import hierarchy_picture
from cilogic.commands.hierarchy.result import HierarchyRecord
from cilogic.commands.shared.claims import NO_DISTRIBUTION
from cilogic.report.html import embedded, page


def hierarchy_page(result: HierarchyRecord, command: str) -> str:
    examples = text.counterexamples(result)
    refuted = [(number, one) for number, shared in enumerate(examples, 1) for one in shared]
    return page(
        "hierarchy",
        result,
        command,
        headline=text.headline(result),
        picture=embedded(hierarchy_picture(result, "svg")),
        implied=text.by_premise(result.implies),
        refuted={name: [(number, one) for number, one in refuted if one.holds == name] for name in result.names},
        examples=examples,
        no_distribution=NO_DISTRIBUTION,
        text=text,
    )
