"""The time that `check` and exact distributions take, and six known counts from `check`'s own verdicts."""

import random
import sys
from collections import Counter
from functools import partial
from itertools import combinations, permutations

import cilogic
from benchmarks import PUBLIC_DATA
from benchmarks.harness import has_public_data, heading, row, timed
from oracles import brute
from oracles import brute_assumptions as twin

SEEDS = range(5)
DENSITIES = {"sparse": 0.3, "dense": 0.7}
TIME_LIMIT = 120

# Among the pairs of a discrete structure on four variables and a DAG that is Markov to it.
PAIRS = 1_160_063
COUNTS = {
    "faithful": 543,
    "restricted_faithful": 723,
    "lons_consistent": 1_469,
    "adjacency_faithful": 5_757,
    "smr": 7_161,
    "frugal": 130_629,
}


def random_dag(rng, size, density):
    """Return the variables in a causal order, and the arrows."""
    order = tuple(rng.sample(brute.names(size), size))
    return order, frozenset(pair for pair in combinations(order, 2) if rng.random() < density)


def listed(rng, order, dag, *, added=0, removed=0):
    variables = tuple(sorted(order))
    separated, everything = twin.separations(variables, dag), brute.statements(variables)
    true, false = [s for s in everything if s in separated], [s for s in everything if s not in separated]
    flipped = rng.sample(false, min(added, len(false))) + rng.sample(true, min(removed, len(true)))
    return brute.model_text(variables, separated ^ frozenset(flipped), dag)


def parents(dag, child):
    return sorted(f"X{a}" for a, b in dag if b == child)


def linear(rng, order, dag, *, weights=(-3, -2, 0.5, 0.7, 1.3, 2)):
    terms = {v: [f"({rng.choice(weights)})*{parent}" for parent in parents(dag, v)] for v in order}
    return "\n".join(f"X{v} = {' + '.join([*terms[v], 'normal()'])}" for v in order)


def binary(rng, order, dag):
    """Each variable is the parity or the disjunction of its parents, flipped by noise."""
    lines = []
    for v in order:
        signal = rng.choice([" ^ ", " or "]).join(parents(dag, v)) or "0"
        lines.append(f"X{v} = ({signal}) ^ bernoulli({rng.randint(1, 4)}/10)")
    return "\n".join(lines)


KINDS = {
    "faithful": listed,
    "Markov, with 4 further independencies": partial(listed, added=4),
    "not Markov": partial(listed, added=2, removed=2),
    "linear, with weights ±1 that can cancel": partial(linear, weights=(-1, 1)),
}


def texts(write, size, density):
    return [write(rng, *random_dag(rng, size, density)) for rng in map(random.Random, SEEDS)]


def timed_check(text, only):
    result, seconds = timed(lambda: cilogic.check(cilogic.parse(text), only=only, time_limit=TIME_LIMIT))
    return seconds, sum(entry["verdict"] == "unknown" for entry in result.to_dict()["assumptions"].values())


def verdict_times():
    print(f"Each time is the worst of {len(SEEDS)} seeded models, in seconds.")
    heading("Variables", "Graph", "Facts", "All 22 verdicts", "With the algorithms", "Verdicts cut short")
    for size in (5, 8):
        for shape, density in DENSITIES.items():
            for kind, write in KINDS.items():
                models = texts(write, size, density)
                alone = [timed_check(text, list(twin.ASSUMPTIONS)) for text in models]
                whole = [timed_check(text, None) for text in models]
                row(size, shape, kind, max(alone)[0], max(whole)[0], sum(unknown for _, unknown in alone))


def timed_facts(text):
    result, seconds = timed(lambda: cilogic.facts(cilogic.parse(text)))
    return seconds, len(result.to_dict()["facts"])


def fact_times():
    heading("`facts` on 12 variables", "Graph", "Seconds", "Statements")
    for kind, write in (("linear", linear), ("binary", binary)):
        for shape, density in DENSITIES.items():
            row(kind, shape, *max(map(timed_facts, texts(write, 12, density))))


def renamed_facts(facts, new):
    return frozenset(brute.key(*map(new.get, pair), map(new.get, given)) for pair, given in facts)


def orbits(variables, structures):
    """Yield one pair of a structure and a Markov DAG from each orbit under renaming, with the orbit's size."""
    renamings = [dict(zip(variables, order, strict=True)) for order in permutations(variables)]
    unseen = set(structures)
    for facts in structures:
        if facts not in unseen:
            continue
        images = [renamed_facts(facts, new) for new in renamings]
        copies = unseen.intersection(images)
        unseen -= copies
        symmetries = [new for new, image in zip(renamings, images, strict=True) if image == facts]
        dags = {dag for found in twin.markov_classes(variables, facts) for dag in found.dags}
        while dags:
            dag = min(dags, key=sorted)
            alike = {frozenset((new[a], new[b]) for a, b in dag) for new in symmetries}
            dags -= alike
            yield facts, dag, len(copies) * len(alike)


def catalogue_counts():
    variables, counts = brute.names(4), Counter()
    for facts, dag, weight in orbits(variables, brute.catalogue(PUBLIC_DATA / "structures" / "discrete-4.txt")):
        report = cilogic.check(cilogic.parse(brute.model_text(variables, facts, dag)), only=list(COUNTS)).to_dict()
        counts["all"] += weight
        counts.update({name: weight for name, entry in report["assumptions"].items() if entry["verdict"] == "holds"})
    expected = {"all": PAIRS, **COUNTS}
    heading("Pairs of a discrete structure on 4 variables and a Markov DAG", "By `check`", "By brute force")
    for name, count in expected.items():
        row(name, counts[name], count)
    if dict(counts) != expected:
        sys.exit("The counts from `check` differ from those by brute force.")


def main():
    verdict_times()
    fact_times()
    if has_public_data():
        catalogue_counts()
