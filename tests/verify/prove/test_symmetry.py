"""The lemmas and numberings that nested quantifiers over DAGs get must lose no counterexample."""

from itertools import combinations, permutations

import pytest

import cilogic
from cilogic.core.clock import Clock
from cilogic.logic.world import World
from cilogic.verify.prove.symmetry import sort_by_parents
from conftest import ROOT

pytestmark = pytest.mark.usefixtures("counted_time")

UNIQUE = "p_minimal(G) and (forall H: dag where p_minimal(H): equivalent(G, H))"
BELOW = "keeps_separations(H, G) and not equivalent(G, H)"
ONE_LESS = "subgraph(F, E) and edges(F) + 1 = edges(E) and keeps_separations(H, F)"
FIVE = "(exists a, b, c, d, e: true)"
REFUTED = "refuted_abstractly"
"""No time is given to seek a distribution."""


def outcome(tmp_path, claim, n, graphs="G: dag"):
    file = tmp_path / "claim.cil"
    file.write_text(f"theorem claim({graphs}):\n    {claim}\n")
    (proof,) = cilogic.prove(file, n=n, realise_time=0).results
    return proof.status, proof.variables


@pytest.mark.parametrize(("name", "n"), [("unique_minimality", 5), ("meek", 4)])
def test_the_published_claims_are_proved(name, n):
    (proof,) = cilogic.prove(ROOT / "encodings" / "hard.cil", n=n, only=name).results
    assert (proof.status, proof.variables) == ("proved", n)


def test_one_skeleton_for_all_p_minimal_dags_does_not_make_them_faithful(tmp_path):
    """If X and Z are independent with and without Y, then X -> Y -> Z and X -> Y <- Z are the P-minimal DAGs."""
    claim = UNIQUE.replace("equivalent", "same_skeleton") + " implies faithful(G)"
    assert outcome(tmp_path, claim, 4) == (REFUTED, 3)


@pytest.mark.parametrize(
    ("conclusion", "n"),
    [
        ("forall i, j: not arrow(G, i, j)", 2),
        ("forall i, k, j: not collider(G, i, k, j)", 3),
        ("forall i, j: forall C without i, j where indep(i, j | C): indep(i, j)", 3),
        ("forall i: forall A: forall B where i in A and A < B: size(B) < 3", 3),
    ],
)
def test_a_false_conclusion_fails_under_the_numbering_that_puts_it_first(tmp_path, conclusion, n):
    """A DAG's own separations meet the premise, so the smallest graph that breaks the conclusion refutes the claim."""
    assert outcome(tmp_path, f"{UNIQUE} implies {conclusion}", 4) == (REFUTED, n)


@pytest.mark.parametrize(("premise", "n"), [("true", 3), (FIVE, 5)])
def test_meek_is_false_without_reversals(tmp_path, premise, n):
    """The triangle X -> Y -> Z <- X loses no edge to become Y -> X <- Z."""
    claim = f"{premise} and {BELOW} implies exists E: dag, F: dag: subgraph(E, G) and subgraph(G, E) and {ONE_LESS}"
    assert outcome(tmp_path, claim, 5, "G: dag, H: dag") == ("refuted", n)


def test_sorting_by_parents_keeps_every_unlabelled_dag():
    """There are 302 on five nodes (Robinson, 1977)."""
    world, shapes = World(5, {}, Clock()), set()
    term = world.unknown_dag("G", ordered=True)
    sort_by_parents(term)
    while (found := world.satisfy()) is not None:
        arrows = [pair for pair in combinations(range(5), 2) if term.arrow(*pair) in found]
        shapes.add(min(tuple(sorted((to[a], to[b]) for a, b in arrows)) for to in permutations(range(5))))
        world.circuit.require(*(-literal for literal in found.on(term.arrows.values())))
    assert len(shapes) == 302
