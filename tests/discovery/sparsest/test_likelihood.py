"""The DAG of the best score on data, against brute force."""

import math
import random
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cilogic
import samples
from conftest import ROOT, run_json
from oracles import brute, brute_assumptions, brute_knowledge
from oracles.textbook import scorer

FIVE = brute.names(5)
KINDS = ["gaussian", "categorical", "mixed"]


def sp(source, **options):
    return cilogic.learn(source, algorithm="sp", draws=0, **options)


def untreated(frame, **options):
    """Name the test, so that each column is scored as it stands, as the textbook's score has it."""
    numbers = frame.select_dtypes("number").shape[1]
    return sp(frame, test={0: "chi2", frame.shape[1]: "fisherz"}.get(numbers, "mixed"), **options)


def drawn(result):
    return set(result.graph.directed), brute.edges_of(result.graph.undirected)


@pytest.mark.parametrize("kind", KINDS)
def test_the_score_is_the_best_of_all_dags(write, kind, seed=0):
    rng, frame, penalty = random.Random(f"{kind} {seed}"), samples.numbered(kind, 5, 300, seed), 0.5 + seed % 2
    score = scorer(frame, untreated(frame, penalty=penalty).search.edge_cost, penalty)
    classes = sorted(brute_assumptions.all_classes(FIVE), key=lambda found: score(next(iter(found.dags))))
    assert sum(len(found.dags) for found in classes) == 29_281
    for case in range(8):
        rules = [rule for rule in brute_knowledge.random_rules(rng, FIVE, 3) if case and "max" not in rule]
        if best := next(filter(None, (brute_knowledge.obeying(found.dags, rules) for found in classes)), None):
            result = untreated(frame, penalty=penalty, knowledge=write("\n".join(rules)) if rules else None)
            assert result.search.score == pytest.approx(score(result.dag), abs=0.01)
            assert result.search.optimal or "~>" in "".join(rules)
            if result.search.optimal:
                assert (frozenset(result.dag) in best, drawn(result)) == (True, brute_knowledge.pattern(best))


@pytest.mark.parametrize("kind", KINDS)
def test_the_search_reaches_the_proved_score(kind, cases=4):
    for seed in range(cases):
        frame = samples.numbered(kind, 8, 500, seed)
        proved, searched = untreated(frame), untreated(frame, scope="local")
        assert (proved.search.optimal, searched.status) == (True, "best_found")
        assert searched.search.score == pytest.approx(proved.search.score)


@pytest.mark.parametrize("scope", ["all", "local"])
@pytest.mark.parametrize("kind", KINDS)
def test_column_order_and_units_do_not_matter(kind, scope):
    frame = samples.numbered(kind, 7, 400, 5)
    other = frame.iloc[:, ::-1].copy()
    for power, name in enumerate(frame.select_dtypes("number"), -3):
        other[name] = (5 - other[name]) * 100.0**power
    assert drawn(sp(other, scope=scope)) == drawn(sp(frame, scope=scope))


def test_a_covariance_file_gives_what_its_data_give(write):
    frame = samples.gaussian(7, 400, 1)[0]
    rows = [" ".join(map(repr, row[: v + 1])) for v, row in enumerate(frame.cov().to_numpy().tolist())]
    direct, summed = sp(frame), sp(write("\n".join(["400", " ".join(frame), *rows]), "data.cov.txt"))
    assert (summed.dag, summed.search.score) == (direct.dag, pytest.approx(direct.search.score))


NUMBERS = "A = normal()\nB = normal()\nC = A + B + normal()\nD = C + normal()\nE = D + normal()"
BITS = "A = bernoulli(1/2)\nB = bernoulli(1/2)\nC = (A or B) ^ bernoulli(0.1)\nD = C ^ bernoulli(0.2)\nE = D ^ bernoulli(0.2)"


@pytest.mark.parametrize("scope", ["all", "local"])
@pytest.mark.parametrize("share", [0.1, 0.3])
@pytest.mark.parametrize("model", [NUMBERS, BITS], ids=["numbers", "bits"])
def test_missing_cells_leave_an_easy_class_to_be_found(model, share, scope, seed=0):
    frame = cilogic.sample(cilogic.parse(model), 3000, seed=seed)
    result = sp(frame.mask(np.random.default_rng(seed).random(frame.shape) < share), scope=scope)
    assert drawn(result) == ({("A", "C"), ("B", "C"), ("C", "D"), ("D", "E")}, set())
    assert any("a score fills them in" in warning for warning in result.warnings)


@pytest.mark.parametrize("scope", ["all", "local"])
def test_knowledge_that_some_dag_obeys_is_obeyed(write, scope, cases=25):
    variables = brute.names(6)
    for seed in range(cases):
        rng, frame = random.Random(seed), samples.numbered(KINDS[seed % 3], 6, 200, seed)
        frame = frame.assign(**{"6": frame["6"][0]}) if seed % 5 == 0 else frame
        witness = brute_knowledge.random_dag(rng, variables, 0.4)
        rules = [
            rule for rule in brute_knowledge.random_rules(rng, variables, 25) if brute_knowledge.obeys(witness, rule)
        ]
        claims = rng.sample(brute.statements(variables), rng.randrange(4))
        stated = {claim: claim in brute_assumptions.separations(variables, witness) for claim in claims}
        result = sp(frame, scope=scope, knowledge=write("\n".join(rules + brute_knowledge.stated_lines(stated))))
        graph = brute.digraph(variables, result.dag)
        assert nx.is_directed_acyclic_graph(graph)
        assert brute_knowledge.obeying([frozenset(result.dag)], rules)
        shown = all(nx.is_d_separator(graph, *pair, set(given)) == stated[pair, given] for pair, given in claims)
        assert any("shows what is stated" in warning for warning in result.warnings) != shown


