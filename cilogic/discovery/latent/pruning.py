"""Thins a MAG by tests, and keeps each step only if the graph stays a MAG, as Tetrad's FCIT does."""

from collections.abc import Iterator
from itertools import combinations, islice

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Given, Statement, mask_of, members_of, statement, subsets
from cilogic.discovery.latent.obeying import Rules
from cilogic.discovery.latent.reorient import reoriented
from cilogic.graphs.ancestral import Mag, mag_of, separator
from cilogic.graphs.marked import Dag, Edge, MarkedGraph, masks_into, undirected, v_configurations
from cilogic.graphs.walks import is_separated
from cilogic.sources.source import Source

MOST_SETS = 64
"""So many sets of each kind are tried for an edge, the small ones first."""
CLEAR, DOUBTFUL = 2.0, 1.0
"""How far past the threshold, on the z scale, a dependence must be to overrule the score, and to stop a step."""
ODDS = 2.5
"""Each new two-headed edge makes a step so many times less likely."""


def thinner_mags(source: Source, dag: Dag, start: Dag, rules: Rules, clock: Clock) -> Iterator[Mag]:
    """Yield the start, and then the MAG after each edge that comes or goes. `start` is what the rules left of `dag`."""
    mag = Mag(start.size, start.arrows)
    yield mag
    for pair in clock.watched(_kept_apart(source, dag, mag, rules, clock)):
        wider = mag_of(MarkedGraph.mixed(mag.size, mag.directed, [*mag.two_headed, pair]))
        if wider != mag and rules.allow(wider):
            mag = wider
            yield mag
    before = None
    while before is not mag:
        before = mag
        for done, edge in enumerate(before.edges):
            clock.tick("testing edges", done, len(before.edges))
            thinner = None if edge in rules.knowledge.required_edges else _without(source, mag, edge, rules, clock)
            if thinner:
                mag = thinner
                yield mag


def _kept_apart(source: Source, dag: Dag, mag: Mag, rules: Rules, clock: Clock) -> list[Edge]:
    """Return the clearly dependent pairs that the rules kept from an arrow, but not from a two-headed edge."""
    knowledge, most = rules.knowledge, rules.knowledge.largest_set(mag.size)
    every = clock.watched(combinations(range(mag.size), 2)) if knowledge.constrains_graph else ()
    pairs = {*dag.edges, *(pair for pair in every if knowledge.removing(*pair))} - {*mag.edges} - rules.apart
    claims = [statement(*pair, separator(mag, *pair)) for pair in clock.watched(sorted(pairs))]
    facts = source.facts([claim for claim in claims if len(claim.given) <= most], clock)
    clear = (fact for fact in facts if _is_dependent(fact, CLEAR))
    return [fact.statement[:2] for fact in sorted(clear, key=lambda fact: -round(fact.margin, 6))]


def _without(source: Source, mag: Mag, edge: Edge, rules: Rules, clock: Clock) -> Mag | None:
    """Return the MAG less an edge that some set separates.

    An edge that stands in for a hidden cause is in a triangle. On any other, a test would only overrule the score.
    """
    around = _neighbours(mag)
    common = around[edge[0]] & around[edge[1]]
    if not common:
        return None
    most, tried = rules.knowledge.largest_set(mag.size), set()
    claims = [statement(*edge, given) for given in _sets(mag, edge, around) if len(given) <= most]
    for fact in source.facts(claims, clock):
        colliders = common & ~mask_of(fact.statement.given)
        if fact.independent and colliders not in tried:
            clock.check()
            tried.add(colliders)
            found = _oriented(mag, edge, fact.statement.given, colliders, rules)
            if found and rules.allow(found) and _stands(source, mag, found, fact.statement, most, clock):
                return found
    return None


def _neighbours(mag: Mag) -> list[int]:
    return masks_into(mag.size, [*mag.edges, *((b, a) for a, b in mag.edges)])


def _sets(mag: Mag, edge: Edge, around: list[int]) -> list[Given]:
    """Return sets of either end's neighbours, and the set that blocks the other paths less some common neighbours."""
    a, b = edge
    found = {given for v in edge for given in islice(subsets(members_of(around[v] & ~mask_of(edge))), MOST_SETS)}
    others = ([pair for pair in pairs if undirected(*pair) != edge] for pairs in (mag.directed, mag.two_headed))
    blocking = separator(MarkedGraph.mixed(mag.size, *others), a, b)
    for left_out in islice(subsets([v for v in blocking if (around[a] & around[b]) >> v & 1]), MOST_SETS):
        found.add(tuple(v for v in blocking if v not in left_out))
    return sorted(found, key=lambda given: (len(given), given))


def _oriented(mag: Mag, edge: Edge, given: Given, colliders: int, rules: Rules) -> Mag | None:
    def separates(v: int, x: int, y: int) -> bool:
        return v in (given if undirected(x, y) == edge else separator(mag, x, y))

    edges = [other for other in mag.edges if other != edge]
    heads = [(end, v) for v in members_of(colliders) for end in edge]
    for i, k, j in v_configurations(edges):
        if (i, j) != edge and (i, k) in mag.heads and (j, k) in mag.heads:
            heads += [(i, k), (j, k)]
    return reoriented(mag.size, edges, heads, separates, rules.knowledge)


def _stands(source: Source, old: Mag, new: Mag, reason: Statement, most: int, clock: Clock) -> bool:
    """Whether the new MAG shows the separation found, and no new one near it that the data clearly deny."""
    if not is_separated(new, *reason) or _may_be_luck(source, old, new, reason[:2], most):
        return False
    around, near = _neighbours(old), {*reason[:2], *(v for end in old.heads ^ new.heads for v in end)}
    pairs = {undirected(v, w) for v in near for u in members_of(around[v]) for w in members_of(around[u]) if w != v}
    claims = [statement(*pair, separator(new, *pair)) for pair in sorted(pairs - {*new.edges})]
    claims = [claim for claim in clock.watched(claims) if len(claim.given) <= most and not is_separated(old, *claim)]
    return not any(_is_dependent(fact, DOUBTFUL) for fact in source.facts(claims, clock))


def _may_be_luck(source: Source, old: Mag, new: Mag, edge: Edge, most: int) -> bool:
    """Other paths can cancel a real edge, with a chance that falls as its strength on the z scale grows.

    So the more hidden causes a step brings, the stronger the edge that they explain must be.
    """
    added, claim = len(new.two_headed) - len(old.two_headed), statement(*edge, separator(old, *edge))
    return added > 1 and (len(claim.given) > most or not _is_dependent(source.fact(claim), ODDS ** (added + 1)))


def _is_dependent(fact: Fact, margin: float) -> bool:
    return fact.independent is False and (fact.p is None or fact.margin > margin)
