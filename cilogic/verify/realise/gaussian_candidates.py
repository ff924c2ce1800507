"""Linear Gaussian models with small whole weights, screened in bulk against a structure."""

from fractions import Fraction
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.facts import Given, Statement, subsets
from cilogic.sources.distributions.gaussian import GaussianDistribution, LinearEquation
from cilogic.verify.realise.target import MarkovDag, Target

Integers = NDArray[np.int64]

_PRIME = 2**31 - 1
"""The product of two residues fits in 64 bits."""
_MENUS = (
    ((1, 1, 2, 3), (1,)),
    ((1, -1), (1,)),
    ((1, -1, 2, -2), (1,)),
    ((1, -1, 2, -2), (0, 1)),
    ((1, -1, 2, -2, 3, -3), (1, 2, 3)),
    ((1, -1, 2, -2, 3, -3, 4, -4), (0, 1, 1, 2, 4)),
)
"""The edge weights and the noise variances that one batch draws from."""
MENUS = len(_MENUS)


def gaussian_candidate(target: Target, batch: int, clock: Clock) -> list[LinearEquation] | None:
    """Return the simplest model of a batch whose minors vanish, modulo a large prime, just where the target says."""
    markov_dag = target.markov_dags[batch // MENUS % len(target.markov_dags)]
    unfaithful = target.unfaithful(markov_dag)
    weights, variances = _draw(markov_dag, batch, 2048 if unfaithful else 24)
    covariance, alive = _covariance(markov_dag, weights, variances), np.arange(len(variances))
    # Few candidates have the coincidences, so those sets come first.
    for given in dict.fromkeys([*(claim.given for claim in unfaithful), *subsets(range(target.size), target.size - 2)]):
        clock.check()
        partial = _conditioned(covariance[alive], given)
        fits = np.ones(len(alive), bool)
        for x, y in combinations([v for v in range(target.size) if v not in given], 2):
            fits &= (partial[:, x, y] == 0) == (Statement(x, y, given) in target.independent)
        alive = alive[fits]
        if not len(alive):
            return None
    cost = (2 * abs(weights) + (weights < 0)).sum(axis=(1, 2)) + 3 * abs(variances - 1).sum(axis=1)
    best = alive[cost[alive].argmin()]
    return [
        LinearEquation(
            v,
            {u: Fraction(int(weights[best, v, u])) for u in markov_dag.parents[v]},
            variance=Fraction(int(variances[best, v])),
        )
        for v in markov_dag.order
    ]


def equations_along(markov_dag: MarkovDag, gaussian: GaussianDistribution) -> list[LinearEquation]:
    """Write a Gaussian as the regressions on a minimal Markov DAG's parents, none of which the others determine."""
    covariance, equations = gaussian.partial_covariance, []
    for v in markov_dag.order:
        parents = markov_dag.parents[v]
        others = {u: tuple(p for p in parents if p != u) for u in parents}
        weights = {u: covariance(v, u, given) / covariance(u, u, given) for u, given in others.items()}
        equations.append(LinearEquation(v, weights, variance=covariance(v, v, parents)))
    return equations


def _draw(markov_dag: MarkovDag, batch: int, count: int) -> tuple[Integers, Integers]:
    rng, size = np.random.default_rng(batch), len(markov_dag.order)
    edge_menu, noise_menu = _MENUS[batch % MENUS]
    weights = np.zeros((count, size, size), np.int64)
    for v, parents in enumerate(markov_dag.parents):
        for u in parents:
            weights[:, v, u] = rng.choice(edge_menu, count)
            weights[0, v, u] = 1
    return weights, rng.choice(noise_menu, (count, size)).astype(np.int64)


def _covariance(markov_dag: MarkovDag, weights: Integers, variances: Integers) -> Integers:
    effects = np.zeros_like(weights)
    for v in markov_dag.order:
        effects[:, v, v] = 1
        for u in markov_dag.parents[v]:
            effects[:, v] += weights[:, v, u, None] * effects[:, u]
    covariance: Integers = (effects * variances[:, None, :]) @ effects.transpose(0, 2, 1) % _PRIME
    return covariance


def _conditioned(covariance: Integers, given: Given) -> Integers:
    """Return a multiple of each covariance given a set. A member that the others determine has a zero row."""
    for v in given:
        row = covariance[:, v]
        pivot = np.maximum(row[:, v], 1)
        covariance = (pivot[:, None, None] * covariance - row[:, :, None] * row[:, None, :]) % _PRIME
    return covariance
