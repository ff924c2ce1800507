"""`implies`: do these facts imply that one?"""

from dataclasses import dataclass
from pathlib import Path

from cilogic.commands.implies.latex import implies_latex
from cilogic.commands.implies.result import ImplicationProof, ImpliesRecord, SetFact
from cilogic.commands.implies.text import implies_text
from cilogic.commands.shared.inputs import PathLike
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import require_choice
from cilogic.formats.models.premises import read_question
from cilogic.formats.models.writing import refutation_text
from cilogic.verify.implies.decision import Proof, decide
from cilogic.verify.inference.classes import OVER


@dataclass(frozen=True, repr=False)
class ImpliesResult(ImpliesRecord):
    def __str__(self) -> str:
        return implies_text(self)

    def to_latex(self) -> str:
        return implies_latex(self)


def implies(
    premises: PathLike, /, claim: str, *, over: str = "discrete", time_limit: float | None = None
) -> ImpliesResult:
    """Decide whether the claim holds in every distribution of a class that has the premises.

    The premises are a model file, or facts split by `;`. Independence of each need not be independence of both:

    >>> implies("A _||_ B; A _||_ C", "A _||_ B, C").status
    'refuted'
    >>> implies("A _||_ B; A _||_ C", "A _||_ B, C", over="gaussian").proof.steps[0].rule
    'composition'
    """
    require_choice("over", over, OVER)
    clock = Clock(time_limit)
    question, independent = read_question(
        premises if isinstance(premises, str) else Path(premises), claim, over == "any"
    )
    goal = SetFact.of(
        (question.dependent if independent else question.independent)[0], question.names, independent, "claim"
    )
    try:
        found = decide(question, over, clock)
    except TimeLimitError:
        return ImpliesResult(over, goal, "unknown", complete=False)
    if found is None:
        return ImpliesResult(over, goal, "unknown")
    if isinstance(found, Proof):
        return ImpliesResult(over, goal, "proved", ImplicationProof.of(found, question, independent))
    status = "refuted_abstractly" if isinstance(found.example, frozenset) else "refuted"
    return ImpliesResult(over, goal, status, counterexample=refutation_text(found, question))
