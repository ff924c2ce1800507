"""Where two graphs differ."""

from cilogic.commands.compare.result import CompareRecord, by_pair
from cilogic.commands.compare.text import headline, limits
from cilogic.core.names import counted
from cilogic.report.pictures.drawing import Edge, Scene, Stroke
from cilogic.report.pictures.figures import ACCENT, MUTED
from cilogic.report.pictures.scenes import scene_picture

MOST_NOTES = 6
"""More would take the picture's room."""
AGREED = Stroke("in both", MUTED, 1.0)
MISSING = Stroke("missing from B", ACCENT, 1.7, (3.5, 1.8))
EXTRA = Stroke("extra in B", "#15803d", 2.4)
CHANGED = Stroke("changed; shown as in B", "#1d4ed8", 1.7, (5, 1.5, 1, 1.5))
REDRAWN = Stroke("in both classes, but drawn differently", MUTED, 1.5, (1, 2))


def compare_picture(result: CompareRecord, kind: str) -> bytes:
    """Draw the two classes as one graph."""
    first, second = by_pair(result.reference.compared), by_pair(result.other.compared)
    marked = (result.redrawn, REDRAWN), (result.missing, MISSING), (result.extra, EXTRA), (result.changed, CHANGED)
    strokes = {frozenset(pair): stroke for pairs, stroke in marked for pair in pairs}
    edges = [Edge(edge.pair, edge.marks, strokes.get(pair, AGREED)) for pair, (edge,) in (first | second).items()]
    notes = [
        headline(result),
        *limits(result),
        f"A, the reference: {result.reference.place}",
        f"B: {result.other.place}",
    ]
    notes += dict.fromkeys(graph.fault for graph in (result.reference, result.other) if graph.fault)
    notes += [f"• In A: {first[frozenset(pair)][0]}" for pair in result.changed[:MOST_NOTES]]
    if len(result.changed) > MOST_NOTES:
        notes.append(f"• and {counted(len(result.changed) - MOST_NOTES, 'more changed edge')}")
    return scene_picture(Scene(result.variables, edges, notes=notes), kind)
