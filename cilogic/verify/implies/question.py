"""An implication, put as whether some facts can hold together."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cilogic.core.facts import statement_of
from cilogic.sources.distributions.distribution import Distribution
from cilogic.sources.source import Source
from cilogic.verify.inference.triples import Triple


class Question(NamedTuple):
    """The claim follows exactly if no distribution has all of `independent`, and none of `dependent`.

    The opposite of the claim comes first in its list.
    """

    names: Sequence[str]
    independent: Sequence[Triple]
    dependent: Sequence[Triple]

    def opposite_of_claim(self, claims_independence: bool) -> Triple:
        return (self.dependent if claims_independence else self.independent)[0]

    def is_met_by(self, source: Source) -> bool:
        return all(holds_in(source, self.independent)) and not any(holds_in(source, self.dependent))


def holds_in(source: Source, facts: Iterable[Triple]) -> Iterable[bool]:
    """Decide each fact. A distribution obeys the chain rule, and a mere list of statements need not."""
    for fact in facts:
        parts = fact.chain() if isinstance(source, Distribution) else map(statement_of, fact.elementary())
        yield all(map(source.independent, parts))
