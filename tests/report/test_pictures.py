"""Pictures: their geometry as matplotlib renders it, their marks, and their three formats."""

import random
import re
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import font_manager, get_data_path
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.transforms import Bbox

import cilogic
from cilogic.commands.check.picture import check_picture, check_scene
from cilogic.commands.learn.picture import learn_picture, learn_scene, plain_scene
from cilogic.commands.learn.result import Bootstrap, EdgeProbability, Edges, EdgeShares
from cilogic.core.names import printable
from cilogic.report.pictures import lettering
from cilogic.report.pictures.arrangement import Arrangement
from cilogic.report.pictures.drawing import ARROW, LINE, Edge, Scene, Shares, Stroke, paint
from cilogic.report.pictures.layout.whole import laid_out
from cilogic.report.pictures.scenes import graph_scene, scene_picture

EXAMPLES = Path(__file__).parents[2] / "examples"
HOSTILE = ["<script>", "$x$", r"$\frac$", "a,b", '"q" & r', "bell\a\n\x1b", "降水量", "ภาษา", "]]>", "\ud800"]


@pytest.fixture(scope="module")
def garden():
    return cilogic.learn(EXAMPLES / "garden.csv", algorithm="melons")


def texts(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def random_scene(size, seed, arranged):
    """Return a graph that may have cycles, several components, long names and labels, and variables left unarranged."""
    rng = random.Random(f"{size} {seed} {arranged}")
    names = [rng.choice(["x", "Wm", "höhe ", "降"]) * rng.choice([1, 1, 3, 20]) + str(at) for at in range(size)]
    edges = []
    for pair in rng.sample(list(combinations(names, 2)), rng.randint(size // 2, size * 3 // 2)):
        edge = Edge(pair[:: rng.choice([1, -1])], ARROW if rng.random() < 0.6 else LINE, Stroke("edge"))
        if seed % 2:
            edges.append(replace(edge, shares=Shares(1, 0.995, 0.005)))
        else:
            edges.append(replace(edge, sign=rng.choice(["", "−"]), lean="" if edge.directed else "70%"))
    most = rng.sample(names, size - size // 4)
    arrangements = {
        "freely": Arrangement(),
        "in tiers": Arrangement({f"Tier {at}": most[at::3] for at in range(3)}),
        # On a coarse grid, some share a line and some a point.
        "by position": Arrangement(positions={name: (rng.randrange(6), rng.randrange(6)) for name in most}),
    }
    return Scene(names, edges, notes=["A note. " * 20], arrangement=arrangements[arranged])


class Rendered:
    """What matplotlib holds once a scene is painted, in points from the bottom left."""

    def __init__(self, scene):
        self.figure = figure = Figure(dpi=72)
        self.layout = paint(figure, scene, "png")
        renderer = FigureCanvasAgg(figure).get_renderer()
        self.texts = [(text.get_text(), text.get_window_extent(renderer).padded(-0.5)) for text in figure.texts]
        boxes = [patch for patch in figure.artists if isinstance(patch, FancyBboxPatch)]
        self.bands = [box.get_extents() for box in boxes if not box.get_linewidth()]
        nodes = [box.get_extents() for box in boxes if box.get_linewidth()]
        self.nodes = dict(zip(self.layout.nodes, nodes, strict=False))
        self.lines = [points_on(patch) for patch in figure.artists if isinstance(patch, PathPatch)]
        self.marks = [patch.get_extents() for patch in figure.artists if type(patch) not in (PathPatch, FancyBboxPatch)]


def points_on(patch):
    curves = patch.get_transform().transform_path(patch.get_path()).iter_bezier()
    steps = ((curve, 2 + int(np.abs(np.diff(curve.control_points, axis=0)).sum())) for curve, _ in curves)
    return np.vstack([curve(np.linspace(0, 1, count)) for curve, count in steps])


def distance(points, box):
    return np.hypot(*np.maximum(0, np.maximum(box.min - points, points - box.max)).T).min()


@pytest.mark.parametrize("arranged", ["freely", "in tiers", "by position"])
@pytest.mark.parametrize(("size", "seed"), [(4, 0), (4, 1), (8, 2), (8, 3), (11, 4), (11, 5), (24, 6)])
def test_no_label_breaks_a_line_or_covers_anything_and_no_edge_runs_through_a_box(size, seed, arranged):
    scene = random_scene(size, seed, arranged)
    drawn = Rendered(scene)
    extents = [extent for _, extent in drawn.texts]
    assert not any(a.overlaps(b) for a, b in combinations(extents, 2))
    assert not any(a.overlaps(b) for a, b in combinations(drawn.nodes.values(), 2))
    assert not any(extent.overlaps(mark) for extent in extents for mark in drawn.marks)
    lines = np.vstack(drawn.lines)
    assert min(distance(lines, extent) for extent in extents) > 1
    assert all(drawn.figure.bbox.contains(*corner) for corner in Bbox.union(extents).corners())
    assert drawn.figure.bbox.count_contains(lines) == len(lines)

    assert set(drawn.nodes) == set(scene.variables)
    for name, box in drawn.nodes.items():
        inside = [(text, extent) for text, extent in drawn.texts if extent.overlaps(box)]
        assert all(box.count_contains(extent.corners()) == 4 for _, extent in inside)
        assert "".join(text for text, _ in inside).replace(" ", "") == "".join(
            lettering.lines_of(name, "png", 999)
        ).replace(" ", "")

    for edge, points in zip(scene.edges, drawn.lines, strict=False):
        assert distance(points[:1], drawn.nodes[edge.pair[0]]) < 0.01
        assert distance(points[-1:], drawn.nodes[edge.pair[1]]) < 4.01  # It stops in the middle of its head.
        for name, box in drawn.nodes.items():
            assert distance(points, box.padded(-0.1)) > (0 if name in edge.pair else 3)
        if label := drawn.layout.labels.get(edge.pair):
            middle = (label.box.x, drawn.figure.bbox.height - label.box.y)
            assert min(drawn.lines, key=lambda line: np.hypot(*(line - middle).T).min()) is points
    labelled = [edge for edge in scene.edges if edge.shares or edge.sign or edge.lean]
    assert len(drawn.layout.labels) >= 0.7 * len(labelled)

    bands = scene.arrangement.bands.values()
    assert all(upper.y0 > lower.y1 for upper, lower in pairwise(drawn.bands))
    for band, names in zip(drawn.bands, bands, strict=True):
        assert {name for name, box in drawn.nodes.items() if box.overlaps(band)} == set(names)


def test_a_label_with_no_room_is_listed_below_or_counted():
    names = [f"v{at}" for at in range(7)]
    scene = Scene(
        names, [Edge(pair, LINE, Stroke("edge"), shares=Shares(1, 0.7, 0.3)) for pair in combinations(names, 2)]
    )
    shown = "\n".join(texts(scene_picture(scene, "svg")))
    listed, more = re.findall(r"v\d to v\d: 100%, ←30% →70%", shown), re.findall(r"no room for (\d+)", shown)
    assert listed
    assert shown.count("100%") + sum(map(int, more)) == 21


def places(path):
    """Return where each text of an SVG file stands."""
    found = ElementTree.parse(path).iterfind(".//{*}text")
    return {text.text: (float(text.get("x")), float(text.get("y"))) for text in found if text.get("x")}


@pytest.fixture
def chain(tmp_path):
    """A table from A → B → C, with D and E apart."""
    noise = np.random.default_rng(0).normal(size=(400, 5))
    noise[:, :3] = noise[:, :3].cumsum(axis=1)
    np.savetxt(tmp_path / "chain.csv", noise, delimiter=",", header="A,B,C,D,E", comments="")
    return tmp_path / "chain.csv"


def picture_by(command, table, drawn):
    plot = table.with_name("plot.svg")
    calls = {
        "draw": lambda: cilogic.draw(drawn, plot=plot),
        "validate": lambda: cilogic.validate(table, graph=drawn, plot=plot),
        "effect": lambda: cilogic.effect(table, graph=drawn, cause="A", outcome="C", plot=plot),
        "learnt effect": lambda: cilogic.effect(table, knowledge=drawn, cause="A", outcome="C", plot=plot),
        "learn": lambda: cilogic.learn(table, knowledge=drawn, plot=plot),
        "plain learn": lambda: cilogic.learn(table, knowledge=drawn, plot=plot, style="plain"),
    }
    calls[command]()
    return places(plot)


@pytest.mark.parametrize("command", ["draw", "validate", "effect", "learnt effect", "learn", "plain learn"])
def test_dagittys_positions_are_followed(command, chain):
    drawn = chain.with_name("drawn.dagitty")
    drawn.write_text('dag { A [pos="-1,2"]; B [pos="0,0"]; C [pos="3,1"]; D [pos="nan,1"]; A -> B -> C }')
    (ax, ay), (bx, by), (cx, cy) = map(picture_by(command, chain, drawn).get, "ABC")
    assert (cx - bx, ay - by) == pytest.approx((3 * (bx - ax), 2 * (cy - by)), abs=0.01)
    assert ax < bx
    assert by < ay


def test_dagittys_older_syntax_keeps_its_positions(tmp_path):
    (tmp_path / "old.dagitty").write_text("A E @0.5,-1\nB O @2,3\n\nA B\n")
    assert cilogic.draw(tmp_path / "old.dagitty").positions == {"A": (0.5, -1), "B": (2, 3)}


@pytest.mark.parametrize("command", ["draw", "validate", "effect", "learnt effect", "learn", "plain learn"])
def test_tiers_are_followed_even_by_variables_with_no_edge(command, chain):
    drawn = chain.with_name("drawn.ci")
    graph = "" if "learn" in command else "graph A -> B -> C\ngraph D\ngraph E\n"
    drawn.write_text(graph + "tiers E < A < C < D")
    found = picture_by(command, chain, drawn)
    assert sorted("ABCDE", key=lambda name: found[name][1]) == list("EABCD")


@pytest.mark.parametrize("plain", [False, True])
def test_only_firm_arrows_have_heads_and_lines_show_their_lean(plain, garden):
    chances = [
        ("rain", "soil", 0.02, 0.95),
        ("growth", "soil", 0.1, 0.897),
        ("growth", "sun", 0.3, 0.3),
        ("rain", "sun", 0.4, 0),
    ]
    result = garden.with_probabilities(tuple(EdgeProbability((a, b), *both) for a, b, *both in chances))
    result = replace(result, conflict=None, repair=None)
    scene = plain_scene({}, result) if plain else learn_scene(result)
    assert {edge.pair: (edge.marks, bool(edge.stroke.dashes)) for edge in scene.edges} == {
        ("soil", "rain"): (ARROW, False),
        ("soil", "growth"): (LINE, False),
        ("growth", "sun"): (LINE, True),
    }
    drawn = Rendered(scene)
    assert [text for text, _ in drawn.texts if text.endswith("%")] == ["↓89%"]
    assert drawn.nodes["soil"].y0 > drawn.nodes["growth"].y1


@pytest.mark.parametrize(("there", "label"), [((0, 1), "↓70%"), ((0, -1), "↑70%"), ((1, 0), "→70%"), ((-1, 0), "←70%")])
def test_a_lean_points_at_the_likelier_effect(there, label):
    edges, arrangement = [Edge(("A", "B"), LINE, Stroke(""), lean="70%")], Arrangement({}, {"A": (0, 0), "B": there})
    assert label in texts(scene_picture(Scene("AB", edges, arrangement=arrangement), "svg"))


def test_a_tree_has_its_arrows_down_and_no_crossing():
    arrows = [(str(child // 2), str(child)) for child in range(2, 16)]
    random.Random(0).shuffle(arrows)
    nodes = laid_out({name: (30, 20) for arrow in arrows for name in arrow}, arrows, [], {}, Arrangement()).nodes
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
