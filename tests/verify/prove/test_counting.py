"""`find --count`, `--all` and `--unlabelled`, against published counts and brute force."""

import json
import random
from contextlib import contextmanager
from itertools import permutations

import pytest

import cilogic
from cilogic.core.clock import Monitor, monitored
from cilogic.core.errors import InternalError
from cilogic.solve import counter
from cilogic.verify.prove import counting
from conftest import refusal, run
from discovery.lons.partial_oracles import model, random_cases
from oracles import brute
from oracles import brute_knowledge as twin

GAUSSOID = "intersection and composition and singleton_transitive"
needs_counter = pytest.mark.skipif(not counter.HAS_COUNTER, reason="pyganak has no wheel for this platform")


@pytest.fixture
def counter_wins(monkeypatch):
    """Start the counter almost at once, and hold the list back until it has ended."""
    started = counter._counting

    @contextmanager
    def ended(*problem):
        with started(*problem) as process:
            process.wait()
            yield process

    monkeypatch.setattr(counter, "LISTED_BEFORE_COUNTER", 1)
    monkeypatch.setattr(counter, "_counting", ended)


def last_count(formula, size, over, unlabelled):
    return cilogic.find(formula, n=size, over=over, count=True, unlabelled=unlabelled).count


def renamings(example):
    for order in permutations(example["variables"]):
        new = dict(zip(example["variables"], order, strict=True)).get
        facts = {(frozenset(map(new, f["pair"])), frozenset(map(new, f["given"]))) for f in example["independent"]}
        arrows = {(name, new(a), new(b)) for name, graph in example["graphs"].items() for a, b in graph["directed"]}
        yield frozenset(facts | arrows)


@pytest.mark.parametrize(("formula", "expected"), [(GAUSSOID, 58), ("true", 1512)])
def test_published_counts_up_to_renaming(formula, expected):
    result = cilogic.find(formula, n=4, count=True, unlabelled=True)
    assert (result.count, result.exact, result.unlabelled) == (expected, True, True)


@needs_counter
@pytest.mark.parametrize(
    ("formula", "size", "over", "labelled", "unlabelled"),
    [
        (GAUSSOID, 4, "semigraphoid", 679, 58),
        ("faithful(G) and markov(G)", 3, "semigraphoid", 25, 6),
        ("true", 3, "dag", 11, 5),
        ("true", 1, "any", 1, 1),
        ("true", 2, "any", 2, 2),
        ("false", 3, "any", 0, 0),
    ],
)
def test_the_counter_gives_known_counts(counter_wins, formula, size, over, labelled, unlabelled):
    assert [last_count(formula, size, over, flag) for flag in (False, True)] == [labelled, unlabelled]


@needs_counter
def test_a_counter_that_loses_examples_is_caught(counter_wins, monkeypatch):
    monkeypatch.setattr(counter, "_PROGRAM", "print(1)")
    with pytest.raises(InternalError):
        last_count("true", 3, "semigraphoid", False)


@pytest.mark.parametrize(("name", "value"), [("_PROGRAM", "raise MemoryError"), ("HAS_COUNTER", False)])
def test_the_list_answers_where_the_counter_fails_or_is_absent(counter_wins, monkeypatch, name, value):
    monkeypatch.setattr(counter, name, value)
    assert last_count("true", 3, "semigraphoid", False) == 22


def test_counts_under_a_partial_oracle_equal_brute_force(counter_wins):
    rng = random.Random(0)
    for turn, (variables, stated) in enumerate(random_cases(0, 12)):
        rules = twin.random_rules(rng, variables, 2) if turn % 3 else ()
        if twin.satisfiable(variables, rules):
            expected, found = twin.possible(variables, stated, rules), cilogic.count(model(variables, stated, rules))
            assert (found.dags, found.classes) == (len(expected), len(twin.patterns(expected)))


