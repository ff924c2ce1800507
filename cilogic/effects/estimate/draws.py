"""The effect where the graph was learnt from data, with the doubt about the graph in its interval.

In any DAG the cause's parents are a valid set (Maathuis, Kalisch and Bühlmann, 2009), and they stay one if arrows out
of the cause are added. So a DAG with no path to the outcome still gets an estimate: a weak edge may have been missed.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.facts import Given
from cilogic.core.names import written
from cilogic.discovery.pipeline import algorithm_for
from cilogic.discovery.solution import Solution
from cilogic.effects.estimate.estimates import Contrast, Effect
from cilogic.effects.estimate.influence import LEVEL
from cilogic.effects.identify.answer import Answer
from cilogic.effects.identify.cases import Case
from cilogic.effects.identify.criterion import Criterion, Question
from cilogic.graphs.marked import Dag, Edge
from cilogic.graphs.walks import DESCENDANTS, POSSIBLE_DESCENDANTS, reach

TAIL = (1 - LEVEL) / 2
"""What an interval leaves out on each side."""
MOST_DRAWS = 64
"""Only so many are estimated, in about six distinct sets. On simulated tables they cover as often as all the draws."""
Interval = tuple[float, float]
Estimator = Callable[[tuple[str, ...]], Effect]
"""The effect, given the names of a set to adjust for."""


class Averaged(NamedTuple):
    """One answer for all the graphs that the data leave likely."""

    effect: Effect
    """Its estimate, interval and contrasts are over the graphs. The rest describes the likeliest set."""
    is_barred: bool = False
    """Whether the knowledge rules out a path from the cause to the outcome."""
    may_be_reversed: bool = False
    """Whether the outcome leads to the cause in enough draws to reach the interval, or with none, in a graph that fits."""
    draws: int = 0
    """With none, the interval holds only if the learnt graph is right, but for missing arrows out of the cause."""
    path_probability: float | None = None
    """That of a directed path from the cause to the outcome."""
    reverse_probability: float | None = None
    """That of a directed path from the outcome to the cause, which makes the effect 0."""
    arrows: Mapping[Edge, float] | None = None


def over_draws(
    solution: Solution, question: Question, answer: Answer, estimator: Estimator, draws: int | None, clock: Clock
) -> Averaged:
    """Mix the estimates of the drawn DAGs. An algorithm that draws none has only the possibilities of `answer`."""
    names, knowledge = solution.problem.source.names, solution.problem.knowledge
    x, y = question.cause, question.outcome
    if draws:
        # A handful of draws cannot show the tails, and would pass for certainty.
        draws = max(draws, MOST_DRAWS)
    posterior = algorithm_for(solution.problem).posterior(solution, draws, clock)
    dags = posterior.dags if posterior else ()

    def estimated(adjust: Given | None) -> Effect | None:
        clock.check()
        return None if adjust is None else estimator(tuple(names[v] for v in adjust))

    is_barred = bool(knowledge.later(len(names))[x, y]) or (x, y) in knowledge.forbidden_paths
    if is_barred:
        effect = Effect(estimate=0.0, note=f"the knowledge bars a path from {written(names[x])} to {written(names[y])}")
    elif dags:
        counts = Counter(_thinned([None if _leads(dag, y, x) else _parents(dag, question) for dag in dags]))
        effect = _mixed([(estimated(adjust), count / counts.total()) for adjust, count in counts.most_common()])
    else:
        effect = _without_draws(answer, x, y, estimated)
    if posterior is None:
        return Averaged(effect, is_barred, _may_be_reversed(answer, x, y))
    forward, backward = (sum(_leads(dag, a, b) for dag in dags) / len(dags) for a, b in ((x, y), (y, x)))
    return Averaged(effect, is_barred, backward > TAIL, len(dags), forward, backward, posterior.arrows)


def _parents(dag: Dag, question: Question) -> Given:
    """A cause in the past has its parents outside the graph. The rest of the past closes every path through them."""
    x = question.cause
    return tuple(sorted(question.past - {x} if x in question.past else dag.parents[x]))


def _leads(dag: Dag, a: int, b: int) -> bool:
    return bool(dag.ancestors[b] >> a & 1)


def _thinned(sets: Sequence[Given | None]) -> list[Given | None]:
    """Take draws at even steps, with like sets together, so that each set keeps its share and so do the rare ones."""
    grouped = [adjust for adjust, count in Counter(sets).most_common() for _ in range(count)]
    kept = min(len(sets), MOST_DRAWS)
    return [grouped[int((step + 0.5) * len(sets) / kept)] for step in range(kept)]


def _mixed(parts: Sequence[tuple[Effect | None, float]]) -> Effect:
    """Mix effects by their weights, the heaviest first. None stands for an effect of exactly 0."""
    found = [(effect, weight) for effect, weight in parts if effect]
    failed = [(effect, weight) for effect, weight in found if not _sizes(effect)]
    if sum(weight for _, weight in failed) > TAIL:
        # So much weight could put an end of the interval anywhere.
        return Effect(rows=failed[0][0].rows, note=failed[0][0].note)
    usable = [(effect, weight) for effect, weight in found if _sizes(effect)]
    if not usable:
        return Effect(estimate=0.0, note="nearly every drawn graph has a path from the outcome to the cause")
    zero = sum(weight for effect, weight in parts if effect is None)
    sizes = {
        level: _mixture([(_sizes(effect)[level], weight) for effect, weight in usable], zero)
        for level in _shared_levels([effect for effect, _ in usable])
    }
    return _with_sizes([effect for effect, _ in usable], sizes)


def _mixture(parts: Sequence[tuple[Interval, float]], zero: float) -> tuple[float, Interval]:
    """Return the mean and central interval of the normal laws that have these intervals, and of a mass at 0.

    One chance in ten of no effect is enough to take the interval to 0:

    >>> mean, (low, high) = _mixture([((1.0, 3.0), 0.9)], zero=0.1)
    >>> round(mean, 2), low, round(high, 2)
    (1.8, 0.0, 2.98)
    """
    from scipy.optimize import brentq
    from scipy.special import ndtr

    lows, highs = np.transpose([interval for interval, _ in parts])
    weights = np.array([weight for _, weight in parts])
    weights, zero = weights / (weights.sum() + zero), zero / (weights.sum() + zero)
    centres, errors = (lows + highs) / 2, (highs - lows) / (2 * NormalDist().inv_cdf(1 - TAIL))

    def quantile(share: float) -> float:
        below_zero = weights @ ndtr(-centres / errors)
        if below_zero <= share <= below_zero + zero:
            return 0.0
        share -= zero if share > below_zero else 0
        ends = (centres - 10 * errors).min(), (centres + 10 * errors).max()
        return float(
            brentq(lambda at: weights @ ndtr((at - centres) / errors) - share, *ends, xtol=1e-9 * errors.min())
        )

    mean = float(weights @ centres)
    return mean, (min(quantile(TAIL), mean), max(quantile(1 - TAIL), mean))


def _without_draws(answer: Answer, x: int, y: int, estimated: Callable[[Given | None], Effect | None]) -> Effect:
    """Span the intervals of all the possibilities. Nothing weighs them, so only a lone one gives an estimate."""
    if not answer.exhaustive:
        return Effect(note="too many graphs fit to go through them all")
    forward = [case.criterion for case in _pathless(answer) if x not in reach(case.criterion.graph, y, DESCENDANTS)]
    if any(found.kind == "open" for found in answer.possibilities) or any(one.open_path for one in forward):
        return Effect(note="the learnt graph allows a hidden common cause that no set makes up for")
    sets = [found.sets[0] for found in answer.possibilities if found.kind == "adjust"] + list(
        map(_despite_gaps, forward)
    )
    effects = [effect for effect in map(estimated, dict.fromkeys(sets)) if effect]
    if not effects:
        return Effect(note="the learnt graph has a path from the outcome to the cause, and no draws say how sure it is")
    for effect in effects:
        if not _sizes(effect):
            return Effect(rows=effect.rows, note=effect.note)
    may_be_zero = _may_be_reversed(answer, x, y)
    if len(effects) == 1 and not may_be_zero:
        return effects[0]
    sizes = {}
    for level in _shared_levels(effects):
        ends = [end for effect in effects for end in _sizes(effect)[level]]
        if may_be_zero:
            ends.append(0.0)
        sizes[level] = None, (min(ends), max(ends))
    return _with_sizes(effects, sizes)


def _pathless(answer: Answer) -> list[Case]:
    return [case for found in answer.possibilities if found.kind == "zero" for case in found.cases]


def _may_be_reversed(answer: Answer, x: int, y: int) -> bool:
    return any(x in reach(case.marks, y, POSSIBLE_DESCENDANTS) for case in _pathless(answer))


def _despite_gaps(criterion: Criterion) -> Given:
    """Return a set that is valid if an arrow from the cause to the outcome is added. In a MAG, parents may not do."""
    graph = criterion.graph
    return _parents(graph, criterion.question) if isinstance(graph, Dag) else tuple(sorted(criterion.widest))


def _sizes(effect: Effect) -> dict[str | None, Interval]:
    """Return the interval of each level against the baseline, or the only one at None."""
    if effect.interval:
        return {None: effect.interval}
    return {contrast.level: contrast.interval for contrast in effect.contrasts if contrast.interval}


def _shared_levels(effects: Sequence[Effect]) -> list[str | None]:
    """A rare level may have no complete row under some set."""
    return [level for level in _sizes(effects[0]) if all(level in _sizes(effect) for effect in effects)]


def _with_sizes(effects: Sequence[Effect], sizes: Mapping[str | None, tuple[float | None, Interval]]) -> Effect:
    """Put the sizes in the first effect. They are for fewer than all the rows if those of any effect are."""
    estimate, interval = sizes.get(None, (None, None))
    contrasts = tuple(Contrast(level, *size) for level, size in sizes.items() if level is not None)
    narrowest = max(effects, key=lambda effect: effect.unmatched or 0)
    first = replace(effects[0], among=narrowest.among, unmatched=narrowest.unmatched, error=None, degrees=None)
    return replace(first, estimate=estimate, interval=interval, contrasts=contrasts)
