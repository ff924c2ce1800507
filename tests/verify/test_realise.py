"""`realise`. The facts of each model are worked out again here, from its text alone."""

import math
import random
import re
import shlex
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings

import cilogic
from conftest import refusal, run, run_json
from oracles import brute

HEXAGON = """
X1 = normal()
X2 = X1 + normal()
X3 = X2 + normal()
X4 = X1 + normal()
X5 = X4 + normal()
X6 = X3 - X5 + normal()
"""
XOR = "A _||_ B\nA _||_ C\nB _||_ C"


def independencies(text):
    lines = [line for line in text.splitlines() if line and not line.startswith(("#", "variables ", "graph "))]
    variables, holds = table_twin(lines) if lines[0].startswith("table ") else gaussian_twin(lines)
    return {(pair, c) for pair, c in brute.statements(variables) if holds(*sorted(pair), sorted(c))}


def table_twin(lines):
    variables = [name.rstrip(",") for name in shlex.split(lines[0])[1:]]
    chances = [Fraction(line.split()[-1]) for line in lines[1:]]
    assert sum(chances) == 1
    scale = math.lcm(*(chance.denominator for chance in chances))
    rows = [
        (dict(zip(variables, line.split()[:-1], strict=True)), int(chance * scale))
        for line, chance in zip(lines[1:], chances, strict=True)
    ]

    def holds(i, j, c):
        strata = {}
        for row, weight in rows:
            strata.setdefault(tuple(row[v] for v in c), Counter())[row[i], row[j]] += weight
        return all(map(has_rank_one, strata.values()))

    return variables, holds


def has_rank_one(cells):
    left, right, total = Counter(), Counter(), cells.total()
    for (a, b), weight in cells.items():
        left[a] += weight
        right[b] += weight
    return all(cells[a, b] * total == left[a] * right[b] for a in left for b in right)


def gaussian_twin(lines):
    """Each variable is a vector over the noises, and conditioning is Gram-Schmidt."""
    vectors, variances = {}, []
    for at, line in enumerate(lines):
        name, body = line.split(" = ")
        noise = re.search(r"normal\((?:variance=(\d+))?\)", body)
        variances.append(int(noise[1] or 1) if noise else 0)
        vector = [Fraction(v == at) for v in range(len(lines))]
        for sign, weight, parent in re.findall(r"(-?) ?(?:(\d+)\*)?(\w+)", body.split("normal")[0]):
            vector = [a + int(sign + (weight or "1")) * b for a, b in zip(vector, vectors[parent], strict=True)]
        vectors[name] = vector

    def dot(u, v):
        return sum(a * b * variance for a, b, variance in zip(u, v, variances, strict=True))

    def holds(i, j, c):
        rest = [vectors[v] for v in (i, j, *c)]
        while len(rest) > 2:
            if norm := dot(last := rest.pop(), last):
                shares = [dot(u, last) / norm for u in rest]
                rest = [[a - s * b for a, b in zip(u, last, strict=True)] for u, s in zip(rest, shares, strict=True)]
        return dot(*rest) == 0

    return list(vectors), holds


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