@pytest.mark.parametrize(
    ("formula", "over"),
    [
        ("true", "any"),
        ("forall i, j: indep(i, j)", "any"),
        ("markov(G)", "semigraphoid"),
        ("not (exists G: dag: markov(G) and faithful(G))", "semigraphoid"),
    ],
)
def test_lists_and_counts_agree_with_renaming_by_brute_force(counter_wins, formula, over):
    every, some = (list(cilogic.iter_examples(formula, 3, over=over, unlabelled=flag)) for flag in (False, True))
    orbits = {frozenset(renamings(example)) for example in every}
    assert len(every) == len(set().union(*orbits)) == last_count(formula, 3, over, False)
    assert {frozenset(renamings(example)) for example in some} == orbits
    assert len(some) == len(orbits) == last_count(formula, 3, over, True)


def test_the_command_prints_one_gaussoid_of_each_kind():
    lines = run("find", GAUSSOID, "-n", 4, "--all", "--unlabelled").stdout.splitlines()
    assert len(lines) == 58
    assert len({renamed for line in lines for renamed in renamings(json.loads(line))}) == 679


def test_ctrl_c_ends_the_counter_and_leaves_a_lower_bound(monkeypatch):
    class Impatient(Monitor):
        def progress(self, task, done, total):
            self.cancelled = task == "counting" and done > counter.LISTED_BEFORE_COUNTER + 10

    started, start = [], counter.Popen
    monkeypatch.setattr(counter, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    with monitored(Impatient()):
        result = cilogic.find("true", n=5, count=True)
    assert (result.count, result.complete, result.at_least) == (None, False, counter.LISTED_BEFORE_COUNTER + 11)
    assert [process.returncode < 0 for process in started] == [True] * counter.HAS_COUNTER


def test_a_list_stops_at_the_time_limit(counted_time):
    result = run("find", "true", "-n", 3, "--over", "any", "--all", "--time-limit", 0.1)
    assert result.exit_code == 3
    assert len(result.stdout.splitlines()) < 2**6


@pytest.mark.parametrize("flags", [["--unlabelled"], ["--all", "--count"], ["--all", "--latex"]])
def test_flags_that_do_not_go_together(flags):
    result = run("find", "true", "-n", 3, *flags)
    assert result.exit_code == 2
    assert flags[-1] in result.stderr


def test_statements_that_nothing_constrains_are_counted():
    statements = len(brute.statements(brute.names(4)))
    assert cilogic.find("true", n=4, over="any", count=True).count == 2**statements
    assert cilogic.find("forall i, j: indep(i, j)", n=4, over="any", count=True).count == 2 ** (statements - 6)


def test_a_count_that_is_cut_short_gives_a_lower_bound(counted_time):
    result = cilogic.find("true", n=4, count=True, time_limit=3)
    assert (result.count, result.complete) == (None, False)
    assert 0 < result.at_least < 26_424
    assert f"at least {result.at_least:,} examples" in str(result)


def test_unlabelled_dags():
    """OEIS A003087. A DAG has one set of facts that is faithful to it."""
    assert [last_count("G: dag: true", size, None, True) for size in range(1, 6)] == [1, 2, 6, 31, 302]
    assert last_count("faithful(G) and edges(G) <= 2", 5, None, True) == 1 + 1 + 4


@pytest.mark.parametrize("most", [3, 6, 1000])
def test_a_list_that_is_too_long_gives_way_to_the_count(monkeypatch, most):
    monkeypatch.setattr(counting, "MOST_FOR_RULES", 2)
    monkeypatch.setattr(counting, "MOST_LISTED", most)
    assert [last_count(formula, 3, None, True) for formula in ("faithful(G)", "faithful(G) and false")] == [6, 0]


@pytest.mark.parametrize("flag", ["--count", "--all"])
def test_an_algorithm_is_not_counted_up_to_renaming(flag):
    assert "order of the variables" in refusal(
        "find", "recovers(G)", "-n", 3, flag, "--unlabelled", "--algorithm", "pc"
    )


def test_a_count_with_an_algorithm_runs_it():
    """PC recovers each of the 25 DAGs from its own separations."""
    formulas = ("faithful(G) and recovers(G)", "faithful(G) and not recovers(G)")
    assert [cilogic.find(formula, n=3, count=True, algorithm="pc").count for formula in formulas] == [25, 0]
