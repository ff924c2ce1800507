"""The probabilities of arrows, against sums over all DAGs."""

from collections import Counter, defaultdict
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import samples
from cilogic.commands.learn.function import LearnOptions
from cilogic.commands.shared.opening import open_input
from cilogic.core.clock import Clock, Monitor, TimeLimitError, monitored
from cilogic.discovery import pipeline
from cilogic.discovery.posterior import draws, families, resamples
from cilogic.discovery.sparsest.paths import unshown_facts
from cilogic.sources.knowledge import breaches
from oracles import brute, brute_knowledge
from oracles.textbook import scorer

FOUR = brute.names(4)
A, B, C, D = FOUR
KINDS = ["gaussian", "categorical", "mixed"]


def solved(source, **options):
    chosen = LearnOptions(source=source, **{"algorithm": "sp", **options})
    return pipeline.learn(open_input(source, chosen).problem(chosen), Clock())


def posterior(solution, count=None):
    return pipeline.algorithm_for(solution.problem).posterior(solution, count, Clock())


def chances(source, count=None, **options):
    solution = solved(source, **options)
    names = solution.problem.source.names
    return defaultdict(float, {(names[a], names[b]): p for (a, b), p in posterior(solution, count).arrows.items()})


def linear(arrows, rows, seed=0):
    """Sample a model from its weighted arrows, which come in causal order."""
    rng = np.random.default_rng(seed)
    columns = {name: rng.normal(size=rows) for name in sorted({name for arrow in arrows for name in arrow})}
    for (a, b), weight in arrows.items():
        columns[b] = columns[b] + weight * columns[a]
    return pd.DataFrame(columns)


def by_brute_force(cost, rules):
    """Weigh each DAG by its cost and by its orders. An edge that its class leaves open counts half each way."""
    classes, found = defaultdict(list), Counter()
    for dag in brute_knowledge.obeying(list(brute.all_dags(FOUR)), rules):
        classes[frozenset(brute.edges_of(dag)), frozenset(brute.colliders(dag))].append(dag)
    for dags in classes.values():
        orders = sum(all(o.index(a) < o.index(b) for a, b in dag) for dag in dags for o in permutations(FOUR))
        weight, arrows = orders * np.exp(-cost(dags[0]) / 2), set().union(*dags)
        found["all"] += weight
        for a, b in arrows:
            found[a, b] += weight / 2 if (b, a) in arrows else weight
    return {pair: found[pair] / found["all"] for pair in permutations(FOUR, 2)}


@pytest.mark.parametrize("most_exact", [4, 0], ids=["exact", "gibbs"])
@pytest.mark.parametrize(
    ("kind", "rules"),
    [
        *((kind, []) for kind in KINDS),
        ("gaussian", [f"require {A} -> {B}", f"forbid {C} -> {D}"]),
        ("gaussian", [f"tiers {D} < {A}, {B}"]),
        ("categorical", [f"require {A} -- {D}", f"forbid {B} -- {C}"]),
        ("gaussian", [f"require {A} -- {D}", f"require {B} ~> {C}"]),
    ],
)
def test_one_sample_gives_the_sum_over_all_dags(monkeypatch, write, kind, rules, most_exact):
    monkeypatch.setattr(resamples, "SPREAD", 0)
    monkeypatch.setattr(draws, "MOST_EXACT", most_exact)
    frame, knowledge = samples.numbered(kind, 4, 60, 3), write("\n".join(rules)) if rules else None
    options = {"knowledge": knowledge, "test": {"gaussian": "fisherz", "categorical": "g2", "mixed": "mixed"}[kind]}
    search = solved(frame, **options).evidence.search
    score = scorer(frame, search.edge_cost, 1)
    expected = by_brute_force(lambda dag: score(dag) - search.scoring.caution * len(dag), rules)
    found = chances(frame, 4000, **options)
    assert any(0.1 < chance < 0.9 for chance in expected.values())
    assert {pair: found[pair] for pair in expected} == pytest.approx(expected, abs=0.035)


@pytest.mark.parametrize("leaves", [3, 25])
def test_the_edges_out_of_a_hub_are_half_each_way(leaves):
    found = chances(linear({("hub", f"leaf{k}"): 0.8 for k in range(leaves)}, 2000))
    for k in range(leaves):
        assert (found["hub", f"leaf{k}"], found[f"leaf{k}", "hub"]) == pytest.approx((0.5, 0.5), abs=0.2)


def test_a_hub_keeps_more_parents_than_it_has_candidates():
    arrows = {(f"cause{k}", "hub"): 0.7 for k in range(20)}
    assert {arrow for arrow, chance in chances(linear(arrows, 3000)).items() if chance >= 0.9} == set(arrows)


