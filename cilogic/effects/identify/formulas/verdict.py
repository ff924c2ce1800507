"""Whether a formula gives the effect. It is decided for one graph, and for the other kinds where that can be shown."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import Given, mask_of
from cilogic.effects.identify.criterion import Question
from cilogic.effects.identify.formulas.algebra import MOST_TERMS, TooLongError
from cilogic.effects.identify.formulas.diagram import Diagram, union
from cilogic.effects.identify.formulas.districts import Hedge, formula_in, hedge_in
from cilogic.effects.identify.formulas.front_door import front_door_in
from cilogic.effects.identify.formulas.terms import Formula, Probability, Sum
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import Edge, MarkedGraph, masks_into
from cilogic.graphs.pags import pag_of
from cilogic.graphs.walks import POSSIBLE_ANCESTORS, reach
from cilogic.sources.knowledge import Knowledge, breaches


class Identification(NamedTuple):
    """Exactly one of the three is there."""

    formula: Formula | None = None
    """It holds in every graph that fits. Under selection it is the effect among the selected."""
    hedge: Hedge | None = None
    """For a MAG or a PAG, it lies in one of the graphs with hidden causes that fit."""
    doubt: str | None = None
    """Why there is neither."""

    @property
    def identified(self) -> bool | None:
        return None if self.doubt else self.formula is not None


def identify(graph: Graph, question: Question, knowledge: Knowledge, clock: Clock) -> Identification:
    """Return a formula or a hedge. The knowledge narrows a PAG.

    In the napkin, no set may be adjusted for, and P(Y | X) is not the effect:

    >>> napkin = Graph([("W", "Z"), ("Z", "X"), ("X", "Y")], bidirected=[("W", "X"), ("W", "Y")])
    >>> print(identify(napkin, Question(1, 2, 4), Knowledge(), Clock()).formula.text(napkin.nodes))
    P(Y | do(X)) = (Σ[W] P(W) P(X, Y | W, Z)) / (Σ[W] P(W) P(X | W, Z)), for any Z
    """
    member = graph.require_member()
    if graph.kind == "class":
        return Identification(doubt="each DAG of the class has an adjustment of its own")
    if isinstance(member, Mag):
        marks = pag_of(member) if graph.is_class else member
        widest = _widest(marks, member.size, question)
        fitting = [] if graph.is_class and breaches(member, knowledge) else _fitting(member, question)
        doubt = f"the {graph.kind.upper()} leaves open where the hidden causes are; draw them"
    else:
        is_affected = Diagram.of(member).ancestors(mask_of(question.selected)) >> question.cause & 1
        widest, fitting = None if is_affected else member, [member]
        doubt = "the cases are selected, and under selection the search may miss a formula"
    try:
        if widest is not None:
            diagram = _diagram(widest, question)
            formula = front_door_in(diagram, question, clock) or formula_in(diagram, question, clock)
            if formula:
                return Identification(formula)
    except TooLongError:
        return Identification(doubt=f"its derivation passed the limit of {MOST_TERMS:,} terms")
    for one in fitting:
        if hedge := hedge_in(_diagram(one, question), question, graph.nodes, clock):
            return Identification(hedge=hedge)
    return Identification(doubt=doubt)


def adjustment_formula(question: Question, adjust: Given) -> Formula:
    """Return the formula of a valid set."""
    x, y, strata = question.cause, question.outcome, mask_of(adjust)
    within = Probability(1 << y, strata | 1 << x)
    return Formula(x, y, (Sum(strata, (Probability(strata), within)) if adjust else within,))


def no_effect_formula(question: Question) -> Formula:
    return Formula(question.cause, question.outcome, (Probability(1 << question.outcome),))


def _diagram(graph: MarkedGraph, question: Question) -> Diagram:
    """Any two variables of the past may share a hidden cause."""
    shared = [*graph.two_headed, *combinations(sorted(question.past), 2)]
    return Diagram.of(MarkedGraph.mixed(graph.size, graph.directed, shared) if question.past else graph)


def _widest(marks: MarkedGraph, size: int, question: Question) -> MarkedGraph | None:
    """Return a graph with every edge that any fitting one has above the outcome, unless an arrow may go either way."""
    above = reach(marks, question.outcome, POSSIBLE_ANCESTORS)
    if any(b in above and (b, a) in marks.circles for a, b in marks.circles):
        return None
    loose = [(a, b) for b, a in marks.circles if (a, b) in marks.heads]
    return MarkedGraph.mixed(size, [*marks.directed, *loose], [*marks.two_headed, *loose, *_invisible(marks, size)])


def _fitting(mag: Mag, question: Question) -> list[MarkedGraph]:
    """Return two graphs that have this MAG: itself, and with a hidden cause beside the start of a causal path."""
    above = mag.ancestors[question.outcome]
    starts = [(a, b) for a, b in _invisible(mag, mag.size) if a == question.cause and above >> b & 1]
    return [mag, MarkedGraph.mixed(mag.size, mag.directed, [*mag.two_headed, *starts[:1]])]


def _invisible(marks: MarkedGraph, size: int) -> Iterator[Edge]:
    """Yield the arrows beside which there may be a hidden cause (Zhang, 2008).

    There is none beside a → b if a variable apart from b points at a, directly or through colliders that are parents of b.
    """
    sure = Diagram.of(MarkedGraph.mixed(size, marks.directed, marks.two_headed))
    pointing = masks_into(size, marks.heads)
    adjacent = masks_into(size, [*marks.edges, *((b, a) for a, b in marks.edges)])
    for a, b in marks.directed:
        if not union(pointing, sure.district(1 << a, sure.parents[b])) & ~adjacent[b] & ~(1 << b):
            yield a, b
