"""Partial oracles for tests."""

import random

import cilogic
from oracles import brute
from oracles import brute_knowledge as twin
from oracles.brute_assumptions import separations

THREE, FOUR = brute.names(3), brute.names(4)


def hiding(variables, facts, hidden):
    return variables, {s: s in facts for s in brute.statements(variables) if s not in hidden}


def random_cases(seed, number):
    """Semigraphoids, every other one a DAG's, with some statements hidden."""
    rng = random.Random(seed)
    for turn in range(number):
        variables = rng.choice([THREE, FOUR, FOUR])
        everything = brute.statements(variables)
        if turn % 2:
            facts = separations(variables, twin.random_dag(rng, variables))
        else:
            facts = twin.structure(variables, rng.choice(twin.semigraphoids(variables)))
        yield hiding(variables, facts, rng.sample(everything, rng.randint(1, 2 * len(everything) // 3)))


def model(variables, stated, rules=(), dag=None):
    return cilogic.parse("\n".join([twin.partial_text(variables, stated, dag), *rules]))
