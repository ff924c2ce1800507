"""`implies`: do these facts imply that one?"""

import os
from dataclasses import dataclass, field
from typing import Annotated

from cilogic.commands.implies.latex import implies_latex
from cilogic.commands.implies.result import ImplicationProof, ImpliesRecord, SetFact
from cilogic.commands.implies.text import implies_text
from cilogic.commands.shared.inputs import Input, model_of
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.options import Help, Timed, command
from cilogic.formats.models.premises import question_of, read_claim, read_premises
from cilogic.formats.models.writing import refutation_text
from cilogic.formats.tables.options import TableOptions
from cilogic.verify.implies.decision import Proof, decide
from cilogic.verify.inference.classes import OVER, ClassName, Status


@dataclass(frozen=True, repr=False)
class ImpliesResult(ImpliesRecord):
    def __str__(self) -> str:
        return implies_text(self)

    @property
    def refutes(self) -> bool:
        return self.counterexample is not None

    def to_latex(self) -> str:
        """Return the proof or the counterexample as a LaTeX fragment."""
        return implies_latex(self)


@dataclass(frozen=True, kw_only=True)
class ImpliesOptions(Timed):
    premises: Annotated[Input, Help("Facts split by semicolons, or a model or a graph.", "FACTS|FILE")] = field(
        kw_only=False
    )
    claim: Annotated[str, Help("One fact, such as 'A _||_ B, C | D'.", "CLAIM")] = field(kw_only=False)
    over: Annotated[ClassName, Help("The distributions, or sets of facts, to range over.", words=OVER)] = "discrete"


@command(ImpliesOptions)
def implies(options: ImpliesOptions) -> ImpliesResult:
    """Decide whether the claim holds in every distribution of a class that has the premises.

    Only what the premises state is assumed: a graph or a distribution states its independencies, and an oracle every
    answer that it gives. Independence of each need not be independence of both:

    >>> implies("A _||_ B; A _||_ C", "A _||_ B, C").status
    'refuted'
    >>> implies("A _||_ B; A _||_ C", "A _||_ B, C", over="gaussian").proof.steps[0].rule
    'composition'
    """
    premises, over, clock = options.premises, options.over, Clock(options.time_limit)
    draft = read_premises(premises) if isinstance(premises, str | os.PathLike) else None
    claim = read_claim(options.claim)
    question = question_of(draft or model_of(premises, TableOptions()), claim, elementary=over == "any")
    independent = claim.independent
    goal = SetFact.of(question.opposite_of_claim(independent), question.names, independent, "claim")
    try:
        found = decide(question, over, clock)
    except TimeLimitError:
        return ImpliesResult(over, goal, "unknown", complete=False)
    if found is None:
        return ImpliesResult(over, goal, "unknown")
    if isinstance(found, Proof):
        return ImpliesResult(over, goal, "proved", ImplicationProof.of(found, question, independent))
    status: Status = "refuted_abstractly" if isinstance(found.example, frozenset) else "refuted"
    return ImpliesResult(over, goal, status, counterexample=refutation_text(found, question))
