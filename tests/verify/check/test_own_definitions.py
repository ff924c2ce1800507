"""A user's own definitions: their values, their reasons, and the warning about sets that cannot overlap."""

import pytest

import cilogic
from cilogic.logic.library import built_in, read_definitions, read_formula
from cilogic.logic.overlap import overlap_warnings
from conftest import CASES, ROOT

pytestmark = pytest.mark.usefixtures("counted_time")

DIAMOND = "graph A -> B -> D, A -> C -> D"


@pytest.fixture
def judged(write):
    def judged(formula):
        definitions = write(f"define mine(G: dag): {formula}", "mine.cil")
        return cilogic.check(cilogic.parse("graph A -> B -> C"), definitions=definitions, only="mine").assumptions[
            "mine"
        ]

    return judged


@pytest.mark.parametrize(
    ("sign", "numbers"),
    [("<", [3]), ("<=", [2, 3]), ("=", [2]), ("!=", [1, 3]), (">=", [1, 2]), (">", [1])],
)
def test_each_comparison_below_at_and_above(judged, sign, numbers):
    assert [n for n in (1, 2, 3) if judged(f"edges(G) {sign} {n}").verdict is cilogic.Verdict.HOLDS] == numbers


def test_a_reason_gives_the_true_number(judged):
    assert "has 2 edges" in judged("edges(G) = 3").witness.text


@pytest.mark.parametrize(
    "formula",
    ["indep(i, j) implies edges(G) = 3", "not indep(i, j) implies edges(G) = 2"],
    ids=["premise", "conclusion"],
)
def test_the_reason_for_an_implication_is_the_side_that_settles_it(judged, formula):
    """No pair of the chain is independent, and it has two edges."""
    witness = judged(f"forall i, j: not ({formula})").witness
    by_premise = not formula.startswith("not")
    assert (bool(witness.facts), "edges" in witness.text) == (by_premise, not by_premise)


def test_a_statement_may_not_be_given_its_own_variable(judged):
    with pytest.raises(cilogic.InputError, match="a set that holds neither"):
        judged("forall i, j: separated(G, i, j, i)")


def test_sets_bound_together_get_a_warning_whose_nested_form_finds_the_failure(write):
    source, nested = cilogic.parse(DIAMOND), "forall i, j, A: forall B without i, j"
    result = cilogic.check(source, definitions=CASES / "subsets.cil", only="upward")
    assert result.assumptions["upward"].verdict.value == "holds"
    assert nested in result.warnings[0]
    mended = write((CASES / "subsets.cil").read_text().replace("forall i, j, A, B", nested), "mended.cil")
    result = cilogic.check(source, definitions=mended, only="upward")
    assert (result.assumptions["upward"].verdict.value, result.warnings) == ("fails", ())
    for call in (cilogic.prove, cilogic.find):
        result = call("upward", n=2, definitions=CASES / "subsets.cil", realise_time=5)
        assert nested in result.warnings[0]
        assert result.complete


@pytest.mark.parametrize(
    ("formula", "warns"),
    [
        ("forall A, B where A + B = B: false", True),
        ("exists A, B: exists v: v in A and v in B", True),
        ("forall A, B: (forall v: not v in A or v in B) implies false", True),
        ("forall i, C where i in C: false", True),
        ("forall i, C where not i in C: false", False),
        ("forall i, j, A, B: indep(i, j | A) implies indep(i, j | A + B)", False),
        ("forall A, B, C: forall a, b where a in A and b in B: indep(a, b | C)", False),
        ("forall A, B: exists v: v in A or v in B", False),
        ("forall A: forall B where A + B = B: false", False),
    ],
)
def test_the_warning_comes_only_where_overlap_is_asked_about(formula, warns):
    assert bool(overlap_warnings([read_formula(formula)])) == warns


def test_the_shipped_encodings_get_no_warning():
    files = [ROOT / "encodings" / f"{name}.cil" for name in ("theorems", "strictness", "slips")]
    own = [found for path in files for found in read_definitions(path.read_text("utf-8"), path.name).values()]
    assert overlap_warnings([*built_in().values(), *own]) == ()


def test_a_doubtful_file_of_definitions_is_spoken_of(write):
    own = write(
        "define separated(G: graph, i, j, C): true\ndefine odd: exists i, j: indep(i, j) implies false", "own.cil"
    )
    result = cilogic.check(cilogic.parse("graph A -> B"), definitions=own, only="markov,odd")
    assert "`implies`" in str(result).splitlines()[0]
    assert any("`markov` still uses the built-in one" in warning for warning in result.warnings)
