"""The two searches over conditioning sets that learning needs: for sets that separate pairs, and for a triple's witnesses."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.collector import uncollected
from cilogic.core.facts import Fact, Given, Statement, statement
from cilogic.data.citests import walks
from cilogic.data.citests.walker import Job
from cilogic.discovery.lons.pools import Matrix, Pools, matrix_of, pairs_of
from cilogic.graphs.marked import Edge, Triple
from cilogic.sources.data import DataSource
from cilogic.sources.expert import WithExpert
from cilogic.sources.source import Source

MOST_STEPS = 2**48
"""A cap on the forecast of a walk's steps, so that their sums fit in 64 bits."""


class Separated(NamedTuple):
    """What trying every set of one size showed. Both matrices are symmetric."""

    separated: Matrix
    unanswered: Matrix
    exhausted: bool = False
    """Whether tests were tried and none had an answer, so that no larger set can have one."""


class Witnesses(NamedTuple):
    """What the sets in scope say about the ends of a v-configuration i ~ k ~ j."""

    opened: tuple[Fact, Fact] | None
    """The strongest case of i and j independent given some C, and dependent given C and k."""
    without: Fact | None
    """Among the sets without k, the answer nearest to independence."""
    within: Fact | None
    """The same among the sets with k."""
    gap_without: bool
    """Whether a set without k got no answer."""
    gap_within: bool


class SetSearch:
    """Asks a source one statement at a time, the small sets first."""

    stated: Sequence[Fact] = ()
    """An expert's independencies, which remove an edge even if no search would ask about them."""

    def __init__(self, source: Source) -> None:
        self.source = source

    def sets(self, x: int, y: int, pools: Pools, sizes: Iterable[int]) -> Iterator[Given]:
        """Yield each candidate from the pool of x or of y once, size by size."""
        first, second = pools.of(x, y), pools.of(y, x)
        covered = set(first)
        for size in sizes:
            if size > max(len(first), len(second)):
                return
            yield from self.source.candidates(x, y, first, size)
            if not covered.issuperset(second):
                others = self.source.candidates(x, y, second, size)
                yield from (given for given in others if not covered.issuperset(given))

    def separate(self, alive: Matrix, pools: Pools, size: int, clock: Clock) -> Separated:
        """For each pair that is `alive`, try the sets of `size` members drawn from the pool of either end."""
        found = Separated(np.zeros_like(alive), np.zeros_like(alive))
        pairs = pairs_of(alive)
        for done, (x, y) in enumerate(pairs):
            for given in self.sets(x, y, pools, [size]):
                clock.tick(f"skeleton, sets of {size}, pairs", done, len(pairs))
                answer = self.source.independent(Statement(x, y, given))
                if answer is not False:
                    marks = found.separated if answer else found.unanswered
                    marks[x, y] = marks[y, x] = True
                if answer:
                    break
        return found

    def witnesses(self, triples: Sequence[Triple], pools: Pools, most: int, clock: Clock) -> list[Witnesses]:
        """For each triple, try each C of at most `most` members from the pool of either end, with and without k."""
        found = []
        for done, (i, k, j) in enumerate(triples):
            sides: tuple[list[Fact], list[Fact]] = ([], [])
            openings = []
            for given in self.sets(i, j, pools.allowing(k), range(most + 2)):
                clock.tick("labels, triples", done, len(triples))
                if len(given) - (k in given) <= most:
                    fact = self.source.fact(Statement(i, j, given))
                    sides[k in given].append(fact)
                    if fact.independent and k not in given:
                        wider = self.source.fact(statement(i, j, (*given, k)))
                        if wider.independent is False:
                            openings.append((fact, wider))
            found.append(
                Witnesses(
                    max(openings, key=lambda pair: min(pair[0].margin, pair[1].margin), default=None),
                    nearest_to_independence(sides[0] or [self.source.fact(Statement(i, j, ()))]),
                    nearest_to_independence(sides[1] or [self.source.fact(Statement(i, j, (k,)))]),
                    any(fact.independent is None for fact in sides[0]),
                    any(fact.independent is None for fact in sides[1]),
                )
            )
        return found


