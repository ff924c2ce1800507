"""The text of `effect`: the number and whom it is for, how it was found, any reason for care, and what it assumes."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from cilogic.commands.effect.result import EffectRecord, Possibility
from cilogic.commands.shared.fit import UNMET
from cilogic.core.names import counted, listing, split_lag, written
from cilogic.effects.estimate.draws import TAIL
from cilogic.effects.estimate.estimates import Contrast, Effect
from cilogic.effects.estimate.robustness import robustness_text
from cilogic.effects.identify.own import OwnSet, path_text
from cilogic.report.chances import percent
from cilogic.report.wording import left_out, number, paragraphs, table, wrapped

MOST_SHOWN = 20
"""So many sets or possibilities fill a screen."""
MOST_NAMES = 30
"""A set is of use only whole, so it is cut later than other lists."""
MOST_SETTLING = 6
"""More edges would crowd the first lines."""
FEW_STEPS = 30
"""With fewer steps to a cluster, taking out its mean biases the outcome's own lag by over 0.05 (Nickell, 1981)."""
ROUNDING = 1e-6
"""An estimate below this share of its interval's width is 0, but for the rounding of the fit."""
SEARCHED = "The graph is the best that a search found. Others may fit as well, and the answer does not cover them."
ESTIMATED = "Other graphs may suit the sample nearly as well, and the answer does not cover them."


def effect_text(result: EffectRecord) -> str:
    first = wrapped(headline(result)) + table(comparisons(result))
    first += [line for sentence in (*how(result), *cautions(result)) for line in wrapped(sentence)]
    formula = [f"  {result.formula}"] if result.method == "formula" else []
    return paragraphs(first, formula, _possibilities(result), _sets(result), wrapped(" ".join(basis(result))))


def headline(result: EffectRecord) -> str:
    start = "" if result.complete else "Cut short. "
    if result.doubt and not result.is_estimated:
        subject = "The data reject" if result.source.kind == "data" else "The distribution breaks"
        start += f"{subject} the graph, so this answer may be wrong. "
    if result.method and (result.reverse_probability or 0) > 0.5:
        start += f"It is likelier that {written(result.outcome)} leads to {written(result.cause)} than the reverse. "
    return start + (
        _with_number(result, result.answer) if result.answer and _has_number(result) else _without_number(result)
    )


def _has_number(result: EffectRecord) -> bool:
    size = result.answer
    if size is None or result.status == "zero":
        return False
    return size.estimate is not None or size.interval is not None or bool(size.contrasts)


def _effect(result: EffectRecord) -> str:
    return f"effect of {written(result.cause)} on {written(result.outcome)}"


def _with_number(result: EffectRecord, size: Effect) -> str:
    """Say for whom, on what condition, how much, and of what."""
    opening = [*_condition(result), *_whom(result), f"the {'average ' if size.among == 'all' else ''}{_effect(result)}"]
    subject = _capital(", ".join(opening))
    if size.contrasts:
        return f"{subject}, as {unit(result)}, is:"
    if size.estimate is None:
        return f"{subject} lies {size_text(size)}, as the open edges run: {unit(result)}."
    if result.is_estimated and size.adjust is None and result.method != "formula":
        return f"The {_effect(result)} is probably 0, since {size.note}."
    why = f" There is no interval, since {size.note}." if size.note and size.interval is None else ""
    return f"{subject} is {size_text(size, '95% interval ')}: {unit(result)}.{why}"


def _condition(result: EffectRecord) -> Iterator[str]:
    if result.method == "instrument":
        yield "if it is linear"
    if result.is_estimated and result.path_probability is None and result.method != "experiment":
        yield "if the learnt graph is right"
    if result.past_fixed:
        yield "with the rest of the past held fixed"


def _whom(result: EffectRecord) -> Iterator[str]:
    x = written(result.cause)
    if result.among == "treated":
        level = f"is {written(result.cause_levels[1])}" if result.cause_levels else "is the level compared"
        yield f"among the treated, whose {x} {level}"
    if result.among == "overlap" and _is_within(result):
        yield f"within each {written(result.cluster or '')} in which {x} varies"
    elif result.among == "overlap":
        yield f"only among those who could have had {'either' if result.cause_levels else 'any'} value of {x}"


def _is_within(result: EffectRecord) -> bool:
    return result.answer is not None and result.answer.compared == "within"


def _capital(words: str) -> str:
    return words[0].upper() + words[1:]


