"""How likely each edge of a learnt graph is, and which edges are shown."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from cilogic.core.record import Record
from cilogic.graphs.graph import NamedEdge
from cilogic.graphs.marked import Edge

LIKELY = 0.5
"""An edge is shown if it is no less likely to be there than not."""
LISTED = 0.01
"""Rarer edges are left out of a result, which would otherwise grow with the square of the variables."""
LEANS = 2
"""An edge leans one way at odds of two to one. A lean that is wrong more often than that would only mislead."""


@dataclass(frozen=True)
class EdgeProbability(Record):
    """The probability of each arrow between two variables, over the DAGs that obey the knowledge."""

    pair: NamedEdge
    """The pair, in name order."""
    forward: float
    """The probability of the arrow from the first to the second."""
    backward: float
    """The probability of the arrow from the second to the first."""

    @staticmethod
    def listed(arrows: Mapping[Edge, float], names: Sequence[str]) -> tuple["EdgeProbability", ...]:
        """Pair off the probabilities of the arrows, and leave out the rarest edges."""
        every = (
            EdgeProbability((names[a], names[b]), float(arrows.get((a, b), 0)), float(arrows.get((b, a), 0)))
            for a, b in sorted({(min(arrow), max(arrow)) for arrow in arrows})
        )
        return tuple(found for found in every if found.edge >= LISTED)

    @property
    def edge(self) -> float:
        """The probability of an arrow either way."""
        return self.forward + self.backward

    def leaning(self) -> "EdgeProbability":
        """Return the same, turned so that `forward` is the likelier arrow."""
        a, b = self.pair
        return self if self.forward >= self.backward else EdgeProbability((b, a), self.backward, self.forward)


def likely_edges(probabilities: Iterable[EdgeProbability]) -> list[EdgeProbability]:
    """Return the edges that are at least as likely as not, each turned the way that it leans."""
    return [found.leaning() for found in probabilities if found.edge >= LIKELY]


def leans(found: EdgeProbability) -> bool:
    return found.forward >= LEANS * found.backward


def percent(probability: float) -> str:
    """Round down, so that what falls short of firm never reads as 90%. Draws cannot show that anything is certain.

    >>> percent(0.899), percent(0.29), percent(1), percent(0)
    ('89%', '29%', '>99%', '<1%')
    """
    whole = math.floor(round(probability * 100, 6))
    return {0: "<1%", 100: ">99%"}.get(whole, f"{whole}%")
