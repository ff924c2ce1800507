"""Checks of a result of Me-LoNS against brute force."""

import cilogic
from oracles import brute


def agree_with_brute_force(variables, facts, solver):
    model, expected = cilogic.parse(brute.model_text(variables, facts)), brute.fitting(variables, facts)
    result = cilogic.learn(model, solver=solver)
    labels = brute.labels(variables, facts)
    assert brute.edges_of(result.skeleton) == brute.skeleton(variables, facts)
    assert {triple.nodes: triple.label for triple in result.triples} == labels
    assert result.status == brute.status(expected)
    assert result.modified_v_stable == (result.status != "ambiguous")
    listed = [frozenset(dag.directed) for dag in cilogic.iter_dags(model, solver=solver)]
    assert (set(listed), len(listed)) == (expected, len(expected))
    for fact in (fact for triple in result.triples for fact in triple.evidence):
        assert (brute.key(*fact.pair, fact.given) in facts) == fact.independent
    if expected:
        assert frozenset(result.dag) in expected
        assert set(result.graph.directed) == frozenset.intersection(*expected)
    else:
        assert (result.dag, result.graph, result.repair) == (None, None, None)
        assert_minimal(result)
        assert_optimal_repair(cilogic.learn(model, solver=solver, repair=True))
    if result.status == "ambiguous":
        assert brute.status({frozenset(result.dag), frozenset(result.rival)} & expected) == "ambiguous"


def assert_minimal(result):
    blamed = {triple.nodes: triple.label for triple in result.conflict.labels}
    broken = [brute.broken(dag, blamed) for dag in brute.orientations(brute.edges_of(result.skeleton))]
    assert all(broken)
    assert all({triple} in broken for triple in blamed)


def assert_optimal_repair(result):
    labels = {triple.nodes: triple.label for triple in result.triples}
    weights = {triple.nodes: round(1000 * triple.weight) for triple in result.triples}
    costs = {
        dag: sum(map(weights.get, brute.broken(dag, labels)))
        for dag in brute.orientations(brute.edges_of(result.skeleton))
    }
    best = {dag for dag, cost in costs.items() if cost == min(costs.values())}
    assert frozenset(result.dag) in best
    assert round(1000 * result.repair.weight) == min(costs.values())
    assert {triple.nodes for triple in result.repair.dropped} == brute.broken(frozenset(result.dag), labels)
    assert set(result.graph.directed) == frozenset.intersection(*best)
    return best
