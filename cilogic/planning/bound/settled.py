"""The tests that an expert settles: Wadhwa and Dong's partial oracle."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from cilogic.core.facts import Statement
from cilogic.graphs.marked import Edge, undirected
from cilogic.sources.knowledge import Knowledge, Quote


class Settled(NamedTuple):
    """Three sets of tests that do not overlap."""

    most: int
    """Every test with a larger conditioning set."""
    pairs: Mapping[Edge, Quote]
    """Every other test of these pairs."""
    statements: Mapping[Statement, Quote]

    def leaves(self, claim: Statement) -> bool:
        return len(claim.given) <= self.most and claim[:2] not in self.pairs and claim not in self.statements


def settled_by(knowledge: Knowledge, size: int) -> Settled:
    """Return what the knowledge settles. A line that only directs an edge settles nothing."""
    most = size - 2 if knowledge.most is None else min(size - 2, knowledge.most)
    pairs: dict[Edge, Quote] = {}
    for required, relation, a, b, quote in knowledge.rules:
        settles = relation != "~>" if required else knowledge.removing(a, b)
        if settles:
            pairs.setdefault(undirected(a, b), quote)
    for pair in _tiered_pairs(knowledge):
        if quotes := knowledge.removing(*pair):
            pairs.setdefault(pair, quotes[0])
    broad = Settled(most, pairs, {})
    return Settled(most, pairs, {claim: quote for claim, (_, quote) in knowledge.facts.items() if broad.leaves(claim)})


def _tiered_pairs(knowledge: Knowledge) -> Iterator[Edge]:
    """Yield the pairs whose two arrows the tiers may both forbid: inside a closed tier, or in two orders."""
    for tiers in knowledge.tiers:
        for closed in tiers.closed:
            yield from combinations(sorted(v for v, rank in tiers.rank.items() if rank == closed), 2)
    for first, second in combinations(knowledge.tiers, 2):
        yield from combinations(sorted(first.rank.keys() & second.rank.keys()), 2)
