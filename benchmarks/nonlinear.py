"""`--test kernel` beside causal-learn's KCI: level, power and CPU time. Then how often `fit` rejects a true graph."""

from statistics import median

import numpy as np

from benchmarks.curved import network, triple
from benchmarks.harness import heading, race, row
from cilogic.commands.shared.opening import open_input
from cilogic.commands.shared.options import Questioning
from cilogic.core.clock import Clock
from cilogic.core.facts import statement
from cilogic.graphs.marked import Dag
from cilogic.validation.fit import fit_of

KINDS = {"additive": 200, "joint": 100, "changing noise": 100, "heavy tails": 100, "clusters": 100, "ties": 100}
LINKS = {
    "none": None,
    "line": lambda of_x, of_y, causes: 0.15 * of_x,
    "U": lambda of_x, of_y, causes: 0.2 * of_x**2,
    "sign set by a cause": lambda of_x, of_y, causes: 0.5 * of_x * causes[0],
}


def share(p_values, level=0.05):
    return f"{np.mean([p is not None and p < level for p in p_values]):.1%}"


def level(kinds=KINDS):
    sizes = (0, 1, 3, 5)
    heading("False rejections, 1,000 rows", "Samples", *(f"Given {size}" for size in sizes))
    for kind, samples in kinds.items():
        row(kind, samples, *(share(_p(triple(kind, size, 1000, 1000 + k)) for k in range(samples)) for size in sizes))


def _p(frame):
    return open_input(frame, Questioning(test="kernel")).source.fact(statement(0, 1, range(2, frame.shape[1]))).p


def beside_kci(samples=40, rows=400):
    """KCI's time is cubic in the rows, so these samples are small."""
    heading(f"Link, {samples} samples of {rows} rows", "Given", "Rejected: `kernel`", "KCI")
    for size in (1, 3):
        frames = [
            triple("additive", size, rows, 1000 + seed, link) for link in LINKS.values() for seed in range(samples)
        ]
        found = [[run["answer"]["p"] for run in race(tool, frames)] for tool in ("cilogic_kernel", "causal_learn_kci")]
        for place, name in enumerate(LINKS):
            row(name, size, *(share(p_values[place * samples : (place + 1) * samples]) for p_values in found))


def times(samples=5):
    heading("Rows", "Given", "CPU ms: `kernel`", "KCI", "KCI ÷ ours")
    for rows, size in ((1000, 0), (1000, 1), (1000, 3), (10_000, 3)):
        frames = [triple("additive", size, rows, seed) for seed in range(samples)]
        tools = ["cilogic_kernel", *["causal_learn_kci"] * (rows <= 1000)]
        ours, *peer = (1000 * median(run["cpu"] for run in race(tool, frames)) for tool in tools)
        row(f"{rows:,}", size, ours, *([peer[0], peer[0] / ours] if peer else "––"))


def fit(
    cases=((10, 1000, 1.0, 100), (10, 1000, 0.3, 100)),
):
    heading("Variables × rows", "Noise", "Samples", "True graph rejected: `kernel`", "`fisherz`")
    for size, rows, noise, samples in cases:
        rejected = dict.fromkeys(("kernel", "fisherz"), 0)
        for seed in range(1000, 1000 + samples):
            frame, arrows = network(size, rows, seed, noise)
            for test in rejected:
                rejected[test] += bool(
                    fit_of(Dag(size, arrows), open_input(frame, Questioning(test=test)).source, Clock()).worst
                )
        row(f"{size} × {rows:,}", noise, samples, *rejected.values())


def main():
    level()
    beside_kci()
    times()
    fit()
