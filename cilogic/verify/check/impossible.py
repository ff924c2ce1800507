"""Does any distribution have the facts that are to be judged?"""

from cilogic.core.clock import Clock
from cilogic.sources.breach import joined
from cilogic.verify.check.verdicts import Judge
from cilogic.verify.inference.classes import SHANNON, Over
from cilogic.verify.inference.rules import TITLES, broken_rule

MOST_VARIABLES = 6
"""On more, the linear program would take longer than most of the verdicts."""


def beyond_the_axioms(judge: Judge, clock: Clock) -> str:
    """Name a rule of entropies that a complete set of asserted facts breaks. The text is empty if none is found."""
    names = judge.names
    if judge.source.kind not in ("listed", "oracle") or judge.world.unknown or len(names) > MOST_VARIABLES:
        return ""
    independent = {key for key, holds in judge.answers.items() if holds}
    rule = broken_rule(independent, len(names), Over("", SHANNON), clock)
    if rule is None:
        return ""
    return (
        f"No discrete or regular Gaussian distribution has these facts: by {TITLES[rule.name]}, "
        f"{joined(rule.premises, names)} give {joined(rule.conclusions, names)}, which the facts deny."
    )
