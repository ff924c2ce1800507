import random
from itertools import combinations

import pytest
from hypothesis import given

import cilogic
from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.discovery.lons.labelled import LabelledSkeleton
from cilogic.discovery.lons.labels import Label
from cilogic.discovery.lons.orientation import orient
from cilogic.graphs.marked import Dag
from discovery.lons.agreement import agree_with_brute_force, assert_optimal_repair
from oracles import brute


@given(brute.structures())
def test_learning_equals_brute_force(solver, case):
    agree_with_brute_force(*case[:2], solver)


def test_real_structures_equal_brute_force(solver, public_data):
    for facts in random.Random(1).sample(brute.catalogue(public_data / "structures" / "discrete-4.txt"), 150):
        agree_with_brute_force(brute.names(4), facts, solver)


def test_repairs_equal_brute_force_and_agree_across_solvers():
    rng, variables, conflicts = random.Random(2), brute.names(5), 0
    for _ in range(60):
        facts = frozenset(rng.sample(brute.statements(variables), 5))
        model = cilogic.parse(brute.model_text(variables, facts))
        first, second = (cilogic.learn(model, repair=True, solver=solver) for solver in ("sat", "cpsat"))
        assert (first.dag, first.graph, first.repair, first.rival) == (
            second.dag,
            second.graph,
            second.repair,
            second.rival,
        )
        if first.status == "conflict":
            conflicts += 1
            best = assert_optimal_repair(first)
            counts = cilogic.count(model, repair=True)
            assert (counts.dags, counts.classes) == (len(best), len({brute.class_of(dag) for dag in best}))
            assert (cilogic.count(model).dags, list(cilogic.iter_classes(model))) == (0, [])
    assert conflicts > 20


@pytest.mark.parametrize("as_if_large", [False, True])
def test_graphs_with_long_cycles_equal_brute_force(solver, as_if_large, monkeypatch):
    if as_if_large:
        monkeypatch.setattr("cilogic.discovery.lons.encoding.FEW_CYCLES", 0)
        monkeypatch.setattr("cilogic.discovery.lons.fitting.MOST_PREFERENCES", 0)
    rng, seen = random.Random(5), set()
    for _ in range(25):
        edges = sorted(rng.sample(list(combinations(range(8), 2)), 9))
        kinds = ["collider", "noncollider", *["unassigned"] * rng.choice([0, 2, 8])]
        labels = {triple: rng.choice(kinds) for triple in sorted(brute.triples(brute.edges_of(edges)))}
        broken = {dag: brute.broken(dag, labels) for dag in brute.orientations(brute.edges_of(edges))}
        fewest = min(map(len, broken.values()))
        best = {dag for dag in broken if len(broken[dag]) == fewest}
        *_, found = orient(
            LabelledSkeleton(8, edges, [Label(*label, ()) for label in labels.items()]), solver, True, Clock()
        )
        found = found.graphs.by_name(found)
        assert found.status == ("conflict" if fewest else brute.status(best))
        assert found.member.arrows in best
        assert set(found.graphs.common().directed) == frozenset.intersection(*best)
        disputed = [(end, k) for dag in best for i, k, j in broken[dag] for end in (i, j)]
        assert brute.edges_of(found.repair.edges if fewest else []) == brute.edges_of(disputed)
        assert found.graphs.count() == len(best)
        if found.status == "ambiguous":
            assert brute.status({found.member.arrows, found.rival.arrows} & best) == "ambiguous"
        seen.add(found.status)
    assert seen >= {"conflict", "ambiguous"}


@given(brute.structures(4, 6))
def test_local_scope_equals_its_definition(case):
    variables, facts, _ = case
    edges = brute.pc_stable(variables, lambda i, j, c: brute.key(i, j, c) in facts)
    function = cilogic.oracle(lambda i, j, c: brute.key(i, j, c) in facts, variables)
    for model in (function, cilogic.parse(brute.model_text(variables, facts))):
        result = cilogic.learn(model, scope="local")
        assert brute.edges_of(result.skeleton) == edges
        assert {triple.nodes: triple.label for triple in result.triples} == brute.labels(
            variables, facts, edges, local=True
        )
        assert (result.scope, result.modified_v_stable) == ("local", None)


@pytest.mark.parametrize(
    ("graph", "listed", "size", "expected"),
    [
        ("1 -> 2 -> 3 <- 4", "13|", 4, (2, 1)),
        ("", "12| 12|34 34|12", 4, (1, 1)),
        ("", "12| 12|34", 4, (2, 1)),
        ("", "13|2 24|13 12|4", 4, (2, 1)),
        ("", "13| 13|2 23| 23|1 23|14", 4, (2, 1)),
        ("", "12| 13| 23|", 3, (1, 1)),
        ("", "13|", 3, (1, 1)),
        ("", "14| 14|23 23|1", 4, (0, 0)),
        ("", "23|14 24|13 34|12 34|2", 4, (5, 2)),
    ],
)
def test_worked_examples_from_their_facts(solver, graph, listed, size, expected):
    text = brute.model_text(brute.names(size), brute.short(listed)) + (f"\ngraph {graph}\nmarkov" if graph else "")
    counts = cilogic.count(cilogic.parse(text), solver=solver)
    assert (counts.dags, counts.classes) == expected


def test_the_hexagon_has_one_class(solver):
    model = cilogic.parse("graph 1 -> 2 -> 3 -> 6, 1 -> 4 -> 5 -> 6\nmarkov\n1 _||_ 6")
    assert cilogic.count(model, solver=solver).classes == 1


@pytest.mark.parametrize(
    ("size", "dags", "classes"), [(1, 1, 1), (2, 3, 2), (3, 25, 11), (4, 543, 185), (5, 29281, 8782)]
)
def test_counts_equal_the_published_sequences(size, dags, classes):
    counts = cilogic.count(variables=size)
    assert (counts.dags, counts.classes) == (dags, classes)


@pytest.mark.parametrize("arrows", [{(0, 1)}, {(0, 1), (1, 2)}])
def test_the_audit_rejects_a_wrong_dag(arrows):
    labelled = LabelledSkeleton(3, [(0, 1), (1, 2)], [Label((0, 1, 2), "collider", ())])
    with pytest.raises(InternalError):
        labelled.audit(Dag(3, frozenset(arrows)))


def test_a_short_list_on_many_variables_needs_no_search():
    result = cilogic.learn(cilogic.parse(f"variables {', '.join(brute.names(30))}\n1 _||_ 2 | 3"))
    assert (result.scope, len(result.skeleton)) == ("local", 434)
