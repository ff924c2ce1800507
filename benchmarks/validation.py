"""How often `validate` rejects a true graph and one with an edge missing, and its time and `compare`'s on large graphs."""

import time

import networkx as nx
import numpy as np
import pandas as pd

import cilogic
import samples
from benchmarks.harness import heading, row

SAMPLES = 200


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
    times()
