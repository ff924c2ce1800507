"""The front door (Pearl, 1995), given covariates that the cause does not affect."""

from cilogic.core.clock import Clock
from cilogic.core.facts import mask_of, members_of
from cilogic.effects.identify.criterion import Question
from cilogic.effects.identify.formulas.algebra import Algebra
from cilogic.effects.identify.formulas.diagram import Diagram, fewest, union
from cilogic.effects.identify.formulas.terms import Formula, FrontDoor, Probability, Sum


def front_door_in(diagram: Diagram, question: Question, clock: Clock) -> Formula | None:
    """Return the formula of a front door, with no covariates or else with few of the cause's and outcome's ancestors.

    The mediators cut every directed path. No back door leads to them from the cause, and the cause blocks theirs to
    the outcome. The cause must not affect the selection.
    """
    x, y, selected = question.cause, question.outcome, mask_of(question.selected)
    observed = (1 << question.observed) - 1 & ~(1 << x | 1 << y)
    below = diagram.descendants(1 << x)
    if not below >> y & 1:
        return None
    causal = below & diagram.ancestors(1 << y) & observed

    def confounded(mediators: int, covariates: int) -> int:
        given = covariates | selected
        return mediators & (
            diagram.connected(1 << x, given, cut=1 << x) | diagram.connected(1 << y, given | 1 << x, cut=mediators)
        )

    def is_door(mediators: int, covariates: int) -> bool:
        return not diagram.ancestors(1 << y, ~mediators) >> x & 1 and not confounded(mediators, covariates)

    earlier = diagram.ancestors(1 << y | selected) & observed & ~below
    for covariates in (0, earlier, earlier & union(diagram.parents, causal)):
        widest = causal
        while unfit := confounded(widest, covariates):
            clock.check()
            widest &= ~unfit
        if is_door(widest, covariates):
            break
    else:
        return None
    mediators = fewest(widest, lambda kept: is_door(kept, covariates), clock)
    covariates = fewest(covariates, lambda kept: is_door(mediators, kept), clock)
    algebra = Algebra(diagram, selected, clock)
    inner = (algebra.probability(1 << x, covariates), algebra.probability(1 << y, mediators | covariates | 1 << x))
    outer = (algebra.probability(mediators, covariates | 1 << x), Sum(1 << x, inner))
    body = (Probability(covariates), *outer) if covariates else outer
    return Formula(x, y, (Sum(mediators | covariates, body),), FrontDoor(members_of(mediators), members_of(covariates)))
