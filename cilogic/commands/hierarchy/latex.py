"""The result of `hierarchy` as LaTeX: the diagram, and each counterexample once."""

from cilogic.commands.hierarchy.picture import hierarchy_scene
from cilogic.commands.hierarchy.result import HierarchyRecord
from cilogic.commands.hierarchy.text import arrow_meaning, counterexamples, drawn_reason, headline, reasons, refutation
from cilogic.commands.shared.claims import NO_DISTRIBUTION
from cilogic.report.latex.escaping import sentence
from cilogic.report.latex.models import model_blocks
from cilogic.report.latex.parts import fragment
from cilogic.report.latex.tikz import tikz


def hierarchy_latex(result: HierarchyRecord) -> str:
    scene = hierarchy_scene(result)
    caption = " ".join([f"An arrow means: {arrow_meaning(result)}.", *scene.notes])
    blocks = [*map(sentence, result.cautions), sentence(headline(result)), tikz(scene), sentence(caption)]
    for number, shared in enumerate(counterexamples(result), 1):
        blocks.append(rf"\medskip\noindent\textbf{{Counterexample {number}.}} {sentence(refutation(shared))}")
        if shared[0].status != "refuted":
            blocks.append(sentence(NO_DISTRIBUTION))
        blocks += model_blocks(shared[0].counterexample, shared[0].graphs_alone, drawn_reason(shared))
        blocks += map(sentence, reasons(shared))
    return fragment(result, *blocks)
