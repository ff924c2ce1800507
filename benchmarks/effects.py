"""`effect` against brute force, the coverage of its intervals, and its speed on large graphs."""

import random
import sys
import time
from collections import Counter

import numpy as np
import pandas as pd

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
GRAPH = cilogic.parse("graph X <- Z -> Y, X -> Y <- W")


def brute_force():
    sys.path.insert(0, str(ROOT / "tests"))
    from oracles.brute_effects import agrees

    statuses = ("identified", "zero", "ambiguous", "unidentified")
    heading("Graphs", "Cases", "Most variables", *statuses)
    for name, kind, cases, most in FAMILIES:
        found = Counter(
            s for knowledge in (False, True) for seed in range(cases) for s in agrees(kind, knowledge, seed, most)
        )
        row(name, 2 * cases, most, *(found[status] for status in statuses))


def numbers(rng, rows, uneven=False):
    z, w, x, y = rng.normal(size=(4, rows))
    return {"Z": z, "W": w, "X": x + z, "Y": 0.3 * (x + z) + z + w + y * (abs(x) if uneven else 1)}


def levels(rng, rows):
    z, w = rng.integers(3, size=rows), rng.random(rows)
    x = rng.random(rows) < np.array([0.1, 0.5, 0.2])[z]
    return {"Z": z, "W": w, "X": x, "Y": rng.random(rows) < 0.05 + 0.3 * x + 0.2 * (z == 1) + 0.1 * w}


def coverage():
    heading("Data", "Rows", "Covered, of 1,000")
    for name, draw in (
        ("Linear Gaussian", numbers),
        ("Noise that grows with the cause", lambda rng, rows: numbers(rng, rows, uneven=True)),
        ("Two-level cause and outcome", levels),
    ):
        for rows in (50, 500):
            rng = np.random.default_rng(rows)
            frames = (pd.DataFrame(draw(rng, rows)) for _ in range(1000))
            found = (cilogic.effect(frame, graph=GRAPH, cause="X", outcome="Y").effects[0].interval for frame in frames)
            row(name, rows, sum(bool(interval and interval[0] <= 0.3 <= interval[1]) for interval in found))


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
    coverage()
    brute_force()
