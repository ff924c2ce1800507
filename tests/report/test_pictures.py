"""Pictures: their geometry as matplotlib renders it, their marks, and their three formats."""

import random
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import font_manager, get_data_path
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import cilogic
from cilogic.commands.check.picture import check_picture, check_scene
from cilogic.commands.learn.picture import learn_picture, learn_scene
from cilogic.commands.learn.result import Bootstrap, Edges, EdgeShares
from cilogic.core.names import printable
from cilogic.report.pictures import lettering
from cilogic.report.pictures.drawing import ARROW, LINE, Edge, Scene, Shares, Stroke, paint
from cilogic.report.pictures.layout import laid_out
from cilogic.report.pictures.scenes import graph_scene, scene_picture

EXAMPLES = Path(__file__).parents[2] / "examples"
HOSTILE = ["<script>", "$x$", r"$\frac$", "a,b", '"q" & r', "bell\a\n\x1b", "降水量", "ภาษา", "]]>", "\ud800"]


@pytest.fixture(scope="module")
def garden():
    return cilogic.learn(EXAMPLES / "garden.csv")


def texts(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def random_scene(size, seed):
    """Return a graph that may have cycles, several components, long names and shares."""
    rng = random.Random(seed)
    names = [rng.choice(["x", "Wm", "höhe ", "降"]) * rng.choice([1, 1, 3, 20]) + str(at) for at in range(size)]
    pairs = rng.sample(list(combinations(names, 2)), rng.randint(size // 2, size * 3 // 2))
    shares = Shares(1, 0.995, 0.005) if seed % 2 else None
    edges = [
        Edge(pair[:: rng.choice([1, -1])], ARROW if rng.random() < 0.7 else LINE, Stroke("edge"), shares=shares)
        for pair in pairs
    ]
    return Scene(names, edges, notes=["A note. " * 20])


def along(route):
    t = np.linspace(0, 1, 40)[:, None]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return np.vstack([weights @ np.array(route[at : at + 4]) for at in range(0, len(route) - 1, 3)])


def inside(points, box, slack):
    return (np.abs(np.array(points) - (box.x, box.y)) < (box.width / 2 + slack, box.height / 2 + slack)).all(axis=1)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("size", [4, 11, 37])
def test_no_label_overlaps_and_no_edge_runs_through_a_box(size, seed):
    scene, figure = random_scene(size, seed), Figure(dpi=72)
    layout = paint(figure, scene, "png")
    renderer = FigureCanvasAgg(figure).get_renderer()
    extents = [text.get_window_extent(renderer).padded(-0.5) for text in figure.texts]
    assert not any(a.overlaps(b) for a, b in combinations(extents, 2))
    assert all(figure.bbox.contains(*corner) for extent in extents for corner in extent.corners())

    boxes = layout.nodes | layout.labels
    corners = [[(x, figure.bbox.height - y) for x, y in extent.corners()] for extent in extents]
    for box in boxes.values():
        touching = [points for points in corners if inside([np.mean(points, axis=0)], box, 0).all()]
        assert touching
        assert all(inside(points, box, 0).all() for points in touching)
    for a, b in combinations(boxes.values(), 2):
        assert abs(a.x - b.x) > (a.width + b.width) / 2 or abs(a.y - b.y) > (a.height + b.height) / 2

    assert set(layout.nodes) == set(scene.variables)
    for edge in scene.edges:
        points = along(layout.routes[edge.pair])
        assert inside(points[:1], boxes[edge.pair[0]], 0.01).all()
        assert inside(points[-1:], boxes[edge.pair[1]], 0.01).all()
        for key, box in boxes.items():
            assert key == edge.pair or not inside(points, box, -0.01 if key in edge.pair else 3).any()


def test_a_tree_has_its_arrows_down_and_no_crossing():
    arrows = [(str(child // 2), str(child)) for child in range(2, 16)]
    random.Random(0).shuffle(arrows)
    nodes = laid_out({name: (30, 20) for arrow in arrows for name in arrow}, arrows, [], {}).nodes
    assert all(nodes[a].y < nodes[b].y for a, b in arrows)
    for (a, b), (c, d) in combinations(arrows, 2):
        assert nodes[a].y != nodes[c].y or (nodes[a].x - nodes[c].x) * (nodes[b].x - nodes[d].x) >= 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("kind", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_each_format_takes_any_name_quietly_and_repeatably(kind, start, caplog):
    graph = cilogic.Graph([(HOSTILE[0], name) for name in HOSTILE[1:]], [HOSTILE[1:3]])
    drawn = scene_picture(graph_scene(graph), kind)
    assert drawn.startswith(start)
    assert drawn == scene_picture(graph_scene(graph), kind)
    assert not caplog.records
    if kind == "svg":
        assert set(texts(drawn)) == {*map(printable, HOSTILE), "causes", "undirected edge"}


def test_the_repair_and_the_conflict_are_marked(garden):
    scene = learn_scene(garden)
    assert {e.pair for e in scene.edges if e.stroke.dashes} == {("rain", "soil"), ("soil", "growth")}
    assert {e.pair for e in scene.edges if e.highlighted} == {("rain", "soil"), ("soil", "growth"), ("sun", "growth")}
    shown = set(texts(learn_picture(garden, "svg")))
    assert {"forced arrow", "undirected edge", "touched by the repair", "in the minimal conflict"} <= shown
    assert "possible edge" not in shown


def test_with_no_graph_the_skeleton_is_drawn(garden):
    scene = learn_scene(replace(garden, graph=None, repair=None))
    assert tuple(edge.pair for edge in scene.edges if not edge.directed) == garden.skeleton


def test_possible_edges_are_marked(garden):
    scene = learn_scene(replace(garden, edges=Edges(certain=(), possible=(("puddles", "rain"),), impossible=())))
    assert [edge.pair for edge in scene.edges if edge.stroke.meaning == "possible edge"] == [("puddles", "rain")]


def test_shares_follow_the_arrow_and_not_the_pair(garden):
    edges = (EdgeShares(("growth", "soil"), edge=0.9, forward=0.1, backward=0.7),)
    shown = texts(learn_picture(replace(garden, bootstrap=Bootstrap(10, 0, edges)), "svg"))
    assert {"90%", "↓70% ↑10%"} <= set(shown)


def test_check_names_the_first_failure_and_marks_its_witness():
    result = cilogic.check(EXAMPLES / "sem1.ci")
    meanings = {name: fill.meaning for name, fill in check_scene(result).fills.items()}
    assert meanings["X1"] == meanings["X2"] == "witness against faithful" != meanings["X3"]
    shown = texts(check_picture(replace(result, dag=None), "svg"))
    assert set(result.variables) <= set(shown)
    assert "arrow of the true graph" not in shown


def test_too_many_edges_are_counted_and_no_edges_are_no_error():
    nodes = tuple(map(str, range(40)))
    dense = cilogic.Graph((), tuple(combinations(nodes, 2)))
    assert any("780 edges are not drawn" in text for text in texts(dense._repr_svg_()))
    assert texts(cilogic.Graph()._repr_svg_()) == []


def test_a_font_is_used_though_it_is_new_and_has_no_regular_weight(monkeypatch, caplog):
    """A bold font of matplotlib's own stands in for WenQuanYi Zen Hei, whose only weight is 500."""
    path = str(Path(get_data_path(), "fonts", "ttf", "STIXGeneralBol.ttf"))
    known = [font for font in font_manager.fontManager.ttflist if font.name == "DejaVu Sans"]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", known)
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [path])
    monkeypatch.setattr(lettering, "FAMILIES", ("DejaVu Sans", "STIXGeneral"))
    for name in ("families", "_advance"):
        monkeypatch.setattr(lettering, name, cache(getattr(lettering, name).__wrapped__))
    bold_a = "\N{MATHEMATICAL BOLD CAPITAL A}"
    assert lettering.lines_of(bold_a, "png", 20) == [bold_a]
    assert not caplog.records
