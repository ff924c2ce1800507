"""Faults planted in a right PC: `prove` must fail each at the size where running it on every DAG does.

A few are tested here, and benchmarks/algorithms.py tries all twenty.
"""

from pathlib import Path

import pytest

import cilogic
from oracles import brute
from oracles.brute_assumptions import all_classes, separations

CLAIM = "faithful(G) implies recovers(G)"
GUIDES_PC = (Path(__file__).parents[3] / "examples" / "my_pc.py").read_text()
PAIRS = "for x, y in permutations(variables, 2):\n            for given"
RIGHT_PC = GUIDES_PC.replace(PAIRS.replace("permutations", "combinations"), PAIRS)

# Each fault replaces one piece of the source.
FAULTS = {
    "never tries the empty set": ("range(len(variables) - 1)", "range(1, len(variables) - 1)"),
    "stops one size early": ("range(len(variables) - 1)", "range(len(variables) - 2)"),
    "stops at sets of two": ("range(len(variables) - 1)", "range(3)"),
    "conditions on common neighbours only": ("if z != y]", "if z in near[y]]"),
    "forgets the separating set": ("separator[y, x] = given", "separator[y, x] = ()"),
    "takes shielded triples for colliders": (
        "y not in near[x] and z not in separator[x, y]",
        "z not in separator.get((x, y), ())",
    ),
    "finds colliders by the empty set only": ("z not in separator[x, y]", "not separator[x, y]"),
    "lacks Meek's first rule": ("any(z not in near[y] for z in into[x])", "False"),
    "lacks Meek's second rule": ("any((x, z) in arrows and (z, x) not in arrows for z in into[y])", "False"),
    "lacks Meek's third rule": ("any(w not in near[z] for z, w in combinations(beside, 2))", "False"),
    "lets the third rule's parents be adjacent": (
        "any(w not in near[z] for z, w in combinations(beside, 2))",
        "len(beside) > 1",
    ),
}
ORDER_FAULTS = {
    "searches from the earlier end only": (PAIRS, PAIRS.replace("permutations", "combinations")),
    "searches from the later end only": (
        PAIRS,
        PAIRS.replace("permutations(variables", "combinations(variables[::-1]"),
    ),
    "conditions on earlier variables only": ("if z != y]", "if z != y and z < max(x, y)]"),
    "stores the separating set one way": ("separator[x, y] = separator[y, x] = given", "separator[x, y] = given"),
    "keeps the separating set's first member": ("separator[y, x] = given", "separator[y, x] = given[:1]"),
    "skips colliders at the first variable": ("for z in variables:", "for z in variables[1:]:"),
    "pairs only successive neighbours": ("combinations(near[z], 2)", "zip(near[z], near[z][1:])"),
    "applies Meek's rules forwards only": ("and forced(x, y)", "and x < y and forced(x, y)"),
    "applies Meek's rules in one pass": ("range(len(arrows))", "range(1)"),
}


def planted(fault=None):
    source, names = RIGHT_PC, {}
    if fault:
        old, new = (FAULTS | ORDER_FAULTS)[fault]
        assert source.count(old) == 1
        source = source.replace(old, new)
    exec(source, names)
    return names["pc"]


def recovers(algorithm, variables, dags):
    """Run it on the separations of a class. It must return one of the DAGs, or every arrow that any of them has."""
    facts = separations(variables, next(iter(dags)))
    try:
        arrows = frozenset(algorithm(lambda x, y, given: brute.key(x, y, given) in facts, variables))
    except KeyError:
        return False
    return arrows in dags or arrows == frozenset().union(*dags)


def fails_by_brute_force(algorithm, n):
    """Return the fewest variables on which it gets some DAG wrong, or None."""
    for variables in map(brute.names, range(1, n + 1)):
        if not all(recovers(algorithm, variables, found.dags) for found in all_classes(variables)):
            return len(variables)
    return None


def fails_by_proof(algorithm, n):
    proof = cilogic.prove(CLAIM, n=n, algorithm=algorithm).results[0]
    return {"proved": None, "refuted": proof.variables}[proof.status]


@pytest.mark.parametrize(
    ("fault", "size"),
    [
        (None, None),
        ("searches from the later end only", 4),
        ("stores the separating set one way", 4),
        ("skips colliders at the first variable", 3),
    ],
)
def test_a_fault_is_refuted_at_the_size_where_it_first_does_harm(fault, size):
    algorithm = planted(fault)
    assert fails_by_proof(algorithm, 4) == fails_by_brute_force(algorithm, 4) == size
