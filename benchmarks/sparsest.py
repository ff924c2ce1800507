"""`--algorithm sp` beside the most accurate peers, on one thread: errors against the true class, and CPU time."""

import pandas as pd

import cilogic
import samples
from benchmarks import PUBLIC_DATA
from benchmarks.accuracy import distance, marks, network
from benchmarks.harness import has_public_data, heading, race, row
from oracles.brute import cpdag

SEEDS, TURNS = 10, 2
SP = ("cilogic", {"algorithm": "sp", "scope": "local", "draws": 0})
MELONS = ("cilogic", {"algorithm": "melons", "alpha": 0.01})
FLOP, BOSS = ("flop", {"restarts": 20}), ("causal_learn_boss", {})
MIIC, TABU = ("agrum", {"search": "useMIIC"}), ("agrum", {"search": "useLocalSearchWithTabuList"})
GAUSSIAN = {
    "20 × 200": (20, 200, {}),
    "20 × 1,000": (20, 1000, {}),
    "30 × 1,000, weak": (30, 1000, {"weights": (0.1, 0.5)}),
    "20 × 1,000, degree 6": (20, 1000, {"degree": 6}),
    "50 × 1,000, degree 8": (50, 1000, {"degree": 8}),
    "50 × 1,000, hubs": (50, 1000, {"degree": 1, "hubs": True}),
    "50 × 10,000": (50, 10_000, {}),
    "200 × 5,000": (200, 5000, {}),
}


def gaussians(size, rows, options, seeds=SEEDS):
    drawn = (samples.gaussian(size, rows, seed, **options) for seed in range(seeds))
    return [((frame - frame.mean()) / frame.std(), arrows) for frame, arrows in drawn]


def contest(cases, tools):
    """Return each tool's errors, CPU seconds and peak megabytes over the cases. The tools take turns."""
    totals = [[0, 0.0, 0] for _ in tools]
    for turn in range(min(TURNS, len(cases))):
        frames, truths = zip(*cases[turn::TURNS], strict=True)
        for total, (name, options) in zip(totals, tools, strict=True):
            for run, truth in zip(race(name, frames, **options), truths, strict=True):
                edges = list(map(tuple, run["answer"]["edges"]))
                found = cpdag(edges) if name in ("cilogic", "agrum") else marks(edges)
                total[:] = (
                    total[0] + distance(cpdag(truth), found),
                    total[1] + run["cpu"],
                    max(total[2], run["memory"] // 10**6),
                )
    return totals


def linear():
    heading("Variables × rows", "Errors: `sp`", "FLOP", "BOSS", "CPU s: `sp`", "FLOP", "BOSS", "FLOP's time ÷ ours")
    found = []
    for work, (size, rows, options) in GAUSSIAN.items():
        ours, flop, *boss = contest(gaussians(size, rows, options), [SP, FLOP, *[BOSS] * (size <= 20)])
        slow = boss[0] if boss else "––"
        row(work, ours[0], flop[0], slow[0], ours[1], flop[1], slow[1], flop[1] / ours[1])
        found.append((size, ours, flop))
    for title, least in (("All", 0), ("From 50 variables", 50)):
        ours, flop = ([sum(entry[tool][k] for entry in found if entry[0] >= least) for k in (0, 1)] for tool in (1, 2))
        row(title, ours[0], flop[0], "", ours[1], flop[1], "", flop[1] / ours[1])


def wide(seeds=SEEDS):
    heading(f"1,000 × 10,000, seeds: {seeds}", "Errors", "CPU s", "Peak MB")
    totals = contest(gaussians(1000, 10_000, {}, seeds), [SP, ("flop", {"restarts": 0})])
    for name, total in zip(("`sp`", "FLOP, no restart"), totals, strict=True):
        row(name, *total)


def categorical():
    heading("Network, rows", "Errors: `sp`", "Me-LoNS", "MIIC", "Tabu", "CPU s: `sp`", "Me-LoNS", "MIIC", "Tabu")
    for name in ("child", "alarm"):
        for rows in (1000, 10_000):
            errors, seconds, _ = zip(*contest(network(name, SEEDS, rows), [SP, MELONS, MIIC, TABU]), strict=True)
            row(f"{name.upper()}, {rows:,}", *errors, *seconds)


def sachs():
    folder = PUBLIC_DATA / "tetrad-examples" / "sachs"
    truth = cilogic.learn(folder / "sachs.2005.ground.truth.graph.txt").dag
    heading("Sachs", "Errors: `sp`", "Me-LoNS", "FLOP or MIIC", "BOSS or tabu")
    for kind, peers in (("logxplus10.continuous", [FLOP, BOSS]), ("discrete", [MIIC, TABU])):
        frame = pd.read_csv(folder / f"sachs.2005.{kind}.txt", sep="\t")
        tools = [("cilogic", {"algorithm": "sp", "draws": 0}), MELONS, *peers]
        row(kind.split(".")[-1], *(total[0] for total in contest([(frame, truth)], tools)))


def main():
    linear()
    wide()
    if has_public_data():
        categorical()
        sachs()
