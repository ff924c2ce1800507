"""Identification district by district (Tian and Pearl, 2002), and the hedge where it stops (Shpitser and Pearl, 2006).

The effect is a sum of products, with one factor for each district of the outcome's ancestors once the cause is cut out.
Each factor comes from the observed distribution by two steps in turn: keep a district, and sum out what is no ancestor.

Under selection, the ancestors of the selected nodes are the context. They have one joint factor, and stay as conditions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import mask_of, members_of
from cilogic.core.names import written
from cilogic.core.record import Record
from cilogic.effects.identify.criterion import Question
from cilogic.effects.identify.formulas.algebra import Algebra
from cilogic.effects.identify.formulas.diagram import Diagram, fewest
from cilogic.effects.identify.formulas.terms import Formula, Probability, Product
from cilogic.graphs.graph import NamedEdge, named_edges
from cilogic.graphs.marked import Edge


@dataclass(frozen=True)
class Hedge(Record):
    """Proof that two models of the graph agree on all that is observed, and differ in the effect."""

    nodes: tuple[str, ...]
    """Variables that two-headed edges tie together, the cause among them."""
    inner: tuple[str, ...]
    """Those of them that are tied together without the cause, and are or lead to the outcome."""
    directed: tuple[NamedEdge, ...]
    """The arrows that lead from each of the others to an inner one."""
    bidirected: tuple[NamedEdge, ...]
    """The ties. Each stands for a hidden common cause."""

    def __str__(self) -> str:
        ties, arrows = (
            ", ".join(f"{written(a)} {sign} {written(b)}" for a, b in edges)
            for sign, edges in (("↔", self.bidirected), ("→", self.directed))
        )
        return f"No formula can tell {arrows} from the hidden causes in {ties}: they form a hedge."


class _Descent(NamedTuple):
    goal: int
    """The district whose factor is needed."""
    sets: list[int]
    """Ever smaller: a district, the goal's ancestors in it, its district in those, and so on. None holds the context."""

    @property
    def is_stuck(self) -> bool:
        return bool(self.sets[-1] & ~self.goal)


def _descents(diagram: Diagram, question: Question, within: int, clock: Clock) -> list[_Descent]:
    context = diagram.ancestors(mask_of(question.selected))
    within = diagram.ancestors(1 << question.outcome, within) | context
    needed = diagram.ancestors(1 << question.outcome, within & ~(1 << question.cause)) | context
    whole = {v: district for district in diagram.districts(within) for v in members_of(district)}
    descents = []
    for goal in clock.watched(diagram.districts(needed)):
        sets = [whole[goal.bit_length() - 1] & ~context]
        while sets[-1] & ~goal and (len(sets) == 1 or sets[-1] != sets[-3]):
            clock.check()
            above = diagram.ancestors(goal, sets[-1]) & ~context
            sets += [above, diagram.district(goal, above | context) & ~context]
        descents.append(_Descent(goal, sets))
    return descents


def _stuck(diagram: Diagram, question: Question, within: int, clock: Clock) -> _Descent | None:
    return next((descent for descent in _descents(diagram, question, within, clock) if descent.is_stuck), None)


def formula_in(diagram: Diagram, question: Question, clock: Clock) -> Formula | None:
    """Return a formula in few of the variables, if there is one. The cause must not affect the selection.

    Variables are hidden for as long as the effect stays identifiable, which shortens a formula more than algebra can.
    """
    x, y, selected = question.cause, question.outcome, mask_of(question.selected)
    fixed = 1 << x | 1 << y | selected

    def suffice(kept: int) -> bool:
        return _stuck(diagram.projected(kept | fixed), question, -1, clock) is None

    observed = diagram.ancestors(1 << y | selected) & ~fixed & (1 << question.observed) - 1
    if not suffice(observed):
        return None
    small = diagram.projected(fewest(observed, suffice, clock) | fixed)
    algebra, context = Algebra(small, selected, clock), small.ancestors(selected)
    relevant = small.ancestors(1 << y) | context
    order = sorted((v for v in small.order if relevant >> v & 1), key=lambda v: not context >> v & 1)
    factors, earlier = dict[int, Probability](), context
    for v in clock.watched(order):
        if not context >> v & 1:
            factors[v] = algebra.probability(1 << v, earlier & ~selected)
            earlier |= 1 << v
    needed = context & ~selected
    product: Product = (Probability(needed),) if needed else ()
    for goal, sets in _descents(small, question, -1, clock):
        needed |= goal & ~selected
        kernel: Product = tuple(factor for v, factor in factors.items() if sets[0] >> v & 1)
        for before, above, district in zip(sets[::2], sets[1::2], sets[2::2], strict=False):
            kernel = algebra.summed(before & ~above, kernel)
            if district != above:
                kernel = _factor(district, kernel, [v for v in order if above >> v & 1], algebra)
        product += kernel
    return Formula(x, y, algebra.summed(needed & ~(1 << y), product))


def _factor(district: int, kernel: Product, order: Sequence[int], algebra: Algebra) -> Product:
    """Return the product, over a district, of each variable's probability in the kernel given those before it."""
    factor: Product = ()
    for v in reversed(order):
        margin = algebra.summed(1 << v, kernel)
        if district >> v & 1:
            factor = algebra.ratio(kernel, margin) + factor
        kernel = margin
    return factor


def hedge_in(diagram: Diagram, question: Question, names: Sequence[str], clock: Clock) -> Hedge | None:
    """Return a small hedge, if there is any. Selection is left aside: a model of the graph may select at random."""
    question, ends = question._replace(selected=frozenset()), 1 << question.cause | 1 << question.outcome
    seen = diagram.projected((1 << question.observed) - 1)

    def suffice(kept: int) -> bool:
        return _stuck(seen, question, kept | ends, clock) is not None

    kept = fewest(seen.nodes & ~ends, suffice, clock) if suffice(seen.nodes) else 0
    found = _stuck(seen, question, kept | ends, clock)
    if found is None:
        return None
    inner, outer = found.goal, found.sets[-1]
    ties = _tree(seen.siblings, inner & -inner, inner) + _tree(seen.siblings, inner, outer)
    return Hedge(
        tuple(names[v] for v in members_of(outer)),
        tuple(names[v] for v in members_of(inner)),
        named_edges(_tree(seen.parents, inner, outer)[::-1], names),
        named_edges(sorted((min(tie), max(tie)) for tie in ties), names),
    )


def _tree(neighbours: Sequence[int], reached: int, within: int) -> list[Edge]:
    """Return an edge from each further variable to one that was reached before it."""
    queue, edges = list(members_of(reached)), list[Edge]()
    for v in queue:
        new = members_of(neighbours[v] & within & ~reached)
        reached |= mask_of(new)
        queue += new
        edges += ((u, v) for u in new)
    return edges
