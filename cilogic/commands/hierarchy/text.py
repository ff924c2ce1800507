"""The result of `hierarchy` as text, and the words that its other views share."""

from collections import defaultdict
from collections.abc import Iterable

from cilogic.commands.hierarchy.result import HierarchyRecord, Separation
from cilogic.core.names import counted, printable
from cilogic.report.wording import paragraphs, table, wrapped
from cilogic.verify.hierarchy.pairs import Pair
from cilogic.verify.inference.classes import OVER


def hierarchy_text(result: HierarchyRecord) -> str:
    blocks = [_listed("The arrows from which the rest follow:", result.edges, "→")]
    if result.equivalent:
        groups = [line for group in result.equivalent for line in wrapped(" ↔ ".join(group), 2)]
        blocks.append(["These imply each other:", *groups])
    largest = max((one.variables for one in result.separations), default=0)
    latest = [(one.holds, one.fails) for one in result.separations if one.variables == largest]
    if len(latest) < len(result.separations):
        blocks.append(_listed(f"These hold on {counted(largest - 1, 'variable')}, but fail on {largest}:", latest, "↛"))
    else:
        blocks.append(_listed(f"These fail on {counted(largest, 'variable')}:", latest, "↛"))
    blocks += [_listed(f"{title}:", pairs, "→") for title, pairs in doubts(result).items()]
    hint = ["--report and --json give a smallest counterexample to each that fails."] if result.separations else []
    opening = [line for sentence in [headline(result), *basis(result)] for line in wrapped(sentence)]
    return paragraphs(result.cautions, opening, *blocks, hint)


def _listed(title: str, pairs: Iterable[Pair], sign: str) -> list[str]:
    rows = [[premise, sign, ", ".join(conclusions)] for premise, conclusions in by_premise(pairs).items()]
    return [title, *table(rows)] if rows else []


def by_premise(pairs: Iterable[Pair]) -> dict[str, list[str]]:
    conclusions = defaultdict(list)
    for premise, conclusion in pairs:
        conclusions[premise].append(conclusion)
    return conclusions


def headline(result: HierarchyRecord) -> str:
    size, abstract = len(result.names), len(_abstract(result))
    parts = [
        f"{len(result.implies)} proved on up to {counted(result.variables, 'variable')}",
        f"{len(result.separations) - abstract} refuted",
    ]
    if abstract:
        parts.append(f"{abstract} refuted abstractly")
    if result.unknown:
        parts.append(f"{len(result.unknown)} unknown")
    return f"Of {size * (size - 1)} implications among {size} assumptions: {', '.join(parts)}."


def basis(result: HierarchyRecord) -> list[str]:
    """Return the sentences that qualify every proof."""
    size = counted(result.variables, "variable")
    sentences = [printable(f"Each assumes {result.assume}, and the proofs cover all {OVER[result.covers].plural}.")]
    if result.algorithms:
        names = (name if name == code else f"{name} ({code})" for name, code in result.algorithms.items())
        sentences.append(printable(f"An algorithm holds where its code returns the class of G: {', '.join(names)}."))
    if result.trivial:
        sentences.append(f"On up to {size}, that premise alone gives {', '.join(result.trivial)}.")
    if result.vacuous:
        sentences.append(f"Vacuous: no case on up to {size} meets {' or '.join(result.vacuous)}.")
    return sentences


def doubts(result: HierarchyRecord) -> dict[str, list[Pair]]:
    """Return the pairs that may or may not hold for distributions, under the words that say what is known."""
    titled = defaultdict(list)
    for pair in _abstract(result):
        titled["Refuted only by facts for which no distribution was found"].append(pair)
    for pair, size in zip(result.unknown, result.reached, strict=True):
        extent = f"proved on up to {counted(size, 'variable')}" if size else "with no size proved"
        titled[f"Unknown, {extent}"].append(pair)
    return titled


def _abstract(result: HierarchyRecord) -> list[Pair]:
    return [(one.holds, one.fails) for one in result.separations if one.status != "refuted"]


def arrow_meaning(result: HierarchyRecord) -> str:
    return f"implies, proved on up to {counted(result.variables, 'variable')}"


def counterexamples(result: HierarchyRecord) -> list[list[Separation]]:
    """Return the separations that share each counterexample, the smallest first."""
    sharing = defaultdict(list)
    for one in sorted(result.separations, key=lambda one: one.variables):
        sharing[one.counterexample].append(one)
    return list(sharing.values())


def reasons(shared: list[Separation]) -> list[str]:
    """Say why each assumption fails on one counterexample."""
    return [f"Why {fails} fails: {reason}." for fails, reason in {one.fails: one.reason for one in shared}.items()]


def drawn_reason(shared: list[Separation]) -> str | None:
    """Return the reason whose graphs are to be drawn. Several reasons may each have an H of their own."""
    return shared[0].reason if len(reasons(shared)) == 1 else None


def refutation(shared: list[Separation]) -> str:
    """Say what one counterexample shows."""
    premises = defaultdict(list)
    for premise, conclusions in by_premise((one.holds, one.fails) for one in shared).items():
        premises[" or ".join(conclusions)].append(premise)
    return " ".join(
        f"{names[0]} does not imply {failing}." if len(names) == 1 else f"None of {', '.join(names)} implies {failing}."
        for failing, names in premises.items()
    )