def test_a_tie_between_two_wrong_models_stays_in_doubt(monkeypatch, write):
    """One hidden cause makes the middle edge point either way equally well, yet one sample is sure of one way."""
    model = {("a", "b"): 1, ("h", "b"): 1, ("h", "c"): 1, ("d", "c"): 1}
    rules = write("forbid a -- c\nforbid b -- d\nforbid a -- d")

    def certain():
        found = (chances(linear(model, 8000, seed).drop(columns="h"), knowledge=rules) for seed in range(16))
        return sum(max(one["b", "c"], one["c", "b"]) > 0.99 for one in found)

    resampled = certain()
    monkeypatch.setattr(resamples, "SPREAD", 0)
    assert certain() > max(8, 2 * resampled)


@pytest.mark.parametrize("kind", ["gaussian", "mixed"])
def test_scoring_all_sets_at_once_agrees_with_one_by_one(monkeypatch, kind):
    solution = solved(samples.numbered(kind, 5, 300, 1))
    quick = posterior(solution).arrows
    monkeypatch.setattr(families, "MOST_INDICATORS", -1)
    monkeypatch.setattr(families, "PROMISING", 1000)
    slow = posterior(solution).arrows
    assert all(abs(quick.get(arrow, 0) - slow.get(arrow, 0)) < 0.04 for arrow in {*quick, *slow})


@pytest.mark.parametrize("size", [6, 14])
@pytest.mark.parametrize(
    "rules",
    [
        "tiers v3 < v2 < v1, v0\nrequire v4 -> v0\nforbid v1 -- v2",
        "require v3 ~> v0\nforbid v1 ~> v2",
        "forbid v0 ~> v3\nforbid v3 ~> v0\nrequire v5 ~> v1",
        "v0 _||_ v2\nv0 not _||_ v5 | v1",
        "max conditioning 0\nrequire v0 -- v5",
    ],
)
def test_every_draw_obeys_knowledge_that_the_data_are_against(write, size, rules):
    chain = {(f"v{k}", f"v{k + 1}"): 0.8 for k in range(size - 1) if k != 3}
    solution = solved(linear(chain, 500), knowledge=write(rules))
    dags, knowledge = posterior(solution, 60).dags, solution.problem.knowledge
    assert len(set(dags)) > 1
    assert not any(breaches(dag, knowledge) or unshown_facts(dag, knowledge) for dag in dags)


def test_a_required_path_with_no_support_is_not_given_to_one_arrow(write):
    frame = linear({("a", "b"): 1, ("c", "b"): 1, ("x", "y"): 1}, 2000)
    found = chances(frame, knowledge=write("require a ~> x"))
    assert 0.05 < found["a", "x"] < 0.8


@pytest.mark.parametrize("form", ["gaps", "levels with gaps", "covariance", "constant", "copy"])
def test_a_collider_is_firm_in_each_form_of_input(write, form):
    source = frame = linear({("a", "c"): 0.8, ("b", "c"): 0.8, ("e", "f"): 0.8}, 2000)
    if form == "covariance":
        lines = [" ".join(map(str, values)) for values in frame.cov().to_numpy()]
        source = write("\n".join(["2000", " ".join(frame), *lines]), "table.cov")
    elif form in ("constant", "copy"):
        source = frame.assign(g=frame["f"] * (form == "copy"))
    else:
        source = frame.gt(0).astype(float) if "levels" in form else frame
        source = source.mask(np.random.default_rng(1).random(frame.shape) < 0.1)
    assert {arrow for arrow, chance in chances(source).items() if chance >= 0.9} == {("a", "c"), ("b", "c")}


@pytest.mark.parametrize("size", [5, 14])
def test_the_draws_depend_on_the_seed_alone(size):
    frame = samples.gaussian(size, 200, 0)[0]
    first = chances(frame, 50)
    assert first == chances(frame.iloc[:, ::-1] * 8, 50)
    assert first != chances(frame, 50, seed=1)


def test_as_many_are_drawn_as_asked_and_only_under_a_score_of_dags():
    frame = samples.gaussian(4, 100, 0)[0]
    assert [len(posterior(solved(frame), count).dags) for count in (1, 333)] == [1, 333]
    assert posterior(solved(frame), 0) is None
    assert posterior(solved(frame, latent=True)) is None
    assert posterior(solved(frame, algorithm="pc")) is None


def test_the_draws_hear_the_clock():
    class Impatient(Monitor):
        def progress(self, task, done, total):
            self.cancelled = task.startswith("drawing")

    solution = solved(samples.gaussian(14, 100, 0)[0])
    with monitored(Impatient()), pytest.raises(TimeLimitError):
        pipeline.algorithm_for(solution.problem).posterior(solution, 10**9, Clock())


@pytest.mark.parametrize(("rule", "warned"), [("require a -> c", True), ("require a -> b", False)])
def test_a_required_arrow_is_certain_so_a_warning_says_if_the_data_are_against_it(write, rule, warned):
    solution = solved(linear({("a", "b"): 1, ("b", "c"): 1}, 500), knowledge=write(rule))
    caveats = pipeline.algorithm_for(solution.problem).warnings(solution, Clock())
    assert any("Kept as required" in caveat.text for caveat in caveats) == warned
