"""The result of `count`, and its text."""

from dataclasses import dataclass

from cilogic.commands.shared.estimated import FROM_A_SAMPLE
from cilogic.core.names import counted
from cilogic.core.record import Result
from cilogic.discovery.problem import Scope
from cilogic.discovery.solution import Status


@dataclass(frozen=True, repr=False)
class CountResult(Result):
    """How many graphs fit, or exist."""

    dags: int | None
    """How many DAGs fit. Null after a limit, and under `latent`."""
    classes: int | None
    """How many Markov equivalence classes they form. Null after a limit."""
    status: Status | None = None
    """As for `learn`. Null under `variables`."""
    scope: Scope | None = None
    """As for `learn`. Null under `variables`."""
    repaired: bool = False
    """Whether the counts are over all optimal repairs of a conflict."""
    mags: int | None = None
    """Under `latent`, in place of `dags`."""
    algorithm: str | None = None
    """As for `learn`. Null under `variables`."""
    estimated: bool = False
    """Whether the graphs were learnt from data, so that the true one may not be among them."""

    def __str__(self) -> str:
        if self.classes is None:
            return "Cut short, so the counts are unknown."
        classes = counted(self.classes, "Markov equivalence class", "Markov equivalence classes")
        size = f"{counted(self.dags or 0, 'DAG') if self.mags is None else counted(self.mags, 'MAG')} in {classes}"
        if self.scope is None:
            return f"{size}."
        if self.status == "best_found":
            answer = f"{size}: the best that was found, and not proved the best."
        else:
            answer = f"{size}{', over all optimal repairs' if self.repaired else ''} (scope {self.scope})."
        return f"{answer}\n{FROM_A_SAMPLE}" if self.estimated else answer
