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
