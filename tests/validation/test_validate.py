"""`validate` against regression, Holm's procedure and networkx's d-separation."""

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
from conftest import CASES, ROOT, refusal, run, run_json
from oracles import brute

GARDEN = ROOT / "examples" / "garden.csv"
WRONG = "graph rain -> soil <- sprinkler, soil -> growth -> harvest <- sun, rain -> puddles"


def model(names, arrows, pairs=(), more=""):
    edges = [f"{a} -> {b}" for a, b in arrows] + [f"{a} <-> {b}" for a, b in pairs]
    return cilogic.parse(f"graph {', '.join([*names, *edges])}\n{more}")


def text(result):
    return " ".join(str(result).split())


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


def test_there_is_one_true_statement_for_each_pair_that_can_be_separated():
    rng = random.Random(0)
    for _ in range(150):
        names = rng.sample("ABCDEFG", 7)
        arrows, pairs = ([pair for pair in combinations(names, 2) if rng.random() < p] for p in (0.3, 0.06))
        latent, selected = rng.sample("FG", rng.randrange(3)), ["E"] * rng.randrange(2)
        hidden = "".join(f"latent {name}\n" for name in latent) + "select E" * len(selected)
        result = cilogic.validate(model(names, arrows, pairs, hidden))
        dag = brute.digraph(names, [*arrows, *((pair, v) for pair in pairs for v in pair)])
        observed = set(names) - {*latent, *selected}
        separable = [
            (a, b)
            for a, b in combinations(sorted(observed), 2)
            if nx.find_minimal_d_separator(dag, a, b, included={*selected}, restricted={*observed, *selected} - {a, b})
            is not None
        ]
        assert [test.pair for test in result.tests] == separable
        assert all(
            {*t.given} <= observed and nx.is_d_separator(dag, *t.pair, {*t.given, *selected}) for t in result.tests
        )
        joined = {frozenset(edge) for edge in arrows + pairs if set(edge) <= observed}
        assert result.inseparable == len(list(combinations(observed, 2))) - len(joined) - len(separable)
        assert result.rejected is None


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


@pytest.mark.parametrize("seed", range(6))
def test_a_suggestion_leaves_the_failures_that_it_says(seed):
    frame, arrows = samples.gaussian(7, 600, seed)
    frame = samples.discrete(7, 600, seed, 2) if seed % 3 == 0 else frame
    drawn = arrows[2:-1]
    result = cilogic.validate(frame, graph=model(frame, drawn))
    assert result.suggestions
    for change in result.suggestions:
        kept = [arrow for arrow in drawn if not change.replaces or arrow != change.replaces.pair]
        changed = model(frame, kept, [change.pair]) if change.kind == "hidden" else model(frame, [*kept, change.pair])
        assert cilogic.validate(frame, graph=changed).failures == change.remaining < result.failures


@pytest.mark.parametrize(
    ("truth", "drawn", "first"),
    [
        ("A -> B -> C -> D, A -> D", "A -> B -> C -> D", "add A → D"),
        ("A -> B <- C", "A -> B -> C", "turn B → C into C → B"),
        ("A -> B <-> C <- D", "A -> B -> C <- D", "replace B → C with a hidden common cause, B ↔ C"),
        ("A -> B <-> C <- D", "A -> B, C <- D", "add a hidden common cause, B ↔ C"),
    ],
)
def test_the_right_change_comes_first(truth, drawn, first):
    result = cilogic.validate(cilogic.parse(f"graph {truth}"), graph=cilogic.parse(f"graph {drawn}"))
    assert f"Change all 0 {first}" in text(result)
    assert ("hidden" in first) == any(change.kind == "hidden" for change in result.suggestions[:2])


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


def test_only_the_graphs_columns_are_read(write):
    frame = pd.read_csv(GARDEN).assign(broken=np.inf)
    graph = write("graph rain -> soil -> growth, U -> soil\nlatent U")
    expected = cilogic.validate(frame[["rain", "soil", "growth"]], graph=graph)
    assert cilogic.validate(frame, graph=graph) == expected
    assert cilogic.validate(cilogic.load(GARDEN), graph=graph) == expected
    assert run_json("validate", GARDEN, "--graph", graph) == expected.to_dict()
    names = cilogic.load(CASES / "chain.cov.txt").variables[:2]
    assert cilogic.validate(CASES / "chain.cov.txt", graph=model(names, [])).rejected


