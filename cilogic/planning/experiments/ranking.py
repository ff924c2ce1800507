"""The variables to set, by the most DAGs that setting each can leave."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from cilogic.classes.bitsets import Nodes
from cilogic.core.clock import Clock
from cilogic.core.facts import members_of
from cilogic.planning.experiments.blocks import Arrows, BlockPicker, OrdersAround
from cilogic.planning.experiments.cells import Cells, unsettled


class Ranked(NamedTuple):
    target: int
    worst: int


class Term(NamedTuple):
    """A block that holds the target, with all of its fixed parents and the arrows among its nodes."""

    above: Nodes
    nodes: Nodes
    arrows: Arrows


Terms = Mapping[Term, int]
"""How many DAGs each order of a term's nodes stands for."""


class Branch(NamedTuple):
    """The DAGs in which some neighbours of the target are its parents, and some its children."""

    dags: int
    parents: Nodes
    children: Nodes
    terms: Terms


def best_targets(parts: Sequence[Cells], total: int, most: int, planned: Collection[int], clock: Clock) -> list[Ranked]:
    """Return the `most` best of the targets that rule out some of the `total` DAGs. Among equals, the `planned` lead."""
    terms = {target: found for cells in parts for target, found in _terms(cells, clock).items()}
    # Those with the most neighbours tend to be best, and the sooner they are known, the sooner the others are dropped.
    targets = sorted(terms, key=lambda v: -max(map(int.bit_count, terms[v])))
    best: list[Ranked] = []
    for done, target in enumerate(targets):
        with clock.step("weighing experiments", done, len(targets)):
            worst = _worst(target, terms[target].values(), total, best[-1].worst if len(best) == most else total, clock)
        best = sorted([*best, Ranked(target, worst)], key=lambda r: (r.worst, r.target not in planned, r.target))[:most]
    return best


def _terms(cells: Cells, clock: Clock) -> dict[int, dict[Nodes, Counter[Term]]]:
    """Return the terms of each variable with an open edge, for each set of neighbours that it may have."""
    found: dict[int, dict[Nodes, Counter[Term]]] = {
        v: defaultdict(Counter) for v in range(len(cells[0].parents)) if unsettled(cells, v)
    }
    for cell in cells:
        for (above, nodes), weight in clock.watched(BlockPicker(cell.graph, clock).weights().items()):
            arrows = Arrows.among(nodes, cell.graph)
            for v in members_of(nodes):
                if weight and v in found:
                    found[v][cell.neighbours(v).adjacent][Term(above | cell.parents[v], nodes, arrows)] += weight
    return found


def _worst(target: int, skeletons: Collection[Terms], total: int, ceiling: int, clock: Clock) -> int:
    """Return the most DAGs that agree on the target's edges, or any such number that is above `ceiling`.

    A branch and bound on one edge after another, where a branch's count bounds all of its outcomes. If the answer is a
    share s of the DAGs, at most 1/s branches of any depth hold more, though the outcomes be exponentially many.
    """
    orders = OrdersAround(target, clock).count
    ends = reduce(or_, (term.arrows.ends for terms in skeletons for term in terms))

    def branch(terms: Terms, parents: Nodes, children: Nodes) -> Branch:
        kept = {t: w for t, w in terms.items() if not (parents & ~(t.above | t.nodes) or children & t.above)}
        dags = sum(w * orders(t.nodes, t.arrows, parents & t.nodes, children & t.nodes) for t, w in kept.items())
        return Branch(dags, parents, children, kept)

    stack = [branch(terms, 0, 0) for terms in skeletons]
    elsewhere, largest = total // sum(start.dags for start in stack), 0
    while stack and largest * elsewhere <= ceiling:
        clock.check()
        dags, parents, children, terms = stack.pop()
        if dags <= largest:
            continue
        undecided = reduce(or_, (term.above | term.nodes for term in terms)) & ~(parents | children | 1 << target)
        if undecided:
            # The ends of arrows come first, since counting is quick once they are placed.
            other = 1 << members_of(undecided & ends or undecided)[0]
            both = branch(terms, parents | other, children), branch(terms, parents, children | other)
            stack += sorted(both, key=lambda one: one.dags)
        else:
            largest = dags
    return largest * elsewhere
