"""The search behind `prove` and `find`: small examples, every DAG but the first free, and nested quantifiers."""

from itertools import product

import pytest

import cilogic
from oracles import brute
from verify.prove.small_worlds import read_back, truth, worlds

pytestmark = pytest.mark.usefixtures("counted_time")


THREE = "(exists i, j, k: true)"


@pytest.mark.parametrize("name", ["markov", "faithful", "adjacency_faithful", "v_ous", "collider_stable"])
@pytest.mark.parametrize("sought", [True, False])
def test_an_example_has_the_fewest_edges_and_no_fact_to_spare(name, sought):
    cases = [(f, env["G"]) for v, f, env in worlds(3, "semigraphoid") if truth(name, v, f, env["G"]) == sought]
    found = cilogic.find(f"{THREE} and {'' if sought else 'not'} {name}(G)", n=3, realise_time=0)
    _, facts, env = read_back(found.example)
    assert (facts, env["G"]) in cases
    assert len(env["G"]) == min(len(dag) for _, dag in cases)
    assert not any(other < facts for other, dag in cases if dag == env["G"])


def test_a_second_dag_need_not_follow_the_order_of_the_first():
    (proof,) = cilogic.prove("forall i, j: not (arrow(G, i, j) and arrow(H, j, i))", n=2, realise_time=0).results
    assert (proof.status, proof.variables) == ("refuted", 2)


def test_a_theorem_takes_only_dags(write):
    with pytest.raises(cilogic.InputError, match="a theorem's parameters are DAGs"):
        cilogic.prove(write("theorem mine(i): i = i", "mine.cil"), n=2)


BODIES = {
    "edges(G) <= edges(H)": lambda g, h: len(g) <= len(h),
    "edges(G) < edges(H)": lambda g, h: len(g) < len(h),
    "subgraph(H, G)": lambda g, h: h <= g,
    "not equivalent(G, H) or subgraph(G, H)": lambda g, h: brute.class_of(g) != brute.class_of(h) or g <= h,
}

FOLDS = {"forall": all, "exists": any}


@pytest.mark.parametrize(("n", "body"), list(product((2, 3), BODIES)))
def test_nested_quantifiers_over_dags_equal_brute_force(n, body, write):
    dags, holds = list(brute.all_dags(brute.names(n))), BODIES[body]
    cases = {
        f"{a} G: dag: {b} H: dag: {body}": FOLDS[a](FOLDS[b](holds(g, h) for h in dags) for g in dags)
        for a, b in product(FOLDS, repeat=2)
    }
    for a, b in (("forall", "exists"), ("exists", "forall")):
        cases[f"{a} K: dag: {b} G: dag: {a} H: dag: subgraph(K, H) iff ({body})"] = FOLDS[a](
            FOLDS[b](FOLDS[a]((k <= h) == holds(g, h) for h in dags) for g in dags) for k in dags
        )
    model = cilogic.parse("graph " + ", ".join("ABC"[:n]))
    for formula, expected in cases.items():
        checked = cilogic.check(model, definitions=write(f"define it: {formula}", "it.cil"), only="it", time_limit=600)
        assert checked.assumptions["it"].verdict.value == ("holds" if expected else "fails"), formula
        # `find` has the facts as unknowns. Here they are held to one structure, so that it counts 1 or 0.
        found = cilogic.find(f"({formula}) and forall i, j, C: indep(i, j | C)", n=n, count=True, time_limit=600)
        assert found.count == expected, formula


def test_the_empty_dag_has_the_fewest_edges():
    claim = "exists G: dag: forall H: dag: edges(G) <= edges(H)"
    assert cilogic.prove(claim, n=3, time_limit=60).results[0].status == "proved"
