"""Text that its writer may have meant otherwise is refused or remarked on, with what was probably meant."""

import re

import pytest

import cilogic
from conftest import ROOT, refusal, run

TRAP = "exists H: dag: faithful(H) and markov(G) implies faithful(G)"


def readings(claim):
    return re.search(r"Write `(.*)`, or else `(.*)`,", refusal("prove", claim, "-n", 3)).groups()


def test_implies_under_exists_is_refused_with_both_readings():
    meant, literal = (cilogic.prove(reading, n=3).results[0] for reading in readings(TRAP))
    assert (meant.status, meant.variables, literal.status) == ("refuted", 2, "proved")


@pytest.mark.parametrize(
    ("claim", "meant"),
    [
        ("exists H: dag: (markov(H)) implies (faithful(H))", "forall H: dag: (markov(H)) implies (faithful(H))"),
        ("not (exists i, j where i != j: true implies false)", "(exists i, j where i != j: true) implies false"),
        ("true and exists i: exists C: i in C implies false", "(exists C: i in C) implies false"),
    ],
)
def test_it_is_refused_wherever_it_stands(claim, meant):
    assert readings(claim)[0] == meant


@pytest.mark.parametrize(
    "claim", ["exists i: (true implies true)", "exists i: forall j: true implies true", "exists i: true iff i = i"]
)
def test_what_has_one_reading_gets_no_remark(claim):
    assert str(cilogic.prove(claim, n=2)).startswith("Proved")


def test_an_iff_whose_right_side_could_be_outside_gets_a_first_line():
    assert "`(exists H: dag: markov(H)) iff false`" in str(cilogic.prove("exists H: dag: markov(H) iff false", n=2))


def test_a_stored_file_keeps_its_meaning_under_the_message(write):
    path = write(f"define it(G: dag): {TRAP}\ntheorem t(G: dag): it(G)", "old.cil")
    for arguments in (["prove", path], ["find", "it(G)", "--definitions", path]):
        outcome = run(*arguments, "-n", 2)
        assert outcome.exit_code == 0
        assert "old.cil:1:61: an `implies` directly under `exists`" in outcome.stdout.splitlines()[0]


def test_a_hidden_definition_names_those_that_still_use_it(write):
    shadowed = ROOT / "tests" / "cases" / "shadowed.cil"
    (warning,) = cilogic.prove(shadowed, n=2).warnings
    assert "`markov` still uses the built-in one" in warning
    assert "`faithful`, `markov` still use" in cilogic.find("faithful(G)", n=1, definitions=shadowed).warnings[0]
    assert not cilogic.prove("forall i, j: not separated(G, i, j)", n=2, definitions=shadowed).warnings
    primitive = write("define edge: true", "edge.cil")
    assert "`adjacent`" in cilogic.prove("forall i: not adjacent(G, i, i)", n=1, definitions=primitive).warnings[0]


def test_so_does_one_of_the_user_s_own(write):
    first = write("define base: true\ndefine built: base", "first.cil")
    second = write("define base: false\ntheorem t: built", "second.cil")
    assert f"`built` still uses the one at {first}:1:8" in cilogic.prove(second, n=1, definitions=first).warnings[0]


@pytest.mark.parametrize(
    ("claim", "hint"),
    [
        ("G: admg", "unknown kind of graph 'admg'. A graph is a `dag`, a `mag`"),
        ("G: admg: markov(G)", "unknown kind of graph 'admg'"),
        ("forall G: pag: markov(G)", "unknown kind of graph 'pag'"),
        ("exists G: dag, H: cpdag where true: true", "unknown kind of graph 'cpdag'"),
        ("forall A: forall B: A ∩ B = {}", "Write `&`"),
        ("markov(G) & faithful(G)", "unexpected '&'. Write `and`"),
        ("markov(G) & not faithful(G)", "unexpected '&'. Write `and`"),
        ("forall A, B, C: A - B & C = {}", "Add brackets"),
        ("markov(G) => faithful(G)", "unexpected '=>'. Write `implies`"),
        ("markov(G) <=> faithful(G)", "unexpected '<=>'. Write `iff`"),
        ("true && true", "Write `and`"),
        ("true || true", "Write `or`"),
        ("¬true", "Write `not`"),
        ("forall i, j: i _||_ j", "Write `indep(i, j | C)`"),
        ("forall i, j: i != )", "Expected"),
        ("true # =>\n )", "Expected"),
        ("forall i, j: dsep(G, i, j)", "Write `separated(G, i, j | C)`"),
        ("forall i, j: is_d_separated(G, i, j)", "Write `separated(G, i, j | C)`"),
        ("forall i, j: i in pa(G, j)", "Write `parents(G, i)`"),
        ("indep(i, j)", "Bind it first, as in `forall i: …`"),
        ("True", "Did you mean 'true'?"),
    ],
)
def test_another_notation_is_translated(claim, hint):
    assert hint in refusal("prove", claim, "-n", 2)
