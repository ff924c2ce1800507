"""The total effect, stage by stage: the test of the graph, what to adjust for, the estimates, and the minimal sets."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.facts import Given
from cilogic.data.table import Table
from cilogic.discovery.solution import Solution
from cilogic.effects.estimate.doubts import curves, fit_of_drawn
from cilogic.effects.estimate.estimates import Effect, Numbers, best_estimate
from cilogic.effects.identify.answer import Answer, answer_of
from cilogic.effects.identify.cases import Cases, of_drawn, of_learnt
from cilogic.effects.identify.criterion import Question
from cilogic.graphs.graph import NamedEdge
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.model import Model
from cilogic.sources.source import Source
from cilogic.validation.fit import Fit, fit_of

MOST_CASES = 256
"""The work of grouping cases grows with their square, and nobody reads more. A higher `limit` raises it."""


class Study(NamedTuple):
    """A question, and the input that is to answer it."""

    question: Question
    names: tuple[str, ...]
    """The graph's nodes, by which the question and the knowledge are numbered. The input may have more variables."""
    knowledge: Knowledge
    source: Source
    numbers: Numbers | None


class TotalEffect(NamedTuple):
    """What the stages that finished have established."""

    answer: Answer = Answer()
    fit: Fit | None = None
    estimates: Sequence[Effect] = ()
    """One for each possibility, if there are numbers."""
    curved: Sequence[NamedEdge] = ()
    sets: Sequence[Given] = ()
    all_sets: bool = False
    complete: bool = False


def total_effect(study: Study, graphs: Model | Solution, limit: int, clock: Clock) -> TotalEffect:
    """Answer for the graph that a model draws, or for all that learning found.

    The graph is tested first, so that no answer comes without its doubts. A time limit may cut the list of sets.
    """
    limit = int(min(limit, sys.maxsize - 2))
    most = max(limit, MOST_CASES)
    try:
        cases, fit = _cases_and_fit(study, graphs, most, clock)
        if cases is None:
            return TotalEffect(Answer(conflict=True), complete=True)
        answer = answer_of(cases, most, clock)
        estimates = list(_estimates(study, answer, clock))
    except TimeLimitError:
        return TotalEffect()
    adjusted = {name for found in estimates for name in found.adjust or ()}
    curved = curves(study.source, study.names[study.question.cause], study.names[study.question.outcome], adjusted)
    sets, complete = _listed(answer, limit + 1, clock)
    all_sets = complete and answer.minimal is not None and len(sets) <= limit
    smallest_first = sorted(sets[:limit], key=lambda adjust: (len(adjust), adjust))
    return TotalEffect(answer, fit, estimates, curved, smallest_first, all_sets, complete)


def _cases_and_fit(study: Study, graphs: Model | Solution, most: int, clock: Clock) -> tuple[Cases | None, Fit | None]:
    if isinstance(graphs, Model):
        drawn = of_drawn(graphs.require_graph(), study.knowledge, study.question, most, clock)
        return drawn, fit_of_drawn(graphs, study.source, clock)
    learnt = of_learnt(graphs.whole(), study.question, most, clock)
    return learnt, fit_of(graphs.member, study.source, clock) if graphs.member and not study.source.exact else None


def _estimates(study: Study, answer: Answer, clock: Clock) -> Iterator[Effect]:
    numbers, names = study.numbers, study.names
    if numbers is None:
        return
    for found in clock.watched(answer.possibilities):
        if found.kind == "zero":
            yield Effect(estimate=0.0, fraction=None if isinstance(numbers, Table) else "0")
        else:
            sets = [tuple(names[v] for v in adjust) for adjust in found.sets]
            yield best_estimate(numbers, names[study.question.cause], names[study.question.outcome], sets)


def _listed(answer: Answer, most: int, clock: Clock) -> tuple[list[Given], bool]:
    """Return the first minimal sets, and whether there was time for them."""
    sets = list[Given]()
    with suppress(TimeLimitError):
        for adjust in islice(answer.minimal or (), most):
            clock.tick("listing sets", len(sets))
            sets.append(adjust)
        return sets, True
    return sets, False
