"""`realise`. The facts of each model are worked out again, from its text alone."""

import random
import re

import pytest
from hypothesis import given, settings

import cilogic
from conftest import refusal, run, run_json
from oracles import brute
from oracles.brute_distributions import independencies

HEXAGON = """
X1 = normal()
X2 = X1 + normal()
X3 = X2 + normal()
X4 = X1 + normal()
X5 = X4 + normal()
X6 = X3 - X5 + normal()
"""

XOR = "A _||_ B\nA _||_ C\nB _||_ C"


def realised(variables, facts):
    return cilogic.realise(cilogic.parse(brute.model_text(variables, facts)))


@pytest.mark.parametrize("variables", [tuple("ABC"), brute.names(3)])
def test_the_22_semigraphoids_on_three_variables_are_realised_and_the_rest_are_impossible(variables):
    claims, found = brute.statements(variables), 0
    for chosen in brute.powerset(range(len(claims))):
        facts = {claims[at] for at in chosen}
        result = realised(variables, facts)
        assert result.impossible == (result.model is None)
        if result.model:
            found += 1
            assert independencies(result.model) == facts
    assert found == 22


def test_most_discrete_structures_on_four_variables_are_found(public_data):
    sample = random.Random(4).sample(brute.catalogue(public_data / "structures" / "discrete-4.txt"), 30)
    results = [(facts, realised(brute.names(4), facts)) for facts in sample]
    assert not any(result.impossible for _, result in results)
    assert all(independencies(result.model) == facts for facts, result in results if result.model)
    assert sum(result.model is not None for _, result in results) >= 27


@settings(max_examples=15)
@given(brute.dags(2, 5))
def test_every_dag_is_realised_and_kept(drawn):
    variables, dag = drawn
    for prefix in ("", "X"):
        names, arrows = tuple(prefix + v for v in variables), frozenset((prefix + a, prefix + b) for a, b in dag)
        facts = brute.separations(names, arrows)
        model = cilogic.realise(cilogic.parse(brute.model_text(names, facts, arrows))).model
        assert independencies(model) == facts
        assert set(re.findall(r"(\w+) -> (\w+)", model)) == arrows


@pytest.mark.parametrize(
    "text",
    [
        HEXAGON,
        "A = normal()\nB = A + normal()\nC = A + B\nD = C + normal()\nE = A - D + normal()",
        "A = normal()\nB = normal()\nC = -6*A + 2*B + normal()\nD = 3*A + 4*B + normal()",
    ],
)
def test_cancelling_paths_and_determined_variables(text):
    assert independencies(cilogic.realise(cilogic.parse(text)).model) == independencies(text)


def test_studenys_structure_is_no_discrete_distributions():
    result = realised(brute.names(4), brute.short("12|34 34|1 34|2 12|"))
    assert (result.model, result.impossible) == (None, True)
    assert result.reason.startswith("No discrete distribution") and "imply `3 _||_ 4`" in result.reason


def test_none_found_is_not_none_exists(monkeypatch):
    monkeypatch.setattr("cilogic.verify.realise.realisation._ROUNDS", 0)
    result = realised(brute.names(4), brute.short("12|3 13|4"))
    assert (result.model, result.impossible, result.complete) == (None, False, True)
    assert "does not mean that none exists" in result.reason


@pytest.mark.parametrize("name", ["body mass", "lambda", "normal", "graph", "a.b", "\ufb01", "höhe"])
def test_any_name_survives(name):
    result = cilogic.realise(cilogic.parse(f'graph Z -> "{name}" <- A'))
    assert cilogic.parse(result.model).variables == ("Z", name, "A")
    assert independencies(result.model) == {brute.key("A", "Z")}


def test_one_variable():
    for name in ("A", "1"):
        assert cilogic.parse(cilogic.realise(cilogic.parse(f"graph {name}")).model).variables == (name,)


def test_the_command_prints_a_model_file(write):
    path = write(XOR)
    assert run_json("realise", path) == cilogic.realise(path).to_dict()
    printed = run("realise", path).stdout
    assert independencies(printed) == brute.short("AB| AC| BC|")
    assert run("check", write(printed, "realised.ci")).exit_code == 0


def test_the_time_limit_is_no_answer(write):
    outcome = run("realise", write(XOR), "--time-limit", "1e-9")
    assert outcome.exit_code == 3 and outcome.stdout.startswith("# Cut short")


def test_refusals(write):
    assert "limit for `realise` is 8" in refusal("realise", write("graph A, B, C, D, E, F, G, H, I"))
    with pytest.raises(cilogic.InputError, match=r"`A _\|\|_ B` has no answer"):
        cilogic.realise(cilogic.oracle(lambda *_: None, "AB"))
