"""Every graph of an example or counterexample, on one layout."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from cilogic.formats.models.syntax import Draft, read_draft
from cilogic.graphs.graph import Graph
from cilogic.graphs.layering import Pair
from cilogic.graphs.walks import TWO_HEADED
from cilogic.report.pictures.drawing import ARROW, LINE, Edge, Marks, Scene, Stroke
from cilogic.report.pictures.scenes import LATENT, graph_scene

OTHER_GRAPH = re.compile(r"^# (\S+) is the (graph .*)", re.MULTILINE)
"""How an example's file gives each graph after the first."""
_EDGE = r"X\d+ (?:→|↔|--) X\d+"
_WITNESS = re.compile(rf"([\w']+) is (?:({_EDGE}(?:, {_EDGE})*)|the empty graph)")


def example_scenes(model: str, reason: str | None = None, returned: Graph | None = None) -> dict[str, Scene]:
    """Return a scene under each graph's title. A variable, and an edge between two, is in the same place in all.

    The graphs are those of the model file, those that the `reason` spells out, and the one that an algorithm `returned`.

    >>> list(example_scenes("graph X1 -> X2", "H is X2 → X1; H is Markov"))
    ['The graph', 'H']
    """
    draft, scenes = read_draft(model, "the example"), {}
    names = draft.variables or draft.equations or (draft.table.columns if draft.table else draft.nodes)
    observed = [name for name in names if name not in draft.hidden]
    if draft.nodes:
        scenes["The graph"] = _drawn(draft, observed)
    elif draft.equations:
        arrows = [(parent, name) for name, equation in draft.equations.items() for parent in equation.parents]
        scenes["The graph of the equations"] = _scene(draft.equations, {ARROW: arrows}, draft.hidden)
    for name, line in OTHER_GRAPH.findall(model):
        scenes[name] = _drawn(read_draft(line, "the example"), observed)
    for name, edges in _WITNESS.findall(reason or ""):
        line = f"graph {edges}".replace("→", "->").replace("↔", "<->")
        scenes[name] = _drawn(read_draft(line, "the example"), observed) if edges else _scene(observed, {})
    if returned is not None:
        scenes["Returned"] = replace(graph_scene(returned), legend=False)
    return on_one_layout(scenes)


def on_one_layout(scenes: Mapping[str, Scene]) -> dict[str, Scene]:
    """Lay the scenes out as the first, with room for the edges of the rest."""
    if len(scenes) < 2:
        return dict(scenes)
    first, *rest = scenes.values()
    edges = {frozenset(edge.pair): edge for edge in first.edges}
    for edge in (edge for scene in rest for edge in scene.edges):
        edges.setdefault(frozenset(edge.pair), replace(edge, marks=LINE))
    variables = dict.fromkeys(name for scene in scenes.values() for name in scene.variables)
    frame = Scene(list(variables), list(edges.values()))
    return {title: replace(scene, frame=frame) for title, scene in scenes.items()}


def _drawn(draft: Draft, observed: Iterable[str]) -> Scene:
    kinds = {ARROW: draft.arrows, LINE: draft.edges, TWO_HEADED: draft.two_headed}
    return _scene(dict.fromkeys([*observed, *draft.nodes]), kinds, draft.hidden)


def _scene(names: Iterable[str], kinds: Mapping[Marks, Iterable[Pair]], latent: Iterable[str] = ()) -> Scene:
    edges = [Edge(pair, marks, Stroke("")) for marks, pairs in kinds.items() for pair in pairs]
    return Scene(list(names), edges, dict.fromkeys(latent, LATENT), legend=False)
