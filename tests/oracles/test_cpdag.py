"""The quick CPDAG that scores accuracy, held to the classes that brute force finds."""

import random
from collections import defaultdict
from itertools import combinations

import pytest

import cilogic
import samples
from oracles import brute


def common_arrows(members):
    common = frozenset.intersection(*members)
    return {frozenset(arrow): arrow if arrow in common else None for arrow in members[0]}


def test_every_dag_on_four_variables():
    classes = defaultdict(list)
    for dag in brute.all_dags(brute.names(4)):
        classes[brute.class_of(dag)].append(dag)
    assert len(classes) == 185
    for members in classes.values():
        assert [brute.cpdag(dag) for dag in members] == [common_arrows(members)] * len(members)


@pytest.mark.parametrize("seed", range(10))
def test_dags_on_six_variables(seed):
    rng = random.Random(seed)
    dag = frozenset(rng.sample(list(combinations(rng.sample(brute.names(6), 6), 2)), 8))
    members = [d for d in brute.orientations(brute.edges_of(dag)) if brute.class_of(d) == brute.class_of(dag)]
    assert brute.cpdag(dag) == common_arrows(members)


def test_learn_finds_that_cpdag_on_200_variables():
    frame, arrows = samples.gaussian(200, 1, 0, degree=4)
    graph = cilogic.learn(brute.digraph(list(frame), arrows)).graph
    found = {frozenset(arrow): arrow for arrow in graph.directed} | dict.fromkeys(brute.edges_of(graph.undirected))
    assert found == brute.cpdag(arrows)
