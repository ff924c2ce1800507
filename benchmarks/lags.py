"""Series with lags, beside tigramite's PCMCI+. Run with a file's path, this is the peer's side."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROWS = ((5, 0, 300), (5, 1, 300), (5, 2, 1000), (10, 1, 2000), (10, 2, 500), (20, 2, 1000))
"""Variables, lags and steps."""
SEEDS = range(100, 110)
BURN_IN = 200


def series(size, lags, steps, seed):
    """Return the weights of a stable linear series, at [lag, cause, effect], and its rows.

    Each variable follows its last value, and there are as many links between variables as variables, at any lag.
    """
    rng = np.random.default_rng([size, lags, steps, seed])
    while True:
        weights, order = np.zeros((lags + 1, size, size)), rng.permutation(size)
        if lags:
            weights[1] = np.diag(rng.uniform(0.2, 0.7, size))
        for _ in range(size):
            lag, ends = rng.integers(lags + 1), rng.choice(size, 2, replace=False)
            cause, effect = ends if lag else order[np.sort(ends)]
            weights[lag, cause, effect] = rng.choice([-1, 1]) * rng.uniform(0.3, 0.6)
        spread = np.linalg.inv(np.eye(size) - weights[0])
        companion = np.eye(size * lags, k=size)
        if lags:
            companion[:, :size] = np.vstack(weights[1:]) @ spread
        if np.abs(np.linalg.eigvals(companion)).max(initial=0) < 0.95:
            break
    rows = rng.normal(size=(BURN_IN + steps, size))
    for t in range(lags, len(rows)):
        rows[t] = (rows[t] + sum(rows[t - lag] @ weights[lag] for lag in range(1, lags + 1))) @ spread
    return weights, rows[BURN_IN:]


def name(v, lag=0):
    return f"X{v + 1}[t-{lag}]" if lag else f"X{v + 1}"


def true_arrows(weights):
    return [(name(cause, lag), name(effect)) for lag, cause, effect in np.argwhere(weights).tolist()]


def true_class(weights):
    """Return the class, with an open edge both ways. Two new parents of each step of the past fix its arrows."""
    import cilogic

    arrows = true_arrows(weights)
    anchors = [(f"{tail} {side}", tail) for tail in {a for a, _ in arrows if "[" in a} for side in "ab"]
    model = cilogic.load(cilogic.Graph(arrows + anchors))
    return both_ways(cilogic.learn(model).graph) - set(anchors)


def both_ways(graph):
    return {*graph.directed, *graph.undirected, *(pair[::-1] for pair in graph.undirected)}


def errors(found, truth):
    """Count the pairs that differ."""
    return len({frozenset(arrow) for arrow in found ^ truth})


def pcmci_plus(rows, lags):
    """Return its arrows. An edge that it leaves open, or marks as a conflict, appears both ways."""
    from tigramite.data_processing import DataFrame
    from tigramite.independence_tests.parcorr import ParCorr
    from tigramite.pcmci import PCMCI

    start = time.process_time()
    graph = PCMCI(DataFrame(rows), ParCorr()).run_pcmciplus(tau_max=lags, pc_alpha=0.01)["graph"]
    arrows = np.argwhere(np.isin(graph, ["-->", "o-o", "x-x"])).tolist()
    return [(name(cause, lag), name(effect)) for cause, effect, lag in arrows], time.process_time() - start


def ours(rows, lags):
    import cilogic

    start = time.process_time()
    return both_ways(cilogic.learn(rows, lags=lags, draws=0).graph), time.process_time() - start


def main(python=None):
    from benchmarks import ROOT
    from benchmarks.harness import THREAD_VARIABLES, heading, peers_python, row

    environment = os.environ | dict.fromkeys(THREAD_VARIABLES, "1")
    heading("Variables", "Lags", "Steps", "Edges", "Errors", "PCMCI+", "CPU s", "PCMCI+")
    for size, lags, steps in ROWS:
        weights, samples = zip(*(series(size, lags, steps, seed) for seed in SEEDS), strict=True)
        truths = list(map(true_class, weights))
        with tempfile.TemporaryDirectory() as folder:
            np.save(path := Path(folder) / "series.npy", samples)
            command = [python or peers_python(), "-m", "benchmarks.lags", path, str(lags)]
            theirs = json.loads(subprocess.check_output(command, cwd=ROOT, env=environment))
        # A first pass loads the libraries and the kernels. The peer's time leaves out its imports too.
        for rows in samples:
            ours(rows, lags)
        both = [ours(rows, lags) for rows in samples], theirs
        wrong = [
            sum(errors(set(map(tuple, run[0])), truth) for run, truth in zip(runs, truths, strict=True))
            for runs in both
        ]
        seconds = [sum(run[1] for run in runs) / len(runs) for runs in both]
        row(size, lags, f"{steps:,}", sum(map(np.count_nonzero, weights)), *wrong, *seconds)


if __name__ == "__main__":
    print(json.dumps([pcmci_plus(rows, int(sys.argv[2])) for rows in np.load(sys.argv[1])]))
