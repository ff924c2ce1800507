"""The practical budget against simulation: do its rows reach the promised recovery, and how many are to spare?"""

from itertools import combinations

import numpy as np

import cilogic
from benchmarks import ROOT
from benchmarks.harness import heading, row
from cilogic.core.facts import all_statements
from cilogic.graphs.walks import is_separated

CONFIDENCE, STEP = 0.95, 1.15
TRIALS, GRID_TRIALS, SCREEN_TRIALS = 1000, 300, 60


def random_model(seed, discrete, size=5):
    """Draw models with 4 to 6 edges until one is faithful."""
    rng = np.random.default_rng(seed)
    pairs = list(combinations(range(size), 2))
    while True:
        arrows = [pairs[at] for at in sorted(rng.choice(len(pairs), rng.integers(4, 7), replace=False))]
        lines = []
        for v in range(size):
            parents = [f"X{a + 1}" for a, b in arrows if b == v]
            if discrete:
                terms = "".join(f" + {rng.uniform(0.45, 0.75) / len(parents):.3f}*{parent}" for parent in parents)
                lines.append(f"X{v + 1} = bernoulli({rng.uniform(*(0.1, 0.2) if parents else (0.3, 0.7)):.2f}{terms})")
            else:
                terms = "".join(f" {rng.choice(['+', '-'])} {rng.uniform(0.5, 1):.2f}*{parent}" for parent in parents)
                lines.append(f"X{v + 1} = normal(){terms}")
        model = cilogic.parse("\n".join(lines))
        if all(
            model.content.independent(claim) == is_separated(model.dag, *claim) for claim in all_statements(range(size))
        ):
            return model


def cases():
    for algorithm in ("ic", "melons"):
        for size in (3, 4, 5):
            yield f"OR, {size} variables", cilogic.load(ROOT / "examples" / f"or{size}.ci"), algorithm
    yield "SEM 1", cilogic.load(ROOT / "examples" / "sem1.ci"), "melons"
    for seed in range(1, 6):
        discrete = seed > 3
        yield f"random {'binary' if discrete else 'Gaussian'}, seed {seed}", random_model(seed, discrete), "melons"


def recovery(model, plan, rows, alpha, trials, seed):
    options = {"algorithm": plan.algorithm, "scope": plan.scope, "test": plan.test, "alpha": alpha}
    return cilogic.simulate(model, rows=[rows], trials=trials, seed=seed, jobs=1, **options).results[0].recovered


def rows_needed(model, plan):
    """Walk down a geometric grid from the budget, until two points in a row fall short at each of four levels."""

    def reaches(rows, alpha):
        # A short run spares the long one where recovery is far below the promise.
        return (
            recovery(model, plan, rows, alpha, SCREEN_TRIALS, 2) >= 0.87
            and recovery(model, plan, rows, alpha, GRID_TRIALS, 3) >= CONFIDENCE
        )

    least, rows, short = plan.rows, plan.rows, 0
    while short < 2 and (rows := int(rows / STEP)) >= 5:
        if any(reaches(rows, min(0.5, plan.alpha * factor)) for factor in (2, 1, 5, 0.4)):
            least, short = rows, 0
        else:
            short += 1
    return least


def main():
    heading("Model", "Algorithm", "Budget", "Level", "Recovered", "Rows needed", "Ratio")
    for name, model, algorithm in cases():
        plan = cilogic.budget(model, confidence=CONFIDENCE, algorithm=algorithm).practical
        share, needed = recovery(model, plan, plan.rows, plan.alpha, TRIALS, 1), rows_needed(model, plan)
        row(name, algorithm, plan.rows, plan.alpha, f"{share:.1%}", needed, plan.rows / needed)
