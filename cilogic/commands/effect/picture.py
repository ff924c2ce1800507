"""The picture of `effect`: the graph, with the cause, the outcome and the adjustment set filled."""

from dataclasses import replace

from cilogic.commands.effect.result import EffectRecord
from cilogic.commands.effect.text import headline
from cilogic.discovery.solution import Solution
from cilogic.graphs.graph import marked_edges
from cilogic.report.pictures.arrangement import Arrangement, named_tiers
from cilogic.report.pictures.drawing import Fill, Scene, highlight
from cilogic.report.pictures.scenes import marked_strokes, model_scene, scene_picture
from cilogic.sources.model import Model

CAUSE, OUTCOME = Fill("cause", "#bbf7d0", 2.4), Fill("outcome", "#93c5fd", 3.4)


def effect_picture(graphs: Model | Solution, result: EffectRecord, kind: str) -> bytes:
    """The edges that glow are the open path, or those that would settle the matter."""
    scene = model_scene(graphs) if isinstance(graphs, Model) else _learnt_scene(graphs)
    fills = {**scene.fills, result.cause: CAUSE, result.outcome: OUTCOME}
    if result.status == "identified":
        fills |= dict.fromkeys((result.effects or result.possibilities)[0].adjust or (), highlight("adjusted for"))
    glowing = set(map(frozenset, result.settle))
    if result.status == "unidentified":
        glowing |= {frozenset(step.pair) for step in result.possibilities[0].path or ()}
    edges = [replace(edge, highlighted=frozenset(edge.pair) in glowing) for edge in scene.edges]
    return scene_picture(replace(scene, edges=edges, fills=fills, notes=[headline(result), *scene.notes]), kind)


def _learnt_scene(solution: Solution) -> Scene:
    names, graph, known = solution.problem.source.names, solution.graph, solution.problem.knowledge
    several = solution.evidence.search and solution.status == "ambiguous"
    notes = ["This is one of several classes that are equally good."] if several else []
    edges = marked_strokes(marked_edges(graph, names)) if graph else []
    return Scene(names, edges, notes=notes, arrangement=Arrangement.of(named_tiers(known, names), known.positions))
