"""Counts, lists of arrows and row numbers, and the ordinary tables that resemble them."""

import numpy as np
import pandas as pd
import pytest

import cilogic
from conftest import CASES, refusal, run_json

COUNTS = pd.read_csv(CASES / "counts.csv")
EXPANDED = COUNTS.loc[COUNTS.index.repeat(COUNTS.Freq)].drop(columns="Freq")
CHAIN = pd.read_csv(CASES / "chain.csv")


def p_values(source, **options):
    return {(fact.pair, fact.given): fact.p for fact in cilogic.facts(source, **options).facts}


def test_counts_are_their_cases():
    result = run_json("learn", CASES / "counts.csv")
    assert result["variables"] == ["size", "method", "cured"] and len(result["skeleton"]) == 3
    assert cilogic.load(COUNTS).content.rows == 1600
    assert p_values(COUNTS) == p_values(COUNTS.rename(columns={"Freq": "w"}), counts="w") == p_values(EXPANDED)
    assert p_values(COUNTS, columns="size,cured") == p_values(EXPANDED, columns="size,cured")
    assert p_values(COUNTS.assign(rownames=range(1, 9))) == p_values(EXPANDED)


def test_a_row_of_no_cases_adds_no_level():
    frame = pd.concat([COUNTS, pd.DataFrame([["huge", 1, 1, 0]], columns=COUNTS.columns)])
    assert p_values(frame, counts="Freq") == p_values(EXPANDED)


def test_a_graph_is_tested_on_the_cases():
    graph = cilogic.parse("graph size -> method, size -> cured, method -> cured")
    on_counts, on_cases = (
        cilogic.effect(one, graph=graph, cause="method", outcome="cured") for one in (COUNTS, EXPANDED)
    )
    assert on_counts.effects == on_cases.effects


@pytest.mark.parametrize(
    "frame",
    [
        EXPANDED.value_counts().to_frame(),
        COUNTS.rename(columns={"Freq": "n"})[1:],
        COUNTS.assign(Percent=COUNTS.Freq / 16),
        pd.DataFrame(np.random.default_rng(0).integers(2, size=(30, 16))).assign(Freq=range(2, 62, 2)),
    ],
)
def test_likely_counts_name_the_option(frame):
    with pytest.raises(cilogic.InputError, match=r"counts=.*continuous="):
        cilogic.load(frame)
    assert cilogic.load(frame, continuous=frame.columns.intersection(["count", "n", "Freq"])).content.rows == len(frame)


def test_a_full_cross_with_any_other_name_gets_a_note():
    content = cilogic.load(COUNTS.rename(columns={"Freq": "patients"})).content
    assert content.rows == 8 and "--counts patients" in content.notes[0]


def test_counts_that_lost_a_column_get_a_note():
    content = cilogic.load(COUNTS.drop(columns="size")).content
    assert content.rows == 8 and "--counts Freq" in content.notes[0]


@pytest.mark.parametrize(("name", "mean"), [("Freq", 2), ("count", 20), ("n", 20)])
def test_cases_are_not_counts(name, mean):
    rng = np.random.default_rng(0)
    for frame in (CHAIN, pd.DataFrame(rng.integers(3, size=(60, 3))), pd.concat([COUNTS.iloc[:, :3]] * 2)):
        content = cilogic.load(frame.assign(**{name: rng.poisson(mean, len(frame))})).content
        assert content.rows == len(frame) and not content.notes


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("b,1,-3", "row 5: the count in 'w' is '-3'"),
        ("b,1,2.5", "row 5: the count in 'w' is '2.5'"),
        ("b,1,", "row 5: the count in 'w' is empty"),
        ("b,1,few", "row 5: the count in 'w' is 'few'"),
        ("b,1,1e30", "the limit of 50,000,000 cells"),
        ("Sum,0,8\nSum,1,4", "row 5: 'Sum' in 'x' adds up"),
    ],
)
def test_bad_counts(write, row, message):
    assert message in refusal("learn", write(f"x,y,w\na,0,3\na,1,4\nb,0,5\n{row}\n", "d.csv"), "--counts", "w")


def test_a_list_of_arrows_is_a_graph(write):
    arrows = {tuple(arrow) for arrow in ("AB", "BC", "AD", "DC", "CE", "EF")}
    frame = pd.read_csv(CASES / "arcs.csv")
    swapped = frame.set_axis(["Source", "Target"], axis="columns").iloc[:, ::-1]
    for source in (CASES / "arcs.csv", write(frame.to_csv(), "d.csv"), swapped):
        assert set(cilogic.load(source).graph.directed) == arrows
    for more in ({"strength": np.linspace(0, 1, 6)}, {"note": "seen"}):
        with pytest.raises(cilogic.InputError, match="list of arrows"):
            cilogic.load(frame.assign(**more))
    with pytest.raises(cilogic.InputError, match="`from,to`"):
        cilogic.load(frame.set_axis(["V1", "V2"], axis="columns"))
    assert "row 3: this arrow lacks an end" in refusal("learn", write("from,to\nA,B\nB,\n", "d.csv"))


@pytest.mark.parametrize(
    "text",
    [
        "from,to\nA,B\nB,C\nA,B\n",
        "from,to,fare\nA,B,1.5\nB,C,2\nA,C,3\n",
        "parent,child\n170,172\n165,168\n180,175\n",
        "cause,effect\nno,no\nno,yes\nyes,no\nyes,yes\n",
        "source,target\n0.5,1\n1.5,0\n2.5,1\n",
    ],
)
def test_cases_are_not_arrows(write, text):
    assert cilogic.load(write(text, "d.csv")).graph is None


@pytest.mark.parametrize("counter", [{"k": range(60)}, {"k": range(1, 61)}, {"patient_id": range(160, 100, -1)}])
def test_a_column_that_counts_the_rows_is_no_variable(counter):
    frame, (name,) = CHAIN.assign(**counter), counter
    result = cilogic.learn(frame)
    assert result.variables == tuple(CHAIN) and f"only count the rows: {name}." in " ".join(result.warnings)
    kept = cilogic.learn(frame, columns=list(frame))
    assert kept.variables == tuple(frame) and "count the rows" not in " ".join(kept.warnings)
    assert cilogic.validate(frame, graph=cilogic.parse(f"graph {name} -> rain")).variables == (name, "rain")


def test_years_and_ranks_are_variables():
    for frame in (CHAIN.assign(year=range(1960, 2020)), CHAIN.rank(method="first")):
        assert cilogic.load(frame).variables == tuple(frame)