def test_a_required_path_may_need_edges_far_from_its_ends(write):
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((200, 4)), columns=list("ABCD"))
    rules = write("require A ~> D\nforbid A -- D\nforbid A -- C\nforbid B -- D")
    assert set(sp(frame, knowledge=rules).dag) == {("A", "B"), ("B", "C"), ("C", "D")}


def test_countless_ties_do_not_hold_up_a_stated_fact(write, counted_time):
    column = np.random.default_rng(0).integers(2, size=100)
    frame = pd.DataFrame(dict.fromkeys("ABCDEFGHIJ", column))
    result = sp(frame, knowledge=write("A _||_ B"), time_limit=100)
    assert (result.complete, result.status) == (True, "best_found")
    assert nx.is_d_separator(brute.digraph(list(frame), result.dag), "A", "B", set())


def test_max_conditioning_bounds_the_parents_but_yields_to_required_arrows(write):
    frame = cilogic.sample(cilogic.parse(NUMBERS), 500, seed=0)
    assert len({b for _, b in sp(frame, knowledge=write("max conditioning 0")).dag}) == 4
    required = sp(frame, knowledge=write("max conditioning 0\nrequire A -> C\nrequire B -> C"))
    assert {("A", "C"), ("B", "C")} <= set(required.dag)


@pytest.mark.parametrize("scope", ["all", "local"])
@pytest.mark.parametrize("kind", KINDS)
def test_awkward_columns_get_a_finite_score(kind, scope):
    frame = samples.numbered(kind, 4, 200, 3)
    result = sp(frame.assign(copy=frame["1"], site=frame["2"][0], id=[f"row {v}" for v in range(200)]), scope=scope)
    assert math.isfinite(result.search.score)
    assert frozenset(("1", "copy")) in brute.edges_of(result.dag)
    assert {"site", "id"}.isdisjoint(name for arrow in result.dag for name in arrow)
    assert all(any(name in warning for warning in result.warnings) for name in ("copy", "site", "id"))


@pytest.mark.parametrize("scope", ["all", "local"])
def test_narrow_and_short_tables(scope):
    frame = cilogic.sample(cilogic.parse(NUMBERS), 200, seed=0)
    assert drawn(sp(frame[["C", "D"]], scope=scope)) == (set(), brute.edges_of(["CD"]))
    assert math.isfinite(sp(samples.gaussian(12, 8, 0)[0], scope=scope).search.score)


def test_an_explanation_gives_what_the_score_would_lose():
    frame = samples.numbered("gaussian", 5, 300, 1)
    for pair in combinations(FIVE, 2):
        result = sp(frame, explain=pair)
        score, dag = scorer(frame, result.search.edge_cost), set(result.dag)
        toggled = [dag ^ {arrow} for arrow in (dag & {pair, pair[::-1]} or (pair, pair[::-1]))]
        assert result.explanation.loss in [pytest.approx(score(other) - score(dag), abs=0.01) for other in toggled]
        assert [set(fact.pair) for fact in result.explanation.facts] == [set(pair)]


def test_a_time_limit_gives_the_best_so_far(counted_time):
    frame, statuses = samples.gaussian(30, 300, 0)[0], set()
    whole = sp(frame)
    for limit in 0.01 * 1.6 ** np.arange(10):
        result = sp(frame, time_limit=limit)
        assert result.complete or str(result).startswith("Cut short")
        if result.dag and not result.complete:
            assert whole.search.score - 1e-6 <= result.search.score < 0
            assert result.search.score == pytest.approx(scorer(frame, whole.search.edge_cost)(result.dag), abs=0.01)
            statuses.add(result.status)
    assert statuses == {"best_found"}


def test_the_files_and_resamples(tmp_path):
    garden, page, graph = ROOT / "examples" / "garden.csv", tmp_path / "page.html", tmp_path / "graph.ci"
    found = run_json("learn", garden, "--algorithm", "sp", "--bootstrap", 3, "--report", page, "--output", graph)
    assert (found["bootstrap"]["resamples"], found["triples"], found["search"]["optimal"]) == (3, [], True)
    assert run_json("learn", graph)["graph"] == found["graph"]
    assert not [word for word in ("label", "DAGs that fit", "Weakest") if word in page.read_text()]


def test_a_simulation_recovers_an_easy_class_and_gives_no_bound_on_tests():
    (point,) = cilogic.simulate(cilogic.parse(BITS), rows=3000, trials=5, algorithm="sp").to_dict()["results"]
    assert point["recovered"] == 1
    assert [value for key, value in point.items() if "bound" in key] == [None]


@pytest.mark.parametrize("frame", [samples.gaussian(5, 400, 1)[0], samples.categorical(5, 400, 1)], ids=["z", "chi2"])
def test_a_copy_of_a_column_hangs_on_that_column_alone(frame):
    result = sp(frame.assign(Y1=frame["X1"], Y2=2 - frame["X1"]))
    assert {edge for edge in result.skeleton if edge[1].startswith("Y")} == {("X1", "Y1"), ("X1", "Y2")}
    assert result.status == "best_found" and any("determine one another" in warning for warning in result.warnings)
