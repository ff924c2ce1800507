"""From the best DAG and its score to a posterior: candidates, their weights, orders, and then parents."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from cilogic.core.clock import Clock
from cilogic.data.scores.base import Score
from cilogic.data.scores.linear import Linear
from cilogic.data.scores.own_rows import OwnRows
from cilogic.discovery.posterior.arrows import Posterior, posterior_of
from cilogic.discovery.posterior.candidates import Candidates, candidates_of
from cilogic.discovery.posterior.families import Families, families_of
from cilogic.discovery.posterior.orders import Chains, earlier_candidates, exact_orders
from cilogic.discovery.posterior.paths import obeying, order_limits
from cilogic.discovery.posterior.resamples import resamples_of
from cilogic.discovery.problem import Problem
from cilogic.discovery.sparsest.likelihood import most_parents
from cilogic.discovery.sparsest.prices import under_facts
from cilogic.graphs.marked import Dag
from cilogic.numeric.covariance import Floats

MOST_EXACT = 12
"""Up to so many variables, every parent is a candidate and the orders are drawn exactly. Each one more doubles the time."""
CANDIDATES, FEW_CANDIDATES = 10, 7
"""For each variable of a wider table, where all their sets are scored at once and where they are scored one by one."""
CELLS, FEWEST_RESAMPLES, MOST_RESAMPLES = 2_500_000, 24, 128
"""The sets of parents, times the resamples, that take about a quarter of a second; and the bounds on the resamples."""
MOST_AT_FULL_EFFORT = 300
"""On more variables the draws would take over twice as long as the search, so they are fewer."""
DRAWS_AT_ONCE = 16
"""For each resample. It bounds the arrays, however many draws are asked for."""


class Effort(NamedTuple):
    resamples: int
    rounds: int
    """The draws for each resample. The resamples differ more than the draws of one do, so a few are enough."""
    warm_up: int
    """The sweeps before the first draw. A chain starts at the best DAG, and has only to find its resample's best."""

    @staticmethod
    def of(size: int, candidates: int) -> "Effort":
        if size > MOST_AT_FULL_EFFORT:
            return Effort(resamples=16, rounds=4, warm_up=8)
        return Effort(min(max(CELLS // (size << candidates), FEWEST_RESAMPLES), MOST_RESAMPLES), rounds=6, warm_up=16)


def draw(problem: Problem, score: Score, best: Dag, draws: int | None, clock: Clock) -> Posterior | None:
    """Draw DAGs by their score, over resamples of the rows. None if no draw could be made to obey the knowledge."""
    size, knowledge, rng = problem.size, problem.knowledge, np.random.default_rng([problem.seed, 1])
    prices = under_facts(score.prices - score.caution, knowledge)
    prices[knowledge.barred(size)] = np.inf
    is_linear = isinstance(score.whole if isinstance(score, OwnRows) else score, Linear)
    most = size - 1 if size <= MOST_EXACT else CANDIDATES if is_linear else FEW_CANDIDATES
    candidates = candidates_of(score, best, prices, knowledge, most, clock)
    effort = Effort.of(size, most)
    resamples = resamples_of(score, effort.resamples, rng)
    families = list(families_of(score, candidates, prices, most_parents(problem), resamples, clock))

    draws = draws or effort.rounds * resamples.size
    rounds, sums = math.ceil(draws / resamples.size), [own.sums for own in families]
    limits, start = order_limits(best, ((u, v) for v, own in enumerate(candidates) for u in own.fixed), knowledge)
    if size <= MOST_EXACT:
        orders = exact_orders(candidates, sums, limits, rounds, rng, clock)
    else:
        orders = Chains(candidates, sums, limits, start).orders(effort.warm_up, rounds, rng, clock)
    dags: list[Dag] = []
    while batch := list(islice(orders, DRAWS_AT_ONCE)):
        dags += _dags(np.array(batch), candidates, families, rng, clock)
    dags = obeying(dags[:draws], best, score, prices, knowledge, rng, clock)
    return posterior_of(dags, knowledge, clock, problem.targets) if dags else None


def _dags(
    orders: Floats,
    candidates: Sequence[Candidates],
    families: Sequence[Families],
    rng: np.random.Generator,
    clock: Clock,
) -> Iterator[Dag]:
    """Draw a DAG for each order. Given the order, the variables choose their parents independently."""

    @cache
    def arrows(v: int, mask: int) -> list[tuple[int, int]]:
        return [(u, v) for u in candidates[v].parents(mask)]

    @cache
    def dag_of(*masks: int) -> Dag:
        return Dag(len(masks), (arrow for v, mask in enumerate(masks) for arrow in arrows(v, mask)))

    chosen = [
        families[v].drawn(earlier_candidates(own, v, orders), own.required, rng).ravel()
        for v, own in enumerate(clock.watched(candidates))
    ]
    return (dag_of(*masks) for masks in clock.watched(np.transpose(chosen).tolist()))
