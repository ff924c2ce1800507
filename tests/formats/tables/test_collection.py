"""How the rows were collected. Each value below tells its own row, so a lag or a cluster that slips is seen."""

import numpy as np
import pandas as pd
import pytest

import cilogic
from cilogic import InputError
from cilogic.commands.shared.opening import arrow_of_time
from cilogic.report.wording import source_text
from cilogic.sources.subset import restricted
from conftest import ROOT

NOISE = np.random.default_rng(0).uniform(0.01, 0.99, size=(2, 1000))


def series(times, **others):
    """The whole part of A is the row's number."""
    rows = len(times)
    return pd.DataFrame({"when": times, "A": np.arange(rows) + NOISE[0, :rows], "B": NOISE[1, :rows], **others})


def column(table, name):
    return table.values[table.names.index(name)]


def pairs(table, lag=1):
    """Return each row's number, with that of its past."""
    return sorted(zip(*(column(table, name).astype(int).tolist() for name in (f"A[t-{lag}]", "A")), strict=True))


def read(frame, path=None, **options):
    if path is None:
        return cilogic.load(frame, **options).content
    frame.to_csv(path / "t.csv", index=False)
    return cilogic.load(path / "t.csv", **options).content


def dates(frequency, form=None, **more):
    times = pd.date_range("2019-10-07", periods=40, freq=frequency, **more)
    return times.strftime(form) if form else times


TIMES = {
    "numbers": np.arange(40) * 5,
    "decimal years": np.round(1990 + np.arange(40) / 12, 2),
    "daily": dates("D"),
    "daily, across summer time": dates("D", tz="Europe/London"),
    "day first": dates("D", "%d/%m/%Y"),
    "hourly": dates("h"),
    "clock": dates("30min", "%H:%M"),
    "business days": dates("B"),
    "business days as Stata stores them": (dates("B") - pd.Timestamp("1960-01-01")).days,
    "business days as digits": dates("B", "%Y%m%d").astype(int),
    "weekly": dates("W"),
    "month ends": dates("ME"),
    "business month ends": dates("BME"),
    "months as digits": dates("MS", "%Y%m").astype(int),
    "months of agencies": dates("MS", "%YM%m"),
    "months by name": dates("MS", "%Y %b"),
    "month, then year": dates("MS", "%m/%Y"),
    "quarters": pd.period_range("2001Q1", periods=40, freq="Q"),
    "quarter, then year": pd.period_range("2001Q1", periods=40, freq="Q").strftime("Q%q %Y"),
    "yearly": dates("YS"),
    "waves": [f"wave {wave}" for wave in range(40)],
}


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize("kind", TIMES)
def test_shuffled_rows_find_their_past_and_a_gap_gives_none(kind, saved, tmp_path):
    frame = series(TIMES[kind]).drop(index=[17]).sample(frac=1, random_state=1)
    table = read(frame, tmp_path if saved else None, time="when", lags=2)
    kept = [row for row in range(2, 40) if row not in (17, 18, 19)]
    assert table.names == ("A", "A[t-1]", "A[t-2]", "B", "B[t-1]", "B[t-2]")
    assert table.collection.past.tolist() == [False, True, True] * 2
    assert [pairs(table, lag) for lag in (1, 2)] == [[(row - lag, row) for row in kept] for lag in (1, 2)]
    assert "1 gap in time" in table.notes[-1]


