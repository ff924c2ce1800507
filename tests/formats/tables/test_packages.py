"""The files of statistics packages, with their codes, dates and missing marks."""

import bz2
import gzip
import lzma
import sys

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata

import cilogic
from conftest import CASES, refusal

NOISE = np.sin(np.arange(24))


def table(source, **options):
    return cilogic.load(source, **options).content


def column(source, name, **options):
    content = table(source, **options)
    return content.values[content.names.index(name)]


def with_labels(frame, labels, path):
    if path.suffix == ".dta":
        frame.to_stata(path, write_index=False, value_labels=labels)
    else:
        pyreadstat.write_sav(frame, path, variable_value_labels=labels)
    return path


@pytest.mark.parametrize("name", ["table.csv.gz", "table.sav", "table.xpt", "table.rds"])
def test_each_format_holds_the_same_table(name):
    np.testing.assert_allclose(table(CASES / name).values, pd.read_csv(CASES / "table.csv.gz").to_numpy().T)


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_packed_text(write, ending, module):
    packed = module.compress(b"A title\n\na;b\n1,5;2\n2,5;.\n")
    np.testing.assert_equal(table(write(packed, f"d.csv.{ending}")).values, [[1.5, 2.5], [2, np.nan]])
    assert "cut short" in refusal("learn", write(packed[:-9], f"d.csv.{ending}"))


@pytest.mark.parametrize("ending", ["sav", "por", "xpt", "sas7bdat", "rds", "rda", "dta"])
def test_a_damaged_file_is_refused(write, ending):
    assert "cannot read it as" in refusal("learn", write("a,b\n1,2\n", f"d.{ending}"))


@pytest.mark.parametrize(("name", "package"), [("table.sav", "pyreadstat"), ("table.rds", "rdata")])
def test_an_absent_reader_names_the_extra(monkeypatch, name, package):
    monkeypatch.setitem(sys.modules, package, None)
    assert "cilogic[stats]" in refusal("learn", CASES / name)


@pytest.mark.parametrize("name", ["topcoded.dta", "likert.dta", "shared-label.dta", "year.dta"])
def test_stata_s_codes_are_the_data(name):
    codes = table(pd.read_stata(CASES / name, convert_categoricals=False, convert_dates=False))
    content = table(CASES / name)
    assert (content.values == codes.values).all() and (content.levels == codes.levels).all()
    assert not content.nominal.any() and not content.notes


def test_labels_are_kept_in_the_order_of_their_codes():
    words = ("never", "rarely", "sometimes", "often", "always")
    assert table(CASES / "likert.dta").labels == table(CASES / "likert.dta", categorical="x").labels == {"x": words}
    assert table(CASES / "shared-label.dta").labels == {"job": ("a", "other (2)", "other (3)")}
    assert set(column(CASES / "likert.dta", "x", continuous="x")) == {1, 2, 3, 4, 5}


@pytest.mark.parametrize("ending", ["dta", "sav"])
def test_labels_tell_regions_from_ages_and_mark_missing_cells(tmp_path, ending):
    frame = pd.DataFrame({"age": [*range(20, 39), -1], "region": range(20, 0, -1)}, dtype="int16")
    labels = {"age": {-1: "refused", -2: "no answer"}, "region": {v: f"r{v}" for v in range(1, 21)}}
    path = with_labels(frame, labels, tmp_path / f"d.{ending}")
    assert table(path).levels.tolist() == [0, 20] and table(path).labels["region"][:2] == ("r1", "r2")
    assert table(path).notes[-1].endswith('--missing="refused".')
    for mark in ("refused", -1):
        np.testing.assert_equal(column(path, "age", missing=mark), [*range(20, 39), np.nan])
        assert not table(path, missing=mark).notes


def test_what_spss_declares_missing_is(tmp_path):
    frame = pd.DataFrame({"a": [1, 2, 8, 9], "b": ["x", "", "y", "x"]})
    pyreadstat.write_sav(frame, tmp_path / "d.sav", missing_ranges={"a": [{"lo": 8, "hi": 9}]})
    np.testing.assert_equal(table(tmp_path / "d.sav").values, [[1, 2, np.nan, np.nan], [0, np.nan, 1, 0]])


