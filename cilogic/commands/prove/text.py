"""The results of `prove` and `find` as text."""

from collections import Counter

from cilogic.commands.prove.result import FindRecord, Proof, ProveRecord
from cilogic.core.names import counted, printable
from cilogic.report.wording import paragraphs, table, wrapped
from cilogic.verify.inference import classes
from cilogic.verify.inference.classes import OVER

ABSTRACT = "No distribution with these facts was found, which does not mean that there is none."


def prove_text(result: ProveRecord) -> str:
    proofs, over = result.results, OVER[result.over].plural
    if len(proofs) == 1:
        return paragraphs([_sentence(proofs[0], over)], *_counterexample(proofs[0]))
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
    return f"{'proved ' * (proof.status == 'unknown')}up to {size}" + (
        f": {_why_vacuous(proof)}" if proof.vacuous else ""
    )


def _sentence(proof: Proof, over: str) -> str:
    size = counted(proof.variables, "variable")
    if proof.status == "refuted":
        return f"Refuted by a distribution on {size}."
    if proof.status == "refuted_abstractly":
        return f"Refuted abstractly, by a structure on {size}: the claim may still hold for every distribution."
    if not proof.variables:
        return "Unknown: cut short before any size was proved."
    if proof.status == "unknown":
        return f"Unknown: cut short, having proved it on up to {size} over all {over}."
    if proof.vacuous:
        reason = f"On up to {size}, over all {over}, the claim holds only vacuously: {_why_vacuous(proof)}."
        return "\n".join(["Vacuous: no case was examined.", *wrapped(reason)])
    wider = (
        ", and so for every distribution of that size"
        if over in (OVER[name].plural for name in classes.ABSTRACT)
        else ""
    )
    return f"Proved on up to {size}, over all {over}{wider}."


def _counterexample(proof: Proof, start: str = "") -> list[list[str]]:
    if proof.counterexample is None:
        return []
    remark = [] if proof.status == "refuted" else [ABSTRACT]
    return [
        wrapped(f"{start}{proof.reason}.") + remark,
        [f"  {line}" for line in proof.counterexample.splitlines()],
    ]


def find_text(result: FindRecord) -> str:
    """Return an example as a model file, under a comment that gives the answer."""
    size, over = counted(result.variables, "variable"), OVER[result.over].plural
    renaming = " up to renaming" * result.unlabelled
    if result.count is not None and not result.exact:
        examples = counted(result.count, "example")
        return f"At most {examples} on exactly {size}{renaming}, among all {over}: so many break no known rule."
    if result.count is not None:
        return f"{counted(result.count, 'example')} on exactly {size}{renaming}, among all {over}."
    if result.at_least:
        among = f" break no known rule of {over}" if result.exact is False else f", among all {over}"
        return f"Cut short: at least {counted(result.at_least, 'example')} of that size{renaming}{among}."
    if result.at_least == 0:
        return "Cut short before any example was counted."
    if result.example is None:
        none = f"no example on up to {size}, among all {over}"
        return (
            f"There is {none}."
            if result.complete
            else "Cut short" + (f": there is {none}." if result.variables else ".")
        )
    kind = "a distribution" if result.realised else "a structure"
    lines = [f"# A smallest example: {kind} on {size}.", *([] if result.realised else [f"# {ABSTRACT}"])]
    return "\n".join(map(printable, lines + result.example.splitlines()))
