"""What each algorithm returns on exact facts, and whether `check` says that it recovers the class."""

import networkx as nx
import pytest
from hypothesis import example, given

import cilogic
from discovery.lons.agreement import assert_minimal, assert_optimal_repair
from oracles import brute
from oracles import brute_assumptions as twin
from verify.check.worked_cases import (
    CASES,
    TIE_DECIDES,
    TIE_IS_HARMLESS,
    TIE_NEVER_HELPS,
    WORKED,
    agree_with_brute_force,
    example_file,
    model_of,
)


def test_on_sem_1_only_conservative_pc_fails():
    algorithms = cilogic.check(example_file("sem1")).to_dict()["algorithms"]
    recovered = {name: entry["recovers"] for name, entry in algorithms.items()}
    assert recovered == {"melons": True, "pc": True, "cpc": False, "sp": True}


@pytest.mark.parametrize(("case", "expected"), [(TIE_IS_HARMLESS, True), (TIE_DECIDES, None), (TIE_NEVER_HELPS, False)])
def test_pc_is_undecided_only_where_the_choice_of_set_matters(case, expected):
    assert agree_with_brute_force(*case)["algorithms"]["pc"]["recovers"] is expected


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ({"algorithm": "melons", "scope": "all"}, brute.labels),
        ({"algorithm": "pc", "scope": "all"}, twin.first_set_labels),
        ({"algorithm": "cpc", "scope": "all"}, twin.conservative_labels),
        ({"algorithm": "ic"}, twin.first_set_labels),
    ],
    ids=["melons", "pc", "cpc", "ic"],
)
@given(case=CASES)
@example(case=TIE_DECIDES)
@example(case=WORKED["diamond"].case)
def test_each_algorithm_labels_and_orients_by_its_rule(options, rule, case):
    variables, facts, _ = case
    model, labels = model_of(variables, facts), rule(variables, facts)
    expected = {dag for found in twin.obeying(variables, facts, labels) for dag in found.dags}
    result = cilogic.learn(model, **options)
    assert (result.scope, brute.edges_of(result.skeleton)) == ("all", brute.skeleton(variables, facts))
    assert {triple.nodes: triple.label for triple in result.triples} == labels
    assert result.status == brute.status(expected)
    for fact in (fact for triple in result.triples for fact in triple.evidence):
        assert (brute.key(*fact.pair, fact.given) in facts) == fact.independent
    if expected:
        assert frozenset(result.dag) in expected
        assert set(result.graph.directed) == frozenset.intersection(*expected)
    else:
        assert (result.dag, result.graph, result.repair) == (None, None, None)
        assert_minimal(result)
        assert_optimal_repair(cilogic.learn(model, repair=True, **options))


@pytest.mark.parametrize("algorithm", ["pc", "ic"])
def test_the_first_separating_set_goes_by_name_and_not_by_column(algorithm):
    variables, facts, _ = TIE_DECIDES
    result = cilogic.learn(model_of(variables[::-1], facts), algorithm=algorithm, scope="all")
    labels = {min(triple.nodes, triple.nodes[::-1]): triple.label for triple in result.triples}
    assert labels == twin.first_set_labels(variables, facts)


@pytest.mark.parametrize("algorithm", ["pc", "cpc"])
@given(case=CASES)
def test_local_scope_never_gives_a_cycle_or_a_two_headed_edge(algorithm, case):
    variables, facts, _ = case
    result = cilogic.learn(model_of(variables, facts), algorithm=algorithm, scope="local", repair=True)
    edges = brute.pc_stable(variables, lambda i, j, c: brute.key(i, j, c) in facts)
    assert brute.edges_of(result.skeleton) == brute.edges_of(result.dag) == edges
    assert nx.is_directed_acyclic_graph(brute.digraph(variables, result.dag))
    assert set(result.graph.directed) <= set(result.dag)
