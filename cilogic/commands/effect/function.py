"""`effect`: what must I adjust for, and how large is the total effect?"""

import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Annotated

from cilogic.commands.effect.picture import effect_picture
from cilogic.commands.effect.result import Effect, EffectRecord, Possibility, named
from cilogic.commands.effect.setting import Setting, setting_of
from cilogic.commands.effect.text import effect_text
from cilogic.commands.learn.result import Fit
from cilogic.commands.shared.inputs import Input
from cilogic.commands.shared.options import OneInput, Plotted
from cilogic.commands.shared.outputs import Outputs
from cilogic.commands.shared.warnings import outcome_warnings
from cilogic.core.clock import TimeLimitError
from cilogic.core.errors import InputError, option, require_at_least
from cilogic.core.facts import Given
from cilogic.core.options import Help, command
from cilogic.data.table import Table
from cilogic.discovery import pipeline
from cilogic.discovery.options import Learning
from cilogic.discovery.outcome import Outcome
from cilogic.effects.estimate.doubts import curves, fit_of_drawing
from cilogic.effects.estimate.estimates import Estimate, Numbers, estimate, levels_of
from cilogic.effects.identify import fitting
from cilogic.effects.identify.answer import MOST_CASES, Answer, answer_of
from cilogic.effects.identify.criterion import Question
from cilogic.report.records import named_edges
from cilogic.sources.distributions.distribution import Distribution
from cilogic.validation.fit import fit_of


@dataclass(frozen=True, repr=False)
class EffectResult(EffectRecord):
    def __str__(self) -> str:
        return effect_text(self)


@dataclass(frozen=True, kw_only=True)
class EffectOptions(Learning, Plotted, OneInput):
    cause: Annotated[str | None, Help("By default, a dagitty graph's exposure.", "X")] = None
    outcome: Annotated[str | None, Help("By default, a dagitty graph's outcome.", "Y")] = None
    graph: Annotated[Input | None, Help("Take this graph as drawn, and learn none.", "FILE")] = None
    limit: Annotated[int, Help("List at most N minimal sets.", "N")] = 100


@command(EffectOptions)
def effect(options: EffectOptions) -> EffectResult:
    """Find the sets to adjust for (Perković and others, 2018) and the total effect, over all the graphs that fit.

    `graph`, or else the input's own, is taken as drawn. With none, or with `algorithm` or `latent`, one is learnt.
    For one class, each of up to `limit` minimal sets takes polynomial time.

    A cause of the outcome alone is not needed, and yet it makes the estimate more precise:

    >>> from cilogic import parse
    >>> result = effect(parse("graph X <- Z -> Y, X -> Y <- W"), cause="X", outcome="Y")
    >>> result.sets, result.optimal
    ((('Z',),), ('W', 'Z'))
    """
    require_at_least("limit", options.limit, 1)
    files = Outputs("effect", options)
    setting = setting_of(options, options.graph, options.algorithm is not None or options.latent)
    opened, question, learnt = setting.opened, setting.question(options.cause, options.outcome), None
    files.require_room(setting.names)
    unused = [name for name in options.part(Learning).changed() if name not in ("seed", "solver")]
    if setting.drawing is None:
        method = opened.method(options, repair=options.repair or not opened.source.exact)
        learnt = pipeline.learn(opened.source, method, opened.clock)
    elif unused:
        fix = f"add {option('algorithm')}" if options.graph is None else f"leave out {option('graph')}"
        raise InputError(
            f"{option(unused[0])}: it says how to learn a graph, and here one is taken as drawn. "
            f"Leave it out, or {fix}."
        )

    result = _blank(setting, question, learnt)
    with suppress(TimeLimitError):
        result = _worked_out(result, setting, question, learnt, int(min(options.limit, sys.maxsize - 1)))
    files.write(result, partial(effect_picture, setting.drawing or learnt))
    return result


