"""Verdicts where tests are many or borderline, or statements have no answer."""

from itertools import combinations, pairwise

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


def with_correlation(r, rows):
    """Two columns whose sample correlation is exactly r."""
    noise = np.random.default_rng(0).normal(size=(rows, 2))
    x, y = np.linalg.qr(noise - noise.mean(axis=0))[0].T
    return np.column_stack([x, r * x + np.sqrt(1 - r**2) * y])


@pytest.mark.parametrize(("rows", "words"), [(50, "leave room for"), (5000, "near 0")])
def test_a_failure_that_rests_on_a_test_that_did_not_reject_is_undetermined(rows, words):
    data = with_correlation(0.01, rows)
    result = cilogic.check(data, graph=cilogic.parse("graph X1 -> X2"), only="faithful")
    found = result.assumptions["faithful"]
    assert (found.verdict.value, found.turns_on.pair) == ("undetermined", ("X1", "X2"))
    assert found.bound == pytest.approx(stats.pearsonr(*data.T).confidence_interval().high)
    assert words in " ".join(str(result).split())


@pytest.mark.parametrize(("rows", "verdict"), [(20, "undetermined"), (2000, "holds")])
def test_holds_rests_on_a_test_that_did_not_reject_only_if_its_bound_is_small(rows, verdict):
    result = cilogic.check(with_correlation(0.02, rows), graph=cilogic.parse("graph X1, X2"), only="markov")
    found = result.assumptions["markov"]
    assert (found.verdict.value, found.turns_on.pair) == (verdict, ("X1", "X2"))


def test_the_bound_on_categories_is_that_of_the_noncentral_law():
    table = [[520, 480], [480, 520]]
    data = np.repeat([(0, 0), (0, 1), (1, 0), (1, 1)], np.ravel(table), axis=0)
    found = cilogic.check(data, graph=cilogic.parse("graph X1 -> X2"), only="faithful").assumptions["faithful"]
    statistic = stats.chi2_contingency(table, correction=False).statistic
    assert stats.ncx2.cdf(statistic, 1, 2000 * found.bound**2) == pytest.approx(0.025, abs=1e-4)


def test_an_experts_independence_still_refutes_faithfulness(write):
    graph, knowledge = cilogic.parse("graph X1 -> X2 -> X3"), write("X1 _||_ X2", "expert.ci")
    result = cilogic.check(chain_sample(0)[:, :3], graph=graph, knowledge=knowledge, only="faithful")
    assert [fact.origin for fact in result.assumptions["faithful"].witness.facts] == ["expert"]


@pytest.mark.parametrize("seed", range(4))
def test_an_assumption_fails_exactly_if_it_does_however_the_unrejected_tests_turn_out(seed):
    rows, graph = chain_sample(seed)[:40, :3], ["graph X1 -> X2 <- X3", "graph X1 -> X2, X3"][seed % 2]
    result = cilogic.check(rows, graph=cilogic.parse(graph))
    lines = [
        f"{' _||_ '.join(fact.pair)}{''.join(f' | {name}' for name in fact.given)}"
        for fact in cilogic.facts(rows).facts
        if fact.p > 0.05 / 6
    ]
    cases = [
        cilogic.check(cilogic.parse("\n".join([graph, *chosen, "otherwise dependent"])), only=list(result.assumptions))
        for size in range(len(lines) + 1)
        for chosen in combinations(lines, size)
    ]
    for name, found in result.assumptions.items():
        assert (found.verdict.value == "fails") == all(case.assumptions[name].witness for case in cases), name
