"""Facts that someone asserted may be no distribution's."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice

from cilogic.core.facts import Key, Statement, fact_line, key_of, statement_of
from cilogic.core.semigraphoid import rules_using

MOST_RULES = 1_400_000
"""Enough for every statement on 12 variables. A longer list is examined only so far."""


def breach(names: Sequence[str], answer: Callable[[Statement], bool | None], suspects: Iterable[Statement]) -> str:
    """Name a dependence whose opposite the semigraphoid axioms derive, by a rule that has one of the `suspects`.

    Each rule holds both ways, so a suspect may be a premise or a conclusion. The text is empty if there is none.
    """
    holds = cache(lambda key: answer(statement_of(key)))
    rules = ((key, *rest) for key in map(key_of, suspects) for rest in rules_using(key, len(names)))
    for rule in islice(rules, MOST_RULES):
        for premises, conclusions in ((rule[:2], rule[2:]), (rule[2:], rule[:2])):
            if all(map(holds, premises)) and (lacking := [key for key in conclusions if holds(key) is False]):
                return (
                    f"No distribution has these facts: from {joined(premises, names)} the semigraphoid axioms derive "
                    f"{joined(lacking, names)}, which the facts deny."
                )
    return ""


def joined(keys: Iterable[Key], names: Sequence[str]) -> str:
    claims = map(statement_of, keys)
    return " and ".join(fact_line((names[x], names[y]), [names[v] for v in given], sign="⊥") for x, y, given in claims)
