"""Good repairs with no proof, by simulated annealing over orders of the variables. They serve a run that is cut short."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from cilogic.discovery.lons.labelled import LabelledSkeleton
from cilogic.graphs.marked import Dag, Triple, adjacency
from cilogic.sources.knowledge import breaches

CHECKS_A_ROUND = 50_000
"""A round looks at about this many labels, which takes about as long as a slice of the solver's work."""


def annealed(labelled: LabelledSkeleton, start: Dag) -> Iterator[Dag]:
    """Yield a DAG that obeys the knowledge after each round, without end. Each cooling is twice as slow as the last."""
    rng, neighbours, soft = random.Random(0), adjacency(labelled.edges), _soft_constraints(labelled, start)
    place, movable = [float(start.position[v]) for v in range(labelled.size)], sorted(soft)
    temperature = sum(label.weight for label in labelled.labels) / len(labelled.labels)
    moves = 1 + CHECKS_A_ROUND * len(soft) // sum(map(len, soft.values()))

    def cost(v: int) -> int:
        return sum(weight for (i, k, j), met, weight in soft[v] if (place[i] < place[k] > place[j]) != met)

    for rounds in (2**power for power in count()):
        for left in reversed(range(rounds)):
            for v in rng.choices(movable, k=moves):
                # Only v's place among its neighbours matters.
                ends = [-1.0, *sorted(place[u] for u in neighbours[v]), labelled.size]
                gap, old, before = rng.randrange(len(ends) - 1), place[v], cost(v)
                place[v] = rng.uniform(ends[gap], ends[gap + 1])
                if cost(v) - before > temperature * left / rounds * rng.expovariate(1):
                    place[v] = old
            for rank, v in enumerate(sorted(range(labelled.size), key=place.__getitem__)):
                place[v] = rank
            dag = Dag(labelled.size, [(a, b) if place[a] < place[b] else (b, a) for a, b in labelled.edges])
            yield start if breaches(dag, labelled.knowledge) else dag


def _soft_constraints(labelled: LabelledSkeleton, start: Dag) -> dict[int, list[tuple[Triple, bool, int]]]:
    """Return for each variable the triples that hold it, whether each should be a collider, and its weight.

    An arrow a → b that knowledge fixes is the collider (a, b, a), and outweighs all labels.
    """
    knowledge, heavy = labelled.knowledge, sum(label.weight for label in labelled.labels)
    soft = [
        (label.triple, label.kind == "collider", label.weight)
        for label in labelled.labels
        if label.kind != "unassigned"
    ]
    soft += [
        ((a, b, a), True, heavy)
        for a, b in sorted(start.arrows)
        if (a, b) in knowledge.required_arrows or any(knowledge.forbidding(b, a))
    ]
    holding = defaultdict(list)
    for constraint in soft:
        for v in set(constraint[0]):
            holding[v].append(constraint)
    return holding
