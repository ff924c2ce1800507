"""Results as pictures: the bytes of an SVG, PNG or PDF file."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cilogic.graphs.graph import Graph as Graph  # Users get it from here, so that it comes with its picture.
from cilogic.graphs.graph import MarkedEdge, notebook_picture
from cilogic.report.pictures.arrangement import Arrangement, named_tiers
from cilogic.report.pictures.drawing import ARROW, LINE, Edge, Fill, Scene, Stroke, picture
from cilogic.report.wording import EDGE_KINDS
from cilogic.sources.model import Model

MOST_VARIABLES = 150
MOST_EDGES = 500
"""Past these a picture cannot be followed, and its layout takes many seconds."""
LATENT = Fill("not observed", "#e5e7eb", 0.9, (3, 1.5))
SELECTED = Fill("the cases were selected by it", "#e5e7eb", 2.2)


def scene_picture(scene: Scene, kind: str) -> bytes:
    """Edges past what can be followed, as in a skeleton that was cut short, are left out with a note."""
    if len(scene.edges) > MOST_EDGES:
        note = f"The {len(scene.edges):,} edges are not drawn: a picture holds {MOST_EDGES}. --json has them all."
        scene = replace(scene, edges=[], notes=[note, *scene.notes])
    return picture(scene, kind)


def graph_scene(graph: Graph) -> Scene:
    """Show a graph as it stands, with its hidden nodes."""
    scene = drawn_scene(graph.observed, graph.latent, graph.selected, graph.edges)
    return replace(scene, arrangement=Arrangement.of((), graph.positions))


def model_scene(model: Model) -> Scene:
    """Show a model's graph, in the model's tiers."""
    graph, tiers = model.require_graph(), named_tiers(model.knowledge, model.content.names)
    return replace(graph_scene(graph), arrangement=Arrangement.of(tiers, graph.positions))


def drawn_scene(
    observed: Sequence[str], latent: Sequence[str], selected: Sequence[str], edges: Sequence[MarkedEdge]
) -> Scene:
    fills = dict.fromkeys(latent, LATENT) | dict.fromkeys(selected, SELECTED)
    # A two-headed edge beside an arrow runs the other way, so that the two have a route each.
    arrows = {edge.pair for edge in edges if edge.marks == ARROW}
    edges = tuple(
        replace(e, pair=(e.pair[1], e.pair[0])) if e.marks != ARROW and e.pair in arrows else e for e in edges
    )
    return Scene([*observed, *fills], marked_strokes(edges), fills)


@notebook_picture.register
def _(graph: Graph) -> str | None:
    return scene_picture(graph_scene(graph), "svg").decode() if len(graph.nodes) <= MOST_VARIABLES else None


def marked_strokes(edges: Iterable[MarkedEdge]) -> list[Edge]:
    """Give each kind of edge of a MAG or PAG its own line of the legend. A two-headed one is dashed."""
    dashes = {("arrow", "arrow"): (4.0, 2.0)}
    return [Edge(e.pair, e.marks, Stroke(EDGE_KINDS[e.marks].legend, dashes=dashes.get(e.marks, ()))) for e in edges]


def plain_edges(pairs: Iterable[Sequence[str]], stroke: Stroke, *, directed: bool = False) -> list[Edge]:
    return [Edge((a, b), ARROW if directed else LINE, stroke) for a, b in pairs]
