"""An answer says what it is about: which distributions, or graphs alone; and its equations fit its graph."""

import json
import re

import pytest

import cilogic
from cilogic.core.clock import Clock
from cilogic.core.facts import Statement
from cilogic.graphs.marked import Dag
from cilogic.verify.realise.realisation import find_distribution
from conftest import run
from oracles import brute

pytestmark = pytest.mark.usefixtures("counted_time")

PREMISES = "indep(a, b) and indep(a, b | c, d) and indep(c, d | a) and indep(c, d | b)"
STUDENY = f"forall a, b, c, d: {PREMISES} implies indep(c, d)"


def test_studeny_s_rule_is_proved_for_discrete_distributions(tmp_path):
    outcome = run("prove", STUDENY, "-n", 4, "--certificate", tmp_path)
    assert outcome.exit_code == 0
    assert outcome.stdout.startswith("Proved on up to 4 variables, over all discrete distributions.")
    assert "c lemma: by Studený's rule" in (tmp_path / "claim-4.cnf").read_text(encoding="utf-8")
    found = cilogic.find(f"not ({STUDENY})", n=4)
    assert (found.example, found.covers) == (None, "discrete")


def test_a_class_is_narrowed_only_where_that_is_needed_and_none_was_asked_for():
    assert cilogic.prove("markov(G) implies collider_stable(G)", n=4).results[0].covers == "semigraphoid"
    (proof,) = cilogic.prove(STUDENY, n=4, over="semigraphoid", realise_time=1).results
    assert proof.status == "refuted_abstractly"
    assert "by Studený's rule" in proof.obstacle
    assert cilogic.prove(f"forall a, b, c, d: {PREMISES} implies indep(a, c)", n=4).results[0].status == "refuted"


@pytest.mark.parametrize(
    ("formula", "n", "options", "count"),
    [
        ("G: dag: true", 3, {}, 25),
        ("G: dag: true", 4, {"over": "positive"}, 543),
        ("G: dag: true", 4, {"over": "dag", "unlabelled": True}, 31),
        ("M: mag: true", 3, {"over": "any"}, 56),
        ("U: ug: true", 4, {}, 2**6),
        ("G: dag, H: dag: true", 2, {}, 3 * 3),
        ("forall H: dag: edges(H) <= edges(G)", 3, {}, 6),
    ],
)
def test_a_formula_that_asks_nothing_of_the_facts_counts_graphs_alone(formula, n, options, count):
    result = cilogic.find(formula, n=n, count=True, **options)
    assert (result.count, result.exact, result.graphs_alone) == (count, True, True)


def test_a_count_says_what_it_counted():
    assert "An example is a DAG G, since" in str(cilogic.find("G: dag: true", n=2, count=True))
    assert "An example is a set of independencies with a DAG G." in str(cilogic.find("markov(G)", n=2, count=True))
    lines = run("find", "G: dag: true", "-n", 2, "--all").stdout.splitlines()
    assert [json.loads(line)["independent"] for line in lines] == [None] * 3


@pytest.mark.parametrize(
    "claim", ["edges(G) < 2", "U: ug: edges(U) < 1", "M: mag: not has_bidirected(M)", "exists G: dag: edges(G) = 1"]
)
def test_a_claim_about_graphs_alone_gets_no_distribution(claim):
    result = cilogic.prove(claim, n=3)
    assert result.results[0].status == "refuted"
    for text in result.results[0].counterexample, cilogic.find(claim, n=3).example:
        assert not re.search(r"normal|table|otherwise", text)
    assert not re.search("distribution|facts|equations", str(result) + result.to_latex())


def arrows_of_equations(text):
    equations = re.findall(r"^(\w+) = (.*)", text, re.MULTILINE)
    assert equations
    return {(parent, child) for child, body in equations for parent in re.findall(r"X\d", body)}


@pytest.mark.parametrize("claim", ["sgs_minimal(G) implies p_minimal(G)", "markov(G) implies sgs_minimal(G)"])
def test_equations_follow_a_markov_graph(claim):
    text = cilogic.prove(claim, n=3).results[0].counterexample
    assert arrows_of_equations(text) <= set(re.findall(r"(X\d) -> (X\d)", text))


@pytest.mark.parametrize("given", [(), (1,)])
def test_equations_follow_each_markov_dag_or_say_that_they_do_not(given):
    names, fact = ("X1", "X2", "X3"), Statement(0, 2, given)
    for arrows in brute.all_dags(names):
        dag = Dag(3, [(names.index(a), names.index(b)) for a, b in arrows])
        text = find_distribution(names, frozenset({fact}), Clock(), "gaussian", dag).text
        drawn = ", ".join([*(f"{a} -> {b}" for a, b in arrows), *names])
        model = cilogic.parse(f"{text}graph {drawn}")
        assert [(f.pair, len(f.given)) for f in cilogic.facts(model).facts if f.independent] == [
            (names[::2], len(given))
        ]
        is_markov = cilogic.check(model, only="markov").assumptions["markov"].verdict.value == "holds"
        assert (arrows_of_equations(text) <= set(arrows)) == is_markov == ("do not follow" not in text)


@pytest.mark.parametrize("keyword", ["certificate", "dimacs"])
def test_an_empty_path_is_refused(keyword, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(cilogic.InputError, match="empty"):
        cilogic.prove("true", n=1, **{keyword: ""})
    assert not list(tmp_path.iterdir())
