"""`realise`: which distribution has exactly these facts?"""

from dataclasses import dataclass

from cilogic.commands.realise.result import RealiseRecord
from cilogic.commands.realise.text import realise_text
from cilogic.commands.shared.opening import open_facts
from cilogic.commands.shared.options import OneInput
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import InputError
from cilogic.core.options import command
from cilogic.formats.models.writing import realisation_text
from cilogic.verify.realise.realisation import MOST_VARIABLES, find_distribution, independencies


@dataclass(frozen=True, repr=False)
class RealiseResult(RealiseRecord):
    def __str__(self) -> str:
        return realise_text(self)


@command(OneInput)
def realise(options: OneInput) -> RealiseResult:
    """Look for a distribution with exactly the input's facts, and verify it in exact arithmetic.

    Listed facts are taken as written, so a list that is not closed under the axioms is no distribution's:

    >>> from cilogic import parse
    >>> result = realise(parse("A _||_ B\\nA _||_ C | B"))
    >>> result.model, result.impossible
    (None, True)
    """
    opened = open_facts(options.source, options)
    names = opened.source.names
    if len(names) > MOST_VARIABLES:
        raise InputError(
            f"{opened.model.place}: it has {len(names)} variables, and the limit for `realise` is {MOST_VARIABLES}, "
            "since every order of them is tried. Use fewer."
        )
    complete = True
    try:
        independent = independencies(opened.source, opened.model.place, opened.clock)
        text, impossible, reason = find_distribution(names, independent, opened.clock, dag=opened.model.dag)
        model = None if text is None else realisation_text(text, opened.model, independent)
    except TimeLimitError as error:
        model, impossible, complete = None, False, False
        reason = f"Cut short: {error}. No distribution was found by then, which does not mean that none exists."
    # The answer itself says where no distribution has the facts.
    said = opened.source.impossibility()
    warnings = tuple(warning for warning in opened.warnings() if warning != said)
    return RealiseResult(
        opened.model.variables, opened.info, model, impossible, reason, complete=complete, warnings=warnings
    )
