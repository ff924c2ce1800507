"""The total effect, stage by stage: by adjustment, else by a formula, else by an instrument; then its size and doubts."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Literal, NamedTuple

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError
from cilogic.core.facts import Given
from cilogic.data.table import Table
from cilogic.discovery.solution import Solution
from cilogic.effects.estimate.collected import set_in
from cilogic.effects.estimate.doubts import Doubt, curves, doubt_of, fit_of_drawn
from cilogic.effects.estimate.draws import Averaged, over_draws
from cilogic.effects.estimate.estimates import Effect, Numbers, Target, best_estimate
from cilogic.effects.estimate.formulas import formula_estimate
from cilogic.effects.estimate.instruments import Strength, by_instruments
from cilogic.effects.estimate.missing import Imputer, Missing, missing_of, sparing
from cilogic.effects.estimate.robustness import robustness
from cilogic.effects.identify.answer import Answer, Possibility, answer_of
from cilogic.effects.identify.cases import Cases, of_drawn, of_learnt
from cilogic.effects.identify.criterion import Question
from cilogic.effects.identify.formulas.terms import Formula
from cilogic.effects.identify.formulas.verdict import Identification, identify
from cilogic.effects.identify.instruments import Instrument, instruments_of
from cilogic.effects.identify.own import OwnSet, judged
from cilogic.graphs.graph import Graph, NamedEdge
from cilogic.graphs.marked import MarkedGraph
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.model import Model
from cilogic.sources.source import Source
from cilogic.validation.fit import Fit, fit_of

MOST_CASES = 256
"""The work of grouping cases grows with their square, and nobody reads more. A higher `limit` raises it."""
FEWEST_SET = 30
"""With fewer rows in which the cause was set, an adjustment on all the rows says more, though it assumes more."""
Method = Literal["adjustment", "formula", "instrument", "experiment"]


class Study(NamedTuple):
    """A question, and the input that is to answer it."""

    question: Question
    names: tuple[str, ...]
    """The graph's nodes, by which the question and the knowledge are numbered. The input may have more variables."""
    knowledge: Knowledge
    source: Source
    numbers: Numbers | None
    target: Target = Target()
    own: Given | None = None
    """The set that the user would adjust for."""
    draws: int | None = None
    seed: int = 0

    @property
    def pair(self) -> NamedEdge:
        """The names of the cause and the outcome."""
        return self.names[self.question.cause], self.names[self.question.outcome]


class Estimand(NamedTuple):
    """What the graphs say, before any number."""

    answer: Answer = Answer()
    identification: Identification | None = None
    """The formula or the hedge, where some graph has no valid set."""
    instruments: tuple[Instrument, ...] = ()
    own_set: OwnSet | None = None
    for_unselected: bool = False
    """Whether the answer also holds for the cases that selection leaves out."""

    @property
    def formula(self) -> Formula | None:
        return self.identification.formula if self.identification else None

    @property
    def method(self) -> Method | None:
        if self.answer.status == "identified":
            return "adjustment"
        if self.formula:
            return "formula"
        return "instrument" if self.instruments and self.answer.status == "unidentified" else None


class Sizes(NamedTuple):
    """What the numbers say."""

    first: Effect | None = None
    """The one answer, where there is one."""
    each: Sequence[Effect] = ()
    """One for each possibility."""
    averaged: Averaged | None = None
    """With a graph that was learnt from data, the effect over the graphs that the data allow."""
    strength: Strength | None = None
    robustness: float | None = None
    missing: Missing | None = None
    curved: Sequence[NamedEdge] = ()
    by_experiment: bool = False
    """Whether the one answer is from the rows in which the cause was set."""
    cut_off: int = 0
    """How many rows do not show the effect, for what an experiment set in them."""


class TotalEffect(NamedTuple):
    """What the stages that finished have established."""

    fit: Fit | None = None
    doubt: Doubt | None = None
    """The misfit that bears on this effect."""
    estimand: Estimand = Estimand()
    sizes: Sizes = Sizes()
    sets: Sequence[Given] = ()
    all_sets: bool = False
    complete: bool = False


