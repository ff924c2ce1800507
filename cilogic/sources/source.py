"""What every source answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Given, Origin, Statement
from cilogic.graphs.graph import Graph


class Source(ABC):
    """Answers "is X independent of Y given Z?" with yes, no or not known, for variables numbered in name order."""

    kind: Origin
    """What the answers rest on. It is the `origin` of the facts."""
    graph: Graph | None = None
    """The graph whose separations are the answers, if they are a graph's."""
    exact = True
    isolated: Sequence[int] = ()
    """Variables that are set aside, with no edges."""
    may_be_partial = False
    notes: Sequence[str] = ()
    """What its reader has to say of it."""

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

    def warnings(self) -> list[str]:
        """Return what the user should know about the answers given so far."""
        return [*self.notes, *filter(None, [self.impossibility()])]

    def impossibility(self) -> str:
        """Say why no distribution has these answers, if they were asserted and break the semigraphoid axioms."""
        return ""

    def candidates(self, x: int, y: int, pool: Sequence[int], size: int) -> Iterable[Given]:
        """Return the subsets of `pool` with `size` members, less any that are known not to separate x and y."""
        return combinations(pool, size)
