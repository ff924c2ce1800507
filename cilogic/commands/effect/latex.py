"""The result of `effect` as LaTeX: the answer, its formula, and what it rests on."""

from cilogic.commands.effect.result import EffectRecord
from cilogic.commands.effect.text import basis, cautions, comparisons, headline
from cilogic.report.latex.escaping import sentence
from cilogic.report.latex.parts import aligned, environment, fragment


def effect_latex(result: EffectRecord) -> str:
    items = (rf"\item {sentence(': '.join(row))}" for row in comparisons(result))
    return fragment(
        result,
        sentence(" ".join([headline(result), *cautions(result)])),
        environment("itemize", items),
        aligned([result.formula_latex] if result.formula_latex else []),
        sentence(" ".join(basis(result))),
    )
