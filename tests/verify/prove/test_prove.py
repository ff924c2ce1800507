"""`prove` and `find`, against brute force and the paper's theorems."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pysat.formula import CNF
from pysat.solvers import Minisat22

import cilogic
from cilogic.verify.prove import exhibits
from conftest import ROOT, refusal, run, run_json
from oracles import brute
from oracles import brute_assumptions as twin
from verify.prove.small_worlds import read_back, truth, worlds

pytestmark = pytest.mark.usefixtures("counted_time")


ENCODINGS = ROOT / "encodings"

CONNECTIVES = {
    "and": lambda a, b: a and b,
    "or": lambda a, b: a or b,
    "implies": lambda a, b: b or not a,
    "iff": lambda a, b: a == b,
}


def formulas(graphs, depth=3):
    """A formula is its text, and a function of the variables, the facts and the DAGs in scope."""

    def atom(name, graph):
        plain = name in twin.OF_THE_DISTRIBUTION
        return name if plain else f"{name}({graph})", lambda v, f, env: truth(name, v, f, None if plain else env[graph])

    def joined(word, a, b):
        return f"({a[0]}) {word} ({b[0]})", lambda *at: CONNECTIVES[word](a[1](*at), b[1](*at))

    def quantified(word, body):
        fold, name = all if word == "forall" else any, "GHK"[len(graphs)]
        return f"{word} {name}: dag: ({body[0]})", lambda v, f, env: fold(
            body[1](v, f, env | {name: dag}) for dag in brute.all_dags(v)
        )

    first, last = graphs[0], graphs[-1]
    options = [st.builds(atom, st.sampled_from(list(twin.ASSUMPTIONS)), st.sampled_from(graphs[::-1]))]
    if len(graphs) > 1:
        options.append(
            st.just(
                (
                    f"equivalent({first}, {last})",
                    lambda v, f, env: brute.class_of(env[first]) == brute.class_of(env[last]),
                )
            )
        )
        options.append(st.just((f"edges({last}) < edges({first})", lambda v, f, env: len(env[last]) < len(env[first]))))
    if depth:
        part = formulas(graphs, depth - 1)
        options = [st.builds(joined, st.sampled_from(list(CONNECTIVES)), part, part), *options]
        options.append(part.map(lambda a: (f"not ({a[0]})", lambda *at: not a[1](*at))))
        if len(graphs) < 2:
            options.append(
                st.builds(quantified, st.sampled_from(["forall", "exists"]), formulas(graphs + "H", depth - 1))
            )
    return st.one_of(options)


@pytest.mark.parametrize("over", ["semigraphoid", "any"])
@settings(max_examples=50)
@given(formulas("G"), formulas("G", 1))
def test_prove_and_count_equal_brute_force(over, conclusion, premise):
    text = f"edges(G) >= 0 and ({premise[0]}) implies ({conclusion[0]})"

    def holds(*world):
        return not premise[1](*world) or conclusion[1](*world)

    failing = {size: sum(not holds(*world) for world in worlds(size, over)) for size in (1, 2, 3)}
    (proof,) = cilogic.prove(text, n=3, over=over, realise_time=0).results
    assert (proof.status == "proved") == (not any(failing.values()))
    if proof.status != "proved":
        assert proof.variables == min(size for size in failing if failing[size])
        assert not holds(*read_back(proof.counterexample))
    if failing[3] < 150:
        assert cilogic.find(f"(semigraphoid or true) and not ({text})", n=3, over=over, count=True).count == failing[3]


def test_the_paper_s_theorems_are_proved_and_none_vacuously():
    results = run_json("prove", ENCODINGS / "theorems.cil", "-n", 4)["results"]
    assert len(results) == 16
    assert {(proof["status"], proof["variables"], proof["vacuous"]) for proof in results} == {("proved", 4, False)}


@pytest.mark.parametrize(("file", "n"), [("slips.cil", 5), ("strictness.cil", 4)])
def test_the_false_claims_are_refuted(file, n):
    outcome = run("prove", ENCODINGS / file, "-n", n, "--realise-time", 1, "--json")
    assert outcome.exit_code == 1
    assert all(proof["status"].startswith("refuted") for proof in json.loads(outcome.stdout)["results"])


def verdicts(source, *names):
    return [cilogic.check(source, only=name).assumptions[name].verdict.value for name in names]


def test_theorem_1_without_markov_is_refuted_by_a_distribution():
    (proof,) = cilogic.prove(ENCODINGS / "slips.cil", n=4, only="theorem_1_without_markov").results
    model = cilogic.parse(proof.counterexample)
    assert (proof.status, cilogic.facts(model).source.kind) == ("refuted", "distribution")
    conditions = verdicts(model, "adjacency_faithful", "v_ous", "collider_stable", "modified_v_stable")
    assert (conditions, verdicts(model, "markov", "lons_consistent")) == (["holds"] * 4, ["fails"] * 2)


THEOREM_1 = ["markov", "adjacency_faithful", "v_ous", "collider_stable", "modified_v_stable"]


@pytest.mark.parametrize(
    ("example", "holding", "failing"),
    [
        ("hexagon", ["markov", "restricted_faithful"], ["faithful", "ous"]),
        ("stable-unfaithful", ["markov", "adjacency_faithful", "ous", "ods", "v_stable"], ["faithful"]),
        ("sem1", THEOREM_1, ["restricted_faithful", "ods"]),
        ("sem1-extra-edge", THEOREM_1, ["smr"]),
        ("diamond", ["smr"], ["v_ous"]),
    ],
)
def test_examples_show_that_each_implication_is_strict(example, holding, failing):
    assert verdicts(ROOT / "examples" / f"{example}.ci", *holding, *failing) == ["holds"] * len(holding) + [
        "fails"
    ] * len(failing)


@pytest.mark.parametrize(("example", "rival"), [("sem1", "cpc"), ("example1", "pc")])
def test_proposition_6_s_second_claim(example, rival):
    algorithms = cilogic.check(ROOT / "examples" / f"{example}.ci").algorithms
    assert (algorithms["melons"].recovers, algorithms[rival].recovers) == (True, False)


@pytest.mark.parametrize(
    ("formula", "counts"),
    [
        ("true", [22, 26_424]),
        ("intersection", [18, 6482]),
        ("intersection and composition", [14, 2084]),
        ("intersection and composition and singleton_transitive", [11, 679]),
        ("faithful(G)", [25, 543]),
        ("exists G: dag: faithful(G)", [11, 185]),
    ],
)
def test_counts_equal_the_published_ones(formula, counts):
    assert [cilogic.find(formula, n=n, count=True).count for n in (3, 4)] == counts


def test_statuses_are_honest():
    assert "vacuously" in run("prove", "faithful(G) and not markov(G) implies false", "-n", 3).stdout
    assert cilogic.prove("semigraphoid", n=3, over="any").results[0].status == "refuted_abstractly"
    assert run_json("find", "not semigraphoid", "-n", 4)["example"] is None
    outcome = run("prove", ENCODINGS / "theorems.cil", "-n", 8, "--time-limit", 1, "--json")
    assert outcome.exit_code == 3
    assert all(
        proof["status"] == "unknown" and proof["variables"] < 8 for proof in json.loads(outcome.stdout)["results"]
    )


def test_find_prints_a_model_file():
    model = cilogic.parse(run("find", "markov(G) and not composition", "-n", 4).stdout)
    assert (len(model.variables), verdicts(model, "markov", "composition")) == (3, ["holds", "fails"])


@pytest.mark.parametrize(
    ("claim", "true"), [("markov(G) implies collider_stable(G)", True), ("markov(G) implies v_ous(G)", False)]
)
def test_another_solver_reads_the_clauses(tmp_path, claim, true):
    cilogic.prove(claim, n=4, dimacs=tmp_path / "claim.cnf", realise_time=0)
    assert Minisat22(bootstrap_with=CNF(from_file=str(tmp_path / "claim.cnf")).clauses).solve() != true
    assert "= X1 _||_ X2 | X3, X4\n" in (tmp_path / "claim.cnf").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["markov(G) implies v_os(G)", "-n", 3], "formula:1:19: unknown name 'v_os'. Did you mean 'v_ous'?"),
        (["markov(G) implies", "-n", 3], "formula:1:18: the text ends too soon"),
        (["true", "-n", 9], "past the limit of 8"),
        (["true", "-n", 0], "Use 1 or more"),
        (["smr(G)", "-n", 3, "--dimacs", "never.cnf"], "no single SAT problem"),
        (["true", "-n", 3, "--dimacs", "no/such/folder.cnf"], "cannot write it"),
        ([ENCODINGS / "lons.cil", "-n", 3], "built-in assumption"),
    ],
)
def test_bad_claims_are_refused(arguments, message):
    assert message in refusal("prove", *arguments)


@pytest.mark.parametrize(("command", "formula", "status"), [("find", "true", 3), ("prove", "false", 1)])
def test_a_limit_that_ends_the_search_for_a_distribution_is_reported(command, formula, status, monkeypatch):
    def endless(names, independent, clock, over, dag):
        while True:
            clock.check()

    monkeypatch.setattr(exhibits, "find_distribution", endless)
    outcome = run(command, formula, "-n", 1, "--time-limit", 0.5, "--json")
    assert (outcome.exit_code, json.loads(outcome.stdout)["complete"]) == (status, False)
    assert "more time may find one" in outcome.stderr


def test_a_limit_before_the_clauses_are_written_says_so(tmp_path):
    outcome = run("prove", "markov(G)", "-n", 8, "--dimacs", tmp_path / "claim.cnf", "--time-limit", 1e-9)
    assert (outcome.exit_code, list(tmp_path.iterdir())) == (3, [])
    assert "before any size was proved" in outcome.stdout
    assert "claim.cnf was not written" in outcome.stderr
