"""Knowledge as the prices of arrows. The arrow u → v is at [v, u]; infinity forbids it, and a large gain requires it."""

import numpy as np

from cilogic.numeric.covariance import Floats
from cilogic.sources.knowledge import Knowledge


def under_rules(prices: Floats, knowledge: Knowledge, required: float) -> Floats:
    """Change the prices by all that the rules say of single arrows, and return them."""
    for a, b in knowledge.required_edges:
        prices[a, b] = prices[b, a] = required
    for is_required, relation, a, b, _ in knowledge.rules:
        if not is_required:
            prices[b, a] = np.inf
        if is_required != (relation == "--"):
            prices[a, b] = np.inf
    for tiers in knowledge.tiers:
        rank = np.array([tiers.rank.get(v, np.nan) for v in range(len(prices))])
        prices[(rank[:, None] < rank) | ((rank[:, None] == rank) & np.isin(rank, list(tiers.closed)))] = np.inf
    np.fill_diagonal(prices, np.inf)
    return prices
