"""Verdicts where tests are many or borderline, or statements have no answer."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import cilogic

pytestmark = pytest.mark.usefixtures("counted_time")


CHAIN = nx.DiGraph(pairwise(f"X{v}" for v in range(1, 8)))

BROKEN = nx.restricted_view(CHAIN, [], [("X3", "X4")]).copy()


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
