"""Independent products. A statement is dependent in a product exactly when it is in some factor."""

import math
from collections.abc import Callable, Collection, Sequence
from functools import reduce
from operator import or_

from cilogic.core.clock import Clock
from cilogic.verify.realise.discrete_candidates import Factor, Weights

Cost = Callable[[Factor], float]

_STARTS = 12
"""A greedy cover depends most on its first factor, so the best dozen by each of two measures are tried."""


def rows_of(factors: Sequence[Factor]) -> int:
    return math.prod(factor.rows for factor in factors)


def log_rows(factor: Factor) -> float:
    return math.log(factor.rows)


def smallest_cover(
    factors: Collection[Factor], dependent: int, clock: Clock, cost: Cost = log_rows
) -> list[Factor] | None:
    """Return factors that between them have every dependence, at a low total cost: the best of several greedy covers."""
    if _union(factors) != dependent:
        return None
    useful = sorted((f for f in factors if f.dependent), key=lambda factor: -_worth(factor, dependent, cost))
    widest = sorted(useful, key=lambda factor: -factor.dependent.bit_count())
    covers = (_greedy(first, useful, dependent, cost, clock) for first in (*widest[:_STARTS], *useful[:_STARTS]))
    return min(covers, key=lambda cover: sum(map(cost, cover)), default=[])


def product_weights(factors: Sequence[Factor], size: int) -> Weights:
    """Return the product's table. Each variable's tuple of values is coded by its rank."""
    joint: Weights = {(0,) * size: 1}
    for factor in factors:
        weights = factor.weights()
        base = 1 + max(map(max, weights))
        joint = {
            tuple([a * base + b for a, b in zip(left, right, strict=True)]): first * second
            for left, first in joint.items()
            for right, second in weights.items()
        }
    ranks = [{value: rank for rank, value in enumerate(sorted(set(taken)))} for taken in zip(*joint, strict=True)]
    return {tuple([rank[value] for rank, value in zip(ranks, row, strict=True)]): joint[row] for row in sorted(joint)}


def _union(factors: Collection[Factor]) -> int:
    return reduce(or_, (factor.dependent for factor in factors), 0)


def _worth(factor: Factor, missing: int, cost: Cost) -> float:
    return (factor.dependent & missing).bit_count() / cost(factor)


def _greedy(first: Factor, factors: Sequence[Factor], dependent: int, cost: Cost, clock: Clock) -> list[Factor]:
    cover = [first]
    while missing := dependent & ~_union(cover):
        clock.check()
        factors = [factor for factor in factors if factor.dependent & missing]
        worths = [_worth(factor, missing, cost) for factor in factors]
        cover.append(factors[worths.index(max(worths))])
    for spare in sorted(cover, key=cost, reverse=True):
        rest = [factor for factor in cover if factor is not spare]
        if _union(rest) == dependent:
            cover = rest
    return cover
