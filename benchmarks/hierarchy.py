"""`hierarchy` against brute force on four variables, and its time."""

import sys
import time
from itertools import permutations

import cilogic
from benchmarks import PUBLIC_DATA
from benchmarks.assumptions import orbits
from benchmarks.harness import has_public_data, heading, row
from oracles import brute
from oracles import brute_assumptions as twin


def brute_force():
    """A pair holds if no discrete structure, with any DAG that it is Markov to, meets the first and not the second."""
    result, variables = cilogic.hierarchy(n=4), brute.names(4)
    structures = brute.catalogue(PUBLIC_DATA / "structures" / "discrete-4.txt")
    profiles = {
        frozenset(name for name in result.names if twin.ASSUMPTIONS[name](variables, facts, dag))
        for facts, dag, _ in orbits(variables, structures)
    }
    pairs = list(permutations(result.names, 2))
    holding = {(a, b) for a, b in pairs if all(b in met for met in profiles if a in met)}
    heading("Ordered pairs on 4 variables", "Proved by `hierarchy`", "Hold by brute force")
    row(len(pairs), len(result.implies), len(holding))
    if holding != set(result.implies):
        sys.exit(f"`hierarchy` and brute force differ on {holding ^ set(result.implies)}.")


def times():
    heading("Variables", "Proved", "Refuted", "Unknown", "Most lines in a counterexample", "CPU seconds")
    for n in (4, 5):
        start = time.process_time()
        result = cilogic.hierarchy(n=n)
        lines = max(len(one.counterexample.splitlines()) for one in result.separations)
        row(n, *map(len, (result.implies, result.separations, result.unknown)), lines, time.process_time() - start)


def main():
    if has_public_data():
        brute_force()
    times()
