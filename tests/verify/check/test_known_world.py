"""Each fast path for known facts is held to the text in `encodings/`, as the grounder and solver read it."""

import random
from itertools import combinations

import pytest

import cilogic
from cilogic.core.clock import Clock, Monitor, monitored
from cilogic.core.facts import all_statements, key_of
from cilogic.graphs.marked import Dag
from cilogic.graphs.walks import is_separated
from cilogic.logic.arrays import UnsupportedError
from cilogic.logic.circuit import TRUE
from cilogic.logic.library import ASSUMPTIONS, built_in, read_formula
from cilogic.logic.world import World
from cilogic.verify.check import known, verdicts


def random_dag(rng, size):
    density = rng.choice([0.4, 0.7, 0.9])
    return Dag(size, [pair for pair in combinations(rng.sample(range(size), size), 2) if rng.random() < density])


def random_case(seed, size):
    """The facts are those of a DAG, or of two, or of one with noise. The graphs are that DAG, two denser ones and any."""
    rng = random.Random(seed)
    dags = [random_dag(rng, size) for _ in range(1 + (seed % 3 == 1))]
    facts = {
        key_of(claim): any(is_separated(dag, *claim) for dag in dags) ^ (seed % 3 == 2 and rng.random() < 0.08)
        for claim in all_statements(range(size))
    }
    order = rng.sample(range(size), size)
    along = [
        (a, b)
        for place, b in enumerate(order)
        for a in order[:place]
        if not facts[min(a, b), max(a, b), sum(1 << v for v in order[:place] if v != a)]
    ]
    return facts, [dags[0], Dag(size, along), Dag(size, combinations(order, 2)), random_dag(rng, size)]


def holds(world, name, dag):
    definition = built_in()[name]
    return world.call(definition, (world.term(dag),) if definition.parameters else ()) == TRUE


def test_fast_paths_agree_with_the_grounder():
    seen = set()
    for seed in range(12):
        size = 5 if seed < 1 else 4
        facts, dags = random_case(seed, size)
        fast, plain = known.KnownWorld("ABCDE"[:size], facts, Clock()), World(size, facts, Clock())
        for dag in dags:
            for name in ASSUMPTIONS:
                expected = holds(plain, name, dag)
                assert holds(fast, name, dag) == expected, (seed, name, dag)
                seen.add((name, expected))
    assert {(name, value) for name in ("sgs_minimal", "p_minimal", "frugal", "smr") for value in (True, False)} <= seen


def test_a_number_is_left_to_the_grounder():
    world = known.KnownWorld("ABCD", random_case(0, 4)[0], Clock())
    with pytest.raises(UnsupportedError):
        world.arrays.value(read_formula("count(i, j: indep(i, j)) > 1").body, {})


def test_a_faithful_chain_of_eight_meets_every_assumption():
    lines = ["X0 = normal()", *(f"X{v} = X{v - 1} + normal()" for v in range(1, 8))]
    report = cilogic.check(cilogic.parse("\n".join(lines))).to_dict()
    assert {entry["verdict"] for entry in report["assumptions"].values()} == {"holds"}
    assert report["algorithms"]["sp"]["recovers"]


@pytest.mark.parametrize(("quiet", "expected"), [(0, ["composition: fails", "markov: holds"]), (1e9, [])])
def test_verdicts_show_once_the_run_has_lasted(monkeypatch, quiet, expected):
    monkeypatch.setattr(verdicts, "QUIET_SECONDS", quiet)
    monitor, heard = Monitor(), []
    monitor.notice = heard.append
    with monitored(monitor):
        cilogic.check(cilogic.parse("A = bernoulli(1/2)\nB = bernoulli(1/2)\nC = A ^ B"), only="composition,markov")
    assert heard == expected
