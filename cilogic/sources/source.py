"""What every source answers, and the two searches over conditioning sets that learning needs."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Given, Key, Statement, all_statements, key_of, statement
from cilogic.core.graphs import Edge, Triple

Matrix = NDArray[np.bool_]


class Sweep(NamedTuple):
    """What trying every set of one size showed. Both matrices are symmetric."""

    separated: Matrix
    unanswered: Matrix


class Survey(NamedTuple):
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


class Source(ABC):
    """Answers "is X independent of Y given Z?" with yes, no or not known, for variables numbered in name order."""

    kind: str
    """What the answers rest on. It is the `origin` of the facts."""
    exact = True
    has_p_values = False
    isolated: Sequence[int] = ()
    """Variables that are set aside, with no edges."""
    separations: Sequence[Fact] = ()
    """Independencies that remove an edge even if no search would ask about them."""
    may_be_partial = False

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)

    @abstractmethod
    def independent(self, claim: Statement) -> bool | None: ...

    def fact(self, claim: Statement) -> Fact:
        return Fact(claim, self.independent(claim), self.kind)

    def facts(self, claims: Sequence[Statement], clock: Clock) -> Iterator[Fact]:
        for done, claim in enumerate(claims):
            clock.tick("answering statements", done, len(claims))
            yield self.fact(claim)

    def answers(self, clock: Clock) -> dict[Key, bool | None]:
        """Answer every statement, with no evidence."""
        facts = self.facts(list(all_statements(range(len(self.names)))), clock)
        return {key_of(fact.statement): fact.independent for fact in facts}

    def strengths(self, v: int, others: NDArray[np.intp], given: Given, clock: Clock) -> NDArray[np.float64]:
        """Return how strongly v depends on each of `others`: negative if it is independent, and NaN if not known."""
        facts = self.facts([statement(v, other, given) for other in others.tolist()], clock)
        return np.array([np.nan if f.independent is None else -f.margin if f.independent else f.margin for f in facts])

    def stricter(self, factor: float) -> "Source":
        """Return the source with the level of its tests divided by `factor`."""
        return self

    def warnings(self) -> list[str]:
        """Return what the user should know about the answers given so far."""
        return []

    def candidates(self, x: int, y: int, pool: Sequence[int], size: int) -> Iterable[Given]:
        """Return the subsets of `pool` with `size` members, less any that are known not to separate x and y."""
        return combinations(pool, size)

    def sweep(self, alive: Matrix, pools: Matrix, size: int, clock: Clock) -> Sweep:
        """For each pair that is `alive`, try the sets of `size` members drawn from the pool of either end."""
        found = Sweep(np.zeros_like(alive), np.zeros_like(alive))
        pairs = pairs_of(alive)
        for done, (x, y) in enumerate(pairs):
            for given in self.sets_in_scope(x, y, pools, [size]):
                clock.tick(f"skeleton, sets of {size}", done, len(pairs))
                answer = self.independent(Statement(x, y, given))
                if answer is not False:
                    outcome = found.separated if answer else found.unanswered
                    outcome[x, y] = outcome[y, x] = True
                if answer:
                    break
        return found

    def survey(self, triples: Sequence[Triple], pools: Matrix, most: int, clock: Clock) -> list[Survey]:
        """For each triple, try each C of at most `most` members from the pool of either end, with and without k."""
        surveys = []
        for done, (i, k, j) in enumerate(triples):
            sides: tuple[list[Fact], list[Fact]] = ([], [])
            openings = []
            for given in self.sets_in_scope(i, j, pools, range(most + 2)):
                clock.tick("labels", done, len(triples))
                if len(given) - (k in given) <= most:
                    fact = self.fact(Statement(i, j, given))
                    sides[k in given].append(fact)
                    if fact.independent and k not in given:
                        wider = self.fact(statement(i, j, (*given, k)))
                        openings += [(fact, wider)] if wider.independent is False else []
            surveys.append(
                Survey(
                    max(openings, key=lambda pair: min(pair[0].margin, pair[1].margin), default=None),
                    nearest_to_independence(sides[0] or [self.fact(Statement(i, j, ()))]),
                    nearest_to_independence(sides[1] or [self.fact(Statement(i, j, (k,)))]),
                    any(fact.independent is None for fact in sides[0]),
                    any(fact.independent is None for fact in sides[1]),
                )
            )
        return surveys

    def sets_in_scope(self, x: int, y: int, pools: Matrix, sizes: Iterable[int]) -> Iterator[Given]:
        """Yield each candidate from the pool of x or of y once, size by size."""
        first, second = ([v for v in np.flatnonzero(pools[end]).tolist() if v not in (x, y)] for end in (x, y))
        covered = set(first)
        for size in sizes:
            if size > max(len(first), len(second)):
                return
            yield from self.candidates(x, y, first, size)
            if not covered.issuperset(second):
                yield from (given for given in self.candidates(x, y, second, size) if not covered.issuperset(given))


def nearest_to_independence(facts: Iterable[Fact]) -> Fact | None:
    answered = (fact for fact in facts if fact.independent is not None)
    return min(answered, key=lambda fact: -fact.margin if fact.independent else fact.margin, default=None)


def pairs_of(matrix: Matrix) -> list[Edge]:
    """Return the pairs that a symmetric matrix marks, sorted, each with its lower end first."""
    rows, columns = np.divmod(np.flatnonzero(matrix), len(matrix))
    upper = rows < columns
    return list(zip(rows[upper].tolist(), columns[upper].tolist(), strict=True))


def matrix_of(size: int, pairs: Iterable[Edge]) -> Matrix:
    """Return the symmetric matrix that marks these pairs."""
    matrix = np.zeros((size, size), dtype=np.bool_)
    rows, columns = np.array(list(pairs), dtype=np.intp).reshape(-1, 2).T
    matrix[rows, columns] = matrix[columns, rows] = True
    return matrix
