"""Where a graph is at odds with data."""

from dataclasses import replace

from cilogic.commands.shared.fit import statement_text
from cilogic.commands.validate.result import ValidateRecord
from cilogic.commands.validate.text import cautions, headline
from cilogic.report.pictures.drawing import LINE, Edge, Stroke
from cilogic.report.pictures.figures import ACCENT
from cilogic.report.pictures.scenes import model_scene, scene_picture
from cilogic.sources.model import Model

MOST_NOTES = 6
"""More lines would hide the graph."""
FAILED = Stroke("dependent, though the graph separates them", ACCENT, 1.7, (3.5, 1.8))


def validate_picture(drawn: Model, result: ValidateRecord, kind: str) -> bytes:
    """Draw the graph with a line for each of its largest failures."""
    scene, shown = model_scene(drawn), result.failed[:MOST_NOTES]
    notes = [headline(result)]
    if not result.rejected:
        notes += cautions(result)
    if len(shown) < (result.failures or 0):
        notes.append(f"The first {len(shown)} failures are drawn.")
    for test in shown:
        notes.append(f"• {statement_text(test)}" + (f" (effect {test.effect:.2f})" if test.effect else ""))
    edges = [*scene.edges, *(Edge(test.pair, LINE, FAILED) for test in shown)]
    return scene_picture(replace(scene, edges=edges, notes=[*scene.notes, *notes]), kind)
