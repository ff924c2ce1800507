"""Our own algorithms under their theorems' conditions: `prove`, beside a run on every structure on four variables."""

from itertools import permutations

import numpy as np

import cilogic
from benchmarks.harness import heading, row, timed
from oracles import brute
from oracles import brute_assumptions as twin

VARIABLES = brute.names(4)
THEOREM_1 = ("adjacency_faithful", "v_ous", "collider_stable", "modified_v_stable")
CLAIMS = [
    ("melons", "theorem_1_conditions", THEOREM_1),
    ("sp", "smr", ("smr",)),
    ("cpc", "theorem_1_conditions", THEOREM_1),
]


def semigraphoids():
    """Sift all 2²⁴ sets of facts."""
    bits, masks = twin.bits(VARIABLES), np.arange(1 << 24, dtype=np.uint32)
    for i, j, k in permutations(VARIABLES, 3):
        for rest in brute.powerset(set(VARIABLES) - {i, j, k}):
            premises = bits[brute.key(i, j, rest)] | bits[brute.key(i, k, rest | {j})]
            conclusions = bits[brute.key(i, k, rest)] | bits[brute.key(i, j, rest | {k})]
            masks = masks[(masks & premises != premises) | (masks & conclusions == conclusions)]
    return [frozenset(fact for fact, bit in bits.items() if mask & bit) for mask in masks.tolist()]


def true_classes(facts, assumptions):
    """Return the Markov classes with a DAG that meets the assumptions. Each of these needs the fewest edges."""
    markov = twin.markov_classes(VARIABLES, facts)
    fewest = min(len(found.edges) for found in markov)
    return [
        found
        for found in markov
        if len(found.edges) == fewest
        and any(all(twin.ASSUMPTIONS[name](VARIABLES, facts, dag) for name in assumptions) for dag in found.dags)
    ]


def fails(algorithm, facts, truths):
    model = cilogic.parse(brute.model_text(VARIABLES, facts))
    learnt = cilogic.learn(model, algorithm=algorithm, scope="all")
    return learnt.status != "unique" or any(frozenset(learnt.dag) not in truth.dags for truth in truths)


def main():
    structures = semigraphoids()
    print(f"{len(structures):,} semigraphoids")
    heading("Algorithm", "Premise", "Structures", "Of which it fails on", "`prove`", "Runs", "Seconds")
    for algorithm, premise, assumptions in CLAIMS:
        cases = [(facts, truths) for facts in structures if (truths := true_classes(facts, assumptions))]
        failures = sum(fails(algorithm, *case) for case in cases)
        claim = f"markov(G) and {premise}(G) implies recovers(G)"
        result, seconds = timed(lambda claim=claim, name=algorithm: cilogic.prove(claim, n=4, algorithm=name))
        proof = result.results[0]
        row(algorithm, premise, len(cases), failures, proof.status, proof.runs, seconds)
