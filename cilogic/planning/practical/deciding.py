"""The tests that decide an algorithm's answer, found by running it on the answers that endless rows would give."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile

from cilogic.core.errors import CilogicError
from cilogic.core.facts import Statement, statement
from cilogic.discovery.lons.labels import Label
from cilogic.discovery.pipeline import algorithm_for
from cilogic.discovery.solution import Solution
from cilogic.graphs.marked import Edge, undirected
from cilogic.planning.practical.strengths import Effect
from cilogic.sources.source import Source

MOST_STATEMENTS = 50_000
"""Each one has its effect measured, and enters every step of the search for the rows."""
Answers = dict[Statement, bool | None]


class TooManyTestsError(CilogicError):
    """The algorithm asks about more than `MOST_STATEMENTS` statements."""


class Rehearsal(Source):
    """Stands in for the data, and keeps the questions in the order of their asking."""

    kind = "distribution"
    exact = False

    def __init__(self, like: Source, effect: Callable[[Statement], Effect], judge: Callable[[Statement], bool]) -> None:
        super().__init__(like.names)
        self.isolated, self.effect, self._judge = like.isolated, cache(effect), judge
        self.asked: Answers = {}

    def independent(self, claim: Statement) -> bool | None:
        if claim not in self.asked:
            if len(self.asked) >= MOST_STATEMENTS:
                raise TooManyTestsError
            self.asked[claim] = self._judge(claim) if self.effect(claim).freedom else None
        return self.asked[claim]


@dataclass
class Demands:
    """What the tests must do for the answer to be right."""

    accept: set[Statement] = field(default_factory=set)
    reject: set[frozenset[Statement]] = field(default_factory=set)
    """In each group, at least one test must reject."""
    mendable: dict[Statement, set[Statement]] = field(default_factory=dict)
    """A test that accepts here makes a false collider. That mostly loses in the repair, if the listed tests reject."""

    def each_rejects(self, claims: Iterator[Statement]) -> None:
        self.reject.update(frozenset([claim]) for claim in claims)

    @property
    def dependencies(self) -> list[Statement]:
        return sorted({claim for group in self.reject for claim in group})


def demands_of(solution: Solution, rehearsal: Rehearsal) -> Demands:
    """Return the demands of learning from the rehearsal. What an expert settles makes none."""
    problem, labels = solution.problem, solution.evidence.labels
    knowledge, rule = problem.knowledge, algorithm_for(problem).label_rule
    edges, stated, demands = set(solution.edges), knowledge.answers, Demands()
    by_pair: defaultdict[Edge, Answers] = defaultdict(dict)
    for claim, answer in (stated | rehearsal.asked).items():
        by_pair[claim.x, claim.y][claim] = answer
    for pair, answers in by_pair.items():
        if pair in edges and pair not in knowledge.required_edges:
            demands.each_rejects(claim for claim, answer in answers.items() if answer is False)
        elif pair not in edges and not knowledge.removing(*pair):
            demands.accept.update([claim for claim, answer in answers.items() if answer][:1])
    openings: defaultdict[Edge, set[Statement]] = defaultdict(set)
    guards = _guards(labels, by_pair, rehearsal) if rule == "opening" else {}
    for label in labels:
        i, k, j = label.triple
        if rule == "opening" and label.kind == "collider":
            before, after = _best_opening(k, by_pair[i, j], stated, rehearsal)
            demands.accept.add(before)
            # A collider that the tests miss is left unassigned, which is harmless if others direct both its edges.
            for end in (i, j):
                openings[end, k].add(after)
        else:
            guard = guards.get((k, i), guards.get((k, j)))
            _demand_label(demands, label, by_pair[undirected(i, j)], rule == "first_set", guard)
    pinned = set(knowledge.pinned(openings))
    demands.reject.update(frozenset(group) for arrow, group in openings.items() if arrow not in pinned)
    reject = {group for group in demands.reject if group.isdisjoint(stated)}
    mendable = {
        claim: guard - stated.keys()
        for claim, guard in demands.mendable.items()
        if claim not in stated and frozenset([claim]) not in reject
    }
    return Demands(demands.accept - stated.keys(), reject, mendable)


def _guards(
    labels: Iterable[Label], by_pair: Mapping[Edge, Answers], rehearsal: Rehearsal
) -> dict[Edge, list[Statement]]:
    """Map each arrow into a collider to the dependencies that keep its firmest collider heavy: those given the middle."""
    options: defaultdict[Edge, list[list[Statement]]] = defaultdict(list)
    for i, k, j in (label.triple for label in labels if label.kind == "collider"):
        answers = by_pair[i, j]
        if not any(answer for claim, answer in answers.items() if k in claim.given):
            within = [claim for claim, answer in answers.items() if answer is False and k in claim.given]
            options[i, k].append(within)
            options[j, k].append(within)
    return {
        arrow: max(found, key=lambda within: min(rehearsal.effect(claim).strength for claim in within))
        for arrow, found in options.items()
    }


def _best_opening(
    k: int, answers: Answers, stated: Collection[Statement], rehearsal: Rehearsal
) -> tuple[Statement, Statement]:
    """Return the separation that adding k undoes most plainly, without k and with it."""

    def plainness(opening: tuple[Statement, Statement]) -> tuple[bool, float]:
        effect = rehearsal.effect(opening[1])
        return opening[1] in stated, effect.strength / max(1, effect.freedom) ** 0.25

    widened = ((c, statement(c.x, c.y, (*c.given, k))) for c, answer in answers.items() if answer and k not in c.given)
    return max((opening for opening in widened if answers.get(opening[1]) is False), key=plainness)


def _demand_label(
    demands: Demands, label: Label, answers: Answers, first_set: bool, guard: list[Statement] | None
) -> None:
    """The label's own separations must show, and no set on the other side of k may seem to separate.

    A non-collider has a `guard` if a collider directs an edge out of k. A set that seems to separate then does no harm
    if it still separates with k added, since the triple is only left unassigned.
    """
    demands.accept.update(fact.statement for fact in label.evidence if fact.independent)
    if label.kind != "unassigned":
        k, collider = label.triple[1], label.kind == "collider"
        rivals = takewhile(lambda claim: not (first_set and answers[claim]), sorted(answers, key=_size))
        needed = (claim for claim in rivals if answers[claim] is False and (k in claim.given) == collider)
        if guard is None:
            demands.each_rejects(needed)
            return
        for claim in needed:
            if not answers.get(statement(claim.x, claim.y, (*claim.given, k))):
                demands.mendable.setdefault(claim, set()).update(guard)


def _size(claim: Statement) -> int:
    return len(claim.given)
