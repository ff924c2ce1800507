"""`implies`: do these facts imply that one?"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from cilogic.commands.implies.latex import implies_latex
from cilogic.commands.implies.result import ImplicationProof, ImpliesRecord, SetFact
from cilogic.commands.implies.text import implies_text
from cilogic.commands.shared.inputs import PathLike
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.options import Help, Timed, command
from cilogic.formats.models.premises import read_question
from cilogic.formats.models.writing import refutation_text
from cilogic.verify.implies.decision import Proof, decide
from cilogic.verify.inference.classes import OVER, ClassName


@dataclass(frozen=True, repr=False)
class ImpliesResult(ImpliesRecord):
    def __str__(self) -> str:
        return implies_text(self)

    @property
    def refutes(self) -> bool:
        return self.counterexample is not None

    def to_latex(self) -> str:
        return implies_latex(self)


@dataclass(frozen=True, kw_only=True)
class ImpliesOptions(Timed):
    premises: Annotated[PathLike, Help("A model file, or facts split by semicolons.", "FACTS|FILE")] = field(
        kw_only=False
    )
    claim: Annotated[str, Help("One fact, such as 'A _||_ B, C | D'.", "CLAIM")] = field(kw_only=False)
    over: Annotated[ClassName, Help("The distributions, or sets of facts, to range over.", words=OVER)] = "discrete"


@command(ImpliesOptions)
def implies(options: ImpliesOptions) -> ImpliesResult:
    """Decide whether the claim holds in every distribution of a class that has the premises.

    The premises are a model file, or facts split by `;`. Independence of each need not be independence of both:

    >>> implies("A _||_ B; A _||_ C", "A _||_ B, C").status
    'refuted'
    >>> implies("A _||_ B; A _||_ C", "A _||_ B, C", over="gaussian").proof.steps[0].rule
    'composition'
    """
    premises, claim, over = options.premises, options.claim, options.over
    clock = Clock(options.time_limit)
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
