"""The result of `prove` as text."""

from collections import Counter

from cilogic.commands.prove.result import Proof, ProveRecord
from cilogic.commands.shared.claims import NO_DISTRIBUTION
from cilogic.core.names import counted
from cilogic.report.wording import paragraphs, table, wrapped
from cilogic.verify.inference.classes import ABSTRACT, OVER, ClassName


def prove_text(result: ProveRecord) -> str:
    proofs, over = result.results, OVER[result.over].plural
    if len(proofs) == 1:
        return paragraphs([verdict_text(proofs[0], result.over)], *_counterexample(proofs[0]))
    tally = Counter(map(_status, proofs))
    headline = (
        f"Of {len(proofs)} theorems over all {over}: {', '.join(f'{n} {status}' for status, n in tally.items())}."
    )
    rows = [[proof.name, _status(proof), _extent(proof)] for proof in proofs]
    examples = [block for proof in proofs for block in _counterexample(proof, f"{proof.name}: ")]
    return paragraphs([headline], table(rows), *examples)


def _status(proof: Proof) -> str:
    return "vacuous" if proof.vacuous else proof.status.replace("_", " ")


def _why_vacuous(proof: Proof) -> str:
    if proof.needs:
        return f"it needs {proof.needs} variables"
    return "its premises (each `where`, and the left side of each `implies`) never hold together"


def _extent(proof: Proof) -> str:
    size = counted(proof.variables, "variable")
    if proof.counterexample is not None:
        return f"on {size}"
    if not proof.variables:
        return "no size proved"
    if proof.status == "unknown":
        return f"proved up to {size}"
    return f"up to {size}: {_why_vacuous(proof)}" if proof.vacuous else f"up to {size}"


def verdict_text(proof: Proof, over: ClassName) -> str:
    size, plural = counted(proof.variables, "variable"), OVER[over].plural
    if proof.status == "refuted":
        return f"Refuted by a distribution on {size}."
    if proof.status == "refuted_abstractly":
        return f"Refuted abstractly, by a structure on {size}: the claim may still hold for every distribution."
    if not proof.variables:
        return "Unknown: cut short before any size was proved."
    if proof.status == "unknown":
        return f"Unknown: cut short, having proved it on up to {size} over all {plural}."
    if proof.vacuous:
        reason = f"On up to {size}, over all {plural}, the claim holds only vacuously: {_why_vacuous(proof)}."
        return "\n".join(["Vacuous: no case was examined.", *wrapped(reason)])
    wider = ", and so for every distribution of that size" if over in ABSTRACT else ""
    return f"Proved on up to {size}, over all {plural}{wider}."


def _counterexample(proof: Proof, start: str = "") -> list[list[str]]:
    if proof.counterexample is None:
        return []
    remark = [] if proof.status == "refuted" else [NO_DISTRIBUTION]
    return [
        wrapped(f"{start}{proof.reason}.") + remark,
        [f"  {line}" for line in proof.counterexample.splitlines()],
    ]
