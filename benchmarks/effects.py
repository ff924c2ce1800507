"""`effect` against brute force, and its speed on large graphs."""

import random
import sys
import time
from collections import Counter

import numpy as np

import cilogic
from benchmarks.harness import ROOT, heading, row
from cilogic.formats.models.drawings import SIGNS

FAMILIES = (
    ("A class of DAGs", "class", 500, 6),
    ("One graph with latent nodes", "hidden", 500, 6),
    ("A class of MAGs", "pag", 150, 6),
    ("Several classes of DAGs", "several", 100, 6),
    ("Several classes of MAGs", "mags", 25, 4),
)


def brute_force():
    sys.path.insert(0, str(ROOT / "tests"))
    from oracles.brute_effects import agrees

    statuses = ("identified", "instrument", "zero", "ambiguous", "unidentified")
    heading("Graphs", "Cases", "Most variables", *statuses)
    for name, kind, cases, most in FAMILIES:
        found = Counter(
            s for knowledge in (False, True) for seed in range(cases) for s in agrees(kind, knowledge, seed, most)
        )
        row(name, 2 * cases, most, *(found[status] for status in statuses))


def large_graphs(size, seed):
    """Yield each kind of graph, with three edges to a variable on average, and pairs that a directed path joins."""
    rng = random.Random(seed)
    arrows = {tuple(sorted(rng.sample(range(size), 2))) for _ in range(3 * size // 2)}
    nodes = "".join(f"graph V{v}\n" for v in range(size))
    text = nodes + "".join(f"graph V{a} -> V{b}\n" for a, b in sorted(arrows))
    pairs = rng.sample(sorted((a, c) for a, b in arrows for other, c in arrows if other == b), 20)
    hidden = "latent " + ", ".join(f"V{v}" for v in range(0, size, 20) if not any(v in pair for pair in pairs))
    found = cilogic.learn(dag := cilogic.parse(text)).graph
    edges = [f"graph {a} -> {b}\n" for a, b in found.directed] + [f"graph {a} -- {b}\n" for a, b in found.undirected]
    yield "A DAG", dag, pairs
    yield "With latent nodes", cilogic.parse(text + hidden), pairs
    yield "Its class of DAGs", cilogic.parse(nodes + "".join(edges)), pairs
    pag = cilogic.learn(dag, latent=True).pag
    edges = [f"graph {edge.pair[0]} {SIGNS[edge.marks]} {edge.pair[1]}\n" for edge in pag]
    yield "Its class of MAGs", cilogic.parse(nodes + "".join(edges)), pairs


def speed():
    heading("1,000 variables", "Median seconds", "Most")
    for name, model, pairs in large_graphs(1000, 0):
        times = []
        for x, y in pairs:
            start = time.process_time()
            cilogic.effect(model, cause=f"V{x}", outcome=f"V{y}")
            times.append(time.process_time() - start)
        row(name, float(np.median(times)), max(times))


def main():
    speed()
    brute_force()
