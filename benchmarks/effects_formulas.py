"""Effects by a formula: how often their intervals cover, and the time to identify one in a large graph.

Run: python -m benchmarks.effects_formulas
"""

import random
import time
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pandas as pd

from cilogic import Graph, load, parse
from cilogic.core.clock import Clock
from cilogic.effects.estimate.estimates import Effect, Target
from cilogic.effects.estimate.formulas import formula_estimate
from cilogic.effects.identify.criterion import Question
from cilogic.effects.identify.formulas.verdict import Identification, identify
from cilogic.sources.knowledge import Knowledge

DOOR = "graph x -> m -> y, x <-> y"
COVARIATE = DOOR + ", c -> x, c -> m, c -> y"
TWO = DOOR + ", x -> n -> y"
NAPKIN = "graph w -> z -> x -> y, w <-> x, w <-> y"
Columns = dict[str, np.ndarray]
Model = Callable[[np.random.Generator, int, Callable[[np.ndarray], np.ndarray]], Columns]
"""From a generator, a number of rows and what is done to the cause, the columns."""


def coin(rng, log_odds):
    return (rng.logistic(size=len(log_odds)) < log_odds).astype(int)


def linear(rng, rows, do):
    u, a, b, e = rng.normal(size=(4, rows))
    x = do(u + a)
    m = 0.8 * x + b
    return {"x": x, "m": m, "y": 0.5 * m - u + e}


def curved(rng, rows, do):
    u, a, b, e, c = rng.normal(size=(5, rows))
    x = do(u + 0.5 * c + a)
    m = 1 + np.tanh(x) + 0.5 * c**2 + b
    return {"c": c, "x": x, "m": m, "y": 0.3 * m**2 + np.sin(c) + u + e}


def skewed(rng, rows, do):
    u, a, b, e = rng.lognormal(sigma=0.8, size=(4, rows))
    x = do(u + a)
    m = 0.8 * x + b
    return {"x": x, "m": m, "y": 0.5 * m - u + e}


def modified(rng, rows, do):
    u, b, e, c = rng.normal(size=(4, rows))
    x = do(coin(rng, 2 * u + c - 0.5))
    m = x * (1 + 0.5 * c) + c + b
    return {"c": c, "x": x, "m": m, "y": m * (1 + u + 0.5 * c) + 2 * u + e}


def yes_or_no(rng, rows, do):
    u, c = rng.normal(size=(2, rows))
    x = do(coin(rng, 1.5 * u + 0.5 * c))
    m = coin(rng, 2 * x + 0.7 * c - 1)
    return {"c": c, "x": x, "m": m, "y": coin(rng, 1.5 * m - 1.5 * u + 0.5 * c)}


def two_mediators(rng, rows, do):
    u, b, e = rng.normal(size=(3, rows))
    x = do(coin(rng, 2 * u))
    m, n = x + b, coin(rng, 2 * x - 1)
    return {"x": x, "m": m, "n": n, "y": m * n + u + e}


def categorical(rng, rows, do):
    u = rng.normal(size=rows)
    x = do(coin(rng, 2 * u))
    m = coin(rng, 3 * x - 1.5)
    return {"x": x, "m": m, "y": coin(rng, 1.5 * m - 2 * u)}


def napkin(rng, rows, do):
    u, v, e = rng.normal(size=(3, rows))
    w = coin(rng, 2 * u + 2 * v)
    z = coin(rng, 2 * w - 1)
    x = do(coin(rng, z + 2 * u - 0.5))
    return {"w": w, "z": z, "x": x, "y": x + 2 * v + e}


MODELS: dict[str, tuple[str, Model]] = {
    "Front door, linear": (DOOR, linear),
    "Front door, skewed noise": (DOOR, skewed),
    "Front door, curves and a covariate": (COVARIATE, curved),
    "Front door, the hidden cause and a covariate modify the effect": (COVARIATE, modified),
    "Front door, yes/no with a numeric covariate": (COVARIATE, yes_or_no),
    "Front door, two mediators that interact": (TWO, two_mediators),
    "Front door, all yes/no": (DOOR, categorical),
    "Napkin, yes/no with a numeric outcome": (NAPKIN, napkin),
}


def truth(model: Model, rows: int = 400_000) -> float:
    """Intervene both ways on the same units."""

    def mean(do):
        return model(np.random.default_rng(0), rows, do)["y"].mean()

    if model(np.random.default_rng(0), 1, lambda x: x)["x"].dtype.kind == "i":
        return mean(np.ones_like) - mean(np.zeros_like)
    return (mean(lambda x: x + 0.01) - mean(lambda x: x - 0.01)) / 0.02


def identified(graph: Graph) -> Identification:
    question = Question(graph.nodes.index("x"), graph.nodes.index("y"), len(graph.observed))
    return identify(graph, question, Knowledge(), Clock())


def estimates(text: str, model: Model, rows: int, samples: int) -> list[Effect]:
    graph = parse(text).graph
    formula = identified(graph).formula
    frames = (pd.DataFrame(model(np.random.default_rng(seed + 1), rows, lambda x: x)) for seed in range(samples))
    return [formula_estimate(load(frame).content, formula, graph.nodes, Clock(), Target()) for frame in frames]


def coverage(found: list[Effect], true: float) -> float:
    """A sample with no interval counts as a miss."""
    return float(np.mean([bool(one.interval) and one.interval[0] <= true <= one.interval[1] for one in found]))


def large_graph(seed: int, ties: int, size: int = 1000) -> Graph:
    """A chain with as many arrows again. The cause is in the middle, and shares a hidden cause with the outcome."""
    rng, names = random.Random(seed), [f"v{i}" for i in range(size - 1)] + ["y"]
    names[size // 2] = "x"
    arrows, pairs = ([[names[v] for v in sorted(rng.sample(range(size), 2))] for _ in range(n)] for n in (size, ties))
    return Graph([*pairwise(names), *arrows], bidirected=[("x", "y"), *pairs])


def main() -> None:
    print("| Model | Covers, 200 rows | Covers, 1,000 rows | Bias ÷ spread, 1,000 rows |\n|---|---|---|---|")
    for name, (text, model) in MODELS.items():
        true, (few, many) = truth(model), (estimates(text, model, rows, 200) for rows in (200, 1000))
        values = [one.estimate for one in many if one.estimate is not None]
        bias = (np.mean(values) - true) / np.std(values)
        print(f"| {name} | {coverage(few, true):.3f} | {coverage(many, true):.3f} | {bias:.2f} |", flush=True)
    print("\n| Two-headed edges, 1,000 nodes | Formulas | Hedges | Slowest of 5, CPU s |\n|---|---|---|---|")
    for ties in (100, 500, 1000, 3000):
        seconds, found = [], []
        for seed in range(5):
            graph, start = large_graph(seed, ties), time.process_time()
            found.append(identified(graph).identified)
            seconds.append(time.process_time() - start)
        print(f"| {ties:,} | {found.count(True)} | {found.count(False)} | {max(seconds):.2f} |", flush=True)


if __name__ == "__main__":
    main()
