"""Directed cycles, against networkx."""

from itertools import permutations

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cilogic.core.errors import InternalError
from cilogic.graphs.cycles import cycles
from cilogic.graphs.marked import Dag


@given(st.sets(st.sampled_from(list(permutations(range(7), 2))), max_size=14))
def test_cycles_are_real_and_missing_only_from_dags(arrows):
    found = list(cycles(arrows))
    assert (not found) == nx.is_directed_acyclic_graph(nx.DiGraph(list(arrows)))
    for cycle in found:
        assert set(cycle) <= arrows
        assert [b for _, b in cycle] == [a for a, _ in cycle[1:] + cycle[:1]]


def test_a_dag_refuses_a_cycle():
    with pytest.raises(InternalError, match="cycle"):
        Dag(3, [(0, 1), (1, 2), (2, 0)])
