"""The text of `validate`. A graph that is not rejected is never called right."""

from collections.abc import Iterator

from cilogic.commands.shared.fit import FOR_CURVES, statement_text
from cilogic.commands.validate.result import Suggestion, TestedFact, ValidateRecord
from cilogic.core.names import counted, listing, written
from cilogic.data.citests.curves import pair_listing
from cilogic.data.citests.registry import TESTS
from cilogic.report.records import SourceInfo
from cilogic.report.wording import MOST_EDGES, columns, paragraphs, source_text, table, wrapped

MOST_FAILURES = 10
"""With these the suggestions still fit on the first screen."""
MOST_OF_A_MEMBER = 30
"""So many edges take a few lines."""


def validate_text(result: ValidateRecord) -> str:
    opening = [line for sentence in (headline(result), *cautions(result)) for line in wrapped(sentence)]
    if result.source is None:
        return paragraphs(opening, _implications(result))
    closing = [line for sentence in basis(result) for line in wrapped(sentence)]
    return paragraphs(opening, _failures(result), _suggestions(result), closing)


def headline(result: ValidateRecord) -> str:
    if result.statements is None:
        return "Cut short before the graph was tested."
    if not result.statements:
        why = "no observed set separates any pair" if result.inseparable else "every pair has an edge"
        return f"This graph implies no independence that data could test, since {why}. That is no support for it."
    statements = counted(result.statements, "statement")
    if result.source is None:
        return f"This graph implies {statements} that data could test, one for each pair that it separates."
    if result.rejected is None:
        return f"Not tested: the graph implies {statements}, and the input can answer none."
    tested = counted(result.statements - (result.untestable or 0), "statement")
    if result.source.kind != "data":
        if result.rejected:
            return f"The model contradicts this graph: it fails {result.failures:,} of {tested} decided."
        return f"The model does not contradict this graph: no failure in {tested} decided."
    if result.rejected:
        return f"The data reject this graph: it fails {result.failures:,} of {tested} tested."
    return f"{'Linear tests' if result.curved else 'The data'} do not reject this graph: no failure in {tested} tested."


def cautions(result: ValidateRecord) -> Iterator[str]:
    if result.curved:
        pairs = pair_listing(result.curved)
        yield f"The graph omits a dependence that is not linear, between {pairs}. {FOR_CURVES}"
    if result.untestable and result.rejected is not None:
        first = next(test for test in result.tests if test.independent is None)
        yield (
            f"Untestable, and so no support: {result.untestable:,} of its {result.statements:,} statements, "
            f"such as {statement_text(first)}."
        )
    if result.inseparable and result.statements:
        yield f"No observed set separates {counted(result.inseparable, 'pair')} with no edge, so no test covers that."
    if result.rejected is False:
        doubt = "That does not show it to be right: a graph with more edges, or another of its class, would pass too"
        nearest = result.tests[0]
        if nearest.effect is None:
            yield f"{doubt}."
        else:
            yield f"{doubt}, and a weak dependence can go unseen."
            yield f"The largest effect is {nearest.effect:.2f}, against {statement_text(nearest)}."
    if not result.complete and result.statements is not None:
        yield "Cut short while looking for changes."


def basis(result: ValidateRecord) -> list[str]:
    """Say what the tests rest on, and what was done to the columns."""
    source = result.source
    if source is None or not result.statements:
        return []
    if source.kind != "data":
        return [f"Decided exactly, by {source_text(source)}."]
    scale = "the partial correlation that would give the same p-value"
    lines = " These tests can miss a curved dependence." if TESTS[source.test or ""].linear else ""
    tests = f"From {source_text(source)}, with Holm's correction. An effect is {scale}, from 0 to 1.{lines}"
    return [line for line in (source.treatment, source.dependence, _setting(result, source), tests) if line]


def _setting(result: ValidateRecord, source: SourceInfo) -> str:
    if not result.other_settings:
        return ""
    targets = f"just {listing(source.experiments[0])}" if source.experiments else "nothing"
    return (
        f"The tests use only the rows in which {targets} was set, and not the other {result.other_settings:,}, "
        "since pooled experiments need not obey the graph."
    )


def evidence(result: ValidateRecord) -> tuple[list[str], list[list[str]]]:
    """Return the headings and rows of the report's table."""
    data = result.source is not None and result.source.kind == "data"
    words = {False: "fails", True: "not rejected" if data else "holds", None: "untestable"}
    rows = [[statement_text(test), words[test.independent], *_figures(test)] for test in result.tests[:MOST_EDGES]]
    width = 4 if data else 2 if result.source else 1
    return ["Statement", "Result", "Effect", "Adjusted p"][:width], [row[:width] for row in rows]


def _figures(test: TestedFact) -> list[str]:
    if test.effect is None or test.p_adjusted is None:
        return ["", ""]
    return [f"{test.effect:.2f}", f"{test.p_adjusted:.2g}" if test.p_adjusted > 1e-300 else "< 1e-300"]


def change_text(change: Suggestion) -> str:
    a, b = map(written, change.pair)
    new = f"a hidden common cause, {a} ↔ {b}" if change.kind == "hidden" else f"{a} → {b}"
    if change.replaces is None:
        return f"add {new}"
    return f"turn {change.replaces} into {new}" if change.kind == "turn" else f"replace {change.replaces} with {new}"


def gains(change: Suggestion) -> list[str]:
    """Return the share that is mended, never rounded to all or none, and the failures that are left."""
    return ["all" if change.share == 1 else f"{min(0.99, max(0.01, change.share)):.0%}", f"{change.remaining:,}"]


def suggestion_notes(result: ValidateRecord) -> Iterator[str]:
    if not result.suggestions:
        if result.rejected and result.complete:
            yield f"Of {counted(result.changes_tried, 'single change')} tried, none leaves fewer failures."
        return
    if len(result.suggestions) > 1 and result.suggestions[1].share == 1:
        yield "Each of these passes, so the tests do not choose among them."
    if result.member is not None:
        short = len(result.member) <= MOST_OF_A_MEMBER
        member = ", ".join(map(str, result.member)) if short else "`member` in --json"
        yield f"They change one member of the class: {member}."
    if result.source and result.source.kind == "data":
        yield "The same rows chose and tested each change, so take one only if it makes sense in your field."


def _failures(result: ValidateRecord) -> list[str]:
    shown = result.failed[:MOST_FAILURES]
    if not shown:
        return []
    more = _more(result.failures or 0, len(shown), len(result.failed))
    if shown[0].effect is None:
        return ["It implies these, which are false:", *(f"  {statement_text(test)}" for test in shown), *more]
    rows = [[*_figures(test), statement_text(test)] for test in shown]
    return ["Failures, the largest first:", *table([["Effect", "Adjusted p", "The graph implies"], *rows]), *more]


def _suggestions(result: ValidateRecord) -> list[str]:
    notes = [line for note in suggestion_notes(result) for line in wrapped(note)]
    if not result.suggestions:
        return notes
    rows = [[*gains(change), change_text(change)] for change in result.suggestions]
    title = f"The single changes that mend most, of {result.changes_tried:,} tried:"
    return [title, *table([["Misfit mended", "Failures left", "Change"], *rows]), *notes]


def _implications(result: ValidateRecord) -> list[str]:
    shown = [statement_text(test) for test in result.tests[:MOST_EDGES]]
    return [*columns(shown), *_more(result.statements or 0, len(shown), len(result.tests))]


def _more(total: int, shown: int, listed: int) -> list[str]:
    kept = "them all" if listed == total else f"{listed:,}"
    return [f"  … and {total - shown:,} more; --json has {kept}"] if total > shown else []
