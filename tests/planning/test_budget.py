"""`budget` against reference solutions, a general optimiser, and twins that list every test."""

import json
import math
import random
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import brentq, minimize

from cilogic import budget, parse
from cilogic.core.facts import all_statements
from cilogic.planning.bound import workload
from cilogic.planning.bound.equation5 import log10_error_bound
from cilogic.sources.knowledge import NO_KNOWLEDGE
from conftest import ROOT, refusal, run, run_json

GAMMA = 0.0803013970713942
CASES = json.loads((ROOT / "tests" / "planning" / "budget.json").read_text())


def listed(levels, epsilon=0.1):
    """Return M and Lemma 1's m·α for each test."""
    tests = {}
    for claim in all_statements(range(len(levels))):
        strata, e = math.prod(levels[v] for v in claim.given), epsilon / math.sqrt(levels[claim.x] * levels[claim.y])
        if strata <= e ** (-8 / 3):
            h = e**-2
        else:
            h = strata ** (3 / 8) / e if strata <= e**-8 else strata ** (5 / 14) / e ** (8 / 7)
        tests[claim] = strata, 16 * h / GAMMA
    return tests


def summed_errors(tests, m):
    return sum(size * (k / m) ** 2 / 4 + k / m / 2 * math.sqrt(size / min(size, m)) for size, k in tests.values())


def fact(x, y, given):
    return f"X{x + 1} _||_ X{y + 1}" + (" | " + ", ".join(f"X{v + 1}" for v in given) if given else "")


def agrees(figure, text):
    digits, _, power = text.partition("e")
    if not float(digits):
        return figure.samples == 0 and figure.log10_samples is None
    return abs(figure.log10_samples - math.log10(float(digits)) - int(power or 0)) < 1e-9 / math.log(10)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_solutions(case, write):
    lines = [f"require X{a + 1} -- X{b + 1}" for a, b in case["known_pairs"]] + [fact(*t) for t in case["known_tests"]]
    lines += [] if case["max_conditioning"] is None else [f"max conditioning {case['max_conditioning']}"]
    known = write("\n".join(lines)) if lines else None
    result = budget(
        levels=case["cardinalities"], epsilon=case["epsilon"], confidence=1 - case["alpha"], knowledge=known
    )
    assert result.tests == int(case["tests"])
    assert agrees(result.equation5, case["samples"])
    assert agrees(result.corollary, case["corollary_bound"]) if case["corollary_bound"] else result.corollary is None
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["tests"] == result.tests
    assert "C′" in str(result)


@pytest.mark.parametrize(
    ("size", "levels", "expected"), [(3, 2, "4841029.781"), (10, 10, "3.350676167e12"), (50, 10, "6.61974538e47")]
)
def test_guaranteed_values(size, levels, expected):
    assert agrees(budget(variables=size, levels=levels).guaranteed, expected)


@pytest.mark.parametrize(("levels", "size"), [(3, 55), (4, 19), (5, 14), (10, 9)])
def test_where_equation_5_stops_sufficing(levels, size):
    assert budget(variables=size - 1, levels=levels).equation5_suffices
    assert "is below the guaranteed" in str(budget(variables=size, levels=levels))


@pytest.mark.parametrize("levels", [[2, 3, 4], [2, 2, 300], [2, 2, 3, 400]])
def test_scipy_finds_the_same_optimum(levels):
    costs = np.log([k for _, k in listed(levels, 0.4).values()])
    constraints = [  # The unknowns are the logarithms of m and of each α_t.
        {"type": "ineq", "fun": lambda x: x[0] + x[1:] - costs},
        {"type": "eq", "fun": lambda x: np.exp(x[1:]).sum() / 0.05 - 1},
    ]
    start = np.array([30, *[math.log(0.05 / len(costs))] * len(costs)])
    found = minimize(lambda x: x[0], start, method="SLSQP", constraints=constraints, tol=1e-11)
    result = budget(levels=levels, epsilon=0.4)
    assert result.equation5.samples == pytest.approx(math.exp(found.fun), rel=1e-6)
    assert sum(10**group.log10_alpha for group in result.allocation) == pytest.approx(0.05)


def test_guaranteed_with_more_strata_than_rows():
    levels = [10**8, 10**7, *[10**8] * 5]
    tests = listed(levels, 0.9)
    root = brentq(lambda x: summed_errors(tests, 10**x) - 0.05, 0, 100, xtol=1e-13)
    result = budget(levels=levels, epsilon=0.9, rows=10**20)
    assert result.guaranteed.log10_samples == pytest.approx(root, abs=1e-10)
    assert result.bought.guaranteed.log10_alpha == pytest.approx(math.log10(summed_errors(tests, 1e20)))


def test_sums_past_the_counted_sets(monkeypatch):
    levels = [2, 2, 3, 5, 7, 11, 13, 17, 19, 23, 29]
    needed = sum(k for _, k in listed(levels, 0.8).values()) / 0.05
    monkeypatch.setattr(workload, "ALL_STRATA", 0)
    assert budget(levels=levels, epsilon=0.8).equation5.samples == pytest.approx(needed, rel=1e-10)
    monkeypatch.setattr(workload, "ROOM", 0)
    loose = budget(levels=levels, epsilon=0.8)
    assert needed < loose.equation5.samples < 2 * needed
    assert "upper bounds" in loose.warnings[0]


def test_rows_buy_confidence():
    document = run_json("budget", "--levels", "2,2,2", "--rows", 9563968)
    assert document["bought"]["equation5"]["confidence"] == pytest.approx(0.95)
    assert 10 ** document["log10_alpha0"] == pytest.approx(0.05 / 6)
    assert 10 ** log10_error_bound([2, 2, 2], 0.1, 9563968, NO_KNOWLEDGE, 2) == pytest.approx(0.1)
    assert budget(levels="2,2,2", rows=100).bought.guaranteed.confidence == 0


