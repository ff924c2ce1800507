"""`facts`: which statements hold?"""

from dataclasses import dataclass
from math import comb
from typing import Unpack

from cilogic.api.inputs import Input
from cilogic.api.result import NamedFact, Result, SourceInfo
from cilogic.api.setting import InputOptions, open_setting
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import InputError
from cilogic.core.facts import all_statements
from cilogic.report.facts import facts_text
from cilogic.sources.partial import closed

MOST_VARIABLES = 16


@dataclass(frozen=True, repr=False)
class FactsResult(Result):
    variables: tuple[str, ...]
    source: SourceInfo
    facts: tuple[NamedFact, ...]

    def __str__(self) -> str:
        return facts_text(self.to_dict())


def facts(
    source: Input,
    /,
    **options: Unpack[InputOptions],
) -> FactsResult:
    """Answer each of the n(n−1)·2ⁿ⁻³ elementary statements.

    >>> from cilogic import parse
    >>> [(fact.pair, fact.given) for fact in facts(parse("graph A -> B <- C")).facts if fact.independent]
    [(('A', 'C'), ())]
    """
    setting = open_setting(source, **options)
    names, clock = setting.source.names, setting.clock
    if len(names) > MOST_VARIABLES:
        raise InputError(
            f"{setting.model.place}: {len(names)} variables have {comb(len(names), 2)} × 2^{len(names) - 2} statements, "
            f"and the limit for listing them is {MOST_VARIABLES} variables. Use fewer, or use `learn`."
        )
    found, complete = [], True
    try:
        claims = list(clock.watched(all_statements(range(len(names)))))
        for fact in clock.watched(closed(setting.source, clock).facts(claims, clock)):
            found.append(NamedFact.of(fact, names))
    except TimeLimitError:
        complete = False
    return FactsResult(
        setting.model.variables, setting.info, tuple(found), complete=complete, warnings=setting.warnings()
    )