def _without_number(result: EffectRecord) -> str:
    x, y, effect = written(result.cause), written(result.outcome), _effect(result)
    note = result.answer.note if result.answer else None
    why = f" There is no estimate, since {note}." if note else ""
    if result.status == "conflict":
        return (
            f"No graph fits, so nothing is known of the {effect}. `learn` shows the conflict; try --repair or --latent."
        )
    if not result.possibilities:
        return f"Nothing is known yet of the {effect}."
    if result.status == "unknown":
        return f"Too many graphs fit to say what to adjust for. These are the findings so far on the {effect}."
    if result.status == "zero" and result.is_estimated:
        return f"The knowledge rules out any {effect}: it bars every path from {x} to {y}."
    if result.status == "zero":
        where = "the graph" if result.graph_kind in ("dag", "hidden", "mag") else "any graph that fits"
        return f"{x} has no effect on {y}: no directed path leads from {x} to {y} in {where}."
    if result.is_estimated and note:
        return f"The data give no estimate of the {effect}, since {note}."
    if result.status == "ambiguous":
        least = "" if result.all_graphs else "at least "
        return (
            f"The graphs that fit disagree on the {effect}: there are {least}{len(result.possibilities)} "
            f"possibilities, and no one adjustment serves all. {_settling(result)}"
        )
    if result.method == "adjustment":
        return f"To find the {effect}, adjust for {_used(result)}.{why}"
    if result.method:
        return f"No adjustment gives the {effect}, but {_way(result)}.{why}"
    path = f"the path {path_text(result.possibilities[0].path or ())} stays open"
    if result.hedge:
        return f"The {effect} is not identifiable. No adjustment gives it, since {path}."
    undecided = f" Whether a formula does is not decided: {result.undecided}." if result.undecided else ""
    return f"No adjustment gives the {effect}: {path}.{undecided}"


def _used(result: EffectRecord) -> str:
    used = result.adjustment_used
    return _set(used) + (", though only for precision" if used and () in result.sets else "")


def _way(result: EffectRecord) -> str:
    """Say what serves where no adjustment does."""
    if result.method == "formula":
        return f"the front door through {listing(result.front_door)} does" if result.front_door else "a formula does"
    used, given = result.instruments_used
    what = f"{listing(used)} {'is an instrument' if len(used) == 1 else 'are instruments'}"
    return f"{what} given {listing(given)}" if given else what


def comparisons(result: EffectRecord) -> list[tuple[str, str]]:
    """Return each level of the cause, with its effect."""
    return [(written(one.level), size_text(one, "95% interval ")) for one in result.contrasts]


def how(result: EffectRecord) -> Iterator[str]:
    """Say how the number was reached."""
    if result.hedge and result.method is None:
        yield str(result.hedge)
    if not _has_number(result):
        return
    if result.path_probability is not None and result.method:
        x, y = written(result.cause), written(result.outcome)
        yield (
            f"The interval allows for doubt about the graph, in which a path from {x} to {y} is "
            f"{percent(result.path_probability)} likely. The likeliest adjustment is for {_set(result.adjustment_used)}."
        )
    elif result.method == "adjustment" and (result.estimate is not None or len(result.possibilities) == 1):
        yield f"It is adjusted for {_used(result)}." if result.adjustment_used else "It needs no adjustment."
    elif result.method in ("formula", "instrument"):
        yield f"No adjustment gives it, but {_way(result)}."
    elif result.method == "experiment" and result.answer:
        rows = counted(result.answer.rows or 0, "row")
        yield f"It is from the {rows} in which {written(result.cause)} was set, which need no adjustment."
    yield from about_the_rows(result)
    if result.serial and not result.source.lags:
        yield "Use --lags for effects on later steps, or --cluster if the rows come in groups."


def about_the_rows(result: EffectRecord) -> Iterator[str]:
    """Say how the estimate allows for the way in which the rows were collected."""
    cluster, size = written(result.cluster or ""), result.answer
    if result.source.clusters:
        counts = f"the interval counts clusters, of which there are {result.source.clusters:,}."
        if _is_within(result):
            yield f"Rows are compared within each {cluster}, so what is fixed for one cannot confound them; {counts}"
        else:
            yield f"Rows are compared across the values of {cluster}, and {counts}"
    elif size and size.compared == "past":
        yield (
            "Each row may depend on the one before, so that row is adjusted for too, and the interval allows for it. "
            "This is the effect within one step."
        )
    elif result.serial:
        yield "The interval allows for dependence between neighbouring rows."
    if result.cut_off:
        what = "the outcome or a variable on a causal path" if result.method == "adjustment" else "a variable"
        yield f"Left out {counted(result.cut_off, 'row')} in which an experiment set {what}."


def _set(adjust: Sequence[str] | None) -> str:
    return listing(adjust or (), MOST_NAMES) or "nothing"


