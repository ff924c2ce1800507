"""The result of `count` as text."""

from cilogic.commands.count.result import CountRecord
from cilogic.core.names import counted


def count_text(result: CountRecord) -> str:
    if result.classes is None:
        return "Cut short, so the counts are unknown."
    classes = counted(result.classes, "Markov equivalence class", "Markov equivalence classes")
    size = f"{counted(result.dags or 0, 'DAG') if result.mags is None else counted(result.mags, 'MAG')} in {classes}"
    if result.scope is None:
        return f"{size}."
    if result.status == "best_found":
        return f"{size}: the best that was found, and not proved the best."
    return f"{size}{', over all optimal repairs' if result.repaired else ''} (scope {result.scope})."
