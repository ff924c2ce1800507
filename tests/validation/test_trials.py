"""The tests of a graph, against regression, Holm's procedure and brute force."""

import random
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cilogic
import samples
from cilogic.data.citests.registry import TESTS
from cilogic.validation import trials
from oracles import brute
from validation_cases import model


def by_regression(frame, test):
    rows = frame[[*test.pair, *test.given]].dropna()
    design = np.column_stack([np.ones(len(rows)), rows[list(test.given)]])
    pair = rows[list(test.pair)].to_numpy()
    r = abs(np.corrcoef((pair - design @ np.linalg.lstsq(design, pair, rcond=None)[0]).T)[0, 1])
    return r, 2 * stats.norm.sf(np.arctanh(r) * np.sqrt(len(rows) - len(test.given) - 3))


@pytest.mark.parametrize("seed", range(6))
def test_effects_are_partial_correlations_and_the_correction_is_holms(seed):
    frame, arrows = samples.gaussian(7, 150, seed, weights=(0.2, 0.6))
    frame.iloc[: 20 * (seed % 2), 0] = np.nan
    result = cilogic.validate(frame, graph=model(frame, arrows[3:]), alpha=0.1)
    effects, p = zip(*(by_regression(frame, test) for test in result.tests), strict=True)
    steps = [(one, one * (len(p) - rank)) for rank, one in enumerate(sorted(p))]
    adjusted = [min(1, max(step for other, step in steps if other <= one)) for one in p]
    assert len(p) == result.statements == 21 - len(arrows[3:])
    assert [test.effect for test in result.tests] == pytest.approx(effects, abs=1e-5)
    assert [test.p_adjusted for test in result.tests] == pytest.approx(adjusted, rel=1e-3)
    assert [test.independent for test in result.tests] == sorted(one > 0.1 for one in adjusted)
    assert result.failures == sum(one <= 0.1 for one in adjusted) and result.rejected == (result.failures > 0)
    assert list(effects[: result.failures]) == sorted(effects[: result.failures], reverse=True)


def test_an_exact_source_contradicts_just_the_graphs_that_are_not_markov():
    rng, names = random.Random(1), "ABCD"
    dags = rng.sample(list(brute.all_dags(tuple(names))), 40)
    xor = cilogic.parse("A = bernoulli(1/2)\nB = bernoulli(1/2)\nC = A ^ B\nD = bernoulli(1/3)")
    for source in (xor, model(names, ["AB", "CB", "BD"])):
        holds = {(*fact.pair, frozenset(fact.given)) for fact in cilogic.facts(source).facts if fact.independent}
        for dag in [(), *dags]:
            graph = brute.digraph(names, dag)
            markov = all(
                (a, b, frozenset(given)) in holds
                for a, b in combinations(names, 2)
                for given in brute.powerset(sorted(set(names) - {a, b}))
                if nx.is_d_separator(graph, a, b, set(given))
            )
            assert bool(cilogic.validate(source, graph=graph).rejected) is not markov


def test_it_agrees_with_the_fit_of_learn():
    learnt = cilogic.learn(frame := samples.gaussian(12, 1000, 0, degree=7)[0])
    result = cilogic.validate(frame, graph=model(frame, learnt.dag))
    assert learnt.fit.rejected and result.statements == learnt.fit.tests
    assert {(fact.pair, fact.given) for fact in learnt.fit.worst} <= {(t.pair, t.given) for t in result.failed}


@pytest.mark.parametrize("test", [name for name, test in TESTS.items() if test.has_p_values])
def test_every_test_gives_about_the_same_effect(test):
    rng = np.random.default_rng(0)
    a, c = rng.integers(2, size=(2, 2000))
    frame = pd.DataFrame({"A": a, "B": a ^ (rng.random(2000) < 0.35), "C": c})
    result = cilogic.validate(frame, graph=model(frame, []), test=test)
    assert result.failures == 1 and result.tests[0].effect == pytest.approx(frame.A.corr(frame.B), abs=0.05)


def test_a_long_list_is_cut_and_its_counts_are_not(monkeypatch):
    frame = samples.gaussian(12, 500, 0)[0]
    whole = cilogic.validate(frame, graph=model(frame, []))
    for module in (trials, cilogic.commands.validate.function):
        monkeypatch.setattr(module, "MOST_LISTED", 8)
    cut = cilogic.validate(frame, graph=model(frame, []))
    assert cut.failures == whole.failures > 8 and cut.tests == whole.tests[:8]
    assert "--json lists 8 of the 66 statements" in cut.warnings[-1]
    passed = cilogic.validate(frame, graph=model(frame, []), alpha=1e-300)
    assert passed.failures <= 8 < passed.statements and not any("--json" in warning for warning in passed.warnings)
