"""`recovers(G)` in `prove` and `find`, against running the code on every structure."""

import random
from concurrent.futures import Future
from functools import cache
from itertools import combinations, count

import pytest

import cilogic
from cilogic.core.clock import Clock, Monitor, monitored
from cilogic.logic.library import read_formula
from cilogic.verify.algorithms import sizes
from cilogic.verify.algorithms.recorded import Recorded
from cilogic.verify.algorithms.subject import subject_of
from cilogic.verify.prove.proofs import Attempt
from oracles import brute
from oracles import brute_assumptions as twin

FAITHFUL = "markov(G) and faithful(G) implies recovers(G)"
THEOREM_1 = "markov(G) and theorem_1_conditions(G) implies recovers(G)"


def named(size):
    return tuple(f"X{v}" for v in brute.names(size))


def heard(independent, variables):
    return frozenset((pair, c) for pair, c in twin.bits(tuple(variables)) if independent(*sorted(pair), c))


def run_on(code, variables, facts):
    return frozenset(code(lambda x, y, given=(): brute.key(x, y, given) in facts, variables))


@cache
def faithful_structures(variables):
    return {twin.separations(variables, dag): dag for dag in brute.all_dags(variables)}


def lookup(independent, variables):
    """Right under faithfulness, having read every fact."""
    variables = tuple(variables)
    return faithful_structures(variables).get(heard(independent, variables), [])


def wrong_only_on(needle, size):
    def code(independent, variables):
        if len(variables) == size and heard(independent, variables) == needle:
            raise KeyError("needle")
        return lookup(independent, variables)

    return code


def erratic(seed):
    """Reads a few facts, each chosen by the answers so far, and returns some DAG."""

    def code(independent, variables):
        variables, answers = tuple(variables), ""
        for _ in range(4 if len(variables) > 1 else 0):
            pair, given = random.Random(f"{seed}{answers}").choice(brute.statements(variables))
            answers += str(independent(*sorted(pair), sorted(given)))
        return random.Random(f"{seed}{answers}").choice(brute.all_dags(variables))

    return code


def facts_of(text):
    return frozenset(brute.key(*f.pair, f.given) for f in cilogic.facts(cilogic.parse(text)).facts if f.independent)


@cache
def semigraphoids(variables):
    statements = brute.statements(variables)
    chosen = (frozenset(some) for size in range(len(statements) + 1) for some in combinations(statements, size))
    return [facts for facts in chosen if twin.ASSUMPTIONS["semigraphoid"](variables, facts, None)]


FORMULAS = {
    "recovers(G)": lambda found, dag, markov: found(dag),
    "markov(G) and not recovers(G)": lambda found, dag, markov: dag in markov and not found(dag),
    "recovers(G) iff markov(G)": lambda found, dag, markov: found(dag) == (dag in markov),
    "markov(G) and exists H: dag where recovers(H): subgraph(H, G)": lambda found, dag, markov: (
        dag in markov and any(found(other) and other <= dag for other in brute.all_dags(named(3)))
    ),
    "markov(G) and forall H: dag where markov(H): not recovers(H)": lambda found, dag, markov: (
        dag in markov and not any(map(found, markov))
    ),
}


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("code", [lookup, erratic(0)], ids=["lookup", "erratic"])
def test_counts_equal_brute_force_wherever_recovers_stands(formula, code):
    variables, expected = named(3), 0
    for facts in semigraphoids(variables):
        returned = brute.class_of(run_on(code, variables, facts))
        markov = [dag for dag in brute.all_dags(variables) if brute.separations(variables, dag) <= facts]
        found = lambda dag, returned=returned: brute.class_of(dag) == returned  # noqa: E731
        expected += sum(FORMULAS[formula](found, dag, markov) for dag in brute.all_dags(variables))
    assert cilogic.find(formula, n=3, count=True, algorithm=code).count == expected


@pytest.mark.parametrize("over", [None, "dag"])
def test_a_failure_on_one_labelled_structure_is_found_with_its_names(over):
    for needle in faithful_structures(named(3)):
        (proof,) = cilogic.prove(FAITHFUL, n=4, over=over, algorithm=wrong_only_on(needle, 3)).results
        assert (proof.status, proof.variables, facts_of(proof.counterexample)) == ("refuted", 3, needle)
        assert {brute.key(*fact.pair, fact.given) for fact in proof.trace if fact.independent} == needle
        assert proof.returned is None
        assert "KeyError: 'needle'" in proof.fault


def test_a_proof_takes_a_run_for_each_class():
    result = cilogic.prove(FAITHFUL, n=3, algorithm=lookup)
    (proof,) = result.results
    assert (proof.status, proof.runs, proof.trace, proof.vacuous) == ("proved", 11, None, False)
    assert "11 runs of `lookup`" in str(result)


