"""The text of an example's model file as LaTeX: its equations, table or facts, its independencies and its graphs."""

import re
from collections.abc import Mapping, Sequence

from cilogic.core.names import counted
from cilogic.formats.models.distributions.probability_table import StatedTable, table_distribution
from cilogic.formats.models.independencies import ALL, EXPLAINED, UNEXPLAINED
from cilogic.formats.models.syntax import Draft, read_draft
from cilogic.graphs.graph import Graph
from cilogic.report.latex.equations import equations_block
from cilogic.report.latex.escaping import name_text, sentence, text
from cilogic.report.latex.parts import environment, fact, maths_name
from cilogic.report.latex.tikz import WIDEST, tikz_picture
from cilogic.report.pictures.drawing import Scene
from cilogic.report.pictures.examples import OTHER_GRAPH, example_scenes
from cilogic.report.records import NamedFact

ROWS = 32
"""A tabular cannot break across pages, so a longer table is set in pieces."""
PANEL = 145.0
"""In points: two graphs of this width fit side by side, with their margins, in the class `article`."""


def model_blocks(
    model: str, graphs_alone: bool = False, reason: str | None = None, returned: Graph | None = None
) -> list[str]:
    """Return the paragraphs for a model file, and last one figure with the graphs of `example_scenes`."""
    draft = read_draft(model, "the example")
    comments = re.findall(r"^# (.*)", OTHER_GRAPH.sub("", model).replace(";\n#   ", "; "), re.MULTILINE)
    lists = [comment for comment in comments if comment.startswith((ALL, EXPLAINED, UNEXPLAINED))]
    return [
        " ".join(sentence(f"{comment.removesuffix('.')}.") for comment in comments if comment not in lists),
        "" if graphs_alone else _content(draft),
        *map(_independencies, lists),
        *(sentence(f"An experiment sets {', '.join(targets)}.") for targets, _ in draft.experiments),
        _figure(example_scenes(model, reason, returned)),
    ]


def trace_block(trace: Sequence[NamedFact]) -> str:
    """Return the answers that an algorithm heard, in order."""
    heard = [fact(([f.pair[0]], [f.pair[1]]), f.given, independent=bool(f.independent)) for f in trace]
    return (
        _listed(f"It asked {counted(len(trace), 'question')}, and heard in turn", heard)
        if trace
        else "It asked nothing."
    )


def _listed(heading: str, facts: Sequence[str]) -> str:
    """No line breaks inside a fact."""
    boxes = [rf"\mbox{{{each}}}" for each in facts] or ["none"]
    return environment("flushleft", [f"{heading}:", ";\\quad\n".join(boxes) + "."])


def _content(draft: Draft) -> str:
    if draft.table:
        return _tables(draft.table)
    return equations_block(draft.equations.values()) if draft.equations else _facts(draft)


def _independencies(comment: str) -> str:
    heading, listed = comment.split(": ", 1)
    stated = [] if listed == "none" else read_draft(listed.replace("; ", "\n"), "the example").facts
    return _listed(heading, [fact((f.left, f.right), f.given, independent=True) for f in stated])


def _figure(scenes: Mapping[str, Scene]) -> str:
    """Set the graphs side by side, as far as they fit, each above its title."""
    panels, widest = [], PANEL if len(scenes) > 1 else WIDEST
    for title, scene in scenes.items():
        caption = text(title) + (" (dashed is latent)" if scene.fills else "")
        panels.append(environment("tabular", [tikz_picture(scene, widest) + r" \\[1ex]", caption], "[b]{c}"))
    return environment("center", ["\\hspace{2em}\n".join(panels)])


def _facts(draft: Draft) -> str:
    items = [rf"\item {fact((f.left, f.right), f.given, independent=f.independent)}" for f in draft.facts]
    if draft.markov or not (draft.facts or draft.otherwise):
        items.append(r"\item Every d-separation of the graph is an independence.")
    if draft.rest == "closed":
        items.append(r"\item Every statement that follows by the semigraphoid axioms is an independence.")
    if not draft.partial:
        items.append(rf"\item Every {'other ' if items else ''}statement about two variables is a dependence.")
    names = ", ".join(f"${maths_name(name)}$" for name in draft.variables)
    heading = f"The facts on {names}:" if names else "The facts:"
    return f"{heading}\n{environment('itemize', items)}"


def _tables(table: StatedTable) -> str:
    head = " & ".join([*map(name_text, table.columns), "Probability"]) + r" \\ \hline"
    joint = table_distribution(table, table.columns)
    rows = []
    for codes, chance in sorted(joint.marginal(range(len(table.columns))).items()):
        outcome = [values[code] for values, code in zip(joint.values, codes, strict=True)]
        rows.append(" & ".join(text(str(cell)) for cell in (*outcome, chance)) + r" \\")
    columns = f"[t]{{{'c' * len(table.columns)}|c}}"
    pieces = [environment("tabular", [head, *rows[at : at + ROWS]], columns) for at in range(0, len(rows), ROWS)]
    return environment("center", ["\\hspace{1em}\n".join(pieces)])
