"""Every set of facts with every DAG on a few variables, by brute force."""

from functools import cache

import cilogic
from oracles import brute
from oracles import brute_assumptions as twin


@cache
def truth(name, variables, facts, dag):
    return twin.ASSUMPTIONS[name](variables, facts, dag)


@cache
def worlds(size, over):
    variables = brute.names(size)
    structures = map(frozenset, all_subsets(brute.statements(variables)))
    kept = [facts for facts in structures if over == "any" or truth("semigraphoid", variables, facts, None)]
    return [(variables, facts, {"G": dag}) for facts in kept for dag in brute.all_dags(variables)]


def all_subsets(items):
    return [[item for place, item in enumerate(items) if mask >> place & 1] for mask in range(1 << len(items))]


def read_back(text):
    model = cilogic.parse(text)
    plain = lambda names: [name.lstrip("X") for name in names]  # noqa: E731
    facts = frozenset(brute.key(*plain(f.pair), plain(f.given)) for f in cilogic.facts(model).facts if f.independent)
    return (
        brute.names(len(model.variables)),
        facts,
        {"G": frozenset(tuple(plain(a)) for a in cilogic.check(model, only=[]).dag)},
    )
