"""The result of `implies` as LaTeX: a derivation in numbered steps, or a counterexample."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction

from cilogic.commands.implies.result import AxiomStep, EntropyStep, ImplicationProof, ImpliesRecord, SetFact
from cilogic.report.latex.escaping import text
from cilogic.report.latex.models import model_blocks
from cilogic.report.latex.parts import aligned, environment, fact, fragment, relation
from cilogic.verify.inference.classes import OVER

VERDICTS = {
    "proved": "Proved: {claim} follows from the premises, over all {over}.",
    "refuted": "Refuted: {claim} does not follow from the premises, over all {over}.",
    "refuted_abstractly": "Refuted abstractly: a structure keeps the premises and breaks {claim}. "
    "No distribution that does so was found, so the claim may still follow for every distribution.",
    "unknown": "Unknown: whether {claim} follows from the premises, over all {over}, was not decided.",
}


def implies_latex(result: ImpliesRecord) -> str:
    proof = result.proof
    over = OVER[proof.covers if proof else result.over].plural
    verdict = VERDICTS[result.status].format(claim=_fact(result.claim), over=over)
    blocks = [verdict if result.complete else f"{verdict} The work was cut short."]
    if proof:
        blocks.append(_derivation(proof, result.claim))
    if result.counterexample is not None:
        blocks += ["A counterexample follows.", *model_blocks(result.counterexample)]
    return fragment(result, *blocks)


def _derivation(proof: ImplicationProof, claim: SetFact) -> str:
    steps: list[str] = []
    numbers: dict[Hashable, int] = {}

    def state(found: SetFact, reason: str) -> None:
        steps.append(rf"{_fact(found)} \quad ({reason})")
        numbers.setdefault(_key(found), len(steps))

    def cited(found: SetFact) -> str:
        return str(numbers.get(_key(found)) or _fact(found))

    for premise in proof.premises:
        state(premise, "premise")
    if not claim.independent:
        state(replace(claim, independent=True), "supposed, against the claim")
    for step in proof.steps:
        if isinstance(step, AxiomStep):
            grounds = " and ".join(map(cited, step.from_))
            state(step.gives, f"{text(step.rule)}, from {grounds}")
    denied = proof.contradicts
    goal = fact(denied.sides, denied.given, independent=True) if denied else _fact(claim)
    if proof.kind == "entropy":
        steps += _by_entropy([step for step in proof.steps if isinstance(step, EntropyStep)], denied or claim, goal)
    elif proof.kind == "solver":
        steps.append(rf"{goal} \quad (by a solver's exhaustive search, which gives no steps)")
    if denied:
        ending = (
            "the premises cannot all hold, and the claim follows vacuously"
            if claim.independent
            else "the claim follows"
        )
        steps.append(f"This contradicts {_fact(denied)}, so {ending}.")
    # The numbers are written out, so that the steps cite each other rightly in any document.
    return environment("enumerate", (rf"\item[{number}.] {step}" for number, step in enumerate(steps, 1)))


def _by_entropy(terms: Sequence[EntropyStep], target: SetFact, goal: str) -> list[str]:
    whole = _information(target)
    rows = [
        f"&{_weight(Fraction(term.weight), first=not at)}{_information(term.fact)}" for at, term in enumerate(terms)
    ]
    zeros = ", ".join(f"${_information(term.fact)} = 0$" for term in terms if term.fact.independent)
    identity = aligned([f"{whole} ={{}} {rows[0] if rows else '& 0'}", *rows[1:]])
    steps = [f"Writing each mutual information as a sum of entropies shows that\n{identity}"]
    if zeros:
        steps.append(f"The premises give {zeros}.")
    if all(term.fact.independent for term in terms):
        return [*steps, f"So ${whole} = 0$, which is {goal}."]
    return [
        *steps,
        f"Each {'other ' if zeros else ''}term has a negative weight, and no mutual information is negative. "
        f"So ${whole} = 0$, which is {goal}.",
    ]


def _weight(weight: Fraction, *, first: bool) -> str:
    size = abs(weight)
    number = str(size) if size.denominator == 1 else rf"\tfrac{{{size.numerator}}}{{{size.denominator}}}"
    return (" - " if weight < 0 else " " if first else " + ") + ("" if size == 1 else rf"{number}\,")


def _information(found: SetFact) -> str:
    return f"I({relation(found.sides, ';', found.given)})"


def _fact(found: SetFact) -> str:
    return fact(found.sides, found.given, independent=found.independent is not False)


def _key(found: SetFact) -> Hashable:
    return frozenset(map(frozenset, found.sides)), frozenset(found.given), found.independent
