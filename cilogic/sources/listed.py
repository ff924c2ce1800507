"""Facts that someone wrote down."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from cilogic.core.facts import Given, Statement
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import Edge
from cilogic.sources.breach import breach
from cilogic.sources.graph import GraphOracle
from cilogic.sources.source import Source


class ListedFacts(Source):
    """A complete list: the stated independencies and the separations of `markov` hold, and nothing else does."""

    kind = "listed"

    def __init__(self, names: Sequence[str], stated: Mapping[Statement, bool], markov: Graph | None = None) -> None:
        super().__init__(names)
        self.stated = stated
        self._markov = GraphOracle(markov) if markov else None
        self._adjacent = frozenset(markov.numbered.edges if markov else ())
        self._separators: defaultdict[Edge, list[Given]] = defaultdict(list)
        for claim in sorted(claim for claim, independent in stated.items() if independent):
            self._separators[claim.x, claim.y].append(claim.given)

    def independent(self, claim: Statement) -> bool | None:
        return self.stated.get(claim, False) or (self._markov is not None and self._markov.independent(claim))

    def impossibility(self) -> str:
        # A graph's separations obey the axioms, so a broken rule has a stated independence among its premises.
        text = breach(self.names, self.independent, sorted(filter(self.stated.get, self.stated)))
        if text and not self.may_be_partial and all(self.stated.values()):
            return f"{text} To add all that follows, write `otherwise closed`."
        return text

    def candidates(self, x: int, y: int, pool: Sequence[int], size: int) -> Iterable[Given]:
        if self._markov is not None and self._adjacent.isdisjoint({(x, y), (y, x)}):
            return super().candidates(x, y, pool, size)
        return [given for given in self._separators.get((x, y), ()) if len(given) == size and set(given) <= set(pool)]


class PartialList(ListedFacts):
    """A list under `otherwise unknown`."""

    may_be_partial = True

    def independent(self, claim: Statement) -> bool | None:
        return super().independent(claim) or self.stated.get(claim)

    def candidates(self, x: int, y: int, pool: Sequence[int], size: int) -> Iterable[Given]:
        return Source.candidates(self, x, y, pool, size)
