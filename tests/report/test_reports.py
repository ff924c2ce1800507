"""The HTML reports, as a browser sees them."""

import base64
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import networkx as nx
import pytest

import cilogic
from cilogic.commands.budget.page import budget_page
from cilogic.commands.learn.page import learn_page
from cilogic.commands.learn.result import Bootstrap, EdgeShares
from cilogic.report.pictures.scenes import MOST_VARIABLES
from cilogic.report.records import NamedFact
from conftest import CASES, ROOT, run

RAN = "document.documentElement.id=1"
NAMES = ["<script>", f"<img src=x onerror={RAN}>", "a,b", f"</pre><script>{RAN}</script>"]
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(source)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.elements if attribute in attributes]


@pytest.fixture
def browse(tmp_path):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not on PATH")
    sandbox = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []

    def browse(path):
        command = [chromium, *FLAGS, *sandbox, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", path.as_uri()]
        return Page(subprocess.run(command, capture_output=True, check=True, encoding="utf-8", timeout=120).stdout)

    return browse


@pytest.fixture
def model(write):
    a, b, c, d = map(json.dumps, NAMES)
    return write(f"variables {a}, {b}, {c}, {d}\ngraph {a} -> {c}, {b} -> {c}, {c} -> {d}\n")


@pytest.mark.parametrize("command", ["learn", "check", "budget"])
def test_names_arrive_as_text_and_nothing_runs_or_is_fetched(command, model, write, tmp_path, browse):
    a, b, c, d = map(json.dumps, NAMES)
    rows = [
        f"{i % 2},{i // 2 % 2},{i % 2 + i // 2 % 2 + (i % 7 == 0)},{int(i % 4 == 3 or i % 5 == 0)}" for i in range(560)
    ]
    data = write("\n".join([f"{a},{b},{c},{d}", *rows]), "a&b.csv")
    knowledge = write(f"{a} _||_ {b}\n{a} _||_ {d} | {c}\n", "knowledge.ci")
    inputs = {"learn": [data], "check": [model], "budget": [data, "--knowledge", knowledge]}[command]
    report = tmp_path / "report.html"
    outcome = run(command, *inputs, "--report", report)
    assert outcome.exit_code == 0, outcome.stderr
    # The policy would hide a failure to escape, so the browser gets the page without it.
    source, policies = re.subn(r"<meta http-equiv[^>]*default-src 'none'[^>]*>", "", report.read_text("utf-8"))
    assert policies == 1
    page = browse(write(source, "unguarded.html"))

    assert [name for name in NAMES if json.dumps(name) not in page.text] == []
    assert page.elements[0] == ("html", {"lang": "en"})
    assert not {tag for tag, _ in page.elements} & {"script", "link", "iframe", "object", "embed", "base"}
    assert not [key for _, attributes in page.elements for key in attributes if key.startswith("on")]
    assert all(target.startswith("#") and target[1:] in page.values("id") for target in page.values("href"))
    assert not re.search(r"url\(|@import", source)
    (image,) = page.values("src")
    kind, _, content = image.partition(",")
    assert kind == "data:image/svg+xml;base64"
    drawing = ElementTree.fromstring(base64.b64decode(content))
    assert not [element for element in drawing.iter() if element.tag.endswith(("script", "img"))]
    sections = page.values("id")
    assert "picture" in sections[:2] and sections[-2:] == ["warnings", "command"]
    assert command in page.text.rpartition("The command that made this")[2]


def test_a_dropped_label_is_marked_at_both_its_edges():
    result = cilogic.learn(CASES / "clashing-colliders.csv", repair=True)
    page = Page(learn_page(result, "cilogic learn"))
    assert page.values("id") == ["picture", "fit", "evidence", "conflict", "repair", "warnings", "command"]
    assert page.text.count("dropped by the repair") == 2 * len(result.repair.dropped) > 0


def test_an_edge_shows_its_weakest_fact_and_its_shares():
    shares = (EdgeShares(("C", "A"), 0.9, forward=0.1, backward=0.75), EdgeShares(("A", "B"), 0.3, 0.2, 0))
    result = replace(
        cilogic.learn(nx.DiGraph([("A", "C"), ("B", "C")])),
        bootstrap=Bootstrap(resamples=20, seed=3, edges=shares),
        warnings=("<b> is constant.",),
    )
    weakest = NamedFact(("A", "C"), ("B",), independent=False, p=0.004, origin="data")
    text = Page(learn_page(result, "cilogic learn", [weakest])).text
    assert "A → C Weakest: A not ⊥ C | B (p = 0.004) Resamples: the edge in 90%; C → A in 10%; A → C in 75%" in text
    assert "B → C Resamples: the edge in 0%" in text
    assert "a quarter of the resamples or more: the edge in 30%; A → B in 20%; B → A in 0%" in text
    assert "Warnings <b> is constant." in text


def test_an_ambiguous_result_shows_both_dags():
    assert "rivals" in Page(learn_page(cilogic.learn(ROOT / "examples" / "ambiguous.ci"), "")).values("id")


def test_a_graph_too_large_to_draw_keeps_every_edge():
    chain = nx.DiGraph((f"X{i}", f"X{i + 1}") for i in range(MOST_VARIABLES))
    page = Page(learn_page(cilogic.learn(chain), "cilogic learn"))
    assert page.values("src") == []
    assert "The picture is left out" in page.text
    assert page.values("class").count("edge") == MOST_VARIABLES


def test_a_budget_past_the_largest_float_is_charted():
    result = cilogic.budget(variables=1200, levels=2)
    assert result.guaranteed.samples is None
    (description,) = Page(budget_page(result, "cilogic budget")).values("alt")
    assert f"×10^{int(result.guaranteed.log10_samples)} rows" in description
