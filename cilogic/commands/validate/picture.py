"""Where a graph is at odds with data."""

from dataclasses import replace

from cilogic.commands.validate import text as validating
from cilogic.commands.validate.result import ValidateRecord
from cilogic.report.pictures.drawing import LINE, Edge, Stroke
from cilogic.report.pictures.figures import ACCENT
from cilogic.report.pictures.scenes import drawing_scene, scene_picture
from cilogic.sources.drawing import Drawing

MOST_NOTES = 6
FAILED = Stroke("dependent, though the graph separates them", ACCENT, 1.7, (3.5, 1.8))


def validate_picture(drawing: Drawing, result: ValidateRecord, kind: str) -> bytes:
    """Draw the graph with a line for each of its largest failures."""
    scene, shown = drawing_scene(drawing), result.failed[:MOST_NOTES]
    notes = [validating.headline(result), *(validating.cautions(result) if not result.rejected else ())]
    if len(shown) < (result.failures or 0):
        notes.append(f"The first {len(shown)} failures are drawn.")
    for test in shown:
        notes.append(f"• {validating.statement_text(test)}" + (f" (effect {test.effect:.2f})" if test.effect else ""))
    edges = [*scene.edges, *(Edge(test.pair, LINE, FAILED) for test in shown)]
    return scene_picture(replace(scene, edges=edges, notes=[*scene.notes, *notes]), kind)
