"""A derivation that a student can follow: the fewest named steps, on statements about sets (Pearl, 1988)."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import submasks
from cilogic.verify.inference.rules import TITLES, Rule
from cilogic.verify.inference.triples import Triple

MOST_STEPS = 100_000
"""Statements about sets number about 4ⁿ, so past this the search leaves the claim to the other kinds of proof."""


class Step(NamedTuple):
    rule: str
    grounds: tuple[Triple, ...]
    gives: Triple


def derive(
    goals: Collection[Triple], premises: Sequence[Triple], axioms: Collection[str], lemmas: Sequence[Rule], clock: Clock
) -> tuple[Triple, list[Step]] | None:
    """Return one of the goals with its steps, or None if none turns up soon. Cheap facts go first (Knuth, 1977)."""
    wanted, known, ticket = {goal.unordered(): goal for goal in goals}, _Known(axioms, lemmas), count()
    queue = [(0, next(ticket), Step("", (), premise)) for premise in premises]
    while queue and len(queue) + len(known.steps) < MOST_STEPS:
        clock.check()
        cost, _, step = heapq.heappop(queue)
        fact = step.gives.unordered()
        if fact in known.steps:
            continue
        known.steps[fact], known.costs[fact] = step._replace(gives=wanted.get(fact, step.gives)), cost
        if fact in wanted:
            return wanted[fact], list(dict.fromkeys(known.path(fact)))
        for following in known.next_steps(fact):
            if following.gives.unordered() not in known.steps:
                total = 1 + sum(known.costs[ground.unordered()] for ground in following.grounds)
                heapq.heappush(queue, (total, next(ticket), following))
    return None


class _Known:
    def __init__(self, axioms: Collection[str], lemmas: Sequence[Rule]) -> None:
        self.axioms, self.lemmas = axioms, lemmas
        self.steps: dict[Triple, Step] = {}
        self.costs: dict[Triple, int] = {}
        self._by_given: defaultdict[tuple[int, int], list[Triple]] = defaultdict(list)
        self._by_rest: defaultdict[tuple[int, int], list[Triple]] = defaultdict(list)

    def path(self, fact: Triple) -> Iterator[Step]:
        """Yield the steps to a fact. Each names its grounds as they were first written."""
        step = self.steps[fact.unordered()]
        if step.rule:
            for ground in step.grounds:
                yield from self.path(ground)
            yield step._replace(grounds=tuple(self.steps[ground.unordered()].gives for ground in step.grounds))

    def next_steps(self, fact: Triple) -> Iterator[Step]:
        for side in (fact, Triple(fact.right, fact.left, fact.given)):
            yield from self._about(side)
            self._by_given[side.left, side.given].append(side)
            self._by_rest[side.left, side.right | side.given].append(side)
        for name, premises, (conclusion,) in self.lemmas:
            grounds = tuple(map(Triple.of, premises))
            if fact in grounds and all(ground in self.steps for ground in grounds):
                yield Step(TITLES[name], grounds, Triple.of(conclusion))

    def _about(self, fact: Triple) -> Iterator[Step]:
        x, y, z = fact
        for kept in submasks(y):
            if 0 < kept < y:
                yield Step("decomposition", (fact,), Triple(x, kept, z))
                yield Step("weak union", (fact,), Triple(x, kept, z | y ^ kept))
        for second in self._by_given[x, y | z]:
            yield Step("contraction", (fact, second), Triple(x, y | second.right, z))
        for first in self._by_rest[x, z]:
            yield Step("contraction", (first, fact), Triple(x, y | first.right, first.given))
        if "intersection" in self.axioms:
            for other in self._by_rest[x, y | z]:
                if not y & other.right:
                    yield Step("intersection", (other, fact), Triple(x, y | other.right, z & other.given))
        if "composition" in self.axioms:
            for other in self._by_given[x, z]:
                if not y & other.right:
                    yield Step("composition", (other, fact), Triple(x, y | other.right, z))
