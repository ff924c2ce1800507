"""The time that `learn` and `count` take on a DAG's statements, with half of them hidden."""

import random
from functools import partial

import cilogic
from benchmarks.harness import heading, row, timed
from oracles import brute
from oracles.brute_assumptions import separations
from oracles.brute_knowledge import partial_text, random_dag

SEEDS = range(3)
DEGREES = (2, 3)
TIME_LIMIT = 60


def half_hidden(size, degree, seed):
    rng, variables = random.Random(seed), brute.names(size)
    separated = separations(variables, random_dag(rng, variables, degree / (size - 1)))
    everything = brute.statements(variables)
    return partial_text(variables, {s: s in separated for s in rng.sample(everything, len(everything) // 2)})


def measure(command, size, *keys):
    heading(f"`{command.__name__}` on {size} variables: average degree", "Seed", "Seconds", "Finished", *keys)
    for degree in DEGREES:
        for seed in SEEDS:
            source = cilogic.parse(half_hidden(size, degree, seed))
            result, seconds = timed(partial(command, source, time_limit=TIME_LIMIT))
            row(degree, seed, seconds, "yes" if result.complete else "no", *(getattr(result, key) for key in keys))


def main():
    measure(cilogic.learn, 10, "status", "modified_v_stable")
    measure(cilogic.count, 8, "dags", "classes")