def size_text(size: Effect | Contrast, label: str = "") -> str:
    if size.estimate is None and size.interval:
        return f"between {number(size.interval[0])} and {number(size.interval[1])}"
    if size.estimate is None:
        return "no estimate"
    if size.fraction is not None:
        return f"exactly {size.fraction}" if len(size.fraction) <= 12 else number(size.estimate, 6)
    if size.interval is None:
        return number(size.estimate)
    low, high = size.interval
    # Enough digits to tell the ends of a narrow interval apart.
    digits = next((digits for digits in range(3, 12) if high - low >= abs(size.estimate) * 10.0 ** (2 - digits)), 12)
    shown = size.estimate if abs(size.estimate) > ROUNDING * (high - low) else 0
    return f"{number(shown, digits)} ({label}{number(low, digits)} to {number(high, digits)})"


def _measure(result: EffectRecord) -> str:
    y = written(result.outcome)
    return f"the chance that {y} is {written(result.outcome_levels[1])}" if result.outcome_levels else f"mean {y}"


def unit(result: EffectRecord) -> str:
    x, what = written(result.cause), _measure(result)
    for size in (result.answer, *result.effects):
        if size and size.contrasts:
            return f"the change in {what} when {x} is each level rather than {written(size.baseline or '')}"
    if result.cause_levels:
        low, high = map(written, result.cause_levels)
        return f"the change in {what} when {x} is {high} rather than {low}"
    return f"the change in {what} for each unit more of {x}"


def _settling(result: EffectRecord) -> str:
    edges = [" -- ".join(map(written, pair)) for pair in result.settle]
    shown = ", ".join(edges[:MOST_SETTLING])
    if len(edges) > MOST_SETTLING:
        shown += f" and {len(edges) - MOST_SETTLING} more"
    what = "marks" if result.graph_kind == "pag" else "direction" if len(edges) == 1 else "directions"
    verb = "settle" if result.all_graphs else "narrow"
    return f"Knowing the {what} of {shown} would {verb} it; state what you know with --knowledge." if edges else ""


def cautions(result: EffectRecord) -> Iterator[str]:
    """Yield each reason, particular to this input, to read the answer with care."""
    x, y, size = written(result.cause), written(result.outcome), result.answer
    if size and size.unmatched and _is_within(result):
        whom = "treated" if result.among == "treated" else "rows"
        yield f"For {percent(size.unmatched)} of the {whom}, {x} never varies in their cluster, so the effect may differ."
    elif size and size.unmatched and result.among != "all":
        yield _unmatched(result, size.unmatched)
    if size and (wild := [*result.source.set_aside, *size.wild]):
        rows = listing([str(row) for row in wild])
        yield f"Left out {counted(len(wild), 'row')} with a value far from all the others: {rows}."
    if _is_short_panel(result):
        yield (
            f"With so few steps in each cluster, to compare within clusters while adjusting for the past of {y} "
            "biases the estimate, and the interval does not allow for that."
        )
    if result.own_set:
        yield _own_set(result, result.own_set)
    if result.doubt:
        yield str(result.doubt)
    if result.method and (result.reverse_probability or 0) > TAIL:
        yield (
            f"It is {percent(result.reverse_probability or 0)} likely that {y} leads to {x} instead, and then the "
            "effect is 0. If you know which comes first, say so with --knowledge."
        )
    if result.strength and result.strength.weak:
        yield (
            f"The instrument is weak (first-stage F = {number(result.strength.f or 0)}): the estimate may be far off, "
            "and the interval allows for that."
        )
    if result.strength and result.strength.disagree:
        yield "The instruments disagree, so one is not valid or the effect varies."
    if result.curved:
        yield f"The effect is not the same at every value of {x}, so one slope is only a summary."
    yield from (UNMET[assumption] for assumption in result.unmet)
    if result.selected and not result.for_unselected:
        yield f"The answer is for the cases that {listing(result.selected)} selects, and may not hold for others."
    if result.path_probability is None and result.method != "experiment":
        yield from _about_the_graphs(result)


def _is_short_panel(result: EffectRecord) -> bool:
    if not _is_within(result) or (result.source.rows or 0) >= FEW_STEPS * (result.source.clusters or 0):
        return False
    return any(split_lag(name)[0] == result.outcome for name in (result.answer and result.answer.adjust) or ())


def _unmatched(result: EffectRecord, share: float) -> str:
    rows = "treated" if result.among == "treated" else "rows" if result.source.kind == "data" else "cases"
    lacking = f"{percent(share)} of the {rows} have no counterpart with another value of {written(result.cause)}"
    if result.among == "treated":
        return f"{lacking}, and are left out."
    return f"{lacking}, so the effect for all is not known.{' Try --among treated.' if result.cause_levels else ''}"


def _own_set(result: EffectRecord, own: OwnSet) -> str:
    subject, where = f"Your set ({_set(own.adjust)})", " in the learnt graph" if result.is_estimated else ""
    if own.valid is None:
        return f"{subject} could not be judged, since too many graphs fit."
    if not own.valid:
        return f"{subject} is not valid{where}: {own.reason}."
    by_itself = [size for size in result.effects if size.adjust == own.adjust and size != result.answer]
    return f"{subject} is valid{where}{f', and by itself gives {all_sizes(by_itself[0])}' if by_itself else ''}."