def test_overlapping_lines_count_once(write):
    lines = ["max conditioning 1", "require X1 -> X2", "require X1 -- X2", "X1 not _||_ X2", "X3 _||_ X4"]
    result = budget(variables=4, levels=2, knowledge=write("\n".join([*lines, "forbid X1 -> X3"])))
    tests = {line.text: round(24 * line.share) for line in result.expertise.lines}
    assert tests == dict(zip(lines, [6, 3, 0, 0, 1], strict=True)) | {"forbid X1 -> X3": 0}
    assert (result.tests, result.expertise.share) == (14, pytest.approx(10 / 24))


@pytest.mark.parametrize("seed", range(12))
def test_the_choice_equals_brute_force(seed, write):
    rng = random.Random(seed)
    levels = rng.choices([2, 3, 40], k=5)
    tests = {t: k / 0.05 for t, (_, k) in listed(levels).items() if len(t.given) < 3 and t != (0, 1, ())}
    offers = []
    for claim in rng.sample(sorted(tests), 8):
        kinds = [
            (f"ask {fact(*claim)}", {claim}),
            (f"ask X{claim.x + 1} -- X{claim.y + 1}", {t for t in tests if t[:2] == claim[:2]}),
            (f"experiment X{claim.x + 1}", {t for t in tests if claim.x in t[:2]}),
        ]
        offers.append((*rng.choice(kinds), rng.randint(1, 8) / 2))
    sets = [s for n in range(9) for s in combinations(offers, n) if sum(cost for *_, cost in s) <= 5]
    best = max(sum(tests[t] for t in set().union(*(covered for _, covered, _ in s))) for s in sets)
    questions = write("\n".join(f"{text} cost {cost}" for text, _, cost in offers), "questions.txt")
    known = write("max conditioning 2\nX1 _||_ X2")
    choice = budget(levels=levels, questions=questions, cost_limit=5, knowledge=known).questions
    assert (choice.optimal, choice.saved.samples) == (True, pytest.approx(best, rel=1e-9))
    assert choice.after.samples == pytest.approx(sum(tests.values()) - best, rel=1e-9)


def test_the_choice_beats_greedy(write):
    unknown = {(0, 1), (0, 2), (0, 3), (1, 4), (2, 5), (3, 6)}
    known = write("\n".join(f"forbid X{a + 1} -- X{b + 1}" for a, b in set(combinations(range(7), 2)) - unknown))
    questions = write("\n".join(f"experiment X{v} cost 1" for v in range(1, 8)), "questions.txt")
    choice = budget(variables=7, levels=2, knowledge=known, questions=questions, cost_limit=3).questions
    assert [line.text.split()[1] for line in choice.chosen] == ["X2", "X3", "X4"]
    assert choice.after.samples == 0


def test_inputs():
    stated = budget(parse("graph B -> A -> C"), levels="5,3,2")
    assert (stated.variables, stated.levels) == (("B", "A", "C"), (5, 3, 2))
    assert budget(ROOT / "examples" / "xor.ci").levels == (2, 2, 2)
    continuous = budget(ROOT / "examples" / "sem1.ci")
    assert (continuous.equation5, continuous.practical is None) == (None, False)
    assert "continuous" in str(continuous)


def test_huge_counts_print():
    result = budget(variables=20_000, levels=2)
    assert result.tests == math.comb(20_000, 2) << 19_998
    assert "e6028 tests" in str(result)


def test_a_time_limit_cuts_it_short():
    assert run("budget", "--levels", "2,3,4", "--time-limit", 1e-9).exit_code == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "--levels is missing"),
        ("--levels 2", "2 variables or more"),
        ("--levels 2,1", "'1' is no level count"),
        ("--levels 2,x", "'x' is no level count"),
        ("--levels 2,3 --variables 3", "one for each"),
        ("--levels 2,2 --epsilon 1", "between 0 and 1"),
        ("--levels 2,2 --confidence nan", "between 0 and 1"),
        ("--levels 2,2 --constant inf", "positive"),
        ("--levels 2,2 --rows 0", "too small"),
        ("--levels 2,2 --cost-limit 1", "go together"),
        ("examples/sem1.ci --test canonne", "continuous"),
        ("examples/xor.ci --levels 2", "Leave --levels out"),
    ],
)
def test_refusals(arguments, message, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert message in refusal("budget", *arguments.split())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "no questions"),
        ("ask X1 -- X2", "`cost`"),
        ("ask X1 -- X2 cost -1", "does not end in a cost"),
        ("ask X1 -- X1 cost 1", "twice"),
        ("experiment Y cost 1", "unknown variable 'Y'"),
    ],
)
def test_bad_questions(line, message, write):
    assert message in refusal("budget", "--levels", "2,2", "--questions", write(line), "--cost-limit", 1)


def test_variables_and_levels_keep_the_order_of_the_input():
    result = budget(parse("Z = choice([0, 1, 2])\nA = bernoulli(1/2)"))
    assert (result.variables, result.levels) == (("Z", "A"), (3, 2))


def test_graph_only_sets_the_distribution_aside():
    result = run_json("budget", ROOT / "examples" / "or3.ci", "--graph-only", "--levels", 4)
    assert (result["levels"], result["tests"], result["practical"]) == ([4, 4, 4], 6, None)
    assert "no input" in refusal("budget", "--levels", "2,2", "--graph-only")
