"""The picture of `effect`: the graph, with each variable that has a part in the answer filled."""

from dataclasses import replace

from cilogic.commands.effect.result import EffectRecord
from cilogic.commands.effect.text import comparisons, headline
from cilogic.discovery.solution import Solution
from cilogic.effects.total import Study, TotalEffect
from cilogic.graphs.graph import marked_edges
from cilogic.report.chances import EdgeProbability, likely_edges
from cilogic.report.pictures.arrangement import Arrangement, named_tiers
from cilogic.report.pictures.drawing import Fill, Scene, highlight
from cilogic.report.pictures.learnt import LEAN_NOTE, likely_strokes
from cilogic.report.pictures.scenes import graph_scene, marked_strokes, scene_picture
from cilogic.sources.model import Model

CAUSE, OUTCOME = Fill("cause", "#bbf7d0", 2.4), Fill("outcome", "#93c5fd", 3.4)
INSTRUMENT, MEDIATOR = Fill("instrument", "#c4b5fd"), Fill("mediator of the front door", "#fda4af")
WEAK_EDGES = "Edges that are less likely than not are left out. The estimate allows for them."


def effect_picture(
    graphs: Model | Solution, study: Study, found: TotalEffect, result: EffectRecord, kind: str
) -> bytes:
    scene = effect_scene(graphs, study, found, result)
    levels = [f"• {level}: {size}" for level, size in comparisons(result)]
    return scene_picture(replace(scene, notes=[headline(result), *levels, *scene.notes]), kind)


def effect_scene(graphs: Model | Solution, study: Study, found: TotalEffect, result: EffectRecord) -> Scene:
    """The edges that glow are the open path, or those that would settle the matter."""
    if isinstance(graphs, Model):
        scene, positions = graph_scene(graphs.require_graph()), graphs.require_graph().positions
    else:
        scene, positions = _learnt_scene(graphs, found), graphs.problem.knowledge.positions
    glowing, why = set(map(frozenset, result.settle)), "The edges that glow are those on which the answer turns."
    if result.status == "unidentified":
        glowing = {frozenset(step.pair) for step in result.possibilities[0].path or ()}
        why = "The edges that glow are a path that no adjustment closes."
    edges = [replace(edge, highlighted=frozenset(edge.pair) in glowing) for edge in scene.edges]
    return replace(
        scene,
        edges=edges,
        fills={**scene.fills, result.cause: CAUSE, result.outcome: OUTCOME, **_parts(study, found, result)},
        notes=[*scene.notes, why] if any(edge.highlighted for edge in edges) else scene.notes,
        arrangement=Arrangement.of(named_tiers(study.knowledge, study.names), positions),
    )


def _learnt_scene(solution: Solution, found: TotalEffect) -> Scene:
    names, graph, averaged = solution.problem.source.names, solution.graph, found.sizes.averaged
    if averaged and averaged.arrows is not None:
        edges = likely_strokes(likely_edges(EdgeProbability.listed(averaged.arrows, names)))
        return Scene(names, edges, notes=[WEAK_EDGES, LEAN_NOTE] if any(edge.lean for edge in edges) else [WEAK_EDGES])
    several = solution.evidence.search and solution.status == "ambiguous"
    notes = ["This is one of several classes that are equally good."] if several else []
    return Scene(names, marked_strokes(marked_edges(graph, names)) if graph else [], notes=notes)


def _parts(study: Study, found: TotalEffect, result: EffectRecord) -> dict[str, Fill]:
    """Fill what the first line rests on: a set, or the instruments or the front door with their own."""
    adjusted = highlight("adjusted for")
    if result.method == "adjustment":
        is_pooled = result.path_probability is not None
        return dict.fromkeys(result.adjustment_used, highlight("in the likeliest set") if is_pooled else adjusted)
    if result.method == "instrument":
        used, given = result.instruments_used
        return dict.fromkeys(used, INSTRUMENT) | dict.fromkeys(given, adjusted)
    if found.estimand.formula and (door := found.estimand.formula.front_door):
        return {study.names[v]: MEDIATOR for v in door.mediators} | {study.names[v]: adjusted for v in door.covariates}
    return {}
