"""The loops over conditioning sets give the textbooks' answers, both in plain Python and compiled."""

import math
import subprocess
import sys
import tracemalloc
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cilogic
import samples
from cilogic.commands.shared.inputs import load
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.facts import all_statements, mask_of
from cilogic.data.citests import registry
from cilogic.data.citests.formulas import surely_beyond
from cilogic.discovery.lons.pools import Pools, pairs_of
from cilogic.discovery.lons.sets import SetSearch, set_search
from cilogic.graphs.marked import v_configurations
from cilogic.sources.data import DataSource
from conftest import CASES, ROOT
from oracles.textbook import contingency, fisher_z
from samples import with_gaps

PATHS = {"plain": math.inf, "kernel": 0}


def force(monkeypatch, path):
    monkeypatch.setattr("cilogic.data.citests.walker.PLAIN_NANOSECONDS", PATHS[path])


@pytest.fixture(params=PATHS)
def path(request, monkeypatch):
    force(monkeypatch, request.param)


def source_of(frame, repeats=1):
    return DataSource(load(frame).content, registry.Testing(), "the frame", repeats=repeats)


@pytest.mark.parametrize("rows", [12, 500])
def test_fisher_z_agrees_with_scipy(path, rows):
    frame = samples.gaussian(6, rows, seed=rows)[0] * [1, 1e6, 1e-6, 1, 1, 1] + [0, 0, 0, 1e4, 0, 0]
    for data in (frame, with_gaps(frame)) if rows > 100 else (frame,):
        for fact in cilogic.facts(data).facts:
            expected = fisher_z(data, *fact.pair, fact.given)
            assert fact.p == pytest.approx(expected, rel=1e-6, abs=1e-300)
            assert fact.independent == (expected > 0.05)


@pytest.mark.parametrize("test", ["g2", "chi2"])
@pytest.mark.parametrize(("size", "rows", "levels"), [(5, 15, 2), (5, 2000, 2), (4, 900, 4), (3, 400, 40)])
def test_contingency_tests_agree_with_scipy(path, test, size, rows, levels):
    frame = samples.discrete(size, rows, rows, levels)
    for data in (frame, with_gaps(frame)):
        for fact in cilogic.facts(data, test=test).facts:
            expected = contingency(data, *fact.pair, fact.given, test)
            assert fact.p == (expected and pytest.approx(expected, rel=1e-7, abs=1e-300))


def test_too_few_rows_for_a_set_is_untestable(path):
    found = cilogic.facts(samples.gaussian(5, 5, seed=1)[0]).facts
    assert all((fact.independent is None) == (len(fact.given) >= 2) for fact in found)


@pytest.mark.parametrize("most", [0, 2, 9])
@pytest.mark.parametrize("kind", ["gaussian", "singular", "discrete"])
def test_the_walks_equal_asking_one_statement_at_a_time(path, kind, most):
    frame = samples.discrete(7, 300, 3, 2) if kind == "discrete" else samples.gaussian(7, 60, 3)[0]
    if kind == "singular":
        frame["X7"] = frame["X1"] + frame["X2"]
    source = source_of(frame)
    alive = np.triu(np.random.default_rng(most).random((7, 7)) < 0.6, 1)
    alive |= alive.T
    searches, tiers = (set_search(source), SetSearch(source)), np.arange(7 if most == 9 else 0) % 3
    pools = Pools(alive, tiers[:, None] > tiers)
    for size in range(4):
        fast, slow = (search.separate(alive, pools, size, Clock()) for search in searches)
        assert np.array_equal(fast.separated, slow.separated)
        assert np.array_equal(fast.unanswered & ~fast.separated, slow.unanswered & ~slow.separated)
    triples = v_configurations(pairs_of(alive))
    found = (search.witnesses(triples, pools, most, Clock()) for search in searches)
    for fast, slow in zip(*found, strict=True):
        assert strengths(fast) == pytest.approx(strengths(slow), abs=1e-6)
        for fact in filter(None, [*(fast.opened or ()), fast.without, fast.within]):
            assert fact.p == pytest.approx(source.fact(fact.statement).p, rel=1e-6)


def strengths(witnesses):
    opened = witnesses.opened and min(fact.margin for fact in witnesses.opened)
    nearest = [fact and fact.p for fact in (witnesses.without, witnesses.within)]
    return [opened, *nearest, witnesses.gap_without, witnesses.gap_within]


def test_memory_is_linear_in_the_rows_whatever_the_levels(path):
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
def test_deciding_every_statement_at_once_equals_testing_each(path, kind):
    frame = (
        samples.discrete(8, 200, 4, 2)
        if kind == "discrete"
        else samples.gaussian(9, 8 if kind == "few rows" else 80, 4)[0]
    )
    if kind == "singular":
        frame["X7"] = frame["X1"] + frame["X2"]
    source = source_of(frame)
    claims = sorted(all_statements(range(frame.shape[1])), key=lambda claim: mask_of(claim.given))
    expected = [-1 if fact.independent is None else fact.independent for fact in source.facts(claims, Clock())]
    assert source.verdicts(Clock()).tolist() == expected