def _about_the_graphs(result: EffectRecord) -> Iterator[str]:
    if result.possibilities and not result.all_graphs:
        yield "The answer does not cover all the graphs that fit. A higher --limit examines more, and knowledge leaves fewer."
    if result.learnt == "best_found":
        yield SEARCHED
    elif result.is_estimated and result.possibilities and result.status != "zero":
        yield ESTIMATED
    if result.method == "adjustment" and result.identified and len(result.possibilities) > 1:
        yield "In some of the graphs there is no effect at all, and the same adjustment then gives 0."
    if result.graph_kind in ("mag", "pag") and any(found.path for found in result.possibilities):
        yield "On an open path, ↔ is a hidden common cause that the graph does not rule out."


def _possibilities(result: EffectRecord) -> list[str]:
    if result.status not in ("ambiguous", "unknown") or not result.possibilities:
        return []
    if result.is_estimated and len(result.possibilities) == 1:
        return []
    pairs = zip_longest(result.possibilities[:MOST_SHOWN], result.effects[:MOST_SHOWN])
    rows = []
    for found, size in pairs:
        words = possibility_text(found, size)
        rows.append([all_sizes(size), words] if size else [words])
    title = f"Possible effects, as {unit(result)}:" if result.effects else "Possibilities:"
    if _has_number(result):
        title = f"The best graphs leave {len(result.possibilities)} possibilities. {_settling(result)}"
    return [*wrapped(title), *table(rows), *left_out(result.possibilities, MOST_SHOWN)]


def all_sizes(size: Effect) -> str:
    return "; ".join(f"{written(one.level)}: {size_text(one)}" for one in size.contrasts) or size_text(size)


def possibility_text(found: Possibility, size: Effect | None) -> str:
    when = f"if {', '.join(map(str, found.when))}" if found.when else "in some graphs"
    if found.path:
        return f"{when}: no set is valid, since {path_text(found.path)} may be open"
    if found.kind == "zero":
        return f"{when}: no directed path"
    note = f" ({size.note})" if size and size.note else ""
    return f"{when}: adjust for {_set(size.adjust if size else found.adjust)}{note}"


def _sets(result: EffectRecord) -> list[str]:
    """List the minimal sets, unless the one that was named is the only one, or the graph is itself an estimate."""
    if result.method != "adjustment" or result.is_estimated:
        return []
    if not result.sets:
        why = ", since too many classes of graphs fit" if result.complete else ""
        return [f"The minimal sets are not listed{why}."]
    if result.all_sets and len(result.sets) == 1 and (not result.sets[0] or _set(result.sets[0]) == _used(result)):
        return []
    choice = "; any one will do" if len(result.sets) > 1 else ""
    lines = [f"{counted(len(result.sets), 'minimal set')} to adjust for{choice}:"]
    lines += [line for adjust in result.sets[:MOST_SHOWN] for line in wrapped(_set(adjust), 2)]
    lines += left_out(result.sets, MOST_SHOWN)
    if not result.all_sets:
        cause = "--limit cut the list" if result.complete else "The list was cut short"
        lines.append(f"{cause}, and those left out may be smaller.")
    return lines


def basis(result: EffectRecord) -> Iterator[str]:
    """Yield what the answer rests on, and no data can show."""
    if not result.possibilities or (result.is_estimated and result.status == "zero"):
        return
    if result.method == "experiment":
        yield f"This assumes that the values given to {written(result.cause)} were chosen at random."
    elif result.learnt and result.graph_kind == "pag":
        yield "This allows hidden common causes, and assumes no feedback and no selection."
    elif result.learnt:
        yield "This assumes that no two variables have a hidden common cause (see --latent)."
    elif result.method == "instrument":
        yield "This assumes that the graph is right, and that the effect is linear and the same for all."
    elif result.method or result.status == "zero":
        yield "This assumes that the graph is right, and leaves out no common cause."
    if result.robustness is not None and result.interval and not result.interval[0] <= 0 <= result.interval[1]:
        yield robustness_text(result.robustness, result.cause, result.outcome)
    rows, whole = result.answer.rows if result.answer else None, result.source.rows
    if result.missing:
        yield str(result.missing)
    elif result.method in ("formula", "instrument") and rows and whole and result.has_gaps:
        yield f"It rests on {rows:,} of the {whole:,} rows, and takes those with missing cells to be like the rest."
    if result.fit and result.fit.rejected and not result.doubt and not result.learnt:
        yield "The graph fails a test that does not bear on this effect; see `validate`."
