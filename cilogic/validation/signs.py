"""Whether the two ends of an edge rise together."""

from dataclasses import replace
from typing import cast

import numpy as np

from cilogic.data.design import design_of
from cilogic.data.table import Covariance, Table
from cilogic.graphs.ancestral import separator
from cilogic.graphs.marked import Edge, MarkedGraph
from cilogic.numeric.covariance import SINGULAR, conditioned


def edge_signs(graph: MarkedGraph, table: Table) -> dict[Edge, int]:
    """Return the sign of each edge between two numbers: that of its weight when its head is regressed on all its parents.

    In a MAG it is the sign of the partial correlation, given the set that would separate the pair without its edge.
    """
    aside = table.constant | table.identifiers
    numbers = replace(table, levels=np.where(table.nominal, table.levels, 0))
    signs, numeric = {}, ~(aside | table.nominal)
    design = None if isinstance(table, Covariance) else design_of(numbers, aside, indicators=True)
    for a, b in graph.edges:
        if not (numeric[a] and numeric[b]):
            continue
        chosen = [*separator(graph, a, b), a, b]
        moments = design.moments(chosen)[0] if design else cast(Covariance, table).correlation[np.ix_(chosen, chosen)]
        pair = conditioned(moments, len(moments) - 2).covariance
        if abs(pair[0, 1]) > SINGULAR:
            signs[a, b] = 1 if pair[0, 1] > 0 else -1
    return signs
