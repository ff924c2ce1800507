from functools import cache
from itertools import permutations

import networkx as nx
import pytest

import cilogic
from cilogic.verify.hierarchy.pairs import Proved, Question
from conftest import refusal, run, run_json
from verify.prove.small_worlds import read_back, truth, worlds

OWN = """
define hollow(G: dag): faithful(G) and not markov(G)
define loyal(G: dag): faithful(G)
define helper(G: dag, i): exists j: adjacent(G, i, j)
"""


@cache
def chart():
    return cilogic.hierarchy(n=4)


@cache
def markov_worlds(size):
    cases = [(variables, facts, dags["G"]) for variables, facts, dags in worlds(size, "semigraphoid")]
    return [case for case in cases if truth("markov", *case)]


def smallest_failure(a, b):
    sizes = (size for size in (1, 2, 3) for case in markov_worlds(size) if truth(a, *case) and not truth(b, *case))
    return next(sizes, 4)


def test_each_counterexample_separates_its_pair_and_none_is_smaller():
    read = cache(read_back)
    for one in chart().separations:
        variables, facts, dags = read(one.counterexample)
        verdicts = [truth(name, variables, facts, dags["G"]) for name in ("markov", one.holds, one.fails)]
        assert verdicts == [True, True, False]
        assert (one.status, one.variables) == ("refuted", len(variables))
        assert one.variables == smallest_failure(one.holds, one.fails)


def test_the_rest_are_the_64_that_brute_force_finds_and_the_edges_are_their_reduction():
    result = chart()
    refuted = [(one.holds, one.fails) for one in result.separations]
    assert sorted([*result.implies, *refuted]) == sorted(permutations(result.names, 2))
    assert (len(result.names), len(result.implies), result.unknown, result.complete) == (15, 64, (), True)
    assert set(result.edges) == set(nx.transitive_reduction(nx.DiGraph(result.implies)).edges)


def test_own_definitions_join_the_chart_and_equivalent_ones_share_a_node(write):
    path = write(OWN, "own.cil")
    assert cilogic.hierarchy(n=1, definitions=path).names[-2:] == ("hollow", "loyal")
    result = cilogic.hierarchy(["faithful", "loyal", "hollow", "markov"], n=2, definitions=path)
    assert result.equivalent == (("faithful", "loyal"),)
    assert result.edges == (("hollow", "faithful"), ("faithful", "markov"))
    assert (result.vacuous, result.trivial) == (("hollow",), ("markov",))
    assert "no case on up to 2 variables meets hollow" in " ".join(str(result).split())


def test_the_premise_and_the_class_count():
    def implies(**options):
        return cilogic.hierarchy("adjacency_faithful,frugal", n=2, **options).implies

    assert ("adjacency_faithful", "frugal") in implies()
    assert ("adjacency_faithful", "frugal") not in implies(assume="true")
    assert not cilogic.hierarchy("intersection,composition", n=3).implies
    assert len(cilogic.hierarchy("intersection,composition", n=3, over="gaussian").implies) == 2


def test_facts_that_no_distribution_has_refute_only_abstractly():
    result = cilogic.hierarchy("markov,semigraphoid", n=3, over="any", realise_time=0.01)
    assert [(one.fails, one.status) for one in result.separations] == [("semigraphoid", "refuted_abstractly")]
    assert "1 refuted abstractly" in " ".join(str(result).split())


def test_at_the_time_limit_open_pairs_are_unknown_and_a_hard_one_starves_no_other(monkeypatch, counted_time):
    decide = Question.decide

    def stuck(question, pair, size, seconds, clock):
        if pair != ("faithful", "smr") or size < 3:
            outcome = decide(question, pair, size, 1e9, clock)
            assert outcome is not None
            return outcome
        clock.deadline = 0 if seconds > 100 else clock.deadline
        return None

    monkeypatch.setattr(Question, "decide", stuck)
    result = cilogic.hierarchy("faithful,smr,frugal", n=3, time_limit=1e6)
    assert (result.unknown, result.reached, result.complete) == ((("faithful", "smr"),), (2,), False)
    assert set(result.implies) == {("faithful", "frugal"), ("smr", "frugal"), ("smr", "faithful")}
    assert "Unknown, proved on up to 2 variables" in str(result)
    assert "Unknown, proved on up to 2 variables" in result.to_latex()


def test_a_pair_that_follows_from_others_is_not_searched(monkeypatch):
    decide, proved = Question.decide, []

    def counting(question, pair, size, seconds, clock):
        outcome = decide(question, pair, size, seconds, clock)
        if size == 4 and isinstance(outcome, Proved):
            proved.append(pair)
        return outcome

    monkeypatch.setattr(Question, "decide", counting)
    result = cilogic.hierarchy("faithful,adjacency_faithful,triangle_faithful", n=4)
    assert (len(result.implies), set(proved)) == (3, set(result.edges))


def test_algorithms_are_nodes():
    def breaks_past_two(independent, variables):
        if len(variables) > 2:
            raise KeyError("too many")
        joined = len(variables) == 2 and not independent(*variables, [])
        return [tuple(variables), tuple(variables[::-1])] if joined else []

    result = cilogic.hierarchy("faithful,smr,sp", n=3, algorithm=breaks_past_two)
    assert result.names == ("faithful", "smr", "sp", "recovers")
    assert result.equivalent == (("faithful", "smr", "sp"),)
    failure = next(one for one in result.separations if (one.holds, one.fails) == ("faithful", "recovers"))
    assert failure.variables == 3
    assert "it raised KeyError" in failure.reason


def test_code_that_fails_only_against_the_order_of_the_variables_is_refuted():
    def follows_the_order(independent, variables):
        """Sound for every faithful DAG whose arrows run from earlier variables to later ones."""
        return [
            (a, b)
            for at, b in enumerate(variables)
            for a in variables[:at]
            if not independent(a, b, [v for v in variables[:at] if v != a])
        ]

    result = cilogic.hierarchy("faithful", n=3, algorithm=follows_the_order)
    assert {(one.holds, one.fails): one.variables for one in result.separations}["faithful", "recovers"] == 3


def test_workers_give_the_same_answer():
    names = "faithful,smr,frugal"
    assert run_json("hierarchy", names, "-n", 3, "--jobs", 2) == cilogic.hierarchy(names, n=3).to_dict()


def test_every_view_says_up_to_which_size(tmp_path):
    plot, report = tmp_path / "chart.svg", tmp_path / "chart.html"
    arguments = ["faithful,frugal", "-n", 3, "--assume", "markov(G) and edges(G) < 9"]
    outcome = run("hierarchy", *arguments, "--plot", plot, "--report", report, "--latex")
    for view in (outcome.stdout, plot.read_text(), report.read_text(), run("hierarchy", *arguments).stdout):
        assert "proved on up to 3 variables" in view
    assert "edges(G) &lt; 9" in report.read_text()
    assert "frugal does not imply faithful" in report.read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["faithfull,smr"], "Did you mean 'faithful'"),
        (["adjacent,smr"], "no assumption"),
        (["smr,smr"], "two or more"),
        (["smr,recovers"], "--algorithm"),
        (["--assume", "markov(H)"], "H is free"),
        (["--plot", "chart.gif"], ".svg"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    assert message in refusal("hierarchy", *arguments, "-n", 3)
