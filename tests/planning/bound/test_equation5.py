"""The bounds against reference solutions, a general optimiser, and a twin that lists every test."""

import json
import math

import numpy as np
import pytest
from scipy.optimize import brentq, minimize

from cilogic import budget
from cilogic.core.clock import Clock
from cilogic.planning.bound import workload
from cilogic.planning.bound.plan import log10_error_of_one_row
from cilogic.sources.knowledge import NO_KNOWLEDGE
from conftest import ROOT, run_json
from oracles.brute_bound import fact, listed, summed_errors

CASES = json.loads((ROOT / "tests" / "planning" / "bound" / "equation5.json").read_text())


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
    assert 10 ** log10_error_of_one_row([2, 2, 2], 0.1, NO_KNOWLEDGE, Clock()) == pytest.approx(0.05 * 9563968)
    assert budget(levels="2,2,2", rows=9563968, constant=2).bought.equation5.confidence == pytest.approx(0.9)
    assert budget(levels="2,2,2", rows=100).bought.guaranteed.confidence == 0
