"""Small tables that keep the independencies of a question, each with the dependencies that it has."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

from cilogic.core.facts import mask_of, members_of
from cilogic.graphs.marked import Dag
from cilogic.verify.implies.question import Question
from cilogic.verify.inference.triples import Triple
from cilogic.verify.realise.discrete_candidates import Factor, Weights

IRREDUCIBLE = (
    "0000 0011",
    "0000 0111",
    "0000 1111",
    "0000 0011 0101 0110",
    "0000 0111 1011 1100",
    "0000 1210 2201 3011",
    "0000 0011 0100 0110 1111 1111",
    "0011 0101 0110 0110 1010 1010",
    "0100 0101 0111 1000 1100 1101 1101",
    "0000 0001 0100 0101 0101 0110 1111 1111",
    "0000 0011 0101 0110 1001 1010 1100 1111",
    "0000 0011 0221 0230 1020 1031 1201 1210",
    "0000 0122 0211 1021 1110 1202 2012 2101 2220",
)
"""Equally likely outcomes, for each of the 13 kinds of irreducible structure on four variables (Studený, 2021).

Every discrete structure on four variables is an intersection of those, so one of them refutes any false implication.
"""
CONSTANT = 4
"""The number of a fifth column, which is always 0."""
MOST_CHOICES = 20_000
"""All the 5ⁿ choices of a column for each variable are tried on up to six variables, and a sample on more."""


def irreducible_factors(question: Question) -> Iterator[Factor]:
    """Let each variable copy one of a table's four columns, or be constant. Floats only screen the choices."""
    size = len(question.names)
    choices = np.indices((5,) * size).reshape(size, -1) if 5**size <= MOST_CHOICES else _some_choices(size)
    choices = choices[:, np.argsort((choices != CONSTANT).sum(axis=0), kind="stable")]
    for text in IRREDUCIBLE:
        outcomes, entropies, kept = Counter(text.split()), _entropies(text), choices
        for fact in question.independent:
            kept = kept[:, _information(fact, kept, entropies) < 1e-9]
        marks = np.array([_information(fact, kept, entropies) > 1e-9 for fact in question.dependent])
        if not marks.size:
            continue
        for first in np.unique(marks, axis=1, return_index=True)[1]:
            dependent = mask_of(np.flatnonzero(marks[:, first]).tolist())
            yield Factor(dependent, len(outcomes), partial(_copied, outcomes, kept[:, first].tolist()))


def _some_choices(size: int) -> NDArray[np.int64]:
    """Draw choices of which many leave most variables constant."""
    rng = np.random.default_rng(0)
    return np.where(
        rng.random((size, MOST_CHOICES)) < rng.random(MOST_CHOICES),
        CONSTANT,
        rng.integers(4, size=(size, MOST_CHOICES)),
    )


@cache
def _entropies(text: str) -> NDArray[np.float64]:
    """Return the entropy of each set of columns, and again with the constant column in it."""
    rows = text.split()
    margins = (Counter(tuple(row[v] for v in members_of(mask)) for row in rows) for mask in range(16))
    return np.tile([-sum(n / len(rows) * math.log(n / len(rows)) for n in margin.values()) for margin in margins], 2)


def _information(fact: Triple, choices: NDArray[np.int64], entropies: NDArray[np.float64]) -> NDArray[np.float64]:
    parts = (
        sign * entropies[np.bitwise_or.reduce(1 << choices[list(members_of(mask))])] for mask, sign in fact.entropies()
    )
    return sum(parts, np.zeros(choices.shape[1]))


def _copied(outcomes: Counter[str], columns: list[int]) -> Weights:
    return Counter(tuple(int(f"{row}0"[column]) for column in columns) for row in outcomes.elements())


def parity_factors(question: Question, noisy: bool) -> Iterator[Factor]:
    """Fair coins whose sum is even, or more often even, are dependent only where a statement takes in all of them."""
    size = len(question.names)
    for coins, dependent in _dependent_sets(question, lambda fact: ~(fact.left | fact.right | fact.given)):
        yield Factor(dependent, 1 << coins.bit_count() - (not noisy), partial(_parity, coins, size, noisy))


def copy_factors(question: Question) -> Iterator[Factor]:
    """Copies of one coin are dependent unless one of them is given."""
    size = len(question.names)
    for coins, dependent in _dependent_sets(question, lambda fact: fact.given):
        weights: Weights = {(0,) * size: 1, tuple(coins >> v & 1 for v in range(size)): 1}
        yield Factor(dependent, 2, weights.copy)


def _dependent_sets(question: Question, barred: Callable[[Triple], int]) -> Iterator[tuple[int, int]]:
    """Yield each set of variables that breaks no independence, with the dependencies that it has, if it has any.

    A set makes a statement dependent if it meets both sides, and has no member that the statement bars.
    """

    def joins(sets: NDArray[np.int64], fact: Triple) -> NDArray[np.bool_]:
        return np.asarray((sets & fact.left > 0) & (sets & fact.right > 0) & (sets & barred(fact) == 0))

    sets = np.arange(1 << len(question.names))
    for fact in question.independent:
        sets = sets[~joins(sets, fact)]
    for coins, marks in zip(
        sets.tolist(), np.array([joins(sets, fact) for fact in question.dependent]).T, strict=False
    ):
        if marks.any():
            yield coins, mask_of(np.flatnonzero(marks).tolist())


def _parity(coins: int, size: int, noisy: bool) -> Weights:
    rows = product(*(range(1 + (coins >> v & 1)) for v in range(size)))
    return {row: 3 - 2 * (sum(row) % 2) for row in rows if noisy or not sum(row) % 2}


def sum_weights(dag: Dag) -> Weights:
    """Return the table in which each first cause is a fair coin, and each other variable its parents' sum, modulo 2."""
    roots = sorted({a for a, _ in dag.arrows if not dag.parents[a]})
    weights = {}
    for coins in product((0, 1), repeat=len(roots)):
        values = dict(zip(roots, coins, strict=True))
        for v in dag.order:
            values.setdefault(v, sum(values[u] for u in dag.parents[v]) % 2)
        weights[tuple(values[v] for v in range(dag.size))] = 1
    return weights


def network_weights(dag: Dag, seed: int) -> Weights:
    """Return a positive binary table that is Markov to the DAG. A variable with no edge is constant."""
    rng, used = np.random.default_rng(seed), {v for edge in dag.edges for v in edge}
    ones = {v: rng.integers(1, 4 + seed, (2,) * len(dag.parents[v])) for v in sorted(used)}

    def weight(v: int, row: tuple[int, ...]) -> int:
        one = int(ones[v][tuple(row[u] for u in sorted(dag.parents[v]))])
        return one if row[v] else 4 + seed - one

    rows = product(*(range(1 + (v in used)) for v in range(dag.size)))
    return {row: math.prod(weight(v, row) for v in used) for row in rows}
