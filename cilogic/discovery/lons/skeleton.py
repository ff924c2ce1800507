"""The skeleton: two variables are adjacent unless some set separates them (Teh, Sadeghi and Soo, Definition 4)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Statement
from cilogic.discovery.lons.labels import graph_separation
from cilogic.discovery.lons.pools import (
    Matrix,
    every_pair,
    matrix_of,
    pairs_of,
    pools_of,
    say_if_long,
    seconds_for,
    within_past,
)
from cilogic.discovery.lons.sets import set_search
from cilogic.discovery.problem import Problem
from cilogic.discovery.solution import Skeleton
from cilogic.graphs.marked import Dag, Edge


def needs_no_search(problem: Problem) -> bool:
    """A graph gives its own skeleton and labels, unless the knowledge changes the questions."""
    drawn, knowledge = problem.drawn, problem.knowledge
    if drawn and drawn.dag:
        return knowledge.most is None and tuple(knowledge.edited(drawn.dag.edges)) == drawn.dag.edges
    return drawn is not None


@dataclass(frozen=True)
class GivenSkeleton(Skeleton):
    """The skeleton of a graph that is in hand."""

    pairs: Sequence[Edge]
    dag: Dag | None = None

    @property
    def edges(self) -> Sequence[Edge]:
        return self.pairs

    def separations(self, pairs: Sequence[Edge], clock: Clock) -> dict[Edge, Fact]:
        dag = self.dag
        return {pair: graph_separation(dag, *pair) for pair in pairs if pair not in dag.edges} if dag else {}


@dataclass(frozen=True, eq=False)
class SearchedSkeleton(Skeleton):
    """What the sets of the first few sizes have left. Under `local` this is PC-stable (Colombo and Maathuis, 2014)."""

    problem: Problem
    adjacent: Matrix
    unanswered: Matrix
    survived: NDArray[np.uint8]
    """For each pair, how many sizes of set failed to separate it."""
    largest_set: int
    """The knowledge's bound, or else the last size at which any test had an answer."""

    @staticmethod
    def complete(problem: Problem) -> "SearchedSkeleton":
        adjacent = every_pair(problem.source) & ~within_past(problem)
        unanswered, survived = np.zeros_like(adjacent), np.zeros_like(adjacent, np.uint8)
        return SearchedSkeleton(problem, adjacent, unanswered, survived, problem.knowledge.largest_set(len(adjacent)))

    @cached_property
    def edges(self) -> Sequence[Edge]:
        return self.problem.knowledge.edited(self.tested)

    @cached_property
    def tested(self) -> Sequence[Edge]:
        """The edges before the knowledge added or removed any."""
        return pairs_of(self.adjacent)

    @cached_property
    def untestable(self) -> Sequence[Edge]:
        return pairs_of(self.adjacent & self.unanswered)

    def separations(self, pairs: Sequence[Edge], clock: Clock) -> dict[Edge, Fact]:
        """Return the fact that removed each pair's edge. Finding them again is cheaper than keeping one for every pair."""
        search, isolated = set_search(self.problem.source), set(self.problem.source.isolated)
        found = {fact.statement[:2]: fact for fact in search.stated}
        removed = [pair for pair in dict.fromkeys(pairs) if not self.adjacent[pair] and isolated.isdisjoint(pair)]
        for size in {int(self.survived[pair]) for pair in removed}:
            pools = pools_of(self.survived >= size, self.problem)
            untried = {pair: search.sets(*pair, pools, [size]) for pair in removed if self.survived[pair] == size}
            while claims := [Statement(*pair, given) for pair, sets in untried.items() for given in islice(sets, 16)]:
                for fact in self.problem.source.facts(claims, clock):
                    if fact.independent and untried.pop(fact.statement[:2], None):
                        found[fact.statement[:2]] = fact
        return {pair: found[pair] for pair in removed if pair in found}


def thinned(skeleton: SearchedSkeleton, clock: Clock) -> Iterator[SearchedSkeleton]:
    """Remove edges by sets of size 0, 1, 2, …, and yield what each size leaves. The last is the skeleton."""
    problem, search = skeleton.problem, set_search(skeleton.problem.source)
    most, widest = skeleton.largest_set, problem.size
    for size in range(most + 1):
        pools, before = pools_of(skeleton.adjacent, problem), widest
        widest = max(pools.widths)
        if not skeleton.adjacent.any() or widest <= size:
            break
        # The first sizes thin most pools. Once they stop shrinking, the work ahead can be told; sooner if tests are slow.
        stalled = size > 1 and widest > 0.8 * before
        if stalled and seconds_for(pools.tests(skeleton.adjacent, [size]), problem) > (0.5 if size > 2 else 30):
            say_if_long(pools.tests(skeleton.adjacent, range(size, min(most + 1, widest))), pools, problem, clock)
        separated, unanswered, exhausted = search.separate(skeleton.adjacent, pools, size, clock)
        adjacent, unanswered = skeleton.adjacent & ~separated, skeleton.unanswered | unanswered
        survived, largest = skeleton.survived + adjacent, max(0, size - 1) if exhausted else most
        skeleton = SearchedSkeleton(problem, adjacent, unanswered, survived, largest)
        yield skeleton
        if exhausted:
            break
    stated = matrix_of(problem.size, (fact.statement[:2] for fact in search.stated))
    yield replace(skeleton, adjacent=skeleton.adjacent & ~stated)
