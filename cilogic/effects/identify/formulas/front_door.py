"""The front door (Pearl, 1995), given covariates that the cause does not affect."""

from cilogic.core.clock import Clock
from cilogic.core.facts import mask_of, members_of
from cilogic.effects.identify.criterion import Question
from cilogic.effects.identify.formulas.algebra import Algebra
from cilogic.effects.identify.formulas.diagram import Diagram, fewest, union
from cilogic.effects.identify.formulas.terms import Formula, FrontDoor, Probability, Sum
from cilogic.graphs.marked import MarkedGraph
from cilogic.graphs.walks import DESCENDANTS, OPEN, reach


def front_door_in(graph: MarkedGraph, question: Question, clock: Clock) -> Formula | None:
    """Return the formula of a front door, with no covariates or else with few of the cause's and outcome's ancestors.

    The mediators cut every directed path. No back door leads to them from the cause, and the cause blocks theirs to
    the outcome. The cause must not affect the selection.
    """
    x, y, selected = question.cause, question.outcome, mask_of(question.selected)
    diagram, observed = Diagram.of(graph), (1 << question.observed) - 1 & ~(1 << x | 1 << y)
    below = mask_of(reach(graph, x, DESCENDANTS))
    if not below >> y & 1:
        return None
    causal, behind = below & diagram.ancestors(1 << y) & observed, _without_arrows_from(graph, 1 << x)

    def mediators_given(covariates: int) -> int:
        given = covariates | selected
        mediators = causal & ~_reached(behind, x, given)
        while mediators:
            clock.check()
            confounded = mediators & _reached(_without_arrows_from(graph, mediators), y, given | 1 << x)
            if not confounded:
                break
            mediators &= ~confounded
        return 0 if diagram.ancestors(1 << y, ~mediators) >> x & 1 else mediators

    def is_door(mediators: int, covariates: int) -> bool:
        given = covariates | selected
        return not (
            diagram.ancestors(1 << y, ~mediators) >> x & 1
            or _reached(behind, x, given) & mediators
            or _reached(_without_arrows_from(graph, mediators), y, given | 1 << x) & mediators
        )

    earlier = diagram.ancestors(1 << y | selected) & observed & ~below
    for covariates in (0, earlier, earlier & union(diagram.parents, causal)):
        widest = mediators_given(covariates)
        if widest:
            break
    else:
        return None
    mediators = fewest(widest, lambda kept: is_door(kept, covariates), clock)
    covariates = fewest(covariates, lambda kept: is_door(mediators, kept), clock)
    algebra = Algebra(graph, question.selected, clock)
    inner = (algebra.probability(1 << x, covariates), algebra.probability(1 << y, mediators | covariates | 1 << x))
    outer = (algebra.probability(mediators, covariates | 1 << x), Sum(1 << x, inner))
    body = (Probability(covariates), *outer) if covariates else outer
    return Formula(x, y, (Sum(mediators | covariates, body),), FrontDoor(members_of(mediators), members_of(covariates)))


def _without_arrows_from(graph: MarkedGraph, tails: int) -> MarkedGraph:
    return MarkedGraph.mixed(graph.size, [(a, b) for a, b in graph.directed if not tails >> a & 1], graph.two_headed)


def _reached(graph: MarkedGraph, start: int, given: int) -> int:
    return mask_of(reach(graph, start, OPEN, set(members_of(given))))
