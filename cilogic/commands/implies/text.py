"""The result of `implies` as text."""

from collections.abc import Sequence
from fractions import Fraction

from cilogic.commands.implies.result import AxiomStep, EntropyStep, ImplicationProof, ImpliesRecord, SetFact
from cilogic.core.names import printable, written
from cilogic.report.wording import paragraphs, table, wrapped
from cilogic.verify.inference.classes import OVER

COVERS = {
    "any": "every set of statements",
    "semigraphoid": "every distribution",
    "discrete": "every discrete distribution",
    "positive": "every positive discrete distribution",
    "gaussian": "every regular Gaussian distribution",
    "dag": "every distribution that is faithful to a DAG",
}


def implies_text(result: ImpliesRecord) -> str:
    claim, over = _fact(result.claim), OVER[result.over].plural
    if result.proof:
        return paragraphs(wrapped(_proved(result.proof, result.claim)), *_proof(result.proof, result.claim))
    if result.counterexample is None:
        why = (
            "no known rule proves it, and no counterexample was found" if result.complete else "the work was cut short"
        )
        return "\n".join(wrapped(f"Unknown: whether {claim} follows over all {over} is not settled, since {why}."))
    if result.status == "refuted":
        answer = f"No: {claim} does not follow over all {over}. This model has the premises, and breaks it:"
    else:
        answer = (
            f"No, abstractly: {claim} does not follow over all {over}, but may in real distributions. These break it:"
        )
    return paragraphs(wrapped(answer), [f"  {printable(line)}" for line in result.counterexample.splitlines()])


def _proved(proof: ImplicationProof, claim: SetFact) -> str:
    also = ", and every regular Gaussian one" if _holds_for_gaussians(proof) else ""
    if proof.contradicts and claim.independent:
        return f"Yes, but only because the premises contradict one another, in {COVERS[proof.covers]}{also}."
    return f"Yes: {_fact(claim)} follows, in {COVERS[proof.covers]}{also}."


def _holds_for_gaussians(proof: ImplicationProof) -> bool:
    rules = " ".join(step.rule for step in proof.steps if isinstance(step, AxiomStep))
    return proof.covers in ("discrete", "positive") and proof.kind != "solver" and "Ingleton" not in rules


def _proof(proof: ImplicationProof, claim: SetFact) -> list[list[str]]:
    start = [] if claim.independent else [f"Suppose that {_fact(claim).replace(' not ⊥ ', ' ⊥ ')}."]
    end = [f"That contradicts the premise {_fact(proof.contradicts)}."] if proof.contradicts else []
    if proof.kind == "solver":
        title = "Every other case breaks a rule of the class. The premises that it takes:"
        return [[title, *(f"  {_fact(fact)}" for fact in proof.premises)]] if proof.premises else []
    terms = [step for step in proof.steps if isinstance(step, EntropyStep)]
    body = _identity(proof.contradicts or claim, terms) if terms else _derivation(proof)
    return [start, body, end]


def _derivation(proof: ImplicationProof) -> list[str]:
    steps, reasons = [step for step in proof.steps if isinstance(step, AxiomStep)], dict[str, str]()
    for fact in (ground for step in steps for ground in step.from_ if ground.origin != "axioms"):
        reasons[_fact(fact)] = "premise" if fact.origin == "premise" else "supposed"
    for step in steps:
        numbers = [str(1 + list(reasons).index(_fact(ground))) for ground in step.from_]
        reasons[_fact(step.gives)] = f"{step.rule}, from {', '.join(numbers)}"
    rows = [[f"{number}.", fact, reason] for number, (fact, reason) in enumerate(reasons.items(), 1)]
    return table(rows) if rows else ["It is one of the premises."]


def _identity(total: SetFact, terms: Sequence[EntropyStep]) -> list[str]:
    rows = []
    for term in terms:
        weight = Fraction(term.weight)
        factor = f"{'+' if weight > 0 else '−'} {'' if abs(weight) == 1 else f'{abs(weight)} '}"
        rows.append([factor + _information(term.fact), "0, as assumed" if weight > 0 else ""])
    closing = "No mutual information is negative, so each one that is subtracted is 0, and so is the whole."
    return [
        f"By Shannon's inequalities. In terms of entropies, {_information(total)} is exactly",
        *table(rows),
        closing,
    ]


def _fact(fact: SetFact) -> str:
    return _joined(fact, " not ⊥ " if fact.independent is False else " ⊥ ")


def _information(fact: SetFact) -> str:
    return f"I({_joined(fact, '; ')})"


def _joined(fact: SetFact, sign: str) -> str:
    left, right, given = (", ".join(map(written, names)) for names in (*fact.sides, fact.given))
    return left + sign + right + (f" | {given}" if given else "")
