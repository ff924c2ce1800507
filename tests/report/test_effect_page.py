"""The report and the picture of `effect`."""

import base64
import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import cilogic
from cilogic.commands.effect import picture

CONFOUNDED = "graph x <- z -> y, x -> y"


class Report(HTMLParser):
    """A page's tags, and by the id of each part its text and the lettering of its picture."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.addresses, self.text, self.drawn, self.part = set(), [], {}, {}, "head"
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.add(tag)
        self.part = "header" if tag == "header" else attributes.get("id", self.part)
        self.addresses += [attributes[name] for name in ("src", "href") if name in attributes]
        if tag == "img":
            svg = ElementTree.fromstring(base64.b64decode(attributes["src"].partition(",")[2]))
            self.tags |= {element.tag.rpartition("}")[2] for element in svg.iter()}
            self.drawn[self.part] = [text.text for text in svg.findall(".//{*}text")]

    def handle_data(self, data):
        self.text[self.part] = " ".join(f"{self.text.get(self.part, '')} {data}".split())


@pytest.fixture
def report(tmp_path):
    def report(source, graph=None, cause="x", outcome="y", **options):
        source = cilogic.parse(source) if isinstance(source, str) else source
        path, graph = tmp_path / "page.html", graph and cilogic.parse(graph)
        result = cilogic.effect(source, graph=graph, cause=cause, outcome=outcome, report=path, **options)
        return result, Report(path.read_text(encoding="utf-8"))

    return report


@pytest.fixture
def scene(monkeypatch, tmp_path):
    def scene(source, **options):
        scenes = []
        monkeypatch.setattr(picture, "scene_picture", lambda scene, kind: scenes.append(scene) or b"")
        source = cilogic.parse(source) if isinstance(source, str) else source
        cilogic.effect(source, cause="x", outcome="y", plot=tmp_path / "graph.svg", **options)
        return scenes[0]

    return scene


def confounded(rows=400):
    rng = np.random.default_rng(0)
    z = rng.normal(size=rows)
    x = (z / 2 + rng.logistic(size=rows) > 0).astype(int)
    return pd.DataFrame({"x": x, "y": 2 * x + z + rng.normal(size=rows), "z": z})


def behind_a_hidden_cause():
    hidden, z, *noise = np.random.default_rng(0).normal(size=(5, 400))
    x = z + hidden + noise[0]
    m = x + noise[1]
    return pd.DataFrame({"z": z, "x": x, "m": m, "y": m + hidden + noise[2]})


@pytest.mark.parametrize(
    ("model", "status", "said"),
    [
        (CONFOUNDED, "identified", "adjusting for z identifies the effect"),
        ("graph x -> m -> y, x <-> y", "identified", "the front door through m"),
        ("graph w -> z -> x -> y, w <-> x, w <-> y", "identified", "Shpitser and Pearl (2006): P(y | do(x)) ="),
        ("graph z -> x -> y, x <-> y", "instrument", "rests on z as an instrument"),
        ("graph x -> y, x <-> y", "unidentified", "not identifiable by any formula"),
        ("graph y -> x", "zero", "no directed path leads from x to y"),
        ("graph z -- x -- y", "ambiguous", "The graphs that fit disagree"),
    ],
)
def test_a_page_with_no_numbers_claims_none(report, model, status, said):
    result, page = report(model)
    assert result.status == status
    assert said in page.text["methods"]
    assert not any(word in page.text["methods"] for word in ("estimated", "computed", "rows", "interval", "None"))
    assert list(page.drawn) == ["picture"]


def test_a_page_where_no_graph_fits_has_no_methods(report):
    cycle = "variables x, y, a, b\nx ⊥ a | y, b\ny ⊥ b | x, a\n"
    result, page = report(cilogic.parse(cycle), algorithm="melons")
    assert result.status == "conflict"
    assert "No graph fits" in page.text["header"]
    assert "methods" not in page.text


def test_a_page_that_was_cut_short_says_so(report):
    result, page = report(confounded(), time_limit=1e-9)
    assert not result.complete
    assert "Cut short" in page.text["header"]


def test_balance_and_overlap_are_those_of_the_rows(report):
    data = confounded()
    result, page = report(data, CONFOUNDED)
    treated, untreated = data.z[data.x == 1], data.z[data.x == 0]
    difference = (treated.mean() - untreated.mean()) / np.sqrt((treated.var() + untreated.var()) / 2)
    assert f"was {difference:.2f} before weighting" in page.text["methods"]
    assert f"z {difference:.2f} " in page.text["balance"]
    assert "z" in page.drawn["balance"]
    assert {f"x is 1 ({len(treated)} rows)", f"x is 0 ({len(untreated)} rows)"} <= set(page.drawn["overlap"])
    assert f"{result.robustness:.0%}" in page.text["robustness"]
    assert "the model of y or that of x" in page.text["methods"]
    assert not any(word in page.text["methods"] for word in ("learnt", "left out", "imputed", "the treated"))


def test_the_paragraph_says_whom_the_effect_is_for(report):
    data = confounded().assign(z=np.repeat(["adult", "child"], [100, 300]))
    data.loc[100:, "x"] = 0
    _, page = report(data, CONFOUNDED)
    assert "75% of the rows had no counterpart" in page.text["methods"]
    assert "75% of the rows" in page.text["overlap"]
    _, page = report(data, CONFOUNDED, among="treated")
    assert "the average over the treated" in page.text["methods"]
    assert "75%" not in page.text["methods"]


def test_each_contrast_is_in_the_header_the_chart_and_the_paragraph(report):
    data = pd.DataFrame(
        {"x": np.repeat(["a", "b", "c"], 20), "y": np.repeat([0, 3, 7], 20) + np.tile(np.linspace(-1, 1, 20), 3)}
    )
    _, page = report(data, "graph x -> y")
    assert "b 3 (95% interval" in page.text["header"]
    assert {"b", "c"} <= set(page.drawn["estimate"])
    assert "for b and 7 (95% interval" in page.text["methods"]


@pytest.mark.parametrize(
    ("graph", "assumed", "not_assumed"),
    [
        ("graph z -> x -> y, x <-> y", "linear and the same for all", "only through m"),
        ("graph x -> m -> y, x <-> y", "x affects y only through m", "linear and the same for all"),
    ],
)
def test_the_assumptions_are_those_of_the_method(report, graph, assumed, not_assumed):
    _, page = report(behind_a_hidden_cause(), graph)
    assert assumed in page.text["methods"]
    assert "from 400 rows" in page.text["methods"]
    assert not any(words in page.text["methods"] for words in (not_assumed, "no confounding"))
    assert list(page.drawn) == ["picture", "estimate"]


def test_the_paragraph_counts_the_rows_that_an_instrument_could_not_use(report):
    data = behind_a_hidden_cause()
    data.loc[:29, "z"] = np.nan
    _, page = report(data, "graph z -> x -> y, x <-> y")
    assert "from 370 rows. We left out 30 rows with missing cells" in page.text["methods"]


def test_the_paragraph_says_whether_the_interval_allows_for_learning(report):
    _, page = report(confounded(), knowledge="tiers z < x < y")
    assert "and background knowledge" in page.text["methods"]
    assert "Pooled over the graphs" in page.text["methods"]
    assert "does not allow" not in page.text["methods"]
    _, page = report(confounded(), knowledge="tiers z < x < y", draws=0)
    assert "does not allow for the graph having been learnt" in page.text["methods"]


def test_names_stay_text_and_nothing_is_fetched(report):
    names = {"x": "<script>a</script>", "y": "$\\b$ {{ 1 }}", "z": "</p><iframe src=c>"}
    x, y, z = map(json.dumps, names.values())
    data = confounded().replace({"x": {0: "<b>", 1: "<i>"}}).rename(columns=names)
    _, page = report(data, f"graph {x} <- {z} -> {y}, {x} -> {y}", names["x"], names["y"])
    assert not page.tags & {"script", "iframe", "b", "i"}
    assert all(address.startswith(("data:image/svg+xml", "#")) for address in page.addresses)
    assert set(names.values()) <= set(page.drawn["picture"])
    assert names["z"] in page.drawn["balance"]
    assert names["z"] in page.text["methods"]


@pytest.mark.parametrize(
    ("model", "parts"),
    [
        (CONFOUNDED, {"z": "adjusted for"}),
        ("graph x -> m -> y, x <-> y", {"m": "mediator of the front door"}),
        ("graph z -> x -> y, x <-> y, z <- w -> y", {"z": "instrument", "w": "adjusted for"}),
    ],
)
def test_the_picture_marks_what_the_answer_rests_on(scene, model, parts):
    fills = scene(model).fills
    assert {name: fill.meaning for name, fill in fills.items()} == {"x": "cause", "y": "outcome", **parts}


def test_a_learnt_graph_has_lines_until_tiers_make_them_firm_arrows(scene):
    data = behind_a_hidden_cause()[["z", "x", "m"]].rename(columns={"m": "y"})
    assert [edge.stroke.meaning for edge in scene(data).edges] == ["firm edge, direction in doubt"] * 2
    ordered = scene(data, knowledge="tiers z < x < y")
    assert {(edge.pair, edge.stroke.meaning) for edge in ordered.edges} == {
        (pair, "firm arrow: 90% or more") for pair in [("z", "x"), ("x", "y")]
    }
    assert list(ordered.arrangement.bands.values()) == [("z",), ("x",), ("y",)]


def test_a_drawn_graph_follows_tiers_that_come_apart_from_it(scene):
    bands = scene(confounded(), graph=cilogic.parse(CONFOUNDED), knowledge="tiers z < x < y").arrangement.bands
    assert list(bands.values()) == [("z",), ("x",), ("y",)]
