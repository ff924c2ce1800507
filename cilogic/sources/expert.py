"""A source with an expert's facts laid over it."""

from collections.abc import Iterator, Mapping, Sequence

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Statement
from cilogic.sources.breach import breach
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.listed import ListedFacts
from cilogic.sources.source import Source

CERTAIN = 1000.0
"""The margin of an expert's fact among tests, so that a repair drops a label that rests on data first."""


class WithExpert(Source):
    """The expert's statements never reach the inner source."""

    def __init__(self, inner: Source, stated: Mapping[Statement, bool]) -> None:
        super().__init__(inner.names)
        self.inner, self.stated = inner, stated
        self.kind, self.exact = inner.kind, inner.exact
        self.isolated, self.may_be_partial = inner.isolated, inner.may_be_partial

    def independent(self, claim: Statement) -> bool | None:
        return self.stated[claim] if claim in self.stated else self.inner.independent(claim)

    def fact(self, claim: Statement) -> Fact:
        if claim in self.stated:
            return Fact(claim, self.stated[claim], "expert", None, 1.0 if self.exact else CERTAIN)
        return self.inner.fact(claim)

    def facts(self, claims: Sequence[Statement], clock: Clock) -> Iterator[Fact]:
        tested = self.inner.facts([claim for claim in claims if claim not in self.stated], clock)
        return (self.fact(claim) if claim in self.stated else next(tested) for claim in claims)

    def warnings(self) -> list[str]:
        overruled = self.inner.impossibility()
        return [warning for warning in self.inner.warnings() if warning != overruled] + super().warnings()

    def impossibility(self) -> str:
        if not self.exact:
            return ""
        # The expert may have mended a list, so its own statements are examined again.
        listed = self.inner.stated if isinstance(self.inner, ListedFacts) else ()
        return breach(self.names, self.independent, [*self.stated, *listed])


def with_expert(source: Source, knowledge: Knowledge) -> Source:
    has_no_answers = source.graph and source.graph.fault
    return WithExpert(source, knowledge.answers) if knowledge.facts and not has_no_answers else source


def without_expert(source: Source) -> Source:
    return source.inner if isinstance(source, WithExpert) else source
