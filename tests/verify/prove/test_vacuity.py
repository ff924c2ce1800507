"""A proof that examined no case says so."""

import pytest

import cilogic

pytestmark = pytest.mark.usefixtures("counted_time")


@pytest.mark.parametrize(
    ("claim", "n", "vacuous", "needs"),
    [
        ("forall a, b, c, d: false", 3, True, 4),
        ("forall a, b: forall c, d, e without a, b: false", 3, True, 5),
        ("not exists a, b, c, d: true", 3, True, 4),
        ("intersection", 2, True, 3),
        ("markov(G) implies v_ous(G)", 2, True, 3),
        ("forall i, j: arrow(G, i, j) and arrow(G, j, i) implies false", 3, True, None),
        ("forall i: forall H: dag where arrow(H, i, i): false", 2, True, None),
        ("forall i, j: arrow(G, i, j) implies not arrow(G, j, i)", 2, False, None),
        ("forall a, b: forall c, d: true", 2, False, None),
        ("semigraphoid", 3, False, None),
    ],
)
def test_a_proof_that_examined_nothing_says_so(claim, n, vacuous, needs):
    result = cilogic.prove(claim, n=n)
    (proof,) = result.results
    assert (proof.status, proof.vacuous, proof.needs) == ("proved", vacuous, needs)
    assert str(result).startswith("Vacuous" if vacuous else "Proved")
    assert (f"needs {needs} variables" in " ".join(str(result).split())) == bool(needs)


@pytest.mark.parametrize(("second", "vacuous"), [("not markov(G)", True), ("markov(G)", False)])
def test_premises_in_a_row_must_hold_together(second, vacuous):
    (proof,) = cilogic.prove(f"faithful(G) implies {second} implies markov(G)", n=3).results
    assert (proof.status, proof.vacuous) == ("proved", vacuous)


FOUR = "forall a, b, c, d: indep(a, b) implies indep(c, d)"
NEVER = "not markov(G) implies false"


@pytest.mark.parametrize(
    ("claim", "parts"),
    [
        (f"true and ({FOUR})", [(FOUR, 4)]),
        (f"forall i: i = i and ({FOUR})", [(FOUR, 4)]),
        (f"exists i: true and ({FOUR})", [(FOUR, 4)]),
        (f"(true and ({FOUR})) iff true", [(FOUR, 4)]),
        ("not (false or exists a, b, c, d: true)", [("exists a, b, c, d: true", 4)]),
        ("count(a, b, c, d: indep(a, b)) = 0", [("count(a, b, c, d: indep(a, b))", 4)]),
        (f"markov(G) implies collider_stable(G) and ({NEVER}) and ({FOUR})", [(NEVER, None), (FOUR, 4)]),
        (f"({FOUR}) implies semigraphoid", []),
        ("(forall i, j: i != j) and semigraphoid", []),
        ("((forall i, j: false) implies true) and ((exists i, j, k: true) implies true)", []),
        ("true and forall a, b: forall c: forall d without b, c: forall e without b, c, d: true", []),
    ],
)
def test_each_part_that_was_never_examined_is_named(claim, parts):
    result = cilogic.prove(claim, n=3)
    (proof,) = result.results
    assert (proof.status, proof.vacuous) == ("proved", bool(parts))
    assert [(part.text, part.needs) for part in proof.unexamined] == parts
    assert str(result).startswith(f"Vacuous in part: `{parts[0][0]}`" if parts else "Proved")


def test_a_definition_is_judged_at_each_use_and_in_each_part(write):
    text = (
        f"define fine: true\ndefine half: fine and ({FOUR})\ntheorem a: fine and (false implies fine)\ntheorem b: half"
    )
    result = cilogic.prove(write(text, "mine.cil"), n=3)
    assert [[part.text for part in proof.unexamined] for proof in result.results] == [["false implies fine"], [FOUR]]
    assert "2 vacuous in part" in str(result)
