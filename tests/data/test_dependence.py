"""Rows that depend on each other, with and without a flag."""

import numpy as np
import pandas as pd
import pytest

import cilogic
from cilogic.data.citests import registry
from cilogic.data.dependence.notice import span_of
from dependent_samples import categories, clustered, graph_of, independent, sample, serial, shuffled, walks


def frame_of(values):
    return pd.DataFrame(values.T).add_prefix("X")


def prepared(frame, test=None, **reading):
    return registry.prepare(cilogic.load(frame, **reading).content, registry.Testing(test=test), "the table")


@pytest.mark.parametrize("noise", [serial, clustered])
def test_a_true_graph_passes_and_one_that_lacks_an_edge_fails(noise):
    false = found = 0
    for seed in range(6):
        frame, arrows, strong = sample(noise, seed)
        false += cilogic.validate(frame, graph=graph_of(frame, arrows)).rejected
        found += cilogic.validate(frame, graph=graph_of(frame, set(arrows) - {strong})).rejected
    assert false <= 1
    assert found == 6


@pytest.mark.parametrize("kind", ["numbers", "gaps", "categories", "mixed"])
def test_unrelated_random_walks_get_no_edges(kind):
    rng = np.random.default_rng(0)
    frame = frame_of(walks(rng, 5, 500))
    if kind == "gaps":
        frame = frame.mask(rng.random(frame.shape) < 0.05)
    for name in {"categories": list(frame), "mixed": ["X0"]}.get(kind, []):
        frame[name] = pd.qcut(frame[name], 3, labels=list("abc")).cat.as_unordered()
    assert not cilogic.learn(frame, draws=0).graph.edges


def test_the_line_names_the_flags():
    line = prepared(sample(serial, 0)[0]).treatment.dependence
    assert "`lags` or `cluster` would do better" in line


def test_sorting_is_no_dependence():
    frame = sample(independent, 0)[0]
    frame = frame.assign(Bent=frame.X1**2 + frame.X2, Wave=np.sin(2 * frame.X1) + frame.X3, Kind=frame.X4 > 0)
    levels = categories(independent, 0)[0]
    by_a_lost_total = frame.iloc[np.argsort(frame.X2 + frame.X3), :8]
    tables = (
        frame.sort_values("X1"),
        frame.sort_values(["Kind", "X1"]),
        levels.sort_values(["X2", "X5"]),
        by_a_lost_total,
    )
    assert [span_of(cilogic.load(table).content) for table in tables] == [0] * 4


def test_the_span_is_about_the_size_of_the_clusters():
    assert 15 <= span_of(cilogic.load(sample(clustered, 0)[0]).content) <= 100


def test_a_cause_that_varies_within_clusters_is_compared_within_them():
    rng = np.random.default_rng(0)
    shared = rng.standard_normal(50).repeat(20)
    frame = shuffled(frame_of(independent(rng, 2, 1000) + shared))
    assert prepared(frame.drop(columns="Unit")).score(0, 1, ()) > 10
    assert prepared(frame, cluster="Unit").score(0, 1, ()) < 2


def test_the_order_of_named_clusters_does_not_matter():
    frame = shuffled(sample(clustered, 0)[0])
    one, other = (prepared(rows, cluster="Unit").score(0, 1, (2,)) for rows in (frame, frame.sort_values("Unit")))
    assert one == pytest.approx(other)


@pytest.mark.parametrize("count", [6, 40])
def test_a_trait_of_whole_clusters_is_tested_on_the_clusters(count):
    false = found = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        traits, noise = independent(rng, 2, count).repeat(20, axis=1), clustered(rng, 2, 20 * count)
        noise[1] += 3 * traits[0]
        test = prepared(shuffled(frame_of(np.vstack([traits, noise]))), cluster="Unit", continuous=["X0", "X1"])
        false += (test.score(0, 1, ()) > 1.96) + (test.score(0, 2, ()) > 1.96)
        found += test.score(0, 3, ()) > 1.96
    assert false <= 8
    assert found >= (40 if count == 40 else 20)


def test_a_test_that_cannot_be_discounted_takes_a_row_of_each_cluster():
    test = prepared(shuffled(sample(clustered, 0)[0]), "kernel", cluster="Unit")
    assert test.table.rows == test.table.collection.cluster_count == 50


def test_a_resample_draws_whole_clusters():
    table = prepared(shuffled(sample(clustered, 0)[0]), cluster="Unit").table
    sizes = np.bincount(table.resampled(np.random.default_rng(0)).collection.clusters)
    assert len(sizes) < 50
    assert not (sizes % 20).any()


def test_under_lags_only_the_residuals_count():
    frame = frame_of(serial(np.random.default_rng(0), 4, 1000))
    assert not prepared(frame, lags=1).treatment.dependence
    twice = frame_of(serial(np.random.default_rng(0), 4, 1000).cumsum(axis=1))
    assert "more `lags`" in prepared(twice, lags=1).treatment.dependence


def test_rows_that_came_from_counts_are_independent():
    tally = categories(independent, 0, size=5, rows=3000)[0].value_counts().reset_index()
    assert not prepared(tally, counts="count").treatment.dependence
    assert not prepared(tally, counts="count", columns=["X1", "X2", "X3"]).treatment.dependence
    assert not prepared(
        tally.iloc[:, :5].loc[tally.index.repeat(tally["count"])].reset_index(drop=True)
    ).treatment.dependence


def test_pairs_listed_in_a_fixed_order_are_only_sorted():
    rng = np.random.default_rng(0)
    male = np.arange(400) % 2
    frame = pd.DataFrame({"male": male} | {name: 2 * male + rng.standard_normal(400) for name in "ABC"})
    assert span_of(cilogic.load(frame).content) == 0
