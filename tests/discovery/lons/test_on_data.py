import math
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cilogic
import samples
from cilogic.core.clock import Clock
from cilogic.discovery.lons.labelled import LabelledSkeleton
from cilogic.discovery.lons.labels import Label
from cilogic.discovery.lons.orientation import EASY_TURNS, orient
from cilogic.graphs.marked import v_configurations
from conftest import CASES
from discovery.lons.agreement import assert_minimal, assert_optimal_repair
from oracles import brute


def answer(source, **options):
    return cilogic.learn(source, algorithm="melons", **options).to_dict() | {"variables": None}


@pytest.mark.parametrize("algorithm", [None, "melons"])
def test_a_chain_has_three_dags(algorithm):
    counts = cilogic.count(CASES / "chain.csv", algorithm=algorithm)
    assert (counts.dags, counts.classes) == (3, 1)
    assert cilogic.learn(CASES / "chain.csv", algorithm=algorithm).graph.undirected == (
        ("rain", "wet"),
        ("slip", "wet"),
    )


def test_clashing_colliders_in_every_column_order(solver):
    frame = pd.read_csv(CASES / "clashing-colliders.csv")
    result = cilogic.learn(frame, solver=solver)
    assert [(label.nodes, label.label) for label in result.conflict.labels] == [
        (tuple("ABC"), "collider"),
        (tuple("BCD"), "collider"),
    ]
    assert "A → B ← C because A ⊥ C" in str(result)
    assert_optimal_repair(result)
    assert all(
        answer(frame[list(order)], solver=solver) == answer(frame, solver=solver) for order in permutations(frame)
    )


def test_repairs_of_data_are_optimal(solver):
    results = [cilogic.learn(samples.gaussian(7, 80, seed)[0], solver=solver) for seed in range(25)]
    conflicts = [result for result in results if result.status == "conflict"]
    assert len(conflicts) > 5
    for result in conflicts:
        assert_minimal(result)
        assert_optimal_repair(result)


def test_both_solvers_give_one_answer_on_larger_data():
    frame = samples.gaussian(40, 300, 1)[0]
    assert answer(frame, solver="sat") == answer(frame, solver="cpsat")


@pytest.mark.parametrize("scope", ["all", "local"])
def test_data_equals_the_same_facts_listed(scope):
    frame = samples.gaussian(6, 100, 5)[0].rename(columns=lambda name: name[1:])
    facts = {brute.key(*fact.pair, fact.given) for fact in cilogic.facts(frame).facts if fact.independent}
    tested, listed = (
        cilogic.learn(source, algorithm="melons", scope=scope)
        for source in (frame, cilogic.parse(brute.model_text(brute.names(6), facts)))
    )
    assert (tested.skeleton, tested.status, tested.modified_v_stable) == (
        listed.skeleton,
        listed.status,
        listed.modified_v_stable,
    )
    assert [triple.label for triple in tested.triples] == [triple.label for triple in listed.triples]


def test_an_array_reads_as_a_frame():
    frame = samples.gaussian(5, 200, 2)[0].sort_index(axis="columns")
    assert cilogic.learn(frame.to_numpy()) == cilogic.learn(frame)


def test_sachs_is_repaired_alike_in_twenty_column_orders(public_data):
    frame = pd.read_csv(public_data / "tetrad-examples/sachs/sachs.2005.continuous.txt", sep="\t")
    frame = frame.sample(frac=1, random_state=0, ignore_index=True)  # As it stands, its rows come in nine batches.
    expected = answer(frame)
    assert expected["status"] == "conflict"
    assert expected["repair"]["optimal"]
    rng = np.random.default_rng(0)
    assert all(answer(frame[rng.permutation(frame.columns)]) == expected for _ in range(20))


@pytest.mark.parametrize(
    ("data", "stored"),
    [
        ("data_linear_10", "linear_10_pc_fisherz_0.05_stable_0_2"),
        ("asia", "asia_pc_chisq_0.05_stable_0_-1"),
        ("sachs", "sachs_pc_chisq_0.05_stable_0_-1"),
        ("child", "child_pc_chisq_0.05_stable_0_-1"),
        ("alarm", "alarm_pc_chisq_0.05_stable_0_-1"),
    ],
)
def test_skeletons_equal_those_of_causal_learn(public_data, data, stored):
    matrix = np.loadtxt(public_data / "causal-learn" / f"{stored}.txt")
    expected = brute.edges_of((f"X{a + 1}", f"X{b + 1}") for a, b in np.argwhere(matrix))
    if data == "asia":
        # X6 is the OR of its parents. Given them a test has no degrees of freedom, which causal-learn reads as p = 1.
        expected |= brute.edges_of([("X6", "X7"), ("X6", "X8")])
    test = "fisherz" if "fisherz" in stored else "chi2"
    result = cilogic.learn(public_data / "causal-learn" / f"{data}.txt", algorithm="melons", test=test)
    assert brute.edges_of(result.skeleton) == expected


def test_a_dense_conflict_gives_its_best_repair_at_the_time_limit(solver):
    """Random labels on a dense skeleton, which no solver repairs optimally."""

    class Brief(Clock):
        """Runs out once annealing has had a turn. `counted_time` would not do: CP-SAT reads the clock as it waits."""

        turns = 0

        def tick(self, task, done=0, total=None):
            self.turns += task.startswith("repairing")
            if self.turns > EASY_TURNS:
                self.deadline = -math.inf
            super().tick(task, done, total)

    rng = np.random.default_rng(0)
    edges = [pair for pair in combinations(range(45), 2) if rng.random() < 0.4]
    labels = [
        Label(t, ("collider", "noncollider")[rng.integers(2)], (), int(rng.integers(500, 1000)))
        for t in v_configurations(edges)
    ]
    reached = []
    with pytest.raises(cilogic.TimeLimitError):
        reached.extend(orient(LabelledSkeleton(45, edges, labels), solver, True, Brief()))
    conflict, found = reached
    assert (conflict.status, conflict.member, found.repair.optimal, found.graphs) == ("conflict", None, False, None)
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(found.member.arrows)))
    assert found.repair.dropped == [label for label in labels if not label.holds_in(found.member)]
