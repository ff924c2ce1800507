"""A new test and a new score work in every command that could use them."""

import math

import numpy as np
import pandas as pd
import pytest

import cilogic
import samples
from cilogic.data.citests.registry import TESTS
from cilogic.data.scores.registry import SCORES
from conftest import refusal, run, run_json
from data.toy_citest import Residuals
from data.toy_score import LeastSquares
from oracles import brute, brute_assumptions, textbook

EQUATIONS = "A = normal()\nB = normal()\nC = A + B + normal()\nD = 2 * C + normal()"
GRAPH = "graph A -> C <- B, C -> D"
ARROWS = (("A", "C"), ("B", "C"), ("C", "D"))
TOY = {"test": "toy", "alpha": 1e-3}


@pytest.fixture(autouse=True)
def toy_test(monkeypatch):
    monkeypatch.setitem(TESTS, "toy", Residuals)
    # A test with no kernel must run as it is, however much work there is.
    monkeypatch.setattr("cilogic.data.citests.walker.PLAIN_NANOSECONDS", 0)


@pytest.fixture
def scored(monkeypatch):
    monkeypatch.setitem(SCORES, "toy", LeastSquares)


@pytest.fixture(params=["melons", "sp"])
def options(request):
    """The toy test alone, and then with the toy score."""
    if request.param == "sp":
        request.getfixturevalue("scored")
    return TOY | {"algorithm": request.param}


@pytest.fixture
def frame():
    return cilogic.sample(cilogic.parse(EQUATIONS), 1000, seed=1)


@pytest.fixture
def table(frame, write):
    return write(frame.to_csv(index=False), "table.csv")


@pytest.mark.parametrize("scope", ["all", "local"])
@pytest.mark.parametrize("algorithm", ["melons", "pc", "cpc"])
def test_each_rule_learns_by_the_test(frame, algorithm, scope):
    assert cilogic.learn(frame, algorithm=algorithm, scope=scope, **TOY).graph.directed == ARROWS


def test_facts_and_ic_take_the_test(frame):
    assert cilogic.learn(frame, algorithm="ic", **TOY).graph.directed == ARROWS
    (fact,) = (fact for fact in cilogic.facts(frame, **TOY).facts if (fact.pair, fact.given) == (("A", "B"), ()))
    assert fact.p == pytest.approx(math.erfc(abs(frame.A.corr(frame.B)) * math.sqrt(1000 / 2)))


def test_check_and_validate_take_the_test(table, write):
    right, wrong = write(GRAPH, "right.ci"), write("graph A -> C -> B, C -> D", "wrong.ci")
    assert run_json("validate", table, "--graph", right, "--test", "toy")["rejected"] is False
    assert run_json("validate", table, "--graph", wrong, "--test", "toy")["rejected"] is True
    assert "residual tests" in " ".join(run("validate", table, "--graph", right, "--test", "toy").stdout.split())
    toy, usual = (run_json("check", table, "--test", test, "--alpha", 1e-3) for test in ("toy", "fisherz"))
    assert (toy.pop("source")["test"], usual.pop("source")["test"]) == ("toy", "fisherz")
    for name, expected in usual["assumptions"].items():
        # The toy test gives no bound, and its statistic is Fisher's only in the limit.
        del expected["bound"], toy["assumptions"][name]["bound"]
        if expected["turns_on"]:
            expected["turns_on"]["p"] = pytest.approx(expected["turns_on"]["p"], rel=0.01)
    assert toy == usual


def test_budget_says_that_it_cannot_predict_the_test(table):
    assert "not this pilot's test" in run_json("budget", table, "--test", "toy")["practical"]["reason"]


def test_learn_explains_resamples_and_reports(frame, options, tmp_path):
    result = cilogic.learn(frame, explain="C,D", bootstrap=3, report=tmp_path / "page.html", **options)
    assert (result.graph.directed, result.fit.rejected, result.explanation.kind) == (ARROWS, False, "arrow")
    assert {shares.pair for shares in result.bootstrap.edges if shares.forward == 1} == set(ARROWS)
    assert "residual tests" in " ".join(str(result).split())
    assert "residual tests" in (tmp_path / "page.html").read_text()


def test_graphs_are_counted_and_listed(frame, options):
    chain = frame[["A", "C", "D"]]
    counted = cilogic.count(chain, **options)
    assert (counted.dags, counted.classes) == (3, 1)
    assert len({dag.directed for dag in cilogic.iter_dags(chain, **options)}) == 3


def test_ask_takes_the_test(frame):
    assert cilogic.ask(frame[["A", "C", "D"]], **TOY).questions


def test_an_effect_is_estimated(frame, options):
    (effect,) = cilogic.effect(frame, cause="A", outcome="D", **options).effects
    assert effect.estimate == pytest.approx(2, abs=0.3)


def test_it_is_simulated(options):
    assert cilogic.simulate(cilogic.parse(EQUATIONS), rows=1000, trials=3, **options).results[0].recovered == 1


@pytest.mark.parametrize("has_score", [False, True])
def test_a_hidden_cause_is_found(request, has_score):
    if has_score:
        request.getfixturevalue("scored")
    a, b, c, d, hidden = np.random.default_rng(0).normal(size=(5, 2000))
    frame = pd.DataFrame({"A": a, "B": a + hidden + b, "C": d + hidden + c, "D": d})
    found = cilogic.learn(frame, latent=True, **TOY).pag
    assert [set(edge.pair) for edge in found if set(edge.marks) == {"arrow"}] == [{"B", "C"}]
    assert len(found) == 3


@pytest.mark.parametrize("flags", [["--algorithm", "sp"], ["--latent", "--penalty", 2], ["--latent", "--scope", "all"]])
def test_what_needs_a_score_is_refused_without_one(table, flags):
    assert "--test toy has no" in refusal("learn", table, "--test", "toy", *flags)


@pytest.mark.parametrize("penalty", [1, 8])
@pytest.mark.parametrize("scope", ["all", "local"])
def test_both_searches_find_the_best_of_all_dags_from_local_alone(scored, scope, penalty):
    frame = samples.numbered("gaussian", 4, 200, 2)
    score = textbook.scorer(frame, penalty * math.log(200))
    least = min(score(next(iter(found.dags))) for found in brute_assumptions.all_classes(brute.names(4)))
    result = cilogic.learn(frame, algorithm="sp", scope=scope, penalty=penalty, **TOY)
    assert (score(result.dag), result.search.score) == (pytest.approx(least), pytest.approx(least))
    assert result.search.optimal == (scope == "all")


@pytest.mark.parametrize("scope", ["all", "local"])
def test_the_score_obeys_knowledge_and_never_sees_a_constant_column(scored, frame, write, scope):
    rules = write("require D -> C\nforbid A -- C")
    result = cilogic.learn(frame.assign(E=1.0), algorithm="sp", scope=scope, knowledge=rules, **TOY)
    assert ("D", "C") in result.dag
    assert not {("A", "C"), ("C", "A")} & set(result.dag)
    assert result.search.score == pytest.approx(textbook.scorer(frame, math.log(1000))(result.dag))


def test_a_score_can_take_the_place_of_a_test_s_own(monkeypatch, frame):
    monkeypatch.setattr("cilogic.data.citests.walker.PLAIN_NANOSECONDS", math.inf)
    monkeypatch.setitem(SCORES, "fisherz", LeastSquares)
    assert cilogic.learn(frame, algorithm="sp").search.edge_cost == pytest.approx(math.log(1000))
    assert len(cilogic.learn(frame, latent=True).pag) == 3