def total_effect(study: Study, graphs: Model | Solution, limit: int, clock: Clock) -> TotalEffect:
    """Answer for the graph that a model draws, or for all that learning found.

    The graph is tested first, so that no answer comes without its doubts. A time limit may cut the list of sets.
    """
    limit = int(min(limit, sys.maxsize - 2))
    with suppress(TimeLimitError):
        member, fit = _tested(study, graphs, clock)
        estimand = _estimand(study, graphs, max(limit, MOST_CASES), clock)
        sizes = _sizes(study, graphs, estimand, clock)
        doubt = None
        if not sizes.by_experiment:
            doubt = doubt_of(fit, estimand.answer, member, study.names, study.knowledge, sizes.each)
        return _with_sets(TotalEffect(fit, doubt, estimand, sizes), limit, clock)
    return TotalEffect()


def _tested(study: Study, graphs: Model | Solution, clock: Clock) -> tuple[MarkedGraph | None, Fit | None]:
    """Return one graph, and its test against the input."""
    if isinstance(graphs, Model):
        return graphs.require_graph().require_member(), fit_of_drawn(graphs, study.source, clock)
    member = graphs.whole().member
    return member, fit_of(member, study.source, clock) if member and not study.source.exact else None


def _estimand(study: Study, graphs: Model | Solution, most: int, clock: Clock) -> Estimand:
    cases = _cases(study, graphs, most, clock)
    if cases is None:
        return Estimand(Answer(conflict=True))
    answer, graph = answer_of(cases, most, clock), _one_graph(study, graphs)
    identification, own_set = None, None
    if graph and any(found.kind == "open" for found in answer.possibilities):
        identification = identify(graph, study.question, study.knowledge, clock)
    if study.own is not None and (around := _cases(study, graphs, most, clock, study.own)):
        own_set = judged(around, study.own, study.names, most, clock)
    instruments = instruments_of(graph, study.question, clock) if graph else ()
    for_unselected = all(case.criterion.holds_for_all for found in answer.possibilities for case in found.cases)
    return Estimand(answer, identification, instruments, own_set, for_unselected)


def _cases(study: Study, graphs: Model | Solution, most: int, clock: Clock, own: Given = ()) -> Cases | None:
    if isinstance(graphs, Model):
        return of_drawn(graphs.require_graph(), study.knowledge, study.question, most, clock, own)
    return of_learnt(graphs.whole(), study.question, most, clock, own)


def _one_graph(study: Study, graphs: Model | Solution) -> Graph | None:
    """Return the graph that was drawn, or the class that was learnt if no other fits."""
    if isinstance(graphs, Model):
        return graphs.require_graph()
    if graphs.graph is None or graphs.status != "unique":
        return None
    return Graph.of(graphs.graph, study.names, "pag" if graphs.problem.latent else "class")


def _sizes(study: Study, graphs: Model | Solution, estimand: Estimand, clock: Clock) -> Sizes:
    numbers, answer = study.numbers, estimand.answer
    if numbers is None or not answer.possibilities:
        return Sizes()
    if not isinstance(numbers, Table) or numbers.collection.intervened is None:
        return _by_graph(study, numbers, graphs, estimand, clock)
    causal = {study.names[v] for found in answer.possibilities for case in found.cases for v in case.criterion.causal}
    cut = unusable = set_in(numbers, {study.pair[1], *causal})
    if estimand.method in ("formula", "instrument"):
        # These need the cause to move as it does by itself.
        unusable = set_in(numbers, set(numbers.names).difference(one.instrument for one in estimand.instruments))
    if unusable.all():
        none = Effect(note="in every row an experiment set a variable that the effect needs to be free")
        sizes = Sizes(none, [none] * len(answer.possibilities))
    else:
        sizes = _by_graph(study, numbers.without(unusable), graphs, estimand, clock)
    is_ruled_out = sizes.averaged.is_barred if sizes.averaged else answer.status == "zero"
    was_set = set_in(numbers, study.pair[:1]) & ~cut
    is_sized = sizes.first is not None and bool(sizes.first.interval or sizes.first.contrasts)
    if not is_ruled_out and was_set.sum() >= (FEWEST_SET if is_sized else 1):
        tried = _by_experiment(study, numbers.without(~was_set), clock)
        if tried.first and (tried.first.interval or tried.first.contrasts):
            return tried._replace(each=sizes.each)
    return sizes._replace(cut_off=int(unusable.sum()))


