"""`ask --experiments`, against trying every set of targets on every DAG."""

import random
from collections import Counter
from itertools import combinations
from math import factorial

import networkx as nx
import pytest

import cilogic
from cilogic.core.clock import Monitor, monitored
from conftest import ROOT, run, run_json
from oracles import brute


def outcomes(dags, targets):
    return Counter(frozenset(arrow for arrow in dag if set(arrow) & set(targets)) for dag in dags)


def assert_exact(model, variables, dags, **options):
    result = cilogic.ask(model, experiments=True, **options)
    worst = {v: max(outcomes(dags, [v]).values()) for v in variables}
    useful = {v: most for v, most in worst.items() if most < len(dags)}
    fewest = next(targets for targets in brute.powerset(variables) if len(outcomes(dags, targets)) == len(dags))
    assert result.dags == len(dags)
    assert {one.target: one.worst for one in result.experiments} == useful
    assert [one.worst for one in result.experiments] == sorted(useful.values())
    assert len(outcomes(dags, result.plan)) == len(dags)
    assert len(result.plan) == len(fewest)
    assert cilogic.ask(model, experiments=True, limit=2, **options).experiments == result.experiments[:2]
    return result


def random_class(rng, size=6):
    """Return a DAG and its class, which reversals of covered edges reach. Most parents are adjacent, so it is large."""
    variables, dag = brute.names(size), set()
    order = rng.sample(variables, size)
    for place, v in enumerate(order[1:], 1):
        last = rng.choice(order[max(0, place - 2) : place])
        others = sorted(a for a, b in dag if b == last) if rng.random() < 0.85 else order[:place]
        dag |= {(u, v) for u in [last, *others] if rng.random() < 0.85}
    members = [frozenset(dag)]
    for member in members:
        for a, b in sorted(member):
            if {u for u, v in member if v == b} == {u for u, v in member if v == a} | {a}:
                turned = member - {(a, b)} | {(b, a)}
                if turned not in members:
                    members.append(turned)
    return variables, members[0], members


def graph_line(variables, dag):
    return "graph " + ", ".join([*variables, *(f"{a} -> {b}" for a, b in sorted(dag))])


def random_rule(rng, kind, variables, truth):
    """Return a line that the true DAG obeys, and whether another DAG does."""
    if kind == "arrow":
        a, b = rng.choice(sorted(truth))
        return f"require {a} -> {b}", lambda dag: (a, b) in dag
    a, b = rng.sample(variables, 2)
    if kind == "experiment":
        target = rng.choice([{a}, {a, b}])
        cut = {arrow for arrow in truth if len(target & set(arrow)) == 1}
        return f"intervene {', '.join(sorted(target))}", lambda dag: cut <= dag

    def leads(dag):
        return nx.has_path(brute.digraph(variables, dag), a, b)

    return f"{'require' if leads(truth) else 'forbid'} {a} ~> {b}", lambda dag: leads(dag) == leads(truth)


def assert_exact_on_a_random_class(seed, kinds):
    rng = random.Random(seed)
    variables, truth, dags = random_class(rng)
    rules = [random_rule(rng, kind, variables, truth) for kind in kinds]
    model = cilogic.parse("\n".join([graph_line(variables, truth), *(line for line, _ in rules)]))
    assert not assert_exact(model, variables, [dag for dag in dags if all(obeys(dag) for _, obeys in rules)]).warnings


@pytest.mark.parametrize(
    "kinds", [(), ("arrow", "arrow"), ("ancestor", "ancestor"), ("experiment",), ("arrow", "ancestor", "experiment")]
)
def test_random_classes(kinds):
    for seed in range(8):
        assert_exact_on_a_random_class(seed, kinds)


def assert_exact_on_several_classes(seed):
    """Return whether the facts, a DAG's with more independences, fit more than one class."""
    rng = random.Random(seed)
    variables, truth, _ = random_class(rng, 4)
    facts = brute.separations(variables, truth) | set(rng.sample(brute.statements(variables), 2))
    dags = brute.fitting(variables, facts)
    if dags:
        assert_exact(cilogic.parse(brute.model_text(variables, facts)), variables, dags)
    return brute.status(dags) == "ambiguous"


def test_several_classes():
    assert sum(map(assert_exact_on_several_classes, range(60))) >= 3


@pytest.mark.parametrize("facts", ["A _||_ B", "A _||_ C | B\nB _||_ D | A, C\nA not _||_ D"])
def test_classes_with_different_skeletons(facts):
    model = cilogic.parse(f"variables A, B, C, D\notherwise unknown\n{facts}")
    dags = [frozenset(dag.directed) for dag in cilogic.iter_dags(model)]
    assert len({brute.edges_of(dag) for dag in dags}) > 1
    assert "differ in their edges" in assert_exact(model, "ABCD", dags).warnings[-1]


def test_the_plan_written_as_intervene_lines_leaves_each_true_dag_alone():
    variables, dag, dags = random_class(random.Random(1))
    plan = cilogic.ask(cilogic.parse(graph_line(variables, dag)), experiments=True).plan
    assert len(plan) > 1
    for truth in dags[:20]:
        model = cilogic.parse("\n".join([graph_line(variables, truth), *(f"intervene {v}" for v in plan)]))
        assert [frozenset(left.directed) for left in cilogic.iter_dags(model)] == [truth]


def test_a_clique_whose_outcomes_are_too_many_to_list():
    edges = ", ".join(f"X{a} -- X{b}" for a, b in combinations(range(24), 2))
    result = cilogic.ask(cilogic.parse(f"graph {edges}"), experiments=True, limit=1)
    assert (result.experiments[0].worst, len(result.plan)) == (factorial(23), 23)


def test_the_text_leads_with_the_next_target(tmp_path):
    path = tmp_path / "path.ci"
    path.write_text("graph A -- B -- C -- D -- E")
    assert run("ask", path, "--experiments").output.splitlines()[:2] == [
        "Set C next. Of the 5 DAGs, that leaves at most 2.",
        "A fixed plan that always leaves one DAG needs 2 experiments, one on each of B, D.",
    ]
    document = run_json("ask", path, "--experiments")
    assert (document["experiments"][0], document["plan"]) == ({"target": "C", "worst": 2}, ["B", "D"])


def test_one_dag_needs_no_experiment_and_none_has_no_plan():
    settled = cilogic.ask(cilogic.parse("graph A -> B <- C"), experiments=True)
    assert (settled.experiments, settled.plan) == ((), ())
    assert str(settled).startswith("No experiment is needed")
    conflict = cilogic.ask(cilogic.parse("graph A -> B <- C\nrequire B -> A"), experiments=True)
    assert (conflict.dags, conflict.plan) == (0, None)


def test_on_data_it_says_that_it_rests_on_an_estimate():
    result = cilogic.ask(ROOT / "examples" / "garden.csv", experiments=True)
    assert result.plan in {("puddles",), ("rain",)}
    assert "estimate from a sample" in str(result)


@pytest.mark.parametrize(("task", "plan"), [("planning experiments", None), ("weighing experiments", ("B",))])
def test_cut_short_it_keeps_only_what_is_exact(task, plan):
    class Stopping(Monitor):
        def progress(self, name, done, total):
            self.cancelled |= name == task

    with monitored(Stopping()):
        result = cilogic.ask(cilogic.parse("graph A -- B -- C"), experiments=True)
    assert (result.complete, result.experiments, result.plan) == (False, None, plan)
    assert str(result).startswith("Cut short")
