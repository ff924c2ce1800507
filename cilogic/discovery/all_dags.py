"""Every DAG or MAG on n variables, one shape of skeleton at a time."""

from collections.abc import Iterator
from itertools import combinations, permutations

import numpy as np

from cilogic.classes.mag_class import MagClass
from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, option, require_at_least
from cilogic.discovery.latent.exact import UnknownMag
from cilogic.discovery.lons.labelled import LabelledSkeleton
from cilogic.discovery.lons.labels import Label
from cilogic.discovery.lons.orientation import orient
from cilogic.graphs.marked import Edge, v_configurations
from cilogic.sources.knowledge import NO_KNOWLEDGE

MOST_VARIABLES, MOST_FOR_MAGS = 7, 5
"""Classes are counted one by one, and one more variable brings a few hundred times as many."""


def count_all(size: int, latent: bool, backend: str, clock: Clock) -> tuple[int, int]:
    """Return the numbers of DAGs, or with `latent` of MAGs, and of classes."""
    require_at_least("variables", size, 1)
    most = MOST_FOR_MAGS if latent else MOST_VARIABLES
    if size > most:
        raise InputError(
            f"{option('variables')}: {size} is past the limit of {most}, since classes are counted one by "
            f"one. Use fewer, or count the {'MAG' if latent else 'DAG'}s that fit an input."
        )
    graphs = classes = 0
    for edges, copies in _shapes(size):
        more_graphs, more_classes = _mags(size, edges, clock) if latent else _dags(size, edges, backend, clock)
        graphs, classes = graphs + copies * more_graphs, classes + copies * more_classes
    return graphs, classes


def _dags(size: int, edges: list[Edge], backend: str, clock: Clock) -> tuple[int, int]:
    labels = [Label(triple, "unassigned", (), 0) for triple in v_configurations(edges)]
    (orientation,) = orient(LabelledSkeleton(size, edges, labels), backend, False, clock)
    dags = orientation.graphs
    return (dags.count(), dags.count_classes()) if dags else (0, 0)


def _mags(size: int, edges: list[Edge], clock: Clock) -> tuple[int, int]:
    unknown = UnknownMag(size, clock)
    sizes = [MagClass(mag, NO_KNOWLEDGE, clock).count() for mag in unknown.classes(unknown.with_skeleton(edges))]
    return sum(sizes), len(sizes)


def _shapes(size: int) -> Iterator[tuple[list[Edge], int]]:
    """Yield a skeleton of each shape, and the number of skeletons that have that shape."""
    pairs = list(combinations(range(size), 2))
    bit = {frozenset(pair): 1 << place for place, pair in enumerate(pairs)}
    renamed = np.array(
        [[bit[frozenset((order[a], order[b]))] for a, b in pairs] for order in permutations(range(size))],
        dtype=np.int64,
    )
    seen = np.zeros(1 << len(pairs), dtype=np.bool_)
    while not seen.all():
        code = int(seen.argmin())
        places = [place for place in range(len(pairs)) if code >> place & 1]
        copies = np.unique(renamed[:, places].sum(axis=1))
        seen[copies] = True
        yield [pairs[place] for place in places], len(copies)
