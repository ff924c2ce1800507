"""One run of an algorithm's code: what it may ask, what it may return, and how it may go wrong."""

import json
import pickle
import subprocess
import sys
import threading
import time
from functools import partial
from itertools import combinations, product

import networkx as nx
import pytest
from hypothesis import given, settings

import cilogic
from cilogic.core.clock import Clock, Monitor, TimeLimitError, monitored
from cilogic.core.errors import InputError
from cilogic.core.facts import all_statements, key_of
from cilogic.graphs.marked import Dag
from cilogic.planning.workers import Workers
from cilogic.verify.algorithms.runs import Oracle
from cilogic.verify.algorithms.subject import subject_of
from conftest import ROOT, refusal
from oracles import brute

SEM1 = ROOT / "examples" / "sem1.ci"
COLLIDER = {key_of(claim): claim == (0, 1, ()) for claim in all_statements(range(3))}
ARROWS = [("A", "C"), ("B", "C")]


def run_once(algorithm, clock=None):
    return subject_of(algorithm, Clock()).run("ABC", COLLIDER, clock or Clock())


def test_an_answer_counts_exactly_if_it_is_a_dag_or_a_cpdag():
    variables, classes = brute.names(4), {}
    for dag in brute.all_dags(variables):
        loose = {(b, a) for a, b in dag if brute.cpdag(dag)[frozenset((a, b))] is None}
        classes[dag] = classes[dag | loose] = brute.class_of(dag)
    for edges in product(*([(), [(a, b)], [(b, a)], [(a, b), (b, a)]] for a, b in combinations(variables, 2))):
        answer = frozenset(pair for edge in edges for pair in edge)
        run = Oracle(variables, {}).judged(answer)
        member = run.member and frozenset((variables[a], variables[b]) for a, b in run.member.arrows)
        assert (None if member is None else brute.class_of(member)) == classes.get(answer)
        assert bool(run.fault) == (answer not in classes)


@pytest.mark.parametrize("form", [list, set, iter, cilogic.Graph, nx.DiGraph, lambda pairs: nx.DiGraph(pairs).edges])
def test_each_form_of_answer(form):
    run = run_once(lambda independent, variables: form(ARROWS))
    assert run.recovers(Dag(3, [(0, 2), (1, 2)]))
    assert not run.recovers(Dag(3, [(0, 2), (2, 1)]))


@pytest.mark.parametrize("form", [lambda graph: graph, cilogic.Graph.to_networkx])
def test_a_class_stands_for_each_of_its_dags(form):
    run = run_once(lambda independent, variables: form(cilogic.Graph([], ARROWS)))
    assert run.recovers(Dag(3, [(0, 2), (2, 1)]))
    assert not run.recovers(Dag(3, [(0, 2), (1, 2)]))


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (None, "it returned None, where"),
        (dict.fromkeys(ARROWS, False), "where a list of pairs"),
        (["AC"], "'AC' as an edge"),
        ([frozenset("AC")], "as an edge"),
        ([(0, 2)], "an edge at 0, which is none of the variables A, B, C"),
        ([("A", "D")], "an edge at 'D'"),
        ([("A", "A")], "from A to itself"),
        ([("A", "B"), ("B", "C"), ("C", "A")], "the cycle A -> B -> C -> A"),
        ([("A", "C"), ("C", "B"), ("B", "C")], "it directs A → C, which its class leaves open"),
        (nx.Graph(ARROWS), "an undirected networkx graph"),
        (nx.DiGraph([("A", "B"), ("B", "A")], kind="pag"), "a MAG or a PAG"),
        (cilogic.Graph(ARROWS, bidirected=[("A", "B")]), "two-headed edges"),
    ],
)
def test_an_answer_that_names_no_class(answer, fault):
    run = run_once(lambda independent, variables: answer)
    assert run.member is None
    assert fault in run.fault


def test_facts_are_recorded_once_in_the_order_of_asking():
    def code(independent, variables):
        answers = [independent("C", "B", {"A"}), independent("B", "A"), independent("B", "C", "A")]
        variables.clear()
        return ARROWS if answers == [False, True, False] else None

    run = run_once(code)
    assert (list(run.asked.items()), run.fault) == ([((1, 2, 1), False), ((0, 1, 0), True)], "")


@pytest.mark.parametrize(
    ("question", "fault"),
    [
        (("A", "A", []), "names 'A' twice"),
        (("A", "B", ["C", "B"]), "names 'B' twice"),
        (("A", "B", [2]), "was given 2, which is none of the variables"),
        (("A", "B", None), "TypeError"),
    ],
)
def test_a_malformed_question_fails_at_the_users_line(question, fault):
    def code(independent, variables):
        independent(*question)

    run = run_once(code)
    assert fault in run.fault
    assert run.fault.endswith(f"at test_subject.py:{code.__code__.co_firstlineno + 1}")


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("sys.exit(0)", "SystemExit: 0"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("json.loads('')", "JSONDecodeError: Expecting value: line 1 column 1 (char 0)"),
        ("yield 1 / 0", "ZeroDivisionError: division by zero"),
    ],
)
def test_an_exception_is_a_failure_with_its_line(write, line, fault):
    path = write(f"import json, sys\ndef mine(ask, names):\n    ask('A', 'B')\n    {line}\n", "mine.py")
    assert run_once(f"{path}:mine") == ({(0, 1, 0): True}, (), None, f"it raised {fault}, at mine.py:4")