@pytest.mark.parametrize("test", ["g2", "chi2"])
def test_merged_rows_and_bitsets_give_scipy_s_p_values(path, test):
    """A hub makes the loops focus on many variables and try large sets, which is where rows are merged."""
    frame = samples.categorical(7, 3000, 2)
    result = cilogic.learn(frame, test=test, scope="all", alpha=0.3)
    facts = [fact for triple in result.triples for fact in triple.evidence]
    assert max(len(fact.given) for fact in facts) >= 4
    for fact in facts:
        assert fact.p == pytest.approx(contingency(frame, *fact.pair, fact.given, test), rel=1e-7, abs=1e-300)


def test_the_bound_that_skips_p_values_is_never_wrong():
    for freedom, z in product([1, 2, 5, 40, 3000], [0.01, 1, 2.6, 8, 25]):
        assert not surely_beyond(stats.chi2.isf(2 * stats.norm.sf(z), freedom), freedom, z)
        assert surely_beyond(10 * (freedom + z * z + 1), freedom, z)


@pytest.mark.parametrize(
    "frame", [samples.gaussian(60, 300, 0)[0], samples.categorical(15, 500, 0)], ids=["numbers", "levels"]
)
def test_threads_change_no_answer(monkeypatch, frame):
    force(monkeypatch, "kernel")
    monkeypatch.setattr("cilogic.numeric.runner.BRIEF_NANOSECONDS", 0)
    results = []
    for threads in (1, 2, 7):
        monkeypatch.setattr("cilogic.numeric.runner.THREADS", threads)
        results.append(cilogic.learn(frame))
    assert results[0] == results[1] == results[2]


def leaves(document):
    """Return the keys and values of nested JSON as one flat list."""
    if isinstance(document, dict):
        document = list(document.items())
    return [leaf for part in document for leaf in leaves(part)] if isinstance(document, list | tuple) else [document]


NUMBERS, LEVELS = samples.gaussian(7, 200, 1)[0], samples.categorical(7, 150, 1)
# A copy of a column makes sets tie, and so do sets that leave few rows in each stratum.
TIED = LEVELS.assign(copy=2 - LEVELS["X0"])
LEARNT = {
    "numbers": (NUMBERS.assign(copy=NUMBERS["X1"], constant=1.0), {}),
    "numbers with gaps": (with_gaps(NUMBERS), {}),
    "sp": (NUMBERS, {"algorithm": "sp"}),
    "mixed": (with_gaps(NUMBERS.assign(X1=pd.qcut(NUMBERS["X1"], 4, labels=list("abcd")))), {}),
    "chi2": (TIED, {}),
    "chi2 with gaps": (with_gaps(TIED), {}),
    "g2": (TIED, {"test": "g2"}),
    "pc": (TIED, {"algorithm": "pc"}),
    "canonne": (TIED, {"test": "canonne", "epsilon": 0.5}),
}


@pytest.mark.parametrize("scope", ["local", "all"])
@pytest.mark.parametrize("case", LEARNT)
def test_learning_gives_the_same_result_on_both_paths(monkeypatch, case, scope):
    (frame, options), results = LEARNT[case], []
    for path in PATHS:
        force(monkeypatch, path)
        results.append(leaves(cilogic.learn(frame, scope=scope, alpha=0.3, **options).to_dict()))
    assert results[0] == [pytest.approx(leaf, rel=1e-9) if isinstance(leaf, float) else leaf for leaf in results[1]]


@pytest.mark.parametrize(
    ("frame", "repeats", "compiled"),
    [
        (samples.gaussian(100, 200, 0)[0], 1, True),
        (samples.categorical(37, 10_000, 0), 1, True),
        (samples.categorical(37, 1000, 0), 1, False),
        (NUMBERS, 1, False),
        (NUMBERS, 1000, True),
    ],
)
def test_the_shape_of_the_work_chooses_the_path(frame, repeats, compiled):
    assert source_of(frame, repeats=repeats).walker.compiled == compiled


def test_work_that_adds_up_takes_the_kernel_for_good():
    source, claims = source_of(NUMBERS, repeats=30), list(all_statements(range(7)))
    for asked, compiled in ((claims, False), (claims, True), (claims[:1], True)):
        list(source.facts(asked, Clock()))
        assert source.walker.compiled == compiled


def test_the_plain_path_hears_the_clock(monkeypatch, counted_time):
    force(monkeypatch, "plain")
    with pytest.raises(TimeLimitError):
        source_of(NUMBERS).verdicts(Clock(0.1))


@pytest.mark.parametrize("table", [ROOT / "examples" / "garden.csv", CASES / "text-levels.csv"])
def test_a_small_table_loads_no_compiler(table):
    command = [sys.executable, "-X", "importtime", "-m", "cilogic", "learn", table]
    outcome = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in outcome.stderr.splitlines()}
    assert "pandas" in loaded
    assert loaded.isdisjoint({"numba", "scipy"})