def test_r_s_factors_and_several_frames(tmp_path):
    frame = pd.DataFrame({"arm": pd.Categorical(["new", "old", None], ["old", "new"]), "y": [0.5, np.nan, 2]})
    rdata.write_rda(tmp_path / "d.rda", {"trial": frame, "seed": 1}, compression=None)
    # rdata writes a factor's missing cell as 0, where R writes its least integer.
    written, as_in_r = (np.array([2, 1, code], ">i4").tobytes() for code in (0, -(2**31)))
    (tmp_path / "d.rda").write_bytes((tmp_path / "d.rda").read_bytes().replace(written, as_in_r))
    np.testing.assert_equal(table(tmp_path / "d.rda").values, [[1, 0, np.nan], [0.5, np.nan, 2]])
    rdata.write_rda(tmp_path / "d.RData", {"trial": frame, "pilot": frame[:2]})
    assert "--sheet" in refusal("learn", tmp_path / "d.RData")
    assert table(tmp_path / "d.RData", sheet="pilot").rows == 2
    rdata.write_rds(tmp_path / "d.rds", np.eye(3))
    assert "as.data.frame" in refusal("learn", tmp_path / "d.rds")


@pytest.mark.parametrize("ordered", [False, True])
def test_a_category_keeps_its_order(tmp_path, ordered):
    levels = pd.Categorical(["mid", "low", "high"] * 8, ["none", "low", "mid", "high"], ordered)
    frame = pd.DataFrame({"a": levels, "b": NOISE})
    frame.to_parquet(tmp_path / "d.parquet")
    for content in (table(frame, missing=0), table(tmp_path / "d.parquet")):
        assert content.labels == {"a": ("low", "mid", "high")} and content.values[0, :3].tolist() == [1, 0, 2]
        assert content.nominal[0] != ordered
    if ordered:
        assert column(frame, "a", continuous="a")[:3].tolist() == [2, 1, 3]


def test_levels_that_are_numbers_rise_by_value():
    frame = pd.DataFrame({"a": [10, 5] * 12, "b": ["10", "more", "5"] * 8})
    assert table(frame, categorical="a").labels == {"a": ("5", "10"), "b": ("5", "10", "more")}


def test_a_named_index_is_a_column():
    frame = pd.read_parquet(CASES / "index.parquet")
    for source in (CASES / "index.parquet", frame, frame.set_index("x", append=True), frame.assign(z=frame.index)):
        assert {frozenset(edge) for edge in cilogic.learn(source).graph.undirected} == {*map(frozenset, ("xz", "yz"))}
    assert cilogic.load(frame.rename_axis(None)).variables == ("x", "y")


def test_dots_are_missing_cells(write):
    assert table(CASES / "dots.csv").levels.tolist() == [0, 2]
    content = table(write("a,b\n1,.c\n.a,.h\n.,.c\n0,.h\n", "d.csv"))
    np.testing.assert_equal(content.values, [[1, np.nan, np.nan, 0], [0, 1, 0, 1]])


DAYS = 17_000 + np.arange(24) ** 2
DATES = pd.Series(pd.to_datetime(DAYS, unit="D"))


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%Y/%m/%d", "%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y", "%m/%d/%Y %H:%M", "%d%b%Y", "%B %d, %Y"]
)
def test_a_date_in_text_is_a_number(write, form):
    text = pd.DataFrame({"day": DATES.dt.strftime(form), "y": NOISE}).to_csv(index=False)
    assert column(write(text, "d.csv"), "day").tolist() == DAYS.tolist()


def test_a_stored_date_is_a_number(tmp_path):
    frame = pd.DataFrame({"day": DATES.mask(DAYS == 17_004), "y": NOISE})
    frame.to_excel(tmp_path / "d.xlsx", index=False)
    zoned = frame.assign(day=frame.day.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"))
    spans = frame.assign(day=frame.day - pd.Timestamp(0))
    for source in (frame, zoned, spans, frame.assign(day=frame.day.dt.date), tmp_path / "d.xlsx"):
        np.testing.assert_equal(column(source, "day"), np.where(DAYS == 17_004, np.nan, DAYS))
        assert not table(source).levels.any()


def test_dates_are_never_guessed(write):
    frame = pd.DataFrame({"day": [f"{month}/2/2020" for month in range(1, 13)] * 2, "y": NOISE})
    assert table(frame).nominal[0] and "more than one reading" in table(frame).notes[0]
    assert table(frame.assign(day=["4711-10", "4711-11", "4712-01"] * 8)).nominal[0]
    assert table(frame.assign(day=["1/1/2021", "31/12/2020"] * 12)).labels == {"day": ("31/12/2020", "1/1/2021")}
    text = frame.assign(day=[*DATES[1:].astype(str), "today"]).to_csv(index=False)
    assert "row 25: column 'day' holds dates, but this cell is 'today'" in refusal("learn", write(text, "d.csv"))
