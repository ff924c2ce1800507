"""Samples with experiments, and their true classes, for the tests and the suite `experiments`."""

import networkx as nx
import numpy as np
import pandas as pd

from oracles import brute


def sample(names, arrows, targets, rows, seed, shift=2.0):
    """Return so many rows of a linear model under each target. A variable that is set is drawn around `shift`."""
    rng, graph = np.random.default_rng([seed, 7]), brute.digraph(names, arrows)
    weights = {arrow: rng.choice([-1, 1]) * rng.uniform(0.3, 1) for arrow in sorted(arrows)}
    blocks = []
    for target in targets:
        block = {}
        for v in nx.lexicographical_topological_sort(graph):
            mean = shift if v in target else sum(weights[u, v] * block[u] for u in sorted(graph.predecessors(v)))
            block[v] = mean + rng.normal(size=rows)
        blocks.append(pd.DataFrame(block)[list(names)].assign(set=",".join(target)))
    return pd.concat(blocks, ignore_index=True)


def random_arrows(names, rng, degree=3):
    order = rng.permutation(names).tolist()
    pairs = [(a, b) for place, b in enumerate(order) for a in order[:place]]
    return frozenset(pair for pair in pairs if rng.random() < degree / (len(names) - 1))


def essential(arrows, targets):
    """Map each adjacent pair to the arrow that its whole interventional class has, or to None.

    Each experiment is a new parent of what it set. Two more parents of its own keep its arrows from turning.
    """
    added = [(f"#{k}", v) for k, target in enumerate(targets) for v in target]
    added += [(f"#{k}{side}", f"#{k}") for k in range(len(targets)) for side in "ab"]
    marks = brute.cpdag([*arrows, *added])
    return {pair: marks[pair] for pair in brute.edges_of(arrows)}
