"""The result of `prove` as LaTeX, in the words of its text."""

from cilogic.commands.prove.result import ProveRecord
from cilogic.commands.prove.text import verdict_text
from cilogic.commands.shared.claims import NO_DISTRIBUTION
from cilogic.commands.shared.traces import outcome_text
from cilogic.report.latex.escaping import sentence, text
from cilogic.report.latex.models import model_blocks, trace_block
from cilogic.report.latex.parts import fragment


def prove_latex(result: ProveRecord) -> str:
    blocks = list(map(sentence, result.cautions))
    for proof in result.results:
        title = rf"\textbf{{{text(proof.name)}.}} " if len(result.results) > 1 else ""
        blocks.append(title + sentence(" ".join(verdict_text(proof, result.over).split())))
        if proof.reason:
            blocks.append(sentence(f"In the counterexample: {proof.reason}."))
        if proof.status == "refuted_abstractly":
            blocks.append(sentence(proof.obstacle or NO_DISTRIBUTION))
        if proof.counterexample is not None:
            blocks += model_blocks(proof.counterexample, proof.graphs_alone, proof.reason, proof.returned)
        if proof.trace is not None:
            blocks += [sentence(outcome_text(proof.returned, proof.fault)), trace_block(proof.trace)]
    return fragment(result, *blocks)
