"""Slow twins of identification: hedges by trying every pair of sets, and effects by intervening in a whole model."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import networkx as nx


def subsets(items):
    items = list(items)
    return [chosen for size in range(len(items) + 1) for chosen in combinations(items, size)]


def mixed_graphs(size):
    """Every acyclic graph of arrows and two-headed edges."""
    pairs = list(combinations(range(size), 2))
    for choice in product(*([(), (pair,), (pair[::-1],)] for pair in pairs)):
        arrows = sum(choice, ())
        if nx.is_directed_acyclic_graph(nx.DiGraph(arrows)):
            yield from ((arrows, ties) for ties in subsets(pairs))


def reaching(goals, edges, within):
    found = set(goals)
    for _ in within:
        found |= {a for a, b in edges if b in found and a in within}
    return found


def is_hedge(outer, inner, nodes, arrows, ties, x, y):
    both_ways = [*ties, *((b, a) for a, b in ties)]
    return (
        x in outer
        and set() < inner <= outer & reaching([y], arrows, set(nodes) - {x})
        and all(reaching([min(part)], both_ways, part) == part for part in (outer, inner))
        and reaching(inner, arrows, outer) == outer
    )


def has_hedge(size, arrows, ties, x, y):
    return any(
        is_hedge({x, *outer}, set(inner), range(size), arrows, ties, x, y)
        for outer in subsets(set(range(size)) - {x})
        for inner in subsets(outer)
    )


class RandomModel:
    """Yes/no variables with random tables, and a hidden coin for each two-headed edge."""

    def __init__(self, size, arrows, ties, rng, zeros=False):
        self.size, self.nodes = size, range(size + len(ties))
        arrows = [*arrows, *((u, v) for u, pair in enumerate(ties, size) for v in pair)]
        self.parents = [[a for a, b in arrows if b == v] for v in self.nodes]
        self.tenths = cache(lambda v, causes: rng.choice([0, 10, 3, 6]) if zeros else rng.randint(1, 9))

    def joint(self, do=(None, None), selected=()):
        weights = Counter()
        for state in product(*([do[1]] if v == do[0] else [1] if v in selected else [0, 1] for v in self.nodes)):
            weight = 1
            for v in set(self.nodes) - {do[0]}:
                tenths = self.tenths(v, tuple(state[u] for u in self.parents[v]))
                weight *= tenths if state[v] else 10 - tenths
            weights[state[: self.size]] += weight
        total = weights.total()
        return {state: Fraction(weight, total) for state, weight in weights.items()}

    def effect(self, x, y, selected=()):
        low, high = (sum(p for state, p in self.joint((x, at), selected).items() if state[y]) for at in (0, 1))
        return high - low
