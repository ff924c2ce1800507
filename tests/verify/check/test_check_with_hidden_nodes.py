"""`check` where variables are hidden."""

import random

import pytest

import cilogic
from conftest import refusal, run, run_json
from oracles.brute_mag_conditions import MAGS, NAMES, Brute
from oracles.brute_mags import statements

HIDDEN_CAUSE = "latent U\ngraph diet -> weight <- U -> sleep <- noise\n"


def test_check_judges_a_mag_as_brute_force_does():
    rng, seen = random.Random(1), set()
    for mag in rng.sample([mag for mag in MAGS if mag[1]], 24):
        facts = MAGS[mag] | rng.choice(
            [frozenset(), {rng.choice(list(statements(4)))}, *rng.sample(list(MAGS.values()), 2)]
        )
        lines = [f"{NAMES[x]} _||_ {NAMES[y]} | {', '.join(NAMES[v] for v in c)}".rstrip("| ") for x, y, c in facts]
        lines += [
            f"graph {NAMES[a]} {sign} {NAMES[b]}"
            for sign, part in zip(("->", "<->"), mag, strict=True)
            for a, b in part
        ]
        model = cilogic.parse("\n".join(["variables X1, X2, X3, X4", *lines, "otherwise dependent"]))
        brute = Brute(facts)
        expected = {"markov": True, "faithful": facts == MAGS[mag], "restricted_faithful": brute.restricted(mag)}
        expected |= brute.minimality(mag)
        found = cilogic.check(model, only=list(expected)).assumptions
        assert {name: found[name].verdict.value == "holds" for name in expected} == expected
        seen |= set(expected.items())
    assert len(seen) == 13


def test_a_search_among_large_mags_is_left_out_unless_faithfulness_settles_it():
    graph = "graph A -> B, B <-> C, D -> C, E, F, G, H, I\n"
    assert cilogic.check(cilogic.parse(graph)).assumptions["smr"].verdict.value == "holds"
    unfaithful = cilogic.check(cilogic.parse(graph + "markov\nB _||_ C"))
    assert "past 8 variables" in unfaithful.hidden.not_applicable["smr"] and "smr" not in unfaithful.assumptions


def test_check_names_the_false_claims(write):
    found = run_json("check", write(HIDDEN_CAUSE))
    assert found["dag"] is None and {"pair": ["sleep", "weight"], "marks": ["arrow", "arrow"]} in found["hidden"]["mag"]
    assert set(found["hidden"]["not_applicable"]) == {"admissible", "lons_consistent"}
    assert [each["verdict"] for each in found["assumptions"].values()] == ["holds"] * 20
    true = {("diet", "weight"), ("noise", "sleep")}
    for algorithm in found["algorithms"].values():
        arrows = {tuple(arrow) for graph in algorithm["returns"] for arrow in graph["directed"]}
        wrong = {tuple(mistake["pair"]): mistake["actual"] for mistake in algorithm["mistakes"]}
        assert algorithm["recovers"] is False and wrong.keys() == arrows - true
        assert wrong["sleep", "weight"] == "confounded"


def test_a_hidden_mediator_misleads_nobody():
    result = cilogic.check(cilogic.parse("latent M\ngraph A -> M -> B <- C"))
    assert {(found.recovers, found.mistakes) for found in result.algorithms.values()} == {(True, ())}


def test_a_cancelled_cause_is_missed_and_its_neighbour_reversed():
    model = "latent U\nU = normal()\nA = normal()\nB = A + U + normal()\nC = B - A + normal()"
    wrong = {(m.pair, m.drawn, m.actual) for m in cilogic.check(cilogic.parse(model)).algorithms["melons"].mistakes}
    assert wrong == {(("C", "B"), "arrow", "reversed"), (("A", "C"), "missing", "direct")}


def test_under_selection_only_the_distribution_is_judged(write):
    path = write("select S\ngraph A -> S <- B")
    found = run_json("check", path)
    assert (len(found["assumptions"]), len(found["hidden"]["not_applicable"]), found["hidden"]["mag"]) == (6, 16, None)
    assert found["algorithms"]["pc"]["mistakes"] == [{"pair": ["A", "B"], "drawn": "undirected", "actual": "neither"}]
    assert "does not apply" in refusal("check", path, "--only", "markov")


def test_own_assumptions_apply_by_their_type(write):
    own = write("define old(G: dag): markov(G)\ndefine new(G: mag): not has_bidirected(G)", "own.cil")
    result = cilogic.check(cilogic.parse(HIDDEN_CAUSE), definitions=own)
    assert "old" in result.hidden.not_applicable and "sleep ↔ weight" in result.assumptions["new"].witness.text


def test_special_cases_and_a_graph_from_another_file(write):
    model = write("parameter a\nlatent U\nU = normal()\nZ = normal()\nX = Z + U + normal()\nY = a*U + normal()")
    (case,) = [case for case in cilogic.check(model).cases if case.when == "a"]
    assert case.assumptions["frugal"].verdict.value == "fails"
    found = cilogic.check(model, graph=write("graph Z <-> X, Y", "other.ci"), only="markov")
    assert "m-separates X and Y" in found.assumptions["markov"].witness.text


@pytest.mark.parametrize("model", [HIDDEN_CAUSE, "select S\ngraph sleep -> S <- weight"], ids=["latent", "select"])
def test_every_view_shows_what_is_hidden(write, tmp_path, model):
    page, picture = tmp_path / "check.html", tmp_path / "check.svg"
    text = run("check", write(model), "--report", page, "--plot", picture).stdout
    for view in (text, page.read_text(), run("check", write(model), "--latex").stdout):
        assert "neither causes the other" in view and "not apply" in view and "no true graph" not in view
    assert "no true graph" not in picture.read_text()