def _by_experiment(study: Study, rows: Table, clock: Clock) -> Sizes:
    """Where the cause was set, it has no causes, so no graph is needed and nothing is adjusted for."""
    observed, (cause, outcome) = study.names[: study.question.observed], study.pair
    try:
        size = best_estimate(rows, cause, outcome, [()], study.target, clock, Imputer(observed, study.seed, clock))
    except InputError:
        # The baseline, or the treated, are not among these rows.
        return Sizes()
    return Sizes(size, missing=missing_of(rows, cause, outcome, (), observed), by_experiment=True)


def _by_graph(study: Study, numbers: Numbers, graphs: Model | Solution, estimand: Estimand, clock: Clock) -> Sizes:
    cause, outcome = study.pair
    if estimand.formula:
        size = formula_estimate(numbers, estimand.formula, study.names, clock, study.target)
        return Sizes(size, [size] * len(estimand.answer.possibilities))
    if estimand.method == "instrument":
        size, strength = by_instruments(numbers, cause, outcome, estimand.instruments, study.target.baseline, clock)
        return Sizes(size, [size], strength=strength)
    return _by_adjustment(study, numbers, graphs, estimand, clock)


def _by_adjustment(study: Study, numbers: Numbers, graphs: Model | Solution, estimand: Estimand, clock: Clock) -> Sizes:
    answer, observed, (cause, outcome) = estimand.answer, study.names[: study.question.observed], study.pair

    @cache
    def estimate(*sets: tuple[str, ...]) -> Effect:
        return best_estimate(numbers, cause, outcome, sets, study.target, clock, Imputer(observed, study.seed, clock))

    zero = Effect(estimate=0.0, fraction=None if isinstance(numbers, Table) else "0")
    each = [
        zero if found.kind == "zero" else estimate(*_sets_to_try(study, found, estimand.own_set))
        for found in clock.watched(answer.possibilities)
    ]
    first, averaged = each[0] if answer.status in ("identified", "zero") else None, None
    if isinstance(graphs, Solution) and not study.source.exact:
        averaged = over_draws(graphs, study.question, answer, estimate, study.draws, clock)
        first = averaged.effect
    if first is None or first.adjust is None:
        return Sizes(first, each, averaged)
    sizes = Sizes(first, each, averaged, missing=missing_of(numbers, cause, outcome, first.adjust, observed))
    if first.compared != "across":
        return sizes
    # These two are of one regression across all the rows.
    curved = curves(numbers, cause, outcome, first.adjust)
    return sizes._replace(robustness=robustness(numbers, cause, outcome, first), curved=curved)


def _sets_to_try(study: Study, found: Possibility, own_set: OwnSet | None) -> list[tuple[str, ...]]:
    """The user's own set goes first, if it is valid."""
    sets = [tuple(study.names[v] for v in adjust) for adjust in sparing(study.numbers, study.names, found)]
    return [own_set.adjust, *sets] if own_set and own_set.valid else sets


def _with_sets(found: TotalEffect, limit: int, clock: Clock) -> TotalEffect:
    """Add the first minimal sets, or as many as there is time for."""
    minimal, sets, complete = found.estimand.answer.minimal, list[Given](), False
    with suppress(TimeLimitError):
        for adjust in islice(minimal or (), limit + 1):
            clock.tick("listing sets", len(sets))
            sets.append(adjust)
        complete = True
    all_sets = complete and minimal is not None and len(sets) <= limit
    smallest_first = sorted(sets[:limit], key=lambda adjust: (len(adjust), adjust))
    return found._replace(sets=smallest_first, all_sets=all_sets, complete=complete)
