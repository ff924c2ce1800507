"""The report of `check`."""

from cilogic.commands.check import text as checking
from cilogic.commands.check.picture import check_picture
from cilogic.commands.check.result import CheckRecord
from cilogic.report.html import embedded, page


def check_page(result: CheckRecord, command: str) -> str:
    answers = (checking.subject_text(result), checking.impossible_text(result), checking.headline(result))
    return page(
        "check",
        result,
        command,
        headline=" ".join(filter(None, answers)).replace("`", ""),
        correction=checking.correction_text(result),
        picture=embedded(check_picture(result, "svg")),
        assumptions=sorted(checking.assumption_rows(result), key=lambda row: checking.WORST_FIRST.index(row[1])),
        theorem=checking.THEOREM_1,
        conditions=checking.theorem_rows(result),
        algorithms=checking.algorithm_rows(result),
        algorithms_heading=checking.algorithms_heading(result),
        hidden=checking.hidden_text(result),
        not_applicable=checking.not_applicable_rows(result),
        mistakes=checking.mistake_tables(result),
        advice=checking.advice(result),
        mag=checking.mag_edges(result.hidden) if result.hidden else [],
    )
