"""The picture of `effect`: the graph, with the cause, the outcome and the adjustment set filled."""

from dataclasses import replace

from cilogic.commands.effect.result import EffectRecord
from cilogic.commands.effect.text import headline
from cilogic.discovery.outcome import Outcome
from cilogic.report.pictures.drawing import Fill, Scene, highlight
from cilogic.report.pictures.scenes import drawing_scene, marked_strokes, scene_picture
from cilogic.report.records import marked_edges
from cilogic.sources.drawing import Drawing

CAUSE, OUTCOME = Fill("cause", "#bbf7d0", 2.4), Fill("outcome", "#93c5fd", 3.4)


def effect_picture(graph: Drawing | Outcome | None, result: EffectRecord, kind: str) -> bytes:
    """The edges that glow are the open path, or those that would settle the matter."""
    scene = drawing_scene(graph) if isinstance(graph, Drawing) else _learnt_scene(graph)
    pairs = list(result.settle)
    fills = {**scene.fills, result.cause: CAUSE, result.outcome: OUTCOME}
    if result.status == "identified":
        fills |= dict.fromkeys((result.effects or result.possibilities)[0].adjust or (), highlight("adjusted for"))
    steps = result.possibilities[0].path or () if result.status == "unidentified" else ()
    glowing = set(map(frozenset, pairs + [step.pair for step in steps]))
    edges = [replace(edge, highlighted=frozenset(edge.pair) in glowing) for edge in scene.edges]
    return scene_picture(Scene(scene.variables, edges, fills, [headline(result), *scene.notes]), kind)


def _learnt_scene(outcome: Outcome | None) -> Scene:
    names, graph = (outcome.source.names, outcome.final_graph) if outcome else ((), None)
    several = outcome and outcome.search and outcome.orientation.status == "ambiguous"
    notes = ["This is one of several classes that are equally good."] if several else []
    return Scene(names, marked_strokes(marked_edges(graph, names)) if graph else [], notes=notes)
