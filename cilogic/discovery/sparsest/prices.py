"""Knowledge as the prices of arrows. The arrow u → v is at [v, u]; infinity forbids it, and a large gain requires it."""

import numpy as np

from cilogic.numeric.covariance import Floats
from cilogic.sources.knowledge import Knowledge


def under_rules(prices: Floats, knowledge: Knowledge, required: float) -> Floats:
    """Change the prices by all that the rules say of single arrows, and return them."""
    for a, b in knowledge.required_edges:
        prices[a, b] = prices[b, a] = required
    prices[knowledge.barred(len(prices))] = np.inf
    return prices


def under_facts(prices: Floats, knowledge: Knowledge) -> Floats:
    """Forbid the edge of each pair that an expert says some set separates, and return the prices."""
    for (x, y, _), independent in knowledge.answers.items():
        if independent:
            prices[x, y] = prices[y, x] = np.inf
    return prices