def test_what_is_not_tested_is_no_support():
    frame = pd.read_csv(GARDEN).assign(flat=1)
    result = cilogic.validate(frame, graph=cilogic.parse("graph rain -> soil, flat"))
    assert (result.rejected, result.untestable) == (None, 2) and text(result).startswith("Not tested")
    result = cilogic.validate(frame, graph=cilogic.parse("graph rain, sun, flat"))
    assert result.rejected is False and "Untestable, and so no support: 2 of its 3" in text(result)
    assert "does not show it to be right" in text(result)
    result = cilogic.validate(frame, graph=cilogic.parse("graph rain -> soil -> sun, soil <-> sun"))
    assert result.rejected is None and "no observed set separates any pair" in text(result)


def test_a_change_that_only_makes_a_failure_untestable_mends_nothing():
    source = cilogic.parse("variables A, B, C\nA not _||_ B\nA not _||_ C\nB not _||_ C\notherwise unknown")
    result = cilogic.validate(source, graph=cilogic.parse("graph A -> B <- C"))
    assert result.changes_tried > 3 and {frozenset(change.pair) for change in result.suggestions} == {frozenset("AC")}


def test_a_curve_is_named_in_the_first_lines():
    result = cilogic.validate(CASES / "u-shape.csv", graph=cilogic.parse("graph dose, harm"))
    assert text(result).startswith("Linear tests do not reject") and "not linear, between dose and harm" in text(result)


@pytest.mark.parametrize("graph", ["rain -- soil -- sprinkler", "rain o-o soil o-o sprinkler"])
def test_a_class_is_tested_by_a_member(graph):
    result = cilogic.validate(GARDEN, graph=cilogic.parse(f"graph {graph}"))
    assert [(test.pair, test.given) for test in result.failed] == [(("rain", "sprinkler"), ("soil",))]
    assert len(result.member) == 2 and "one member of the class" in text(result)


def test_a_long_list_is_cut_and_its_counts_are_not(monkeypatch):
    frame = samples.gaussian(12, 500, 0)[0]
    whole = cilogic.validate(frame, graph=model(frame, []))
    for module in (trials, cilogic.commands.validate.function):
        monkeypatch.setattr(module, "MOST_LISTED", 8)
    cut = cilogic.validate(frame, graph=model(frame, []))
    assert cut.failures == whole.failures > 8 and cut.tests == whole.tests[:8]
    assert "--json lists 8 of the 66 statements" in cut.warnings[-1]


def test_a_time_limit_gives_no_verdict_or_the_right_one(counted_time):
    graph, data = cilogic.parse(WRONG), cilogic.load(GARDEN)
    results = [cilogic.validate(data, graph=graph, time_limit=limit) for limit in (0.001, 0.1, 100)]
    assert [(result.rejected, result.complete) for result in results] == [(None, False), (True, False), (True, True)]
    assert ["Cut short" in str(result) for result in results] == [True, True, False]


@pytest.mark.parametrize(
    ("graph", "flags", "message"),
    [
        ("graph Rain -> soil", [], "Did you mean 'rain'? If it was not measured, mark it latent"),
        ("graph rain -> soil", ["--columns", "rain,sun"], "--columns leaves out 'soil'"),
        ("graph rain -- soil -- sun -- growth -- rain", [], "needs a collider"),
        ("graph rain, soil", ["--test", "canonne"], "gives no p-values"),
        ("rain _||_ soil", [], "holds no graph"),
        (None, [], "Add --graph FILE"),
    ],
)
def test_bad_input(write, graph, flags, message):
    assert message in refusal("validate", GARDEN, *(["--graph", write(graph)] if graph else []), *flags)


def test_the_picture_and_the_report_keep_names_as_text(write, tmp_path):
    pd.read_csv(GARDEN).rename(columns={"sun": "<b>sun"}).to_csv(data := tmp_path / "data.csv", index=False)
    plot, report = tmp_path / "plot.svg", tmp_path / "report.html"
    graph = write(WRONG.replace("sun", '"<b>sun"'))
    assert run("validate", data, "--graph", graph, "--plot", plot, "--report", report).exit_code == 0
    assert "dependent, though the graph separates them" in plot.read_text()
    assert "&lt;b&gt;sun" in report.read_text() and "<b>" not in report.read_text() + plot.read_text()
