"""The result of `prove` as text."""

from collections import Counter

from cilogic.commands.prove.result import Proof, ProveRecord
from cilogic.commands.shared.claims import NO_DISTRIBUTION, NOT_DISCRETE
from cilogic.commands.shared.traces import trace_lines
from cilogic.core.names import counted, printable
from cilogic.report.wording import paragraphs, table, wrapped
from cilogic.verify.inference.classes import ABSTRACT, OVER, ClassName


def prove_text(result: ProveRecord) -> str:
    proofs, over = result.results, OVER[result.over].plural
    if len(proofs) == 1:
        return paragraphs(
            result.cautions, [verdict_text(proofs[0], result.over), *_runs(proofs[0])], *_counterexample(proofs[0])
        )
    tally = Counter(_status(proof, result.over) for proof in proofs)
    headline = (
        f"Of {len(proofs)} theorems over all {over}: {', '.join(f'{n} {status}' for status, n in tally.items())}."
    )
    rows = [[proof.name, _status(proof, result.over), _extent(proof, result.over)] for proof in proofs]
    examples = [block for proof in proofs for block in _counterexample(proof, f"{proof.name}: ")]
    return paragraphs(result.cautions, [headline], table(rows), *examples)


def _runs(proof: Proof) -> list[str]:
    if not proof.runs or proof.counterexample is not None:
        return []
    runs, size = counted(proof.runs, "run"), counted(proof.variables, "variable")
    return [printable(f"It took {runs} of `{proof.algorithm}` on {size}.")]


def _status(proof: Proof, over: ClassName) -> str:
    if proof.vacuous:
        return "vacuous in part" if proof.unexamined else "vacuous"
    if proof.status == "proved" and _is_narrowed(proof, over):
        return "proved for discrete distributions"
    return proof.status.replace("_", " ")


def _why_vacuous(needs: int | None) -> str:
    if needs:
        return f"it needs {needs} variables"
    return "its premises (each `where`, and the left side of each `implies`) never hold together"


def _gaps(proof: Proof) -> list[str]:
    return [
        printable(f"`{part.text}` ({part.place}) was never examined, since {_why_vacuous(part.needs)}")
        for part in proof.unexamined
    ]


def _extent(proof: Proof, over: ClassName) -> str:
    size = counted(proof.variables, "variable")
    if proof.counterexample is not None:
        return f"on {size}"
    if not proof.variables:
        return "no size proved"
    if proof.status == "proved" and not proof.vacuous:
        return f"up to {size}"
    extent = f"up to {size}, for discrete distributions" if _is_narrowed(proof, over) else f"up to {size}"
    if proof.status == "unknown":
        return f"proved {extent}"
    return f"{extent}: {'; '.join(_gaps(proof)) or _why_vacuous(proof.needs)}"


def _is_narrowed(proof: Proof, over: ClassName) -> bool:
    return proof.covers not in (None, over)


def verdict_text(proof: Proof, over: ClassName) -> str:
    size = counted(proof.variables, "variable")
    scope = "all graphs" if proof.graphs_alone else f"all {OVER[proof.covers or over].plural}"
    if proof.status == "refuted":
        return f"Refuted on {size}, by graphs alone." if proof.graphs_alone else f"Refuted by a distribution on {size}."
    if proof.status == "refuted_abstractly":
        return f"Refuted abstractly, by a structure on {size}: the claim may still hold for every distribution."
    if not proof.variables:
        return "Unknown: cut short before any size was proved."
    if proof.status == "unknown":
        return f"Unknown: cut short, having proved it on up to {size} over {scope}."
    if proof.unexamined:
        gaps = [f"Vacuous in part: {gap}." for gap in _gaps(proof)]
        return "\n".join([*gaps, f"The claim has no counterexample on up to {size}, over {scope}."])
    if proof.vacuous:
        reason = f"On up to {size}, over {scope}, the claim holds only vacuously: {_why_vacuous(proof.needs)}."
        return "\n".join(["Vacuous: no case was examined.", *wrapped(reason)])
    if _is_narrowed(proof, over):
        return f"Proved on up to {size}, over {scope}.\nIt fails for some semigraphoids, {NOT_DISCRETE}."
    wider = ", and so for every distribution of that size" if over in ABSTRACT and not proof.graphs_alone else ""
    return f"Proved on up to {size}, over {scope}{wider}."


def _counterexample(proof: Proof, start: str = "") -> list[list[str]]:
    if proof.counterexample is None:
        return []
    remark = [] if proof.status == "refuted" else [proof.obstacle or NO_DISTRIBUTION]
    return [
        wrapped(f"{start}{proof.reason}.") + remark,
        [f"  {line}" for line in proof.counterexample.splitlines()],
        trace_lines(proof.trace, proof.returned, proof.fault),
    ]
