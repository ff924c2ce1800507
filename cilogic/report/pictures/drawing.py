"""A graph with its marks, painted on a figure above a legend. Marks differ in shape or shade as well as in colour."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cilogic.core.names import counted, in_name_order
from cilogic.graphs.graph import Point
from cilogic.graphs.layering import Pair, with_leans
from cilogic.graphs.marked import Mark
from cilogic.report.pictures.arrangement import Arrangement
from cilogic.report.pictures.figures import ACCENT, INK, MUTED, rendered
from cilogic.report.pictures.layout.geometry import HEAD, Box, Layout
from cilogic.report.pictures.layout.whole import laid_out
from cilogic.report.pictures.lettering import LEADING, extent, families, lines_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NAME_SIZE, SMALL_SIZE, NOTE_SIZE = 11.0, 9.0, 9.0
"""Type sizes in points: a paper's body text for names, and its footnotes for the rest."""
MARGIN, SAMPLE, KEY_HEIGHT = 14.0, 30.0, 17.0
"""In points: the picture's border, the length of a stroke in the legend (enough to show its dashes), and its row."""
INSET = 8.0
"""The room, in points, between a band's ends, its title and what it holds."""
GLOW, BAND = "#fcd34d", "#f1f2f4"
MOST_UNPLACED = 8
"""So many labels that found no room are listed below the graph. More would take its place."""
Marks = tuple[Mark, Mark]
ARROW: Marks = ("tail", "arrow")
LINE: Marks = ("tail", "tail")
RIGHTWARDS = (1.0, 0.0)


@dataclass(frozen=True)
class Stroke:
    """How an edge is drawn, and what the legend says of it."""

    meaning: str
    colour: str = INK
    width: float = 1.2
    dashes: tuple[float, ...] = ()


@dataclass(frozen=True)
class Fill:
    """How a variable is drawn, and what the legend says of it."""

    meaning: str
    colour: str = "white"
    width: float = 0.9
    dashes: tuple[float, ...] = ()


@dataclass(frozen=True)
class Shares:
    """The shares of resamples with an edge, with its arrow as its pair is written, and with the reverse."""

    edge: float
    forward: float
    backward: float


@dataclass(frozen=True)
class Edge:
    pair: Pair
    marks: Marks
    stroke: Stroke
    highlighted: bool = False
    shares: Shares | None = None
    sign: str = ""
    lean: str = ""
    """On a line, the probability of the arrow as its pair is written. Earlier lines are surer to lean down."""

    def label(self, heading: Point) -> list[str]:
        """Return what stands beside it, where it runs that way."""
        dx, dy = heading
        there, back = ("↓↑" if dy > 0 else "↑↓") if 2 * abs(dy) > abs(dx) else ("→←" if dx > 0 else "←→")
        if self.shares:
            ways = {there: self.shares.forward, back: self.shares.backward}
            return [_percent(self.shares.edge), " ".join(way + _percent(ways[way]) for way in "↓↑←→" if way in ways)]
        words = [self.sign, there + self.lean if self.lean else ""]
        return [" ".join(filter(None, words))] if any(words) else []

    @property
    def label_size(self) -> float:
        return SMALL_SIZE if self.shares or self.lean else NAME_SIZE

    @property
    def directed(self) -> bool:
        """Whether it must point down the page."""
        return self.marks[0] != "arrow" == self.marks[1]


@dataclass(frozen=True)
class Scene:
    """What a picture shows."""

    variables: Sequence[str]
    edges: Sequence[Edge]
    fills: Mapping[str, Fill] = field(default_factory=dict)
    notes: Sequence[str] = ()
    legend: bool = True
    arrangement: Arrangement = field(default_factory=Arrangement)
    frame: "Scene | None" = None
    """A scene with these variables and edges and more, whose layout this one takes."""


PLAIN = Fill("")
REPAIRED = Stroke("touched by the repair", ACCENT, 1.7, (3.5, 1.8))
POSSIBLE = Stroke("possible edge", MUTED, 1.5, (1, 2))


def highlight(meaning: str) -> Fill:
    return Fill(meaning, GLOW, 1.9)


