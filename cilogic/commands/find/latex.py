"""The result of `find` as LaTeX, in the words of its text."""

from dataclasses import replace

from cilogic.commands.find.result import FindRecord
from cilogic.commands.find.text import find_text
from cilogic.commands.shared.traces import outcome_text
from cilogic.report.latex.escaping import sentence
from cilogic.report.latex.models import model_blocks, trace_block
from cilogic.report.latex.parts import fragment


def find_latex(result: FindRecord) -> str:
    answer = find_text(replace(result, trace=None))
    blocks = (
        model_blocks(answer, result.graphs_alone, returned=result.returned) if result.example else [sentence(answer)]
    )
    if result.trace is not None:
        blocks += [sentence(outcome_text(result.returned, result.fault)), trace_block(result.trace)]
    return fragment(result, *blocks)
