"""The result of `count` as text."""

from cilogic.core.names import counted
from cilogic.report.wording import Document


def count_text(result: Document) -> str:
    if not result["complete"]:
        return "Cut short, so the counts are unknown."
    classes = counted(result["classes"], "Markov equivalence class", "Markov equivalence classes")
    size = f"{counted(result['dags'], 'DAG')} in {classes}"
    if result["scope"] is None:
        return f"{size}."
    return f"{size}{', over all optimal repairs' if result['repaired'] else ''} (scope {result['scope']})."
