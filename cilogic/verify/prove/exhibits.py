"""From a search to the best example that it has: a real distribution if one turns up, else a structure."""

from itertools import chain, zip_longest
from typing import NamedTuple

from cilogic.verify.inference.classes import GAUSSOID
from cilogic.verify.prove.search import Example, Search, variable_names
from cilogic.verify.realise.realisation import find_distribution

SECONDS_EACH = 2
"""A distribution is found in a fraction of this or seldom at all, so the next example is then the better bet."""


class Exhibit(NamedTuple):
    example: Example
    distribution: str | None
    """Model-file text with exactly the example's facts, verified in exact arithmetic."""
    cut_short: bool = False
    """Whether the call's time ran out before any was found."""


def exhibit(search: Search, seconds: float) -> Exhibit | None:
    """Return an example, having tried for `seconds` to find one that a distribution realises."""
    first = next(search.examples(), None)
    if first is None:
        return None
    clock, names = search.world.clock, variable_names(first.size)
    with clock.at_most(seconds, quietly=True):
        # Every distribution is a semigraphoid, and most small gaussoids have a Gaussian, so every other try is one.
        axioms = [search.assumed(name) for name in GAUSSOID]
        others = chain.from_iterable(zip_longest(search.examples(*axioms), search.examples(axioms[0])))
        for example in chain([first], filter(None, others)):
            with clock.at_most(SECONDS_EACH):
                text = find_distribution(names, example.independent, clock, search.over).text
                if text is not None:
                    return Exhibit(example, text)
    return Exhibit(first, None, cut_short=not clock.remaining)
