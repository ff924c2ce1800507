"""Graphs with a past: they hold only edges into the present, and claim nothing within the past."""

import random
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cilogic
from cilogic import InputError, learn, parse, validate
from cilogic.commands.learn.picture import learn_scene
from cilogic.core.clock import Clock
from cilogic.core.names import split_lag
from cilogic.graphs.marked import Dag
from cilogic.report.pictures.arrangement import Arrangement
from cilogic.report.pictures.layout.whole import laid_out
from cilogic.validation.implied import Implied

TRUE = {("A[t-1]", "A"), ("B[t-1]", "B"), ("A[t-2]", "B"), ("B", "C")}
PAST = "A[t-1], B[t-1], C[t-1], A[t-2], B[t-2], C[t-2]"


@pytest.fixture(scope="module")
def series():
    a, b, c = np.random.default_rng(0).normal(size=(3, 600))
    for t in range(2, 600):
        a[t] += 0.7 * a[t - 1]
        b[t] += 0.5 * b[t - 1] + 0.6 * a[t - 2]
    return pd.DataFrame({"A": a, "B": b, "C": c + 0.8 * b})


@pytest.fixture(scope="module")
def learnt(series):
    return learn(series, lags=2, draws=200)


def drawn(arrows, more=""):
    return parse(f"graph A, B, C, {PAST}\n" + "".join(f"graph {a} -> {b}\n" for a, b in arrows) + more)


def test_the_result_holds_only_edges_into_the_present(learnt):
    assert set(learnt.dag) == set(learnt.graph.directed) == set(learnt.firm) == TRUE
    assert all(found.leaning().pair[1] in "ABC" for found in learnt.probabilities)
    assert all(found.leaning().backward == 0 for found in learnt.probabilities if set(found.pair) & set(learnt.past))
    assert (learnt.fit.rejected, learnt.fit.tests, learnt.fit.misfits) == (False, 3 * 6 + 3 - len(TRUE), ())


def test_the_text_counts_the_present_and_asks_for_no_tiers(learnt):
    text = str(learnt)
    assert text.startswith("Found 4 firm arrows on 3 variables and 2 steps of the past")
    assert learnt.tiers == ()
    assert not any(part in text for part in ("tiers", '"', "C[t-1]"))


def test_count_leaves_open_only_what_time_does_not_settle():
    a, b = np.random.default_rng(1).normal(size=(2, 400))
    assert cilogic.count(pd.DataFrame({"A": a, "B": a + b}), lags=1, penalty=2).dags == 2


@pytest.mark.parametrize("algorithm", ["melons", "pc"])
def test_labels_claim_nothing_within_the_past(series, algorithm):
    result = learn(series, lags=2, algorithm=algorithm, alpha=0.001)
    assert set(result.graph.directed) == TRUE
    assert not [triple for triple in result.triples if set(triple.nodes[::2]) <= set(result.past)]
    assert not [warning for warning in result.warnings if "forbidden" in warning]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"latent": True}, "cannot be used with `lags`"), ({"explain": "A[t-1],B[t-2]"}, "both lie in the past")],
)
def test_learn_refuses_what_it_cannot_say(series, options, message):
    with pytest.raises(InputError, match=message):
        learn(series, lags=2, **options)


def test_knowledge_and_explain_take_bare_names(series):
    result = learn(series, lags=2, draws=0, knowledge="require C[t-1]->A", explain="A[t-2],B")
    assert ("C[t-1]", "A") in result.dag
    assert (result.explanation.kind, result.explanation.pair) == ("arrow", ("A[t-2]", "B"))


@pytest.mark.parametrize("ending", ["ci", "txt", "dagitty", "dot", "graphml", "json"])
def test_the_graph_is_read_back_and_passes(series, tmp_path, ending):
    path = tmp_path / f"graph.{ending}"
    learn(series, lags=2, draws=0, output=path)
    assert set(cilogic.load(path).graph.directed) == TRUE
    assert validate(series, graph=path, lags=2).rejected is False


def test_quoted_names_are_the_same_names():
    assert parse('graph "X[t-1]" -> X\ngraph X[t-1] -> "a b[t-1]"').variables == ("X[t-1]", "X", "a b[t-1]")


def test_validate_mends_only_into_the_present(series):
    result = validate(series, graph=drawn(TRUE - {("A[t-2]", "B")}), lags=2)
    assert (result.rejected, result.inseparable, result.suggestions[0].pair) == (True, 0, ("A[t-2]", "B"))
    assert all(one.kind == "hidden" or one.pair[1] in "ABC" for one in result.suggestions)


def test_a_hidden_cause_leaves_the_past_free(series):
    result = validate(series, graph=drawn(TRUE, "latent U\ngraph A <- U -> C"), lags=2)
    assert result.rejected is False
    assert result.tests and all(set(test.pair) & set("ABC") for test in result.tests)


def test_a_graph_alone_implies_nothing_within_the_past():
    assert validate(drawn(TRUE)).statements == 3 * 6 + 3 - len(TRUE)


def test_validate_says_what_is_wrong_with_time(series):
    with pytest.raises(InputError, match="Pass lags=2"):
        validate(series, graph=drawn(TRUE))
    with pytest.raises(InputError, match=r"lets C cause A\[t-1\]"):
        validate(series, graph=drawn({("C", "A[t-1]")}), lags=2)


def test_every_statement_holds_however_the_past_depends():
    rng = random.Random(0)
    for _ in range(60):
        order = rng.sample(range(7), 7)
        past, observed = set(order[:3]), rng.choice([6, 7])
        arrows = [(a, b) for a, b in combinations(order, 2) if b not in past and rng.random() < 0.35]
        whole = nx.DiGraph([*arrows, *(("before", v) for v in past)])
        whole.add_nodes_from(order)
        implied = Implied.of(Dag(7, arrows), observed, (), Clock(), past)
        claims = list(map(implied.at, implied.places.tolist()))
        assert all(nx.is_d_separator(whole, x, y, set(given)) for x, y, given in claims)
        assert observed < 7 or len(claims) == 21 - 3 - len(arrows)


def test_the_picture_runs_down_in_time_with_a_column_for_each_variable(learnt):
    scene = learn_scene(learnt)
    assert set(scene.variables) == {name for arrow in TRUE for name in arrow}
    layout = laid_out(dict.fromkeys(scene.variables, (40, 20)), sorted(TRUE), [], {}, Arrangement())
    assert list(layout.bands) == ["t − 2", "t − 1", "t"]
    assert all(layout.nodes[a].y < layout.nodes[b].y for a, b in TRUE)
    assert all(box.x == layout.nodes[split_lag(name)[0]].x for name, box in layout.nodes.items())