def test_a_failure_shows_what_was_asked_and_returned():
    def marginal(independent, variables):
        return [(x, y) for x, y in combinations(variables, 2) if not independent(x, y, [])]

    result = cilogic.prove(FAITHFUL, n=4, algorithm=marginal)
    proof = result.to_dict()["results"][0]
    facts = facts_of(proof["counterexample"])
    asked = [(fact["pair"], fact["given"]) for fact in proof["trace"]]
    assert asked == [([*pair], []) for pair in combinations(named(3), 2)]
    assert set(map(tuple, proof["returned"]["directed"])) == run_on(marginal, named(3), facts)
    assert brute.class_of(run_on(marginal, named(3), facts)) != brute.class_of(faithful_structures(named(3))[facts])
    assert "it has an edge between" in proof["fault"] or "the collider" in proof["fault"]
    assert "It asked 3 questions" in str(result)
    example = cilogic.find("markov(G) and faithful(G) and not recovers(G)", n=4, algorithm=marginal)
    assert (example.variables, len(example.trace)) == (3, 3)
    assert facts_of(str(example)) == facts_of(example.example)


def in_parts(code):
    def start(task):
        future = Future()
        future.set_result(task(Clock()))
        return future

    claim = read_formula(FAITHFUL, {"recovers": Recorded(subject_of(code, Clock())).definition})
    return sizes.verify([Attempt(claim, None, 20, False)], 4, start, lambda: 2, Clock())[claim]


def test_parts_cover_each_structure_once():
    reach = in_parts(lookup)
    assert (reach.size, reach.found, reach.runs) == (4, None, (1, 2, 11, 185))
    assert in_parts(wrong_only_on(frozenset(), 4)).found.example.independent == frozenset()


def test_theorem_1_holds_of_our_own_me_lons():
    (proof,) = cilogic.prove(THEOREM_1, n=4, algorithm="melons").results
    assert (proof.status, proof.variables, proof.vacuous, proof.covers) == ("proved", 4, False, "semigraphoid")
    assert 185 < proof.runs <= 793


@pytest.mark.parametrize(
    ("algorithm", "claim", "size"), [("cpc", THEOREM_1, 4), ("sp", "markov(G) and frugal(G) implies recovers(G)", 3)]
)
def test_weaker_guarantees_are_refuted_by_distributions(algorithm, claim, size):
    (proof,) = cilogic.prove(claim, n=4, algorithm=algorithm).results
    assert (proof.status, proof.variables) == ("refuted", size)
    learnt = cilogic.learn(cilogic.parse(proof.counterexample), algorithm=algorithm)
    assert learnt.status == "ambiguous"


def test_code_that_differs_between_runs_is_refused():
    calls = count()

    def asks_otherwise(independent, variables):
        if next(calls) % 2 and len(variables) > 2:
            independent(*variables[-2:], [])
        return lookup(independent, variables)

    def ends_otherwise(independent, variables):
        arrows = lookup(independent, variables)
        return [(b, a) for a, b in arrows] if next(calls) % 2 and len(variables) == 2 else arrows

    for code, how in ((asks_otherwise, "different questions"), (ends_otherwise, "ended differently")):
        with pytest.raises(cilogic.InputError, match=f"not deterministic.*{how}"):
            cilogic.prove(FAITHFUL, n=3, algorithm=code)


def test_a_run_that_is_not_replayed_must_still_fit_the_earlier_ones():
    first = [("X1", "X2")]
    algorithm = Recorded(subject_of(lambda independent, variables: independent(*first[0], []) * [], Clock()))
    facts = {(0, 1, 0): True, (0, 2, 0): True}
    algorithm.run(3, facts, Clock())
    first[0] = ("X1", "X3")
    with pytest.raises(cilogic.InputError, match="after the same answers"):
        algorithm.run(3, facts | {(0, 1, 0): False}, Clock())


def test_a_hang_is_neither_a_proof_nor_a_failure():
    def hangs(independent, variables):
        while len(variables) == 3:
            pass
        return lookup(independent, variables)

    result = cilogic.prove(FAITHFUL, n=3, algorithm=hangs, time_limit=0.3)
    assert (result.complete, result.results[0].status) == (False, "unknown")
    assert result.results[0].variables < 3


def test_a_size_that_is_out_of_reach_is_announced_before_the_next_starts():
    class Impatient(Monitor):
        def notice(self, message):
            self.heard, self.cancelled = message, True

    with monitored(monitor := Impatient()):
        (proof,) = cilogic.prove(FAITHFUL, n=8, algorithm=lookup).results
    assert (proof.status, proof.variables, proof.runs) == ("unknown", 4, 185)
    assert "out of reach" in monitor.heard
    assert "reads every fact" in monitor.heard


@pytest.mark.parametrize("name", ["dimacs", "certificate"])
def test_clauses_and_certificates_are_refused(name, tmp_path):
    with pytest.raises(cilogic.InputError, match="running code"):
        cilogic.prove(FAITHFUL, n=3, algorithm=lookup, **{name: tmp_path / "out"})
    assert not list(tmp_path.iterdir())


def test_an_algorithm_that_the_claim_ignores_is_warned_of():
    assert "never run" in cilogic.prove("markov(G) implies markov(G)", n=2, algorithm=lookup).warnings[-1]
    assert not cilogic.prove(FAITHFUL, n=2, algorithm=lookup).warnings
