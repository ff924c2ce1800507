"""The results of `prove` and `find` as LaTeX, in the words of their text."""

from dataclasses import replace

from cilogic.commands.prove.result import FindRecord, ProveRecord
from cilogic.commands.prove.text import ABSTRACT, find_text, prove_text
from cilogic.report.latex.escaping import sentence, text
from cilogic.report.latex.models import model_blocks
from cilogic.report.latex.parts import fragment


def prove_latex(result: ProveRecord) -> str:
    blocks = []
    for proof in result.results:
        verdict = prove_text(replace(result, results=(replace(proof, counterexample=None),)))
        title = rf"\textbf{{{text(proof.name)}.}} " * (len(result.results) > 1)
        blocks.append(title + sentence(" ".join(verdict.split())))
        if proof.counterexample is not None:
            blocks += [
                sentence(f"In the counterexample: {proof.reason}.") * bool(proof.reason),
                ABSTRACT * (proof.status != "refuted"),
            ]
            blocks += model_blocks(proof.counterexample)
    return fragment(result, *blocks)


def find_latex(result: FindRecord) -> str:
    answer = find_text(result)
    return fragment(result, *(model_blocks(answer) if result.example else [sentence(" ".join(answer.split()))]))
