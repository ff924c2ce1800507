"""The list of instruments against the definition, and against linear models."""

import random
from itertools import permutations

import networkx as nx
import numpy as np
import pytest

from cilogic import parse
from cilogic.core.clock import Clock
from cilogic.effects.identify.criterion import Question
from cilogic.effects.identify.instruments import instruments_of
from oracles.brute_effects import forbidden_nodes, hidden_case, instrumental_sets


def listed(graph, cause, outcome):
    return instruments_of(graph, Question.about(graph, graph.nodes.index(cause), graph.nodes.index(outcome)), Clock())


@pytest.mark.parametrize("selects", [False, True])
def test_the_list_is_that_of_brute_force(selects, graphs=50):
    sizes = set()
    for seed in range(graphs):
        rng = random.Random(seed)
        lines, _, [(dag, _)] = hidden_case(rng, 5, selects)
        graph, selected = parse("\n".join(lines)).graph, [5] if "select V5" in lines else []
        nodes = [*range(7), *(v for v in dag if v not in range(7))]
        weights = nx.to_numpy_array(dag, nodes) * np.random.default_rng(seed).uniform(0.3, 1.2, (len(nodes),) * 2)
        total = np.linalg.inv(np.eye(len(nodes)) - weights)
        for x, y in permutations(range(5), 2):
            if not nx.has_path(dag, x, y) or forbidden_nodes(dag, x, y).intersection(selected):
                continue
            found = listed(graph, f"V{x}", f"V{y}")
            found = {int(one.instrument[1:]): frozenset(int(name[1:]) for name in one.given) for one in found}
            every = instrumental_sets(dag, 5, x, y, selected)
            cut = nx.restricted_view(dag, (), [tuple(path[:2]) for path in nx.all_simple_paths(dag, x, y)])
            above = {z: set().union(*(nx.ancestors(cut, v) for v in (z, y, *selected))) for z, _ in every}
            assert set(found) == {z for z, given in every if given <= above[z]}, (lines, x, y)
            assert set(found.items()) <= every and bool(found) == bool(every), (lines, x, y)
            for z, given in found.items():
                assert not any(other < given for one, other in every if one == z)
                chosen = [z, *given, *selected]
                covariance = total.T @ total
                on_x, on_y = np.linalg.solve(covariance[np.ix_(chosen, chosen)], covariance[np.ix_(chosen, [x, y])])[0]
                assert on_y / on_x == pytest.approx(total[x, y])
                sizes.add(len(given))
    assert sizes >= {0, 1, 2}


@pytest.mark.parametrize("text", ["kind mag \n graph Z -> X -> Y", "graph Z -- X -- Y", "graph Z -> X <-> Y"])
def test_there_is_none_in_a_class_or_with_no_effect(text):
    assert listed(parse(text).graph, "X", "Y") == ()