def test_a_ragged_panel_agrees_with_a_join():
    rng = np.random.default_rng(2)
    frame = series(np.tile(np.arange(10), 20), who=np.arange(200) // 10, do=rng.choice(["", "A", "A, B"], 200))
    frame = frame.sample(frac=0.8, random_state=2)
    joined = frame.merge(frame.assign(when=frame.when + 1), on=["who", "when"], suffixes=("", "_")).sort_values("A")
    table = read(frame, cluster="who", time="when", lags=1, intervened="do")
    assert np.array_equal(table.values, joined[["A", "A_", "B", "B_"]].to_numpy().T)
    assert np.array_equal(table.collection.clusters, pd.factorize(joined.who)[0])
    never = np.zeros(len(joined))
    assert np.array_equal(table.collection.intervened, [joined.do != "", never, joined.do == "A, B", never])
    assert np.array_equal(
        np.diff(table.collection.steps) == 1, (joined.when.diff() == 1)[1:] & (joined.who.diff() == 0)[1:]
    )


def test_without_a_time_the_order_counts_within_each_cluster():
    table = read(series(["a", "b"] * 10), cluster="when", lags=1)
    assert pairs(table) == [(row - 2, row) for row in range(2, 20)]


def test_an_empty_row_of_a_file_is_a_missing_step(tmp_path):
    frame = series(range(20)).drop(columns="when")
    frame.loc[7] = np.nan
    assert pairs(read(frame, tmp_path, lags=1)) == [(row - 1, row) for row in range(1, 20) if row not in (7, 8)]


def test_an_ordered_category_is_a_time():
    seasons = pd.Categorical(["spring", "summer", "autumn"] * 8, ["spring", "summer", "autumn"], ordered=True)
    table = read(series(seasons, who=np.arange(24) // 3)[::-1], cluster="who", time="when", lags=1)
    assert pairs(table) == [(row - 1, row) for row in range(24) if row % 3]


def test_what_only_time_changes_gets_no_lags_and_no_causes():
    who, when = np.divmod(np.arange(60), 6)
    model = cilogic.load(series(when, who=who, sex=who % 2, age=who + when + 20.5), cluster="who", time="when", lags=1)
    names = model.content.names
    assert names == ("A", "A[t-1]", "B", "B[t-1]", "age", "sex")
    may_have_causes = ~arrow_of_time(model).barred(6).all(axis=1)
    assert model.content.named(may_have_causes) == ["A", "B"]


def test_a_level_that_only_the_first_row_has_leaves_the_present():
    table = read(series(range(30), sky=["fog"] + ["sun", "rain", "rain"] * 9 + ["sun"] * 2), time="when", lags=1)
    assert (table.labels["sky"], table.labels["sky[t-1]"]) == (("rain", "sun"), ("fog", "rain", "sun"))
    assert table.levels[-2:].tolist() == [2, 3]


def test_counts_columns_and_subsets_stay_aligned():
    frame = series(list("xxyyzz"), C=NOISE[0, 6:12], n=[2, 0, 1, 3, 0, 0], do=["C", "A", "", "A", "", ""])
    model = cilogic.load(frame, cluster="when", counts="n", intervened="do", columns="C,A")
    assert column(model.content, "A").astype(int).tolist() == [0, 0, 2, 3, 3, 3]
    assert model.content.collection.clusters.tolist() == [0, 0, 1, 1, 1, 1]
    assert model.content.collection.targets == [(), (0,), (1,)]
    part = restricted(model, ["C"], "g").content.without(np.arange(6) == 0)
    assert part.collection.intervened.tolist() == [[True, False, False, False, False]]


def test_cells_may_be_lists_and_clusters_keep_their_spelling(tmp_path):
    frame = series(["1.1", "1.10", "99", "99"], do=[["A", "B"], [], None, ("B",)])
    assert read(frame, intervened="do", cluster="when").collection.intervened.tolist() == [[1, 0, 0, 0], [1, 0, 0, 1]]
    table = read(frame.drop(columns="do"), tmp_path, cluster="when", missing=99)
    assert table.collection.clusters.tolist() == [0, 1, 2, 2]


def test_slips_in_the_columns_are_mended_or_named():
    table = read(series(["caf\xe9", "cafe\u0301 ", "bar", "Bar"], do=""), cluster="when", intervened="do")
    assert table.collection.clusters.tolist() == [2, 2, 1, 0]
    assert "differ only in letter case" in table.notes[0]
    assert "every row is read as observed" in table.notes[1]


def test_a_named_column_is_a_variable_only_if_the_graph_names_it():
    frame = series(np.arange(60) % 6, who=np.arange(60) // 6)
    assert cilogic.load(frame, cluster="who", time="when").variables == ("A", "B")
    result = cilogic.validate(frame, graph=cilogic.parse("graph when -> A -> B"), cluster="who", time="when")
    assert result.source.clusters == 10
    assert "60 rows in 10 clusters" in source_text(result.source)


def test_facts_say_how_the_rows_were_collected():
    lagged = cilogic.facts(ROOT / "examples/river.csv", time="date", lags=1, columns="rain")
    assert (lagged.source.lags, lagged.source.rows, lagged.warnings) == (1, 364, ())
    clustered = cilogic.facts(ROOT / "examples/schools.csv", cluster="school")
    assert "30 clusters" in clustered.source.dependence
    assert clustered.source.dependence in clustered.warnings


PANEL = series(np.arange(24) % 6, who=np.arange(24) // 6, do=["A", "", ""] * 8, n=2)


def with_cell(name, row, cell):
    frame = PANEL.astype({name: object})
    frame.loc[row, name] = cell
    return frame


@pytest.mark.parametrize(
    ("frame", "options", "cause"),
    [
        (PANEL, {"time": "when"}, "line 8: the time '0' in 'when' is on line 2 too. If the table holds several series"),
        (with_cell("when", 8, 1), {"time": "when", "cluster": "who"}, "line 10: .* on line 9 too, for the same 'who'"),
        (with_cell("when", 3, None), {"time": "when"}, "line 5: the time in 'when' is empty"),
        (with_cell("when", 3, "soon"), {"time": "when"}, "line 5, in 'when': 'soon' is no time"),
        (with_cell("who", 4, None), {"cluster": "who"}, "line 6: the cluster in 'who' is empty"),
        (with_cell("who", 4, -9), {"cluster": "who", "missing": -9}, "line 6: the cluster .* marked as missing"),
        (with_cell("do", 5, "B, a"), {"intervened": "do"}, "line 7: 'do' says that 'a' was set, and there is no such"),
        (PANEL.assign(do="B"), {"intervened": "do"}, "'B' is set in every row"),
        (PANEL, {"cluster": "n"}, "a single cluster"),
        (PANEL, {"cluster": "who", "lags": 4}, "more than the rows .* can bear. Of 24 rows, 8 would have 4 steps"),
        (PANEL, {"lags": 10**30}, "can bear"),
        (PANEL, {"lags": -1}, "lags"),
        (PANEL, {"lags": 1.5}, "lags"),
        (PANEL, {"cluster": "who", "time": "who"}, "A column has one role"),
        (PANEL, {"cluster": "Who"}, "no column 'Who'. Did you mean 'who'"),
        (PANEL, {"counts": "n", "lags": 1}, "no single step in time"),
        (PANEL.rename(columns={"B": "A[t-1]"}), {"lags": 1}, "the name of a lag"),
        (PANEL[["who"]].assign(when=PANEL.when), {"cluster": "who", "time": "when"}, "no variable is left"),
        (series(np.cumsum(NOISE[1, :99])), {"time": "when", "lags": 1}, "not evenly spaced"),
        (series(dates("MS", "%d/%m/%Y")), {"time": "when"}, "more than one reading"),
    ],
)
def test_bad_input_gets_its_cause(frame, options, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(frame, tmp_path, **options)


@pytest.mark.parametrize("options", [{"cluster": "A"}, {"time": "A"}, {"lags": 1}, {"intervened": "A"}])
def test_only_a_table_takes_them(options, tmp_path):
    (tmp_path / "c.txt").write_text("100\nA B\n1\n0.5 1\n")
    for source in (tmp_path / "c.txt", cilogic.parse("graph A -> B")):
        with pytest.raises(InputError, match=f"{next(iter(options))}.*not a table"):
            cilogic.load(source, **options)


def test_a_graph_that_reaches_too_far_back_is_told_the_lags():
    with pytest.raises(InputError, match="lags=3"):
        restricted(cilogic.load(PANEL, cluster="who", lags=1), ["A", "A[t-2]", "A[t-3]"], "g")


def test_rows_that_set_a_column_which_is_left_out_do_not_pass_for_passive():
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((20, 3)), columns=list("ABC"))
    with pytest.raises(cilogic.InputError, match="'B' was set, and is left out"):
        cilogic.load(frame.assign(do=["", "B"] * 10), intervened="do", columns="A,C")
