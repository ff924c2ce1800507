"""For which values of the parameters does a model gain independencies?"""

from collections import defaultdict
from collections.abc import Container, Mapping
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import Statement, all_statements
from cilogic.sources.distributions.parametric import Factor, ParametricGaussian
from cilogic.verify.check.verdicts import Finding


class Case(NamedTuple):
    """Where a factor is zero."""

    factor: Factor
    added: list[Statement]
    changed: Mapping[str, Finding] | None = None
    """The findings whose verdict is not the generic one, once they are known."""


def special_cases(model: ParametricGaussian, clock: Clock, stated: Container[Statement]) -> list[Case]:
    """Return each factor, the shortest first, with the statements that it makes independent, other than `stated` ones."""
    added = defaultdict(list)
    for claim in clock.watched(all_statements(range(len(model.names)))):
        if claim not in stated:
            for factor in model.factors(claim):
                added[factor].append(claim)
    return [Case(factor, added[factor]) for factor in sorted(added, key=lambda one: (len(one.text), one.text))]
