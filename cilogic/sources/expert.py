"""A source with an expert's facts laid over it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Given, Statement, statement
from cilogic.core.graphs import Edge, Triple
from cilogic.sources.graph import NoExtension
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.source import Matrix, Source, Survey, Sweep, matrix_of

CERTAIN = 1000.0
"""The margin of an expert's fact among tests, so that a repair drops a label that rests on data first."""


class Overridden(Source):
    """The expert's statements never reach the source, and their sets are in scope whatever the neighbours are.

    Pairs that the expert does not mention keep the source's own, compiled, searches.
    """

    def __init__(self, inner: Source, stated: Mapping[Statement, bool]) -> None:
        super().__init__(inner.names)
        self.inner, self.stated = inner, stated
        self.kind, self.exact, self.has_p_values = inner.kind, inner.exact, inner.has_p_values
        self.isolated, self.may_be_partial = inner.isolated, inner.may_be_partial
        self.separations = [self.fact(claim) for claim in sorted(stated) if stated[claim]]
        self._sets: defaultdict[Edge, list[Given]] = defaultdict(list)
        for claim in sorted(stated):
            self._sets[claim.x, claim.y].append(claim.given)

    def independent(self, claim: Statement) -> bool | None:
        return self.stated[claim] if claim in self.stated else self.inner.independent(claim)

    def fact(self, claim: Statement) -> Fact:
        if claim in self.stated:
            return Fact(claim, self.stated[claim], "expert", None, 1.0 if self.exact else CERTAIN)
        return self.inner.fact(claim)

    def facts(self, claims: Sequence[Statement], clock: Clock) -> Iterator[Fact]:
        tested = self.inner.facts([claim for claim in claims if claim not in self.stated], clock)
        return (self.fact(claim) if claim in self.stated else next(tested) for claim in claims)

    def strengths(self, v: int, others: NDArray[np.intp], given: Given, clock: Clock) -> NDArray[np.float64]:
        stated = np.array([statement(v, other, given) in self.stated for other in others.tolist()], dtype=np.bool_)
        strengths = np.empty(len(others))
        strengths[stated] = super().strengths(v, others[stated], given, clock)
        if not stated.all():
            strengths[~stated] = self.inner.strengths(v, others[~stated], given, clock)
        return strengths

    def stricter(self, factor: float) -> Source:
        return Overridden(self.inner.stricter(factor), self.stated)

    def warnings(self) -> list[str]:
        return self.inner.warnings()

    def sets_in_scope(self, x: int, y: int, pools: Matrix, sizes: Iterable[int]) -> Iterator[Given]:
        wanted = list(sizes)
        own = [given for given in self._sets.get((x, y), ()) if len(given) in wanted]
        yield from own
        yield from (given for given in self.inner.sets_in_scope(x, y, pools, wanted) if given not in own)

    def sweep(self, alive: Matrix, pools: Matrix, size: int, clock: Clock) -> Sweep:
        mentioned = matrix_of(len(alive), self._sets)
        theirs = self.inner.sweep(alive & ~mentioned, pools, size, clock)
        ours = super().sweep(alive & mentioned, pools, size, clock)
        return Sweep(theirs.separated | ours.separated, theirs.unanswered | ours.unanswered)

    def survey(self, triples: Sequence[Triple], pools: Matrix, most: int, clock: Clock) -> list[Survey]:
        ours = iter(super().survey([t for t in triples if t[::2] in self._sets], pools, most, clock))
        theirs = iter(self.inner.survey([t for t in triples if t[::2] not in self._sets], pools, most, clock))
        return [next(ours if triple[::2] in self._sets else theirs) for triple in triples]


def with_expert(source: Source, knowledge: Knowledge) -> Source:
    stated = {claim: answer for claim, (answer, _) in knowledge.facts.items()}
    return Overridden(source, stated) if stated and not isinstance(source, NoExtension) else source
