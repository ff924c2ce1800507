"""How often `validate` rejects a graph and `learn` reports a misfit, and the times of `validate` and `compare`."""

import time
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd

import cilogic
import samples
from benchmarks.curved import network
from benchmarks.harness import heading, row

SAMPLES = 200
DISTORTIONS = "Gaussian", "Log-normal", "One wild cell", "One wild row", "Skewed noise", "Yes/no among numbers"


def graph_of(names, arrows):
    graph = nx.DiGraph(arrows)
    graph.add_nodes_from(names)
    return cilogic.load(graph)


def with_one_edge_set(size, rows, seed):
    """Return a sample of a random linear model of mean degree 3, its arrows, and the one whose weight was set to 0.5."""
    rng = np.random.default_rng(seed)
    names = [f"X{v + 1}" for v in rng.permutation(size)]
    pairs = [(a, b) for b in range(size) for a in range(b) if rng.random() < 3 / (size - 1)]
    chosen, values = pairs[rng.integers(len(pairs))], rng.standard_normal((size, rows))
    for a, b in pairs:
        values[b] += (0.5 if (a, b) == chosen else rng.choice([-1, 1]) * rng.uniform(0.3, 1)) * values[a]
    arrows = [(names[a], names[b]) for a, b in pairs]
    return pd.DataFrame(values.T, columns=names), arrows, arrows[pairs.index(chosen)]


def errors():
    false = rejected = first = 0
    for seed in range(SAMPLES):
        frame, arrows, chosen = with_one_edge_set(30, 1000, seed)
        false += cilogic.validate(frame, graph=graph_of(frame, arrows)).rejected
        result = cilogic.validate(frame, graph=graph_of(frame, [arrow for arrow in arrows if arrow != chosen]))
        rejected += result.rejected
        first += any(set(change.pair) == set(chosen) for change in result.suggestions[:1])
    heading("Samples", "True graph rejected", "Rejected with an edge removed", "That pair suggested first")
    row(SAMPLES, false, rejected, first)


def distorted(kind, seed, size=10, rows=1000):
    """Return a sample of a model of mean degree 2.5, its arrows, and the one whose weight was set to the largest.

    The other weights are ±0.3 to 0.8. Under "Yes/no" half the columns are logistic, with three times those weights.
    """
    rng = np.random.default_rng(seed)
    pairs = [(a, b) for b in range(size) for a in range(b) if rng.random() < 2.5 / (size - 1)]
    chosen, binary = pairs[rng.integers(len(pairs))], (rng.random(size) < 0.5) & (kind == "Yes/no among numbers")
    values = rng.exponential(size=(size, rows)) if kind == "Skewed noise" else rng.standard_normal((size, rows))
    for b in range(size):
        weights = {a: rng.choice([-1, 1]) * rng.uniform(0.3, 0.8) for a in range(b) if (a, b) in pairs}
        mean = sum((0.8 if (a, b) == chosen else weight) * values[a] for a, weight in weights.items())
        values[b] = np.sign(3 * mean + rng.logistic(size=rows)) if binary[b] else mean + values[b]
    if kind == "Log-normal":
        values = np.exp(values)
    if kind == "One wild cell":
        values[rng.integers(size), rng.integers(rows)] = 999
    if kind == "One wild row":
        values[:, rng.integers(rows)] = 999
    frame = pd.DataFrame(values.T).add_prefix("X")
    return frame, [(f"X{a}", f"X{b}") for a, b in pairs], tuple(f"X{v}" for v in chosen)


def two_effects_of_age(seed, rows=2000):
    rng = np.random.default_rng(seed)
    age = rng.standard_normal(rows)
    retired, glasses = (3 * age + rng.logistic(size=(2, rows)) > 0).astype(int)
    arrows = [("age", "retired"), ("age", "glasses")]
    return pd.DataFrame({"age": age, "retired": retired, "glasses": glasses}), arrows, arrows[0]


def distortions(seeds=range(25), **options):
    draws = {kind: partial(distorted, kind) for kind in DISTORTIONS}
    heading("The columns", f"True graph rejected, of {len(seeds)}", "Rejected with a strong edge removed")
    for kind, draw in (draws | {"Two yes/no effects of one number": two_effects_of_age}).items():
        false = caught = 0
        for frame, arrows, chosen in map(draw, seeds):
            false += cilogic.validate(frame, graph=graph_of(frame, arrows), **options).rejected
            caught += cilogic.validate(frame, graph=graph_of(frame, set(arrows) - {chosen}), **options).rejected
        row(kind, false, caught)


def notices(seeds=range(10)):
    """Count the samples on which `learn` reports a misfit, and on those its errors with the remedy and without."""

    def curves(seed):
        frame, arrows = network(8, 1000, seed)
        return frame, [(frame.columns[a], frame.columns[b]) for a, b in arrows]

    draws = {kind: partial(distorted, kind) for kind in DISTORTIONS}
    draws |= {"Two yes/no effects of one number": two_effects_of_age, "A random curve on each arrow": curves}
    heading("The columns", f"Misfit reported, of {len(seeds)}", "Wrong edges in those", "With `--test kernel`")
    for kind, draw in draws.items():
        shown = before = after = 0
        for frame, arrows, *_ in map(draw, seeds):
            result, true = cilogic.learn(frame, draws=0), set(map(frozenset, arrows))
            if result.fit.misfits:
                shown += 1
                before += len(true ^ set(map(frozenset, result.skeleton)))
                after += len(true ^ set(map(frozenset, cilogic.learn(frame, test="kernel").skeleton)))
        row(kind, shown, before, after)


def cpu_timed(work, *arguments, **options):
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def times():
    frame, arrows = samples.gaussian(1000, 10_000, 0)
    hidden = "\n".join(f"graph {a} {'->' if at % 50 else '<->'} {b}" for at, (a, b) in enumerate(arrows))
    graphs = {
        "The true one": graph_of(frame, arrows),
        "One edge removed": graph_of(frame, arrows[:700] + arrows[701:]),
        "One edge in 50 made two-headed": cilogic.parse(f"graph {', '.join(frame)}\n{hidden}"),
        "An unrelated one": graph_of(frame, samples.gaussian(1000, 1, 1)[1]),
    }
    heading(
        "Graph", "Statements", "Failures", "Changes tried", "`validate`, CPU s", "`compare` with the true one, CPU s"
    )
    for name, graph in graphs.items():
        result, seconds = cpu_timed(cilogic.validate, frame, graph=graph)
        compared = cpu_timed(cilogic.compare, graphs["The true one"], graph)[1]
        row(name, f"{result.statements:,}", f"{result.failures:,}", result.changes_tried, seconds, compared)


def main():
    errors()
    distortions()
    notices()
    times()