def _blank(setting: Setting, question: Question, learnt: Outcome | None) -> EffectResult:
    opened, names, numbers, drawing = setting.opened, setting.names, _numbers(setting), setting.drawing
    ends = [names[question.cause], names[question.outcome]]
    levels = [levels_of(numbers, numbers.names.index(name)) if numbers else None for name in ends]
    latent = bool(learnt and learnt.method.latent)
    return EffectResult(
        cause=ends[0],
        outcome=ends[1],
        status="unknown",
        identified=None,
        sets=(),
        all_sets=False,
        optimal=None,
        possibilities=(),
        effects=(),
        all_graphs=False,
        settle=(),
        cause_levels=levels[0],
        outcome_levels=levels[1],
        graph_kind=drawing.kind if drawing else "pag" if latent else "class",
        learnt=("best_found" if learnt.refinement else learnt.orientation.status) if learnt else None,
        selected=named(sorted(question.selected), names),
        source=opened.info,
        fit=None,
        curved=(),
        unmet=opened.model.unmet(latent) if learnt else (),
        complete=False,
        warnings=tuple(outcome_warnings(learnt, opened.clock) if learnt else setting.warnings()),
    )


def _worked_out(
    result: EffectResult, setting: Setting, question: Question, learnt: Outcome | None, limit: int
) -> EffectResult:
    """The graph is tested first, so that no answer comes without its doubts. A time limit may cut the list of sets."""
    source, clock, names = setting.opened.source, setting.opened.clock, setting.names
    most = max(limit, MOST_CASES)
    cases = fit = None
    if setting.drawing:
        cases = fitting.of_drawing(setting.drawing, setting.knowledge, question, most, clock)
        fit = fit_of_drawing(setting.drawing, source, clock)
    elif learnt and (member := learnt.whole().member):
        cases = fitting.of_outcome(learnt, question, most, clock)
        fit = None if source.exact else fit_of(member, source, clock)
    if cases is None:
        return replace(result, status="conflict", complete=True)
    answer, further = answer_of(cases, most, clock)
    result = _answered(replace(result, fit=fit and Fit.of(fit, names)), answer, setting, question)
    sets = list[Given]()
    with suppress(TimeLimitError):
        for adjust in islice(further, limit + 1):
            clock.tick("listing sets", len(sets))
            sets.append(adjust)
        result = replace(result, complete=True, all_sets=len(sets) <= limit and answer.lists_sets)
    shown = sorted(sets[:limit], key=lambda adjust: (len(adjust), adjust))
    return replace(result, sets=tuple(named(adjust, names) for adjust in shown))


def _answered(result: EffectResult, answer: Answer, setting: Setting, question: Question) -> EffectResult:
    names, numbers = setting.names, _numbers(setting)
    possibilities = tuple(Possibility.of(found, answer.settling, names) for found in answer.possibilities)
    effects = tuple(
        _effect(numbers, result, found.kind, [named(adjust, names) for adjust in found.sets])
        for found in setting.opened.clock.watched(answer.possibilities)
        if numbers
    )
    used = {result.cause, result.outcome, *(name for found in effects for name in found.adjust or ())}
    return replace(
        result,
        status=answer.status,
        identified=answer.identified,
        optimal=None if answer.optimal is None else named(answer.optimal, names),
        possibilities=possibilities,
        effects=effects,
        all_graphs=answer.exhaustive,
        settle=named_edges(answer.settling, names),
        curved=named_edges(curves(setting.opened.source, used, bool(result.learnt)), setting.opened.source.names),
    )


def _effect(numbers: Numbers, result: EffectResult, kind: str, sets: Sequence[tuple[str, ...]]) -> Effect:
    """Take the first set that gives an interval: the rows may be too few for the optimal one."""
    if kind == "zero":
        return Effect.of(Estimate(0.0, fraction=None if isinstance(numbers, Table) else Fraction(0)), None)
    place, found = numbers.names.index, []
    for adjust in sets:
        size = estimate(numbers, place(result.cause), place(result.outcome), tuple(map(place, adjust)))
        found.append(Effect.of(size, adjust))
        if size.note is None:
            break
    unknown = Effect.of(Estimate(note="no set is valid"), None)
    return min(found, key=lambda one: (one.note is not None, one.estimate is None), default=unknown)


def _numbers(setting: Setting) -> Numbers | None:
    content = setting.opened.model.content
    return content if isinstance(content, Table | Distribution) else None
