import tracemalloc
from itertools import product

import numpy as np
import pandas as pd
import pytest
import samples
from scipy import stats

import cilogic
from cilogic.api.setting import open_setting
from cilogic.core.clock import Clock
from cilogic.core.graphs import v_configurations
from cilogic.sources.kernels.tails import surely_beyond
from cilogic.sources.source import Source, pairs_of


def fisher_z(frame, x, y, given):
    frame = frame[[x, y, *given]].dropna()
    frame = (frame - frame.mean()) / frame.std()
    design = np.column_stack([np.ones(len(frame)), frame[list(given)]])
    residuals = [frame[v] - design @ np.linalg.lstsq(design, frame[v])[0] for v in (x, y)]
    return 2 * stats.norm.sf(abs(np.arctanh(stats.pearsonr(*residuals)[0])) * np.sqrt(len(frame) - len(given) - 3))


def contingency(frame, x, y, given, test):
    frame = frame[[x, y, *given]].dropna()
    strata = [part for _, part in frame.groupby(list(given))] if given else [frame]
    tables = [stats.contingency.crosstab(part[x], part[y]).count for part in strata]
    tests = [stats.chi2_contingency(t, correction=False, lambda_=0 if test == "g2" else 1) for t in tables]
    freedom = sum(t.dof for t in tests)
    return stats.chi2.sf(sum(t.statistic for t in tests), freedom) if freedom else None


@pytest.mark.parametrize("rows", [12, 500])
def test_fisher_z_agrees_with_scipy(rows):
    frame = samples.gaussian(6, rows, seed=rows)[0] * [1, 1e6, 1e-6, 1, 1, 1] + [0, 0, 0, 1e4, 0, 0]
    for fact in cilogic.facts(frame).facts:
        expected = fisher_z(frame, *fact.pair, fact.given)
        assert fact.p == pytest.approx(expected, rel=1e-6, abs=1e-300)
        assert fact.independent == (expected > 0.05)


@pytest.mark.parametrize("test", ["g2", "chi2"])
@pytest.mark.parametrize(("size", "rows", "levels"), [(5, 15, 2), (5, 2000, 2), (4, 900, 4), (3, 400, 40)])
def test_contingency_tests_agree_with_scipy(test, size, rows, levels):
    frame = samples.discrete(size, rows, rows, levels)
    for data in (frame, frame.mask(np.random.default_rng(0).random(frame.shape) < 0.1)):
        for fact in cilogic.facts(data, test=test).facts:
            expected = contingency(data, *fact.pair, fact.given, test)
            assert fact.p == (expected and pytest.approx(expected, rel=1e-7, abs=1e-300))


def test_too_few_rows_for_a_set_is_untestable():
    found = cilogic.facts(samples.gaussian(5, 5, seed=1)[0]).facts
    assert all((fact.independent is None) == (len(fact.given) >= 2) for fact in found)


@pytest.mark.parametrize("most", [0, 2, 9])
@pytest.mark.parametrize("kind", ["gaussian", "singular", "discrete"])
def test_compiled_loops_equal_the_plain_ones(kind, most):
    frame = samples.discrete(7, 300, 3, 2) if kind == "discrete" else samples.gaussian(7, 60, 3)[0]
    if kind == "singular":
        frame["X7"] = frame["X1"] + frame["X2"]
    source = cilogic_source(frame)
    alive = np.triu(np.random.default_rng(most).random((7, 7)) < 0.6, 1)
    alive |= alive.T
    for size in range(4):
        fast, slow = source.sweep(alive, alive, size, Clock()), Source.sweep(source, alive, alive, size, Clock())
        assert np.array_equal(fast.separated, slow.separated)
        assert np.array_equal(fast.unanswered & ~fast.separated, slow.unanswered & ~slow.separated)
    triples = v_configurations(pairs_of(alive))
    surveys = (survey(source, triples, alive, most, Clock()) for survey in (type(source).survey, Source.survey))
    for fast, slow in zip(*surveys, strict=True):
        assert strengths(fast) == pytest.approx(strengths(slow), abs=1e-6)
        for fact in filter(None, [*(fast.opened or ()), fast.without, fast.within]):
            assert fact.p == pytest.approx(source.fact(fact.statement).p, rel=1e-6)


def cilogic_source(frame):
    return open_setting(frame).source


def strengths(survey):
    opened = survey.opened and min(fact.margin for fact in survey.opened)
    nearest = [fact and fact.p for fact in (survey.without, survey.within)]
    return [opened, *nearest, survey.gap_without, survey.gap_within]


def test_memory_is_linear_in_the_rows_whatever_the_levels():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({f"id{v}": rng.integers(0, 15_000, 20_000) for v in range(6)})
    cilogic.facts(frame[:50], test="chi2")
    tracemalloc.start()
    result = cilogic.facts(frame, test="chi2")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * frame.memory_usage().sum()
    assert all(fact.independent is None for fact in result.facts if len(fact.given) == 4)


@pytest.mark.parametrize("kind", ["gaussian", "singular", "few rows", "discrete"])
def test_deciding_every_statement_at_once_equals_testing_each(kind):
    frame = (
        samples.discrete(8, 200, 4, 2)
        if kind == "discrete"
        else samples.gaussian(9, 8 if kind == "few rows" else 80, 4)[0]
    )
    if kind == "singular":
        frame["X7"] = frame["X1"] + frame["X2"]
    source = cilogic_source(frame)
    assert source.answers(Clock()) == Source.answers(source, Clock())


@pytest.mark.parametrize("test", ["g2", "chi2"])
def test_merged_rows_and_bitsets_give_scipy_s_p_values(test):
    """A hub makes the loops focus on many variables and try large sets, which is where rows are merged."""
    frame = samples.categorical(7, 3000, 2)
    result = cilogic.learn(frame, test=test, scope="all", alpha=0.3)
    facts = [fact for triple in result.triples for fact in triple.evidence]
    assert max(len(fact.given) for fact in facts) >= 4
    for fact in facts:
        assert fact.p == pytest.approx(contingency(frame, *fact.pair, fact.given, test), rel=1e-7, abs=1e-300)


def test_the_bound_that_skips_p_values_is_never_wrong():
    for freedom, z in product([1, 2, 5, 40, 3000], [0.01, 1, 2.6, 8, 25]):
        assert not surely_beyond.py_func(stats.chi2.isf(2 * stats.norm.sf(z), freedom), freedom, z)
        assert surely_beyond.py_func(10 * (freedom + z * z + 1), freedom, z)


@pytest.mark.parametrize(
    "frame", [samples.gaussian(60, 300, 0)[0], samples.categorical(15, 500, 0)], ids=["numbers", "levels"]
)
def test_threads_change_no_answer(monkeypatch, frame):
    monkeypatch.setattr("cilogic.sources.kernels.runner.BRIEF_NANOSECONDS", 0)
    results = []
    for threads in (1, 2, 7):
        monkeypatch.setattr("cilogic.sources.kernels.runner.THREADS", threads)
        results.append(cilogic.learn(frame))
    assert results[0] == results[1] == results[2]
