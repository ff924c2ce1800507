"""`facts`: which statements hold?"""

from dataclasses import dataclass
from math import comb

from cilogic.commands.facts.result import FactsRecord
from cilogic.commands.facts.text import facts_text
from cilogic.commands.shared.opening import open_facts
from cilogic.commands.shared.options import OneInput
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import InputError
from cilogic.core.facts import Fact, all_statements
from cilogic.core.options import command
from cilogic.report.records import GenericFact, NamedFact
from cilogic.sources.distributions.parametric import ParametricGaussian
from cilogic.sources.partial import closed

MOST_VARIABLES = 16
"""Sixteen have two million statements, and each further variable more than doubles them."""


@dataclass(frozen=True, repr=False)
class FactsResult(FactsRecord):
    def __str__(self) -> str:
        return facts_text(self)


@command(OneInput)
def facts(options: OneInput) -> FactsResult:
    """Answer each of the n(n−1)·2ⁿ⁻³ elementary statements.

    >>> from cilogic import parse
    >>> [(fact.pair, fact.given) for fact in facts(parse("graph A -> B <- C")).facts if fact.independent]
    [(('A', 'C'), ())]
    """
    opened = open_facts(options.source, options)
    names, clock = opened.source.names, opened.clock
    if len(names) > MOST_VARIABLES:
        raise InputError(
            f"{opened.model.place}: {len(names)} variables have {comb(len(names), 2)} × 2^{len(names) - 2} statements, "
            f"and the limit for listing them is {MOST_VARIABLES} variables. Use fewer, or use `learn`."
        )
    content, found, complete = opened.model.content, [], True
    try:
        claims = list(clock.watched(all_statements(range(len(names)))))
        for fact in clock.watched(closed(opened.source, clock).facts(claims, clock)):
            found.append(
                _generic(fact, content) if isinstance(content, ParametricGaussian) else NamedFact.of(fact, names)
            )
    except TimeLimitError:
        complete = False
    return FactsResult(opened.model.variables, opened.info, tuple(found), complete=complete, warnings=opened.warnings())


def _generic(fact: Fact, model: ParametricGaussian) -> GenericFact:
    named = NamedFact.of(fact, model.names)
    when = model.when(fact.statement) if fact.origin == model.kind else None
    return GenericFact(named.pair, named.given, named.independent, named.p, named.origin, named.because, when)
