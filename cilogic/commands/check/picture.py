"""The picture of `check`."""

from dataclasses import replace

from cilogic.commands.check.result import CheckRecord
from cilogic.commands.check.text import hidden_text, impossible_text
from cilogic.core.verdict import Verdict
from cilogic.report.pictures.drawing import Fill, Scene, Stroke, highlight
from cilogic.report.pictures.scenes import marked_strokes, plain_edges, scene_picture


def check_picture(result: CheckRecord, kind: str) -> bytes:
    """Draw the true graph of `check`, with the witness of the first assumption that fails."""
    return scene_picture(check_scene(result), kind)


def check_scene(result: CheckRecord) -> Scene:
    edges = plain_edges(result.dag or [], Stroke("arrow of the true graph"), directed=True)
    notes = ["There is no true graph, so only the variables are drawn."] if result.dag is None else []
    if hidden := result.hidden:
        edges, notes = marked_strokes(hidden.mag or ()), [hidden_text(result)]
    if result.impossible:
        notes.insert(0, impossible_text(result).replace("`", ""))
    failing = [name for name, found in result.assumptions.items() if found.verdict is Verdict.FAILS]
    if not failing:
        return Scene(result.variables, edges, notes=[*notes, "No assumption was found to fail."])
    witness = result.assumptions[failing[0]].witness
    if witness is None:
        return Scene(result.variables, edges, notes=[*notes, f"{failing[0]} fails."])
    bound = list(witness.bindings.values())
    given = [name for fact in witness.facts for name in fact.given]
    given += [name for value in bound if isinstance(value, tuple) for name in value]
    named = bound + [name for fact in witness.facts for name in fact.pair]
    chief = [name for name in result.variables if name in named]
    fills = dict.fromkeys(chief, highlight(f"witness against {failing[0]}"))
    for name in result.variables:
        if name in given:
            fills.setdefault(name, Fill("in a set of the witness", "#fef3c7", 1.3, (3, 1.5)))
    edges = [replace(edge, highlighted=set(edge.pair) <= set(chief)) for edge in edges]
    return Scene(result.variables, edges, fills, [*notes, f"{failing[0]} fails: {witness.text}"])
