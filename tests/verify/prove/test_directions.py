"""An `iff` that is proved as its two directions must lose no counterexample, and keep its evidence."""

import random

import pytest
from dratify import check_proof, parse_dimacs

import cilogic
from cilogic.core.clock import Clock
from cilogic.logic.circuit import TRUE
from cilogic.logic.library import read_definitions, read_formula
from cilogic.logic.world import World
from cilogic.verify.prove import directions as module
from cilogic.verify.prove.directions import directions
from conftest import refusal
from verify.prove.small_worlds import read_back, truth

pytestmark = pytest.mark.usefixtures("counted_time")

UNIQUE = "(p_minimal(G) and forall H: dag where p_minimal(H): equivalent(G, H))"
NESTED = "(exists H: dag: sgs_minimal(H) or true)"
"""It is always true, and makes a claim worth splitting."""


def proof(claim, n, **options):
    return cilogic.prove(claim, n=n, **options).results[0]


def test_faithfulness_is_unique_minimality():
    """Lam (2023)."""
    found = proof(f"faithful(G) iff {UNIQUE}", 5)
    assert (found.status, found.variables, found.vacuous) == ("proved", 5, False)


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["indep(a, b)", "indep(a, c)", "indep(b, c | a)", "indep(a, c | b)"])
    left, right = (random_formula(rng, rng.randrange(depth)) for _ in range(2))
    return rng.choice(
        [
            *(f"({left} {word} {right})" for word in ("iff", "iff", "and", "and", "implies", "or")),
            f"(not {left})",
            f"(forall k{depth} where k{depth} != a and {left}: {right})",
            f"(exists k{depth}: k{depth} != b and {left})",
        ]
    )


def test_the_parts_hold_together_exactly_where_the_whole_does():
    rng, split = random.Random(0), 0
    keys = list(World(3, {}, Clock()).facts)
    worlds = [World(3, {key: bool(mask >> at & 1) for at, key in enumerate(keys)}, Clock()) for mask in range(64)]
    for _ in range(40):
        text = f"define own(a, b, c): {random_formula(rng, 3)}"
        body = read_formula("forall a, b, c where indep(a, b | c): own(a, b, c)", read_definitions(text, "own.cil"))
        parts = module._split_body(body)
        split += len(parts) > 1
        for world in worlds:
            assert all(world.call(part) == TRUE for part in parts) == (world.call(body) == TRUE), text
    assert split >= 10


@pytest.mark.parametrize("sides", ["faithful(G) iff p_minimal(G)", "p_minimal(G) iff faithful(G)"])
@pytest.mark.parametrize("shape", ["{} implies ({})", "{} and ({})"])
def test_either_direction_is_refuted_by_a_distribution(shape, sides):
    claim = shape.format(NESTED, sides)
    assert len(directions(read_formula(claim))) > 1
    found = proof(claim, 4)
    variables, facts, graphs = read_back(found.counterexample)
    assert (found.status, found.variables) == ("refuted", 3)
    assert truth("p_minimal", variables, facts, graphs["G"])
    assert not truth("faithful", variables, facts, graphs["G"])


@pytest.mark.parametrize("shape", ["semigraphoid implies forall G: dag: {}", "semigraphoid and forall G: dag: {}"])
def test_a_graph_that_is_bound_in_the_conclusion_is_freed(shape):
    """Where X and Z are independent with and without Y, the P-minimal DAGs share a skeleton and none is faithful."""
    true = shape.format(f"faithful(G) iff {UNIQUE}")
    assert [len(part.parameters) for part in directions(read_formula(true))][-2:] == [1, 1]
    found = [proof(claim, 3) for claim in (true, true.replace("equivalent", "same_skeleton"))]
    assert [(one.status, one.variables, one.vacuous) for one in found] == [("proved", 3, False), ("refuted", 3, None)]


def test_a_real_counterexample_to_a_later_direction_beats_an_abstract_one():
    """Only a set that is no semigraphoid breaks the first direction."""
    real = "semigraphoid and (exists i, j, k: indep(i, j | k))"
    claim = f"{NESTED} implies (not semigraphoid iff {real})"
    assert proof(claim, 3, over="any", realise_time=10).status == "refuted"


def test_a_part_about_graphs_alone_is_refuted_as_the_whole_claim_is():
    found = proof(f"(forall i, j: not arrow(G, i, j)) and (faithful(G) iff {UNIQUE})", 3)
    assert (found.status, found.variables, found.graphs_alone) == ("refuted", 2, False)


def test_vacuity_is_judged_of_the_claim_as_written():
    assert proof(f"faithful(G) and not markov(G) implies (faithful(G) iff {UNIQUE})", 3).vacuous
    assert not proof(f"{NESTED} implies (markov(G) and not markov(G) iff false)", 3).vacuous


def test_one_certificate_covers_both_directions(tmp_path):
    assert proof(f"faithful(G) iff {UNIQUE}", 3, certificate=tmp_path).status == "proved"
    cnf, drat = ((tmp_path / f"claim-3.{kind}").read_text(encoding="utf-8") for kind in ("cnf", "drat"))
    assert check_proof(parse_dimacs(cnf), drat).ok
    *rest, goals = cnf.splitlines()
    assert len(goals.split()) == 3
    assert not check_proof(parse_dimacs("\n".join([*rest, "1 0\n"])), drat).ok


def test_dimacs_still_refuses_a_quantifier_over_graphs(tmp_path):
    assert "no single SAT problem" in refusal("prove", f"faithful(G) iff {UNIQUE}", "-n", 3, "--dimacs", tmp_path / "a")


def test_definitions_that_double_are_not_split_without_end():
    lines = [f"define d{k + 1}(G: dag): d{k}(G) and d{k}(G)" for k in range(12)]
    own = read_definitions("\n".join([f"define d0(G: dag): faithful(G) iff {UNIQUE}", *lines]), "own.cil")
    assert len(directions(read_formula("d12(G)", own))) <= module.MOST_PARTS
