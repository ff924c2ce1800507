"""What `prove` and `find` promise beyond the verdict: small examples, every DAG but the first free, and true reasons."""

import pytest

import cilogic
from oracles import brute
from verify.test_prove import read_back, truth, worlds

pytestmark = pytest.mark.usefixtures("counted_time")

THREE = "(exists i, j, k: true)"


@pytest.mark.parametrize("name", ["markov", "faithful", "adjacency_faithful", "v_ous", "collider_stable"])
@pytest.mark.parametrize("sought", [True, False])
def test_an_example_has_the_fewest_edges_and_no_fact_to_spare(name, sought):
    cases = [(f, env["G"]) for v, f, env in worlds(3, "semigraphoid") if truth(name, v, f, env["G"]) == sought]
    found = cilogic.find(f"{THREE} and {'' if sought else 'not'} {name}(G)", n=3, realise_time=0)
    _, facts, env = read_back(found.example)
    assert (facts, env["G"]) in cases
    assert len(env["G"]) == min(len(dag) for _, dag in cases)
    assert not any(other < facts for other, dag in cases if dag == env["G"])


def test_a_second_dag_need_not_follow_the_order_of_the_first():
    (proof,) = cilogic.prove("forall i, j: not (arrow(G, i, j) and arrow(H, j, i))", n=2, realise_time=0).results
    assert (proof.status, proof.variables) == ("refuted_abstractly", 2)


@pytest.mark.parametrize(("second", "vacuous"), [("not markov(G)", True), ("markov(G)", False)])
def test_premises_in_a_row_must_hold_together(second, vacuous):
    (proof,) = cilogic.prove(f"faithful(G) implies {second} implies markov(G)", n=3).results
    assert (proof.status, proof.vacuous) == ("proved", vacuous)


def test_statements_that_nothing_constrains_are_counted():
    statements = len(brute.statements(brute.names(4)))
    assert cilogic.find("true", n=4, over="any", count=True).count == 2**statements
    assert cilogic.find("forall i, j: indep(i, j)", n=4, over="any", count=True).count == 2 ** (statements - 6)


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


def test_a_theorem_takes_only_dags(write):
    with pytest.raises(cilogic.InputError, match="a theorem's parameters are DAGs"):
        cilogic.prove(write("theorem mine(i): i = i", "mine.cil"), n=2)
