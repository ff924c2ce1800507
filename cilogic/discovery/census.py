"""Every DAG on n variables, one shape of skeleton at a time."""

from collections.abc import Iterator
from itertools import combinations, permutations

import numpy as np

from cilogic.core.graphs import v_configurations
from cilogic.discovery.labels import Label
from cilogic.discovery.problem import Problem

MOST_VARIABLES = 7


def free_problems(size: int) -> Iterator[tuple[Problem, int]]:
    """Yield a skeleton of each shape, with no triple assigned, and the number of skeletons that have that shape."""
    pairs = list(combinations(range(size), 2))
    bit = {frozenset(pair): 1 << place for place, pair in enumerate(pairs)}
    renamed = np.array(
        [[bit[frozenset((order[a], order[b]))] for a, b in pairs] for order in permutations(range(size))],
        dtype=np.int64,
    )
    seen = np.zeros(1 << len(pairs), dtype=np.bool_)
    while not seen[code := int(seen.argmin())]:
        places = [place for place in range(len(pairs)) if code >> place & 1]
        copies = np.unique(renamed[:, places].sum(axis=1))
        seen[copies] = True
        edges = [pairs[place] for place in places]
        yield (
            Problem(size, edges, [Label(triple, "unassigned", (), 0) for triple in v_configurations(edges)]),
            len(copies),
        )
