"""Answers of `check`, `prove` and `find` that would mislead without a correction or a warning."""

from itertools import pairwise, product

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import cilogic
from cilogic.logic.library import built_in, read_definitions, read_formula
from cilogic.logic.overlap import overlap_warnings
from conftest import CASES, ROOT, refusal, run, run_json
from oracles import brute

pytestmark = pytest.mark.usefixtures("counted_time")

CHAIN = nx.DiGraph(pairwise(f"X{v}" for v in range(1, 8)))
BROKEN = nx.restricted_view(CHAIN, [], [("X3", "X4")]).copy()
DIAMOND = "graph A -> B -> D, A -> C -> D"


def chain_sample(seed):
    rows = np.random.default_rng(seed).normal(size=(300, 7))
    for v in range(1, 7):
        rows[:, v] += 0.7 * rows[:, v - 1]
    return rows


def markov(seed, graph):
    return cilogic.check(chain_sample(seed), graph=graph, only="markov")


def test_chance_seldom_fails_the_true_graph_and_a_missing_edge_still_fails():
    true, broken = (
        sum(markov(seed, graph).assumptions["markov"].verdict.value == "fails" for seed in range(20))
        for graph in (CHAIN, BROKEN)
    )
    assert true <= 2
    assert broken >= 19


def test_a_witness_on_data_survives_the_correction_and_shows_its_p_value():
    result = markov(0, BROKEN)
    (fact,) = result.assumptions["markov"].witness.facts
    assert result.correction.tests == 21 * 2**5
    assert fact.p <= 0.05 / 672
    assert f"(p = {fact.p:.2g})" in str(result)
    assert "Bonferroni" in str(result)


def test_a_borderline_dependence_is_no_independence():
    """Two rejections at p = 0.03 and no others: neither the edges nor their absence may be refuted."""
    noise = np.random.default_rng(0).normal(size=(103, 3))
    rows, _ = np.linalg.qr(noise - noise.mean(axis=0))
    r = np.tanh(stats.norm.isf(0.03 / 2) / 10)
    rows[:, 1] = r * rows[:, 0] + np.sqrt(1 - r**2) * rows[:, 1]
    for graph in ("graph X1 -> X2, X3", "graph X1, X2, X3"):
        result = cilogic.check(rows, graph=cilogic.parse(graph), only="faithful")
        found = result.assumptions["faithful"]
        assert (found.verdict.value, result.correction.borderline) == ("undetermined", 2)
        assert (found.turns_on.pair, found.turns_on.p) == (("X1", "X2"), pytest.approx(0.03, abs=0.002))


def test_a_failure_that_takes_either_value_of_an_unknown_statement_has_a_witness(write):
    own = write("define torn: forall i, j: indep(i, j) and not indep(j, i)", "own.cil")
    result = cilogic.check(cilogic.parse("variables A, B\notherwise unknown"), definitions=own, only="torn")
    assert result.assumptions["torn"].witness.text.startswith("however the unknown statements turn out")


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


BODIES = {
    "edges(G) <= edges(H)": lambda g, h: len(g) <= len(h),
    "edges(G) < edges(H)": lambda g, h: len(g) < len(h),
    "subgraph(H, G)": lambda g, h: h <= g,
    "not equivalent(G, H) or subgraph(G, H)": lambda g, h: brute.class_of(g) != brute.class_of(h) or g <= h,
}
FOLDS = {"forall": all, "exists": any}


@pytest.mark.parametrize(("n", "body"), list(product((2, 3), BODIES)))
def test_nested_quantifiers_over_dags_equal_brute_force(n, body, write):
    dags, holds = list(brute.all_dags(brute.names(n))), BODIES[body]
    cases = {
        f"{a} G: dag: {b} H: dag: {body}": FOLDS[a](FOLDS[b](holds(g, h) for h in dags) for g in dags)
        for a, b in product(FOLDS, repeat=2)
    }
    for a, b in (("forall", "exists"), ("exists", "forall")):
        cases[f"{a} K: dag: {b} G: dag: {a} H: dag: subgraph(K, H) iff ({body})"] = FOLDS[a](
            FOLDS[b](FOLDS[a]((k <= h) == holds(g, h) for h in dags) for g in dags) for k in dags
        )
    model = cilogic.parse("graph " + ", ".join("ABC"[:n]))
    for formula, expected in cases.items():
        checked = cilogic.check(model, definitions=write(f"define it: {formula}", "it.cil"), only="it", time_limit=600)
        assert checked.assumptions["it"].verdict.value == ("holds" if expected else "fails"), formula
        # `find` has the facts as unknowns. Here they are held to one structure, so that it counts 1 or 0.
        found = cilogic.find(f"({formula}) and forall i, j, C: indep(i, j | C)", n=n, count=True, time_limit=600)
        assert found.count == expected, formula


def test_the_empty_dag_has_the_fewest_edges():
    claim = "exists G: dag: forall H: dag: edges(G) <= edges(H)"
    assert cilogic.prove(claim, n=3, time_limit=60).results[0].status == "proved"


def test_a_count_that_is_cut_short_gives_a_lower_bound():
    result = cilogic.find("true", n=4, count=True, time_limit=3)
    assert (result.count, result.complete) == (None, False)
    assert 0 < result.at_least < 26_424
    assert f"at least {result.at_least:,} examples" in str(result)


def test_repeated_flags_add(write):
    first, second = write("define one: true", "a.cil"), write("define two: not one", "b.cil")
    files = ["--definitions", first, "--definitions", second]
    assert list(run_json("check", write(DIAMOND), *files, "--only", "one", "--only", "two")["assumptions"]) == [
        "one",
        "two",
    ]
    assert run("prove", "one and not two", "-n", 1, *files).exit_code == 0
    assert run_json("budget", "--levels", "2,3", "--levels", 4)["levels"] == [2, 3, 4]
    again = write("define one: false", "c.cil")
    assert "a.cil:1:8" in refusal("find", "one", "-n", 1, *files, "--definitions", again)


@pytest.mark.parametrize(
    ("command", "flag"), [("learn", "--knowledge"), ("enumerate", "--limit"), ("facts", "--alpha"), ("find", "-n")]
)
def test_a_flag_with_one_value_is_refused_twice(command, flag):
    assert f"{flag}: it takes one value" in refusal(command, "input", flag, 1, flag, 2)


def test_a_refusal_names_what_it_expected_and_is_short(write):
    assert "Expected a connective or the end" in refusal("prove", "true)", "-n", 2)
    for word in ("x" * 5000, "x " * 5000, "\x01" * 900):
        message = refusal("check", write(DIAMOND), "--only", word)
        assert len(message) < 1000
        assert message.startswith("Error: --only: unknown assumption")
        assert "Choose from" in message


def test_a_budget_leads_with_the_practical_figure():
    result = cilogic.budget(ROOT / "examples" / "or3.ci")
    assert str(result).startswith(f"About {result.practical.rows:,} rows")
