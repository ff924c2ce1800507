"""The Markov MAGs with the fewest edges, for exact facts. Nothing but the facts is assumed, so intersection may fail."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.core.facts import Fact, Given, key_of, mask_of
from cilogic.graphs.ancestral import Mag, separator
from cilogic.graphs.marked import Edge
from cilogic.graphs.walks import is_separated
from cilogic.logic.circuit import FALSE, Circuit
from cilogic.logic.graphs import MagTerm
from cilogic.solve.queries import minimal_core
from cilogic.solve.sat import SatSolver
from cilogic.solve.solver import Core
from cilogic.sources.knowledge import Knowledge, Quote

MOST_VARIABLES = 8
"""The clauses cover every separation of every pair, and one more variable more than doubles them."""


class UnknownMag:
    """Any MAG on a few variables, in a solver."""

    def __init__(self, size: int, clock: Clock) -> None:
        self.circuit, self.pairs = Circuit(), list(combinations(range(size), 2))
        self.term, self.solver = MagTerm.unknown(self.circuit, size, "the MAG"), SatSolver(self.circuit.cnf, clock)

    def classes(self, assumed: Sequence[int]) -> Iterator[Mag]:
        """Yield a MAG of each class, under literals that settle the number of edges.

        A MAG with as many edges as another, and one of its separations for each missing edge, is equivalent to it.
        """
        switch = self.circuit.cnf.fresh()
        while found := self.solver.find([*map(self.circuit.wired, assumed), switch]):
            mag = self.term.value(found)
            yield mag
            apart = (pair for pair in self.pairs if pair not in mag.edges)
            self.circuit.require(
                -switch, *(-self.term.separated(*pair, mask_of(separator(mag, *pair))) for pair in apart)
            )

    def are_ancestors(self, a: int, b: int, given: Given) -> int:
        """Return the literal for "these are just the ancestors of a and b", which separate the two if any set does."""
        term, others = self.term, (v for v in range(self.term.size) if v not in (a, b))
        return self.circuit.all(
            self.circuit.either(term.ancestor(v, a), term.ancestor(v, b)) * (1 if v in given else -1) for v in others
        )

    def with_skeleton(self, edges: Sequence[Edge]) -> list[int]:
        return [self.term.adjacent(*pair) * (1 if pair in edges else -1) for pair in self.pairs]

    def obeying(self, knowledge: Knowledge) -> dict[int, Quote]:
        """Return a literal for each line of knowledge, which makes the MAG obey it."""
        term, selector = self.term, self.circuit.cnf.group(knowledge.quotes, str)
        relations = {"->": term.arrow, "--": term.adjacent, "~>": term.ancestor}
        for required, relation, a, b, quote in knowledge.rules:
            self.circuit.require(-selector[quote], relations[relation](a, b) * (1 if required else -1))
        for tiers in knowledge.tiers:
            for a, b in (pair for pair in permutations(tiers.rank, 2) if tiers.forbids(*pair)):
                self.circuit.require(-selector[tiers.quote], -term.ancestor(a, b))
        return {literal: quote for quote, literal in selector.items()}


class SparsestMags:
    """A fact with no answer counts as a dependence, so that each MAG is surely Markov."""

    def __init__(self, size: int, facts: Sequence[Fact], knowledge: Knowledge, clock: Clock) -> None:
        self._dependent = [fact.statement for fact in facts if not fact.independent]
        self._mag = mag = UnknownMag(size, clock)
        reasons = {pair: [mag.term.adjacent(*pair)] for pair in mag.pairs}
        for fact in clock.watched(facts):
            if fact.independent:
                reasons[fact.statement[:2]].append(mag.term.separated(*key_of(fact.statement)))
        for pair, literals in clock.watched(reasons.items()):
            mag.circuit.require(*literals)
            if len(literals) == 1:
                continue
            for claim in (claim for claim in self._dependent if claim[:2] == pair):
                mag.circuit.require(-mag.term.separated(*key_of(claim)))
                # This follows, and spares the solver most of its search.
                mag.circuit.require(mag.term.adjacent(*pair), -mag.are_ancestors(*claim))
        rules, more_than = mag.obeying(knowledge), [*map(mag.circuit.wired, mag.term.edges()), FALSE]
        self._assumed, self.in_the_way = list(rules), list[Quote]()
        """Lines of knowledge that no Markov MAG obeys together, if there are any."""
        found = mag.solver.solve(self._assumed)
        if isinstance(found, Core):
            self.in_the_way = [rules[literal] for literal in sorted(minimal_core(mag.solver, found.literals))]
            return
        edges = len(mag.term.value(found).edges)
        while edges and (fewer := mag.solver.find([*rules, -more_than[edges - 1]])):
            edges = len(mag.term.value(fewer).edges)
        self._assumed.append(-more_than[edges])

    def classes(self) -> Iterator[Mag]:
        for mag in self._mag.classes(self._assumed):
            if any(is_separated(mag, *claim) for claim in self._dependent):
                raise InternalError("a solver's MAG is not Markov")
            yield mag