def picture(scene: Scene, kind: str) -> bytes:
    def draw(figure: "Figure") -> None:
        paint(figure, scene, kind)

    return rendered(draw, kind)


def paint(figure: "Figure", scene: Scene, kind: str) -> Layout:
    """Size the figure and draw the scene on it. Return where everything went, in points from the top left."""
    frame = scene.frame or scene
    names = {name: lines_of(name, kind, 32) for name in in_name_order(frame.variables)}
    graph = _arranged(frame, names)
    # An arrow and a line that share a stroke share its entry, which then has no head.
    strokes: dict[Stroke, Marks] = {}
    for edge in sorted(scene.edges, key=lambda edge: (edge.stroke.dashes, edge.stroke.meaning)):
        if strokes.setdefault(edge.stroke, edge.marks) != edge.marks:
            strokes[edge.stroke] = LINE
    keys: list[Stroke | Fill] = [*strokes, *dict.fromkeys(scene.fills.values())] if scene.legend else []
    gutter = max((extent([title], NOTE_SIZE)[0] + 2 * INSET for title in graph.bands), default=0.0)
    graph_width, graph_height = gutter + graph.size[0] + (INSET if gutter else 0), graph.size[1]
    most = int(min(120, max(64, graph_width / 5.2)))
    notes = [line for note in [*scene.notes, *_unplaced(scene, graph)] for line in lines_of(note, kind, most)]
    column = max((SAMPLE + 22 + extent([key.meaning], NOTE_SIZE)[0] for key in keys), default=1.0)
    width = max(graph_width, column, extent(notes or [""], NOTE_SIZE)[0])
    across = int(width // column)
    keys_top = MARGIN + graph_height + (MARGIN if keys or notes else 0)
    notes_top = keys_top + KEY_HEIGHT * -(-len(keys) // across) + 4
    canvas = _Canvas(figure, width + 2 * MARGIN, notes_top + LEADING * NOTE_SIZE * len(notes) + MARGIN)

    layout = Layout().add(graph, MARGIN + gutter + (width - graph_width) / 2, MARGIN)
    for title, (top, bottom) in layout.bands.items():
        canvas.box(Box(MARGIN + width / 2, (top + bottom) / 2, width, bottom - top), Fill("", BAND, 0), order=0)
        canvas.text([title], MARGIN + INSET, (top + bottom) / 2, NOTE_SIZE, align="left")
    for edge in scene.edges:
        canvas.edge(layout.route(edge.pair), edge.stroke, edge.marks, highlighted=edge.highlighted)
        if label := layout.labels.get(edge.pair):
            canvas.text(edge.label(label.heading), label.box.x, label.box.y, edge.label_size)
    for name, box in layout.nodes.items():
        if name in scene.variables:
            canvas.box(box, scene.fills.get(name, PLAIN))
            canvas.text(names[name], box.x, box.y, NAME_SIZE)
    for at, key in enumerate(keys):
        x, y = MARGIN + column * (at % across), keys_top + KEY_HEIGHT * (at // across + 0.5)
        if isinstance(key, Stroke):
            canvas.edge([(x + SAMPLE * part / 3, y) for part in range(4)], key, strokes[key])
        else:
            canvas.box(Box(x + SAMPLE / 2, y, SAMPLE - 4, 11), key)
        canvas.text([key.meaning], x + SAMPLE + 7, y, NOTE_SIZE, align="left")
    canvas.text(notes, MARGIN, notes_top + LEADING * NOTE_SIZE * len(notes) / 2, NOTE_SIZE, align="left")
    return layout


def _arranged(scene: Scene, names: Mapping[str, Sequence[str]]) -> Layout:
    extents = {name: extent(lines, NAME_SIZE) for name, lines in names.items()}
    down = with_leans([e.pair for e in scene.edges if e.directed], [e.pair for e in scene.edges if e.lean])
    return laid_out(
        {name: (width + 18, height + 9) for name, (width, height) in extents.items()},
        down,
        [edge.pair for edge in scene.edges if edge.pair not in down],
        {e.pair: extent(lines, e.label_size) for e in scene.edges if (lines := e.label(RIGHTWARDS))},
        scene.arrangement,
    )


def _unplaced(scene: Scene, layout: Layout) -> list[str]:
    """Return notes in place of the labels that found no room."""
    edges = [edge for edge in scene.edges if edge.label(RIGHTWARDS) and edge.pair not in layout.labels]
    notes = [f"{edge.pair[0]} to {edge.pair[1]}: {', '.join(edge.label(RIGHTWARDS))}" for edge in edges[:MOST_UNPLACED]]
    if len(edges) > len(notes):
        notes.append(f"There was no room for {counted(len(edges) - len(notes), 'more label')}.")
    return notes


def _percent(share: float) -> str:
    """Round a share, but never to all or none.

    >>> _percent(0.998), _percent(1.0), _percent(0.001)
    ('>99%', '100%', '<1%')
    """
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


class _Canvas:
    """A figure measured in points from its top left corner."""

    def __init__(self, figure: "Figure", width: float, height: float) -> None:
        from matplotlib.transforms import Affine2D

        figure.set_size_inches(width / 72, height / 72)
        self.figure = figure
        self.points = Affine2D().scale(1 / width, -1 / height).translate(0, 1) + figure.transFigure

    def edge(self, route: Sequence[Point], stroke: Stroke, marks: Marks, *, highlighted: bool = False) -> None:
        if highlighted:
            self._curve(route, Stroke("", GLOW, 7), order=1)
        route = self._marked(self._marked(route[::-1], stroke, marks[0])[::-1], stroke, marks[1])
        self._curve(route, stroke, order=2)

    def _marked(self, route: Sequence[Point], stroke: Stroke, mark: Mark) -> Sequence[Point]:
        """Draw the mark at a route's end, and return the route that stops inside it, so that a tip stays sharp."""
        from matplotlib.patches import Circle, Polygon

        if mark == "tail":
            return route
        (x0, y0), (x, y) = route[-2:]
        scale = HEAD / abs(complex(x - x0, y - y0))
        dx, dy = (x - x0) * scale, (y - y0) * scale
        middle = (x - dx / 2, y - dy / 2)
        corners = [(x, y), (x - dx - 0.42 * dy, y - dy + 0.42 * dx), (x - dx + 0.42 * dy, y - dy - 0.42 * dx)]
        head = Polygon(corners, fc=stroke.colour, lw=0)
        patch = head if mark == "arrow" else Circle(middle, 0.38 * HEAD, fc="white", ec=stroke.colour, lw=stroke.width)
        patch.set(zorder=5, transform=self.points)  # Above the box, which would hide half of a slanting head.
        self.figure.add_artist(patch)
        return [*route[:-1], middle]

    def _curve(self, route: Sequence[Point], stroke: Stroke, *, order: int) -> None:
        from matplotlib.patches import PathPatch
        from matplotlib.path import Path

        path = Path(route, [Path.MOVETO, *[Path.CURVE4] * (len(route) - 1)])
        patch = PathPatch(path, fill=False, ec=stroke.colour, lw=stroke.width, zorder=order, transform=self.points)
        patch.set_linestyle((0, stroke.dashes) if stroke.dashes else "solid")
        self.figure.add_artist(patch)

    def box(self, box: Box, fill: Fill, *, order: int = 4) -> None:
        from matplotlib.patches import FancyBboxPatch

        corner = (box.x - box.width / 2, box.y - box.height / 2)
        patch = FancyBboxPatch(corner, box.width, box.height, "round,pad=0,rounding_size=4", transform=self.points)
        patch.set(facecolor=fill.colour, edgecolor=INK, linewidth=fill.width, zorder=order)
        patch.set_linestyle((0, fill.dashes) if fill.dashes else "solid")
        self.figure.add_artist(patch)

    def text(self, lines: Sequence[str], x: float, y: float, size: float, *, align: str = "center") -> None:
        """Write lines whose middle is at height y."""
        for at, line in enumerate(lines):
            baseline = y + size * (LEADING * (at - (len(lines) - 1) / 2) + 0.33)
            text = self.figure.text(x, baseline, line, transform=self.points, usetex=False, parse_math=False)
            text.set(size=size, family=[*families(), "sans-serif"], color=INK, ha=align, va="baseline", zorder=5)
