"""The text of `effect`: the answer in plain words, every reason to doubt it, and then the sets."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from cilogic.commands.effect.result import EffectRecord, Possibility
from cilogic.commands.shared.fit import UNMET, misfit_lines
from cilogic.core.names import counted, listing, written
from cilogic.data.citests.curves import pair_listing
from cilogic.effects.estimate.estimates import Effect
from cilogic.graphs.graph import MarkedEdge
from cilogic.report.wording import fact_text, left_out, number, paragraphs, source_text, table, wrapped

MOST_SHOWN = 20
"""So many sets or possibilities fill a screen."""
MOST_NAMES = 30
"""A set is of use only whole, so it is cut later than other lists."""
MOST_SETTLING = 6
"""More edges would crowd the first lines."""
SIGNS = {("tail", "arrow"): "→", ("arrow", "tail"): "←", ("arrow", "arrow"): "↔"}
SEARCHED = "The graph is the best that a search found. Others may fit as well, and the answer does not cover them."
ESTIMATED = "Other graphs may suit the sample nearly as well, and the answer does not cover them."
SEVERAL = {
    "ambiguous": "Several classes of graphs fit, and the answer covers them all.",
    "conflict": "The tests conflict, and the answer covers every optimal repair.",
}


def effect_text(result: EffectRecord) -> str:
    first = [line for sentence in (headline(result), *cautions(result)) for line in wrapped(sentence)]
    last = wrapped(" ".join(basis(result))) if result.possibilities else []
    return paragraphs(first, _possibilities(result), _sets(result), last)


def headline(result: EffectRecord) -> str:
    start = "" if result.complete else "Cut short. "
    if result.fit and result.fit.rejected and not _is_estimated(result):
        subject = "The data reject" if result.source.kind == "data" else "The distribution breaks"
        start += f"{subject} the graph, so this answer may be wrong. "
    return start + _answer(result)


def _is_estimated(result: EffectRecord) -> bool:
    """Return whether the graph was learnt from a sample."""
    return result.learnt is not None and result.source.kind == "data"


def _answer(result: EffectRecord) -> str:
    x, y = written(result.cause), written(result.outcome)
    effect, count = f"effect of {x} on {y}", len(result.possibilities)
    if result.status == "conflict":
        return (
            f"No graph fits, so nothing is known of the {effect}. `learn` shows the conflict; try --repair or --latent."
        )
    if not count:
        return f"Nothing is known yet of the {effect}."
    if result.status == "unknown":
        return f"Too many graphs fit to say what to adjust for. These are the findings so far on the {effect}."
    first, size = result.possibilities[0], next(iter(result.effects), None)
    if result.status == "zero":
        where = "the graph" if result.graph_kind in ("dag", "hidden", "mag") else "any graph that fits"
        why = f"no directed path leads from {x} to {y} in {where}"
        if _is_estimated(result):
            return f"No {effect} was found: {why}. A weak edge may have been missed."
        return f"{x} has no effect on {y}: {why}."
    if result.status == "unidentified":
        return f"No adjustment gives the {effect}: the path {_path_text(first.path or ())} stays open."
    if result.status == "ambiguous":
        least = "" if result.all_graphs else "at least "
        return (
            f"The graphs that fit disagree on the {effect}: there are {least}{count} possibilities, and no one "
            f"adjustment serves all. {_settling(result)}"
        )
    used = size.adjust if size else first.adjust
    adjust = f"adjust for {_set(used)}"
    if used and () in result.sets:
        adjust += ", though only for precision"
    if size is None or size.estimate is None:
        why = f" There is no estimate, since {size.note}." if size else ""
        return f"To find the {effect}, {adjust}.{why}"
    why = f" There is no interval, since {size.note}." if size.note else ""
    return (
        f"{adjust[0].upper()}{adjust[1:]}. The total {effect} is {_size(size, '95% interval ')}: {_unit(result)}.{why}"
    )


def _set(adjust: Sequence[str] | None) -> str:
    return listing(adjust or (), MOST_NAMES) or "nothing"


def _size(size: Effect, label: str = "") -> str:
    if size.estimate is None:
        return "no estimate"
    if size.fraction is not None:
        return f"exactly {size.fraction}" if len(size.fraction) <= 12 else number(size.estimate, 6)
    if size.interval is None:
        return number(size.estimate)
    low, high = size.interval
    # Enough digits to tell the ends of a narrow interval apart.
    digits = next((digits for digits in range(3, 12) if high - low >= abs(size.estimate) * 10.0 ** (2 - digits)), 12)
    return f"{number(size.estimate, digits)} ({label}{number(low, digits)} to {number(high, digits)})"


def _unit(result: EffectRecord) -> str:
    x, y = written(result.cause), written(result.outcome)
    what = f"the chance that {y} is {written(result.outcome_levels[1])}" if result.outcome_levels else f"mean {y}"
    if result.cause_levels:
        low, high = map(written, result.cause_levels)
        return f"the change in {what} when {x} is {high} rather than {low}"
    return f"the change in {what} for each unit more of {x}"


def _path_text(path: Sequence[MarkedEdge]) -> str:
    return written(path[0].pair[0]) + "".join(f" {SIGNS[step.marks]} {written(step.pair[1])}" for step in path)


def _settling(result: EffectRecord) -> str:
    edges = [" -- ".join(map(written, pair)) for pair in result.settle]
    shown = ", ".join(edges[:MOST_SETTLING])
    if len(edges) > MOST_SETTLING:
        shown += f" and {len(edges) - MOST_SETTLING} more"
    what = "marks" if result.graph_kind == "pag" else "direction" if len(edges) == 1 else "directions"
    verb = "settle" if result.all_graphs else "narrow"
    return f"Knowing the {what} of {shown} would {verb} it; state what you know with --knowledge." if edges else ""


def cautions(result: EffectRecord) -> Iterator[str]:
    if _is_estimated(result):
        yield from misfit_lines(result.fit)
    elif result.fit and result.fit.worst:
        fix = "`learn` shows more, and what to try" if result.learnt else "`validate` shows more"
        yield f"Against the graph: {fact_text(result.fit.worst[0])}. {fix}."
    yield from (UNMET[assumption] for assumption in result.unmet)
    if result.curved:
        yield f"Dependence is curved between {pair_listing(result.curved)}, so straight lines may mislead here."
    if result.possibilities and not result.all_graphs:
        yield "The answer does not cover all the graphs that fit. A higher --limit examines more, and knowledge leaves fewer."
    if result.learnt == "best_found":
        yield SEARCHED
    elif _is_estimated(result) and result.possibilities:
        yield ESTIMATED
    if result.selected:
        yield f"The answer is for the cases that {listing(result.selected)} selects, and may not hold for others."
    if result.status == "identified" and len(result.possibilities) > 1:
        yield "In some of the graphs there is no effect at all, and the same adjustment then gives 0."
    if result.graph_kind in ("mag", "pag") and any(found.path for found in result.possibilities):
        yield "On an open path, ↔ is a hidden common cause that the graph does not rule out."


def _possibilities(result: EffectRecord) -> list[str]:
    if result.status not in ("ambiguous", "unknown") or not result.possibilities:
        return []
    pairs = zip_longest(result.possibilities[:MOST_SHOWN], result.effects[:MOST_SHOWN])
    rows = [[_size(size), _possibility(found, size)] if size else [_possibility(found, None)] for found, size in pairs]
    title = f"Possible effects, as {_unit(result)}:" if result.effects else "Possibilities:"
    return [*wrapped(title), *table(rows), *left_out(result.possibilities, MOST_SHOWN)]


def _possibility(found: Possibility, size: Effect | None) -> str:
    when = f"if {', '.join(map(str, found.when))}" if found.when else "in some graphs"
    if found.path:
        return f"{when}: no set is valid, since {_path_text(found.path)} may be open"
    if found.kind == "zero":
        return f"{when}: no effect"
    note = f" ({size.note})" if size and size.note else ""
    return f"{when}: adjust for {_set(size.adjust if size else found.adjust)}{note}"


def _sets(result: EffectRecord) -> list[str]:
    if result.status != "identified":
        return []
    if not result.sets:
        why = ", since too many classes of graphs fit" if result.complete else ""
        return [f"The minimal sets are not listed{why}."]
    choice = "; any one will do" if len(result.sets) > 1 else ""
    lines = [f"{counted(len(result.sets), 'minimal set')} to adjust for{choice}:"]
    lines += [line for adjust in result.sets[:MOST_SHOWN] for line in wrapped(_set(adjust), 2)]
    lines += left_out(result.sets, MOST_SHOWN)
    if not result.all_sets:
        cause = "--limit cut the list" if result.complete else "The list was cut short"
        lines.append(f"{cause}, and those left out may be smaller.")
    best = "not known" if result.optimal is None else _set(result.optimal)
    return [*lines, *wrapped(f"The most precise set: {best}.")]


def basis(result: EffectRecord) -> Iterator[str]:
    if result.learnt:
        hidden = (
            "allows hidden causes" if result.graph_kind == "pag" else "assumes no hidden common cause (see --latent)"
        )
        yield f"The graph was learnt from {source_text(result.source)}, and {hidden}."
        if result.all_graphs and result.learnt in SEVERAL:
            yield SEVERAL[result.learnt]
    else:
        yield "The graph is taken as drawn."
    if result.source.treatment:
        yield result.source.treatment
    if result.fit and result.source.kind == "data" and not result.fit.rejected:
        yield (
            "The data do not reject the graph, which does not prove it."
            if result.fit.tests
            else "The data could not test the graph."
        )
    if rows := sorted({size.rows or 0 for size in result.effects if size.interval}):
        span = f"{rows[0]:,}" + (f" to {rows[-1]:,}" if len(rows) > 1 else "")
        gaps = f" (of {result.source.rows:,}; the rest have missing cells)" if rows[0] != result.source.rows else ""
        values = " of the values as given," if result.source.treatment else ""
        yield f"Estimates are by linear regression{values} on {span} rows{gaps}, with 95% intervals."
        if result.learnt:
            yield "An interval ignores that the graph was learnt from the same rows."
