"""The Hasse diagram, with the strongest assumptions at the top."""

from cilogic.commands.hierarchy.result import HierarchyRecord
from cilogic.commands.hierarchy.text import arrow_meaning, basis, doubts
from cilogic.report.pictures.drawing import ARROW, Edge, Scene, Stroke, highlight
from cilogic.report.pictures.scenes import scene_picture
from cilogic.verify.hierarchy.hasse import groups_of


def hierarchy_scene(result: HierarchyRecord) -> Scene:
    label = {group[0]: " ↔ ".join(group) for group in groups_of(result.names, set(result.implies))}
    proved = Stroke(arrow_meaning(result))
    edges = [Edge((label[a], label[b]), ARROW, proved) for a, b in result.edges]
    notes = [f"{title}: {len(pairs)} more, not drawn." for title, pairs in doubts(result).items()]
    if not notes:
        notes.append("Where no path of arrows leads, there is a counterexample.")
    fills = {
        text: highlight("an algorithm recovers G") for text in label.values() if result.algorithms.keys() & text.split()
    }
    return Scene(list(label.values()), edges, fills, notes=[*basis(result), *notes])


def hierarchy_picture(result: HierarchyRecord, kind: str) -> bytes:
    return scene_picture(hierarchy_scene(result), kind)
