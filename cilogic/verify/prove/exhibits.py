"""From a search to the best example that it has: a real distribution if one turns up, else a structure."""

from itertools import chain, zip_longest
from typing import NamedTuple

from cilogic.graphs.marked import Dag, Ug
from cilogic.logic.orders import Order
from cilogic.verify.inference.classes import GAUSSOID
from cilogic.verify.prove.search import Example, Search, variable_names
from cilogic.verify.realise.realisation import Realisation, find_distribution

SECONDS_EACH = 2
"""A distribution is found in a fraction of this or seldom at all, so the next example is then the better bet."""


class Exhibit(NamedTuple):
    example: Example
    distribution: str | None
    """Model-file text with exactly the example's facts, verified in exact arithmetic."""
    cut_short: bool = False
    """Whether the call's time ran out before any was found."""
    obstacle: str | None = None
    """The rule of distributions that the example breaks, if it breaks one."""


def exhibit(search: Search, seconds: float) -> Exhibit | None:
    """Return an example, having tried for `seconds` to find one that a distribution realises."""
    first = next(search.examples(), None)
    if first is None:
        return None
    if search.graphs_alone:
        return Exhibit(first, None)
    clock, obstacle = search.world.clock, None
    with clock.at_most(seconds, quietly=True):
        # Every distribution is a semigraphoid, and most small gaussoids have a Gaussian, so every other try is one.
        axioms = [search.assumed(name) for name in GAUSSOID]
        others = chain.from_iterable(zip_longest(search.examples(*axioms), search.examples(axioms[0])))
        for example in chain([first], filter(None, others)):
            with clock.at_most(SECONDS_EACH):
                text, impossible, reason = _realised(example, search)
                if text is not None:
                    return Exhibit(example, text)
                if impossible and example is first:
                    obstacle = reason
    return Exhibit(first, None, not clock.remaining, obstacle)


def _realised(example: Example, search: Search) -> Realisation:
    """Equations are to follow the graph that is printed with them: the arrows of the first that can have any."""
    dags = (Dag(example.size, graph.directed) for graph in example.dags.values() if not isinstance(graph, Ug | Order))
    names, independent = variable_names(example.size), example.independent or frozenset()
    return find_distribution(names, independent, search.world.clock, search.over, next(dags, None))
