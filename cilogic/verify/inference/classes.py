"""The classes of distributions that the option `over` names, and what each may assume."""

import math
from typing import Literal, NamedTuple

ClassName = Literal["semigraphoid", "any", "discrete", "positive", "gaussian", "dag"]
Status = Literal["proved", "refuted", "refuted_abstractly", "unknown"]
"""What is known of a claim over a class."""

SHANNON = ("studeny", "shannon_rules")
GAUSSOID = ("semigraphoid", "intersection", "composition", "singleton_transitive")


class Over(NamedTuple):
    plural: str
    rules: tuple[str, ...]
    """Definitions in `encodings/`, the simplest first."""
    exact_up_to: float = math.inf
    """On up to this many variables, every structure that obeys the rules belongs to the class."""

    @property
    def has_entropy(self) -> bool:
        return "shannon_rules" in self.rules


OVER: dict[ClassName, Over] = {
    "semigraphoid": Over("semigraphoids", ("semigraphoid",)),
    "any": Over("sets of statements", ()),
    "discrete": Over("discrete distributions", ("semigraphoid", *SHANNON, "ingleton_rules"), 4),
    "positive": Over("positive discrete distributions", (*GAUSSOID[:2], *SHANNON, "ingleton_rules"), 3),
    "gaussian": Over("regular Gaussian distributions", (*GAUSSOID, *SHANNON), 4),
    # A DAG decides this class, and some regular Gaussian is faithful to each.
    "dag": Over("distributions that are faithful to a DAG", (*GAUSSOID, *SHANNON)),
}
ABSTRACT = ("semigraphoid", "any")
"""The classes of sets of facts. Each takes in every distribution, and some sets that are no distribution's."""
