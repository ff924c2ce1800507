"""`validate` from end to end: its inputs, its cautions, its limits and its files."""

import numpy as np
import pandas as pd
import pytest

import cilogic
from conftest import CASES, ROOT, refusal, run, run_json
from validation_cases import model, text

GARDEN = ROOT / "examples" / "garden.csv"
WRONG = "graph rain -> soil <- sprinkler, soil -> growth -> harvest <- sun, rain -> puddles"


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


def test_a_curve_is_named_in_the_first_lines():
    result = cilogic.validate(CASES / "u-shape.csv", graph=cilogic.parse("graph dose, harm"))
    assert text(result).startswith("Linear tests do not reject") and "not linear, between dose and harm" in text(result)


@pytest.mark.parametrize("graph", ["rain -- soil -- sprinkler", "rain o-o soil o-o sprinkler"])
def test_a_class_is_tested_by_a_member(graph):
    result = cilogic.validate(GARDEN, graph=cilogic.parse(f"graph {graph}"))
    assert [(test.pair, test.given) for test in result.failed] == [(("rain", "sprinkler"), ("soil",))]
    assert len(result.member) == 2 and "one member of the class" in text(result)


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
