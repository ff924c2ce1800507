"""The verdicts of `check` on samples of generic Gaussian models, which are faithful, and of two that are not."""

from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np

import cilogic
from benchmarks.harness import heading, row

EXAMPLES = Path(__file__).parent.parent / "examples"
NAMES = ("markov", "faithful", "singleton_transitive", "composition")


def generic(seed, rows):
    """Five variables, each arrow with a chance of a half, and weights of either sign between 0.3 and 1."""
    rng = np.random.default_rng(seed)
    weights = np.triu(rng.random((5, 5)) < 0.5, 1) * rng.uniform(0.3, 1, (5, 5)) * rng.choice((-1, 1), (5, 5))
    graph = nx.relabel_nodes(nx.DiGraph(weights), lambda v: f"X{v + 1}")
    return rng.normal(size=(rows, 5)) @ np.linalg.inv(np.eye(5) - weights), graph


def sem1(seed, rows):
    x1, x2, e3, e4 = np.random.default_rng(seed).normal(size=(4, rows))
    return np.column_stack([x1, x2, -6 * x1 + 2 * x2 + e3, 3 * x1 + 4 * x2 + e4]), EXAMPLES / "sem1.ci"


def xor(seed, rows):
    x1, x2 = np.random.default_rng(seed).integers(2, size=(2, rows))
    return np.column_stack([x1, x2, x1 ^ x2]), EXAMPLES / "xor.ci"


def main():
    heading("Model", "Rows", *(f"`{name}`" for name in NAMES), "`faithful` turns on a bound below 0.1")
    for model in (generic, sem1, xor):
        for rows in (30, 500, 20_000):
            samples = (model(seed, rows) for seed in range(30))
            found = [cilogic.check(data, graph=graph, only=NAMES).to_dict()["assumptions"] for data, graph in samples]
            tallies = (Counter(one[name]["verdict"] for one in found) for name in NAMES)
            cells = (f"{tally['holds']} / {tally['undetermined']} / {tally['fails']}" for tally in tallies)
            doubted = [one["faithful"] for one in found if one["faithful"]["verdict"] == "undetermined"]
            row(model.__name__, rows, *cells, sum((one.get("bound") or 1) < 0.1 for one in doubted))