@pytest.mark.parametrize("by_ctrl_c", [False, True])
def test_a_run_that_hangs_is_ended(by_ctrl_c):
    monitor, threads = Monitor(), []

    def code(independent, variables):
        threads.append(threading.current_thread())
        # The clock runs out only once the code is under way.
        monitor.cancelled, clock.deadline = by_ctrl_c, clock.deadline if by_ctrl_c else 0
        while True:
            time.sleep(0.001)

    with monitored(monitor):
        clock = Clock()
    with pytest.raises(TimeLimitError):
        run_once(code, clock)
    threads[0].join(60)
    assert not threads[0].is_alive()


def test_what_the_code_prints_does_not_spoil_json(write):
    text = (
        "import os, sys\nprint('#1')\ndef mine(ask, names):\n    os.write(1, b'#2')\n    sys.__stdout__.write('#3')\n"
    )
    words = ["check", SEM1, "--only", "markov", "--json", "--algorithm", f"{write(text, 'mine.py')}:mine"]
    done = subprocess.run([sys.executable, "-m", "cilogic", *words], capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["algorithm"] == "mine"
    assert all(mark in done.stderr for mark in ("#1", "#2", "#3"))


@pytest.mark.parametrize(
    ("text", "named", "message"),
    [
        ("", "melon", "Did you mean 'melons'?"),
        ("", "{}", "name the function too"),
        ("", "{}x.py:mine", "cannot read"),
        ("def mine(a, b): pass", "{}:mien", "has no function 'mien'. Did you mean 'mine'?"),
        ("def mine(a): pass", "{}:mine", "`def mine(independent, variables)`"),
        ("def mine(:", "{}:mine", "SyntaxError"),
        ("\nimport no_such_module", "{}:mine", "No module named 'no_such_module', at mine.py:2"),
        ("raise SystemExit(0)", "{}:mine", "raised SystemExit: 0"),
    ],
)
def test_an_algorithm_that_cannot_be_loaded(write, text, named, message):
    assert message in refusal("check", SEM1, "--algorithm", named.format(write(text, "mine.py")))


def test_a_file_imports_its_neighbours_and_is_read_once(write, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    write(f"ARROWS = {ARROWS}", "neighbour_of_mine.py")
    text = "from neighbour_of_mine import ARROWS\nmine = lambda a, b: ARROWS\nassert __name__ != '__main__'"
    named = f"{write(text, 'mine.py')}:mine"
    sent = pickle.dumps(subject_of(named, Clock()))
    write("mine = lambda a, b: []", "mine.py")
    assert pickle.loads(sent).run("ABC", COLLIDER, Clock()).member.arrows == {(0, 2), (1, 2)}
    assert run_once(named).member.arrows == set()


def test_a_function_that_cannot_go_to_a_worker():
    lock = threading.Lock()
    subject = subject_of(lambda independent, variables: lock, Clock())
    with pytest.raises(InputError, match="cannot be sent"), Workers(jobs=2).pool(Clock()) as pool:
        pool.start(partial(subject.run, "ABC", COLLIDER)).result()


@settings(max_examples=40)
@given(brute.structures(most=4))
def test_melons_recovers_exactly_where_one_class_fits(case):
    variables, facts, _ = case
    answers = {
        key_of(claim): brute.key(variables[claim.x], variables[claim.y], [variables[v] for v in claim.given]) in facts
        for claim in all_statements(range(len(variables)))
    }
    run = subject_of("melons", Clock()).run(variables, answers, Clock())
    fitting = {brute.class_of(dag) for dag in brute.fitting(variables, facts)}
    found = [frozenset((variables[a], variables[b]) for a, b in run.member.arrows)] if run.member else []
    assert set(map(brute.class_of, found)) == (fitting if len(fitting) == 1 else set())


TOY = "variables A, B, C\ngraph A -> C <- B\n"


def pc(independent, variables):
    return ARROWS if independent("A", "B") else []


def test_check_answers_first_for_the_users_algorithm(write):
    own = write("define missed(G: dag): not recovers(G)", "own.cil")
    result = cilogic.check(cilogic.parse(TOY + "A _||_ B\notherwise dependent"), algorithm=pc, definitions=own)
    assert str(result).startswith("your_pc recovers the true class. It returns A → C, B → C.\n")
    assert list(result.algorithms) == ["your_pc", "melons", "pc", "cpc", "sp"]
    assert result.assumptions["missed"].verdict.value == "fails"


@pytest.mark.parametrize(
    ("facts", "recovers", "verdict"),
    [("A _||_ B", True, "holds"), ("A not _||_ B", False, "fails"), ("", None, "undetermined")],
)
def test_only_the_facts_that_are_asked_need_an_answer(facts, recovers, verdict):
    result = cilogic.check(cilogic.parse(f"{TOY}{facts}\notherwise unknown"), algorithm=pc, only="recovers")
    assert result.algorithms["your_pc"].recovers is recovers
    assert result.assumptions["recovers"].verdict.value == verdict


def test_check_refuses_code_that_differs_and_a_toy_with_no_graph():
    answers = iter([ARROWS, []])
    with pytest.raises(InputError, match="not deterministic"):
        cilogic.check(cilogic.Graph(ARROWS), algorithm=lambda independent, variables: next(answers))
    with pytest.raises(InputError, match="needs a true graph"):
        cilogic.check(cilogic.parse("variables A, B\notherwise dependent"), algorithm=pc)
