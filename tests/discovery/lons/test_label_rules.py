"""Corners of the rules for labels: untestable statements, PC's first set under `local`, and the choice of `dag`."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import cilogic
from oracles import brute


def three_columns(kind):
    a, b, c = np.random.default_rng(0).standard_normal((3, 2000))
    columns = (a, a + b, a + b + c) if kind == "noncollider" else (a, a + b + c, c)
    return pd.DataFrame(dict(zip("ABC", columns, strict=True)))


def label_of_abc(frame, algorithm="melons", **options):
    return {t.nodes: t.label for t in cilogic.learn(frame, algorithm=algorithm, scope="all", **options).triples}[
        "A", "B", "C"
    ]


@pytest.mark.parametrize(
    ("algorithm", "kind"), [("melons", "noncollider"), ("cpc", "noncollider"), ("cpc", "collider")]
)
def test_a_label_about_every_set_needs_every_set_tested(algorithm, kind):
    """Given a copy of A, nothing about A can be tested."""
    frame = three_columns(kind)
    assert label_of_abc(frame, algorithm=algorithm) == kind
    assert label_of_abc(frame.assign(D=frame["A"]), algorithm=algorithm) == "unassigned"


def test_one_witness_makes_a_collider_whatever_is_untestable():
    frame = three_columns("collider")
    assert label_of_abc(frame.assign(D=frame["A"])) == "collider"


def test_an_untestable_statement_leaves_modified_v_stability_open():
    frame = three_columns("noncollider")
    assert cilogic.learn(frame, algorithm="melons", scope="all").modified_v_stable is True
    assert cilogic.learn(frame.assign(D=frame["A"]), algorithm="melons", scope="all").modified_v_stable is None


def first_sets(variables, facts):
    """PC-stable's separating sets: small ones first, each from the neighbours at the start of its size."""
    edges, found = set(brute.edges_of(combinations(variables, 2))), {}
    for size in range(len(variables)):
        around = {v: {u for u in variables if {u, v} in edges} for v in variables}
        for edge in list(edges):
            sets = {frozenset(c) for end in edge for c in combinations(around[end] - edge, size)}
            if separating := {c for c in sets if (edge, c) in facts}:
                edges.remove(edge)
                found[edge] = separating
    return found


@given(brute.structures(4, 5))
def test_local_pc_labels_by_a_set_that_removed_the_edge(case):
    variables, facts, _ = case
    sets = first_sets(variables, facts)
    result = cilogic.learn(cilogic.parse(brute.model_text(variables, facts)), algorithm="pc", scope="local")
    assert brute.edges_of(result.skeleton) == brute.edges_of(combinations(variables, 2)) - sets.keys()
    for triple in result.triples:
        (i, k, j), (fact,) = triple.nodes, triple.evidence
        assert set(fact.given) in sets[frozenset((i, j))]
        assert triple.label == ("noncollider" if k in fact.given else "collider")


def test_local_pc_may_use_a_neighbour_that_goes_in_the_same_round():
    facts = brute.short("12|3 13|4 23|4")
    result = cilogic.learn(cilogic.parse(brute.model_text(brute.names(4), facts)), algorithm="pc", scope="local")
    assert {"".join(t.nodes): t.label for t in result.triples} == {
        "142": "collider",
        "143": "noncollider",
        "243": "noncollider",
    }


@pytest.mark.parametrize("listed", ["12| 12|3", "13| 13|2", "23| 23|1"])
def test_dag_makes_no_collider_of_a_triple_that_is_free(listed, solver):
    result = cilogic.learn(cilogic.parse(brute.model_text(brute.names(3), brute.short(listed))), solver=solver)
    assert [len(brute.colliders(frozenset(dag))) for dag in (result.dag, result.rival)] == [0, 1]
