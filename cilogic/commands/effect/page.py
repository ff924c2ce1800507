"""The report of `effect`."""

from itertools import zip_longest

from cilogic.commands.effect import charts, text
from cilogic.commands.effect.methods import is_sized, methods
from cilogic.commands.effect.picture import effect_scene
from cilogic.commands.effect.result import EffectRecord
from cilogic.core.names import printable, written
from cilogic.discovery.solution import Solution
from cilogic.effects.estimate.estimates import Contrast, Effect
from cilogic.effects.estimate.robustness import robustness_text
from cilogic.effects.total import Study, TotalEffect
from cilogic.report.chances import percent
from cilogic.report.html import embedded, page
from cilogic.report.pictures.scenes import MOST_VARIABLES, scene_picture
from cilogic.sources.model import Model

MOST_ROWS = 40
"""A chart with more rows would not fit on a printed page."""
MOST_NAMED = 6
"""More names would bury the sentence, and the chart shows them all."""


def effect_page(graphs: Model | Solution, study: Study, found: TotalEffect, result: EffectRecord, command: str) -> str:
    scene, size = effect_scene(graphs, study, found, result), result.answer or Effect()
    return page(
        "effect",
        result,
        command,
        headline=text.headline(result),
        comparisons=text.comparisons(result),
        how=" ".join(text.how(result)),
        cautions=list(text.cautions(result)),
        picture=embedded(scene_picture(scene, "svg")) if len(scene.variables) <= MOST_VARIABLES else None,
        estimates=_estimates(result),
        possibilities=_possibilities(result),
        balance=_balance(result, size) if size.balance else None,
        overlap=_overlap(result, size) if size.adjust else None,
        no_charts=_why_no_charts(result, size),
        robustness=_robustness(result),
        methods=methods(result, graphs.problem if isinstance(graphs, Solution) else None),
    )


def _estimates(result: EffectRecord) -> dict[str, object] | None:
    """Chart the answer, if it has intervals."""
    sizes: list[tuple[str, Effect | Contrast]] = [(written(one.level), one) for one in result.contrasts]
    if result.answer and not sizes:
        sizes = [("", result.answer)]
    intervals = [charts.Interval(label, one.estimate, one.interval) for label, one in sizes if one.interval]
    if not intervals:
        return None
    unit = text.unit(result)
    return {
        "chart": embedded(charts.estimates_chart(intervals, unit[0].upper() + unit[1:])),
        "alt": "; ".join(f"{label} {text.size_text(one, '95% interval ')}".strip() for label, one in sizes),
    }


def _possibilities(result: EffectRecord) -> list[tuple[str, str]]:
    if result.status not in ("ambiguous", "unknown"):
        return []
    pairs = zip_longest(result.possibilities, result.effects)
    return [(text.possibility_text(found, size), text.all_sizes(size) if size else "") for found, size in pairs]


def _balance(result: EffectRecord, size: Effect) -> dict[str, object]:
    worst_first = sorted(size.balance, key=lambda one: -abs(one.after))
    shown = sorted(worst_first[:MOST_ROWS], key=lambda one: -abs(one.before))
    apart = [one.name for one in worst_first if abs(one.after) > charts.BALANCED]
    words = (
        f"After weighting, the groups are within {charts.BALANCED} standard deviations in each covariate of the set."
    )
    if apart:
        words = (
            f"After weighting, the groups still differ by over {charts.BALANCED} standard deviations in "
            f"{printable('; '.join(apart[:MOST_NAMED]))}{' and others' if len(apart) > MOST_NAMED else ''}. "
            f"There the estimate leans on the model of {written(result.outcome)}."
        )
    if len(shown) < len(worst_first):
        words += f" The chart has the {len(shown)} that differ most, of {len(worst_first):,}."
    measure = "Standardised difference in means ({1}, less {0})".format(*_groups(result))
    return {
        "words": words,
        "chart": embedded(charts.balance_chart(shown, measure)),
        "rows": [(printable(one.name), f"{one.before:z.2f}", f"{one.after:z.2f}") for one in size.balance],
    }


def _groups(result: EffectRecord) -> list[str]:
    return [f"{written(result.cause)} is {written(level)}" for level in result.cause_levels or ()]


def _overlap(result: EffectRecord, size: Effect) -> dict[str, object] | None:
    if size.propensities is None:
        return None
    whom = "treated rows" if result.among == "treated" else "rows"
    words = f"None of the {whom} had to be left out for lack of a counterpart in the other group."
    if size.unmatched:
        words = f"{percent(size.unmatched)} of the {whom} have no counterpart in the other group, and were left out."
    untreated, treated = _groups(result)
    return {"words": words, "chart": embedded(charts.overlap_chart(size.propensities, treated, untreated))}


def _why_no_charts(result: EffectRecord, size: Effect) -> str:
    """Say why an estimate by adjustment has no charts of balance and overlap."""
    if result.method != "adjustment" or not size.rows or not is_sized(size) or size.balance:
        return ""
    if not size.adjust:
        return "No covariate is adjusted for, so there is none to compare."
    return "These are charted for rows whose cause has two levels."


def _robustness(result: EffectRecord) -> str:
    if result.robustness is None:
        return ""
    words = robustness_text(result.robustness, result.cause, result.outcome)
    if result.interval and result.interval[0] <= 0 <= result.interval[1]:
        return f"The interval holds 0 already. {words}"
    return f"{words} One that explains less of both could move the estimate, but not so far."
