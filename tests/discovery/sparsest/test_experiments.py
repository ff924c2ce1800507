"""Tables with experiments, against brute force over the 543 DAGs on four variables."""

import math
from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
import pytest

import cilogic
from cilogic.discovery.posterior import resamples
from cilogic.discovery.sparsest import climb
from experiment_cases import essential, random_arrows, sample
from oracles import brute
from oracles.textbook import scorer

FOUR = ("a", "b", "c", "d")
TESTS = {"numbers": "fisherz", "categories": "g2", "mixed": "mixed"}
TARGETS = [[(), ("a",)], [("a", "b"), ("c",)], [(), ("a", "b"), ("b",), ("d",)]]
CHAIN = [("a", "b"), ("b", "c"), ("c", "d")]


@cache
def all_dags():
    return list(brute.all_dags(FOUR))


def typed(frame, kind):
    cut = {"numbers": (), "categories": frame.columns.drop("set"), "mixed": ("a", "c")}[kind]
    return frame.assign(**{v: pd.qcut(frame[v], 3, labels=["x", "y", "z"]).astype(str) for v in cut})


def costs(frame, kind, ends):
    """Return each DAG's textbook score, in which a variable has the rows that do not name it."""
    own = {}
    for v in FOUR:
        rows = frame[~frame["set"].str.contains(v)].drop(columns="set")
        own[v] = scorer(rows, ends * math.log(4) + (0 if kind == "categories" else math.log(len(rows))))
    family = cache(lambda v, arrows: own[v](arrows))
    return {dag: sum(family(v, frozenset(a for a in dag if a[1] == v)) for v in FOUR) for dag in all_dags()}


def interventional_class(dag, targets):
    """By the definition: the same Markov class once the arrows into each target are cut, and with none cut."""
    return tuple(brute.class_of(frozenset((a, b) for a, b in dag if b not in target)) for target in [(), *targets])


def marks(result):
    graph = result.to_dict()["graph"]
    return {frozenset(e): tuple(e) for e in graph["directed"]} | {frozenset(e): None for e in graph["undirected"]}


@pytest.fixture(autouse=True)
def few_kicks(monkeypatch):
    """Four variables have only 24 orders."""
    monkeypatch.setattr(climb, "FEWEST_KICKS", 30)


@pytest.mark.parametrize(("kind", "seed"), [("numbers", 0), ("numbers", 1), ("categories", 2), ("mixed", 1)])
def test_both_searches_find_the_best_interventional_class(kind, seed):
    targets = TARGETS[seed]
    frame = typed(sample(FOUR, random_arrows(FOUR, np.random.default_rng(seed), 2), targets, 150, seed, 0.5), kind)
    cost = costs(frame, kind, 2 if kind == "categories" else 2.5)
    best = min(cost, key=cost.get)
    alike = [dag for dag in all_dags() if cost[dag] < cost[best] + 1e-6]
    assert len({interventional_class(dag, targets) for dag in alike}) == 1
    shared = {frozenset(arrow): arrow if all(arrow in dag for dag in alike) else None for arrow in best}
    assert shared == essential(best, targets)
    for scope in ("all", "local"):
        result = cilogic.learn(frame, intervened="set", test=TESTS[kind], scope=scope, draws=0)
        assert cost[frozenset(map(tuple, result.dag))] == pytest.approx(cost[best])
        assert marks(result) == shared
    assert cilogic.count(frame, intervened="set", test=TESTS[kind]).dags == len(alike)


@pytest.mark.parametrize("kind", ["mixed", "categories"])
def test_the_probabilities_are_those_of_brute_force(kind, monkeypatch):
    """With no resampling, a DAG weighs its score times its orders. An edge that its class leaves open counts half."""
    monkeypatch.setattr(resamples, "SPREAD", 0)
    targets = [(), ("b",)]
    frame = typed(sample(FOUR, CHAIN, targets, 40, 1, 0.5), kind)
    cost, expected, total = costs(frame, kind, 1), Counter(), 0
    least = min(cost.values())
    for dag in (dag for dag in all_dags() if cost[dag] < least + 14):
        weight = math.exp((least - cost[dag]) / 2) * len(list(brute.nx.all_topological_sorts(brute.digraph(FOUR, dag))))
        total += weight
        for pair, arrow in essential(dag, targets).items():
            for way in [arrow] * 2 if arrow else [tuple(sorted(pair)), tuple(sorted(pair))[::-1]]:
                expected[way] += weight / 2
    found = chances(cilogic.learn(frame, intervened="set", test=TESTS[kind], draws=1500))
    assert max(abs(found[arrow] - expected[arrow] / total) for arrow in {*found, *expected}) < 0.04


def chances(result):
    found = Counter()
    for edge in result.probabilities:
        found[edge.pair], found[edge.pair[::-1]] = edge.forward, edge.backward
    return found


def test_an_experiment_settles_only_what_it_cuts_and_what_follows():
    frame = sample(FOUR, CHAIN, [(), ("c",)], 1000, 0)
    result = cilogic.learn(frame, intervened="set")
    found = chances(result)
    assert min(found["b", "c"], found["c", "d"]) > 0.95
    assert found["a", "b"] == pytest.approx(0.5, abs=0.1)
    assert "set c" in str(cilogic.learn(frame, intervened="set", explain="b,c", draws=0))
    assert len(cilogic.learn(frame, intervened="set", explain="a,b", draws=0).explanation.dags) == 2


@pytest.mark.parametrize("rows", [12, 300])
def test_a_block_set_far_out_is_not_wild_skewed_or_serial(rows):
    targets = [(), ("b",), ("d",)]
    frame = sample(FOUR, CHAIN, targets, 1500, 2, shift=30)
    frame = frame[(frame["set"] == "") | (frame.groupby("set").cumcount() < rows)]
    result = cilogic.learn(frame, intervened="set", draws=0)
    assert marks(result) == essential(CHAIN, targets)
    assert (result.source.rows, result.fit.rejected, result.warnings) == (len(frame), False, ())


@pytest.mark.parametrize("kind", TESTS)
@pytest.mark.parametrize(("scope", "left"), [("all", 4), ("local", 4), ("local", 1)])
def test_a_variable_that_is_nearly_always_set_still_has_children(kind, scope, left):
    frame = typed(sample(FOUR, CHAIN, [(), ("a",)], 300, 3, shift=0), kind).iloc[300 - left :]
    assert marks(cilogic.learn(frame, intervened="set", scope=scope, draws=20)) == essential(CHAIN, [("a",)])


def test_a_shift_of_each_batch_makes_no_edges():
    targets = [(), ("b",), ("d",)]
    frame = sample(FOUR, CHAIN, targets, 500, 4)
    frame[list(FOUR)] += np.random.default_rng(0).normal(0, 2, (3, 4)).repeat(500, axis=0)
    result = cilogic.learn(frame, intervened="set", draws=20)
    assert marks(result) == essential(CHAIN, targets)
    assert "as between batches" in result.warnings[0]
