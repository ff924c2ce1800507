"""The estimate of `effect`, given the true graph: its coverage beside least squares', real studies, and a million rows."""

import resource
import time

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit

import cilogic
from benchmarks.harness import heading, row

SAMPLES = 200


def _coin(rng, logit):
    return (rng.random(len(logit)) < expit(logit)).astype(float)


WORLDS = {
    "Linear": (lambda z, w: z + w / 2, lambda x, z, w: x / 2 + z + w, "normal"),
    "Linear, strongly confounded": (lambda z, w: 2 * z, lambda x, z, w: x / 2 + z + w, "normal"),
    "A curved confounder": (lambda z, w: z**2 - 1, lambda x, z, w: x / 2 + z**2 + w, "normal"),
    "A wavy confounder": (lambda z, w: np.sin(2 * z), lambda x, z, w: x / 2 + 2 * np.sin(2 * z), "normal"),
    "A skewed confounder": (lambda z, w: z, lambda x, z, w: x / 2 + z + w, "skewed"),
    "Confounders that interact": (lambda z, w: z * w, lambda x, z, w: x / 2 + z * w, "normal"),
    "A modifier": (lambda z, w: z, lambda x, z, w: x * (0.5 + z) + z + w, "normal"),
    "A weak modifier, few treated": (lambda z, w: z - 2, lambda x, z, w: x * (0.5 + z / 5) + z + w, "normal"),
    "A yes/no outcome": (lambda z, w: z, lambda x, z, w: expit(x / 2 + 1.5 * z - 1), "yes/no"),
    "A rare yes/no outcome": (lambda z, w: z, lambda x, z, w: expit(x / 2 + z - 4), "yes/no"),
    "A count outcome": (lambda z, w: z, lambda x, z, w: np.exp(0.3 * x + z / 2 + 0.2 * w), "count"),
}
"""By name: how the covariates drive the cause, the outcome's mean, and the kind of data."""
GRAPH = cilogic.parse("graph X <- Z -> Y, X <- W -> Y, X -> Y")


def sample(world, two_levels, rng, rows):
    """Return rows from a world, and their effects: each row's difference in means, or its slope."""
    drive, mean, kind = WORLDS[world]
    z, w, own, noise = rng.normal(size=(4, rows))
    x = _coin(rng, drive(z, w)) if two_levels else drive(z, w) + own
    y = mean(x, z, w)
    y = rng.poisson(y) if kind == "count" else rng.random(rows) < y if kind == "yes/no" else y + noise
    effects = mean(1, z, w) - mean(0, z, w) if two_levels else (mean(x + 1e-4, z, w) - mean(x, z, w)) / 1e-4
    return pd.DataFrame({"X": x, "Y": y, "Z": np.exp(z) if kind == "skewed" else z, "W": w}), effects


def least_squares(data):
    matrix, y = np.column_stack([data[["X", "Z", "W"]], np.ones(len(data))]), data["Y"].to_numpy(float)
    weights, squares, *_ = np.linalg.lstsq(matrix, y)
    degrees = len(y) - 4
    return stats.t.interval(0.95, degrees, weights[0], np.sqrt(squares[0] / degrees * np.linalg.inv(matrix.T @ matrix)[0, 0]))


def intervals(world, two_levels, rows, samples):
    """Return the true effect, and the intervals of `effect` and of least squares."""
    rng = np.random.default_rng(rows)
    truth = sample(world, two_levels, rng, 400_000)[1].mean()
    frames = [sample(world, two_levels, rng, rows)[0] for _ in range(samples)]
    ours = [cilogic.effect(data, graph=GRAPH, cause="X", outcome="Y").effects[0].interval for data in frames]
    return truth, np.array([found or (np.nan, np.nan) for found in ours]), np.array([*map(least_squares, frames)])


def covered(truth, ends):
    return float(((ends[:, 0] <= truth) & (truth <= ends[:, 1])).mean())


def coverage(rows):
    heading(f"{rows:,} rows", "Cause", "Covered", "By least squares", "Width over least squares'")
    for world in WORLDS:
        for two_levels in (False, True):
            truth, ours, plain = intervals(world, two_levels, rows, SAMPLES)
            width = float(np.nanmean(np.diff(ours)) / np.diff(plain).mean())
            row(world, "two levels" if two_levels else "a number", covered(truth, ours), covered(truth, plain), width)


def million(two_levels):
    rng, names = np.random.default_rng(0), [f"Z{v}" for v in range(20)]
    data = pd.DataFrame(rng.normal(size=(1_000_000, 20)), columns=names)
    drive = data.sum(axis=1).to_numpy() / 5
    data["X"] = _coin(rng, drive) if two_levels else drive + rng.normal(size=len(data))
    data["Y"] = data["X"] / 2 + drive + rng.normal(size=len(data))
    graph = cilogic.parse("graph X -> Y, " + ", ".join(f"X <- {name} -> Y" for name in names))
    start = time.process_time()
    found = cilogic.effect(data, graph=graph, cause="X", outcome="Y").effects[0]
    return found.estimate, time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def main():
    heading("A million rows, 20 covariates", "Estimate of 0.5", "CPU seconds", "Peak GB so far")
    row("A numeric cause", *million(two_levels=False))
    row("A cause of two levels", *million(two_levels=True))
    coverage(1000)
    coverage(100)