class _DataSearch(SetSearch):
    """Hands each search whole to a walk, which may be compiled."""

    source: DataSource

    def separate(self, alive: Matrix, pools: Pools, size: int, clock: Clock) -> Separated:
        separated, unanswered, answered = np.zeros_like(alive), np.zeros_like(alive), np.zeros(len(alive), np.bool_)
        tests = pools.tests(alive, [size])
        work = np.array([min(math.comb(width, size), MOST_STEPS) for width in pools.widths])
        # Each pair is tried from its lower end and then from its upper end, so no two threads share one.
        for upper in (False, True) if size else (False,):
            arguments = (alive, *pools, work, size, upper, self.source.threshold, separated, unanswered, answered)
            title = f"skeleton, sets of {size}" + (f", pass {1 + upper} of 2" if size else "")
            self.source.walker.run(
                Job(title, walks.separate, arguments, len(alive), tests, size, steps=work.sum()), clock
            )
        return Separated(separated, unanswered, bool(unanswered.any() and not answered.any()))

    def witnesses(self, triples: Sequence[Triple], pools: Pools, most: int, clock: Clock) -> list[Witnesses]:
        if not triples:
            return []
        widest, ends, threshold = max(pools.widths), np.array(triples), self.source.threshold
        work = np.array([min(count, MOST_STEPS) for count in pools.subsets(most)])[ends[:, ::2]].sum(axis=1)
        depth, steps = min(most + 1, widest), sum(work.tolist())
        scores = np.full((len(triples), 4), np.inf)
        sets = np.zeros((len(triples), 3, depth + 1), dtype=np.int64)
        gaps = np.zeros((len(triples), 2), dtype=np.bool_)
        arguments = (ends, *pools, work, most, threshold, scores, sets, gaps)
        job = Job("labels, sets", walks.witnesses, arguments, len(triples), 2 * steps, depth, depth == widest, steps)
        self.source.walker.run(job, clock)
        # Each set is a row of its size and then its members. One flat list of those is quicker to make than many.
        used = np.arange(1, depth + 1) <= sets[:, :, :1]
        members, sizes = iter(sets[:, :, 1:][used].tolist()), sets[:, :, 0].ravel().tolist()
        givens = (tuple(islice(members, size)) for size in sizes)
        with uncollected():
            return list(map(self._witnesses, triples, scores.tolist(), gaps.tolist(), givens, givens, givens))

    def _witnesses(
        self, triple: Triple, scores: list[float], gaps: list[bool], outside: Given, inside: Given, closed: Given
    ) -> Witnesses:
        (i, k, j), (without, within, before, after), fact = triple, scores, self.source.fact_of
        opened = (
            None
            if math.isinf(before)
            else (fact(Statement(i, j, closed), before), fact(statement(i, j, (*closed, k)), after))
        )
        return Witnesses(
            opened,
            None if math.isinf(without) else fact(Statement(i, j, outside), without),
            None if math.isinf(within) else fact(statement(i, j, (*inside, k)), within),
            *gaps,
        )


class _ExpertSearch(SetSearch):
    """An expert's sets are in scope whatever the neighbours are. Other pairs keep the inner source's own search."""

    source: WithExpert

    def __init__(self, source: WithExpert) -> None:
        super().__init__(source)
        self.inner = set_search(source.inner)
        self.stated = [source.fact(claim) for claim in sorted(source.stated) if source.stated[claim]]
        self._sets: defaultdict[Edge, list[Given]] = defaultdict(list)
        for claim in sorted(source.stated):
            self._sets[claim.x, claim.y].append(claim.given)

    def sets(self, x: int, y: int, pools: Pools, sizes: Iterable[int]) -> Iterator[Given]:
        wanted = list(sizes)
        own = [given for given in self._sets.get((x, y), ()) if len(given) in wanted]
        yield from own
        yield from (given for given in self.inner.sets(x, y, pools, wanted) if given not in own)

    def separate(self, alive: Matrix, pools: Pools, size: int, clock: Clock) -> Separated:
        mentioned = matrix_of(len(alive), self._sets)
        theirs = self.inner.separate(alive & ~mentioned, pools, size, clock)
        ours = super().separate(alive & mentioned, pools, size, clock)
        exhausted = theirs.exhausted and all(len(claim.given) <= size for claim in self.source.stated)
        return Separated(theirs.separated | ours.separated, theirs.unanswered | ours.unanswered, exhausted)

    def witnesses(self, triples: Sequence[Triple], pools: Pools, most: int, clock: Clock) -> list[Witnesses]:
        ours = iter(super().witnesses([t for t in triples if t[::2] in self._sets], pools, most, clock))
        theirs = iter(self.inner.witnesses([t for t in triples if t[::2] not in self._sets], pools, most, clock))
        return [next(ours if triple[::2] in self._sets else theirs) for triple in triples]


def set_search(source: Source) -> SetSearch:
    if isinstance(source, WithExpert):
        return _ExpertSearch(source)
    return _DataSearch(source) if isinstance(source, DataSource) else SetSearch(source)


def nearest_to_independence(facts: Iterable[Fact]) -> Fact | None:
    answered = (fact for fact in facts if fact.independent is not None)
    return min(answered, key=lambda fact: -fact.margin if fact.independent else fact.margin, default=None)
