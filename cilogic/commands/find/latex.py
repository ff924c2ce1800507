"""The result of `find` as LaTeX, in the words of its text."""

from cilogic.commands.find.result import FindRecord
from cilogic.commands.find.text import find_text
from cilogic.report.latex.escaping import sentence
from cilogic.report.latex.models import model_blocks
from cilogic.report.latex.parts import fragment


def find_latex(result: FindRecord) -> str:
    answer = find_text(result)
    return fragment(result, *(model_blocks(answer, result.graphs_alone) if result.example else [sentence(answer)]))
