"""How many of the structures of discrete distributions on four variables `realise` finds, and how fast."""

import random
from functools import partial
from statistics import median

import cilogic
from benchmarks import PUBLIC_DATA
from benchmarks.harness import has_public_data, heading, row, timed
from oracles import brute
from oracles.brute_distributions import independencies

SAMPLE = 300


def main():
    if not has_public_data():
        return
    variables = tuple(f"X{v}" for v in brute.names(4))
    catalogue = brute.catalogue(PUBLIC_DATA / "structures" / "discrete-4.txt")
    times, sizes, found = [], [], 0
    for numbered in random.Random(1).sample(catalogue, SAMPLE):
        facts = {brute.key(*(f"X{v}" for v in pair), (f"X{v}" for v in given)) for pair, given in numbered}
        result, seconds = timed(partial(cilogic.realise, cilogic.parse(brute.model_text(variables, facts))))
        if result.impossible or (result.model is not None and independencies(result.model) != facts):
            raise SystemExit(f"A wrong answer for {brute.fact_lines(facts)}")
        times.append(seconds)
        if result.model is not None:
            found += 1
            sizes.append(result.model.count("\n"))
    heading("Structures", "Found", "Share", "Median s", "Slowest s", "Median lines", "Most lines")
    row(SAMPLE, found, f"{found / SAMPLE:.1%}", median(times), max(times), round(median(sizes)), max(sizes))
