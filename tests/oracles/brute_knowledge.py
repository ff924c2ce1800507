"""Graph knowledge and partial oracles, by brute force. Nothing comes from cilogic.

Values are those of `brute`. A rule is a line of graph knowledge, on variables whose names are single digits.
The stated facts of a partial oracle are a dict from a statement to whether it is an independence.
"""

import re
from collections import defaultdict
from functools import cache
from itertools import combinations, permutations

from oracles import brute
from oracles.brute import edges_of, key
from oracles.brute_assumptions import ancestors, bits, forward_arrows, mask_of

# Graph knowledge

KINDS = [f"{verb} {{}} {sign} {{}}" for verb in ("require", "forbid") for sign in ("->", "--", "~>")]


@cache
def orientations(variables, edges):
    arrows = frozenset(arrow for edge in edges for arrow in permutations(edge))
    return frozenset(arrows & forward for forward in forward_arrows(variables))


@cache
def all_dags(variables):
    skeletons = map(edges_of, brute.powerset(combinations(variables, 2)))
    return [dag for edges in skeletons for dag in orientations(variables, edges)]


@cache
def forbidden_arrows(rule):
    match rule.split():
        case ["tiers", *_]:
            tiers = [re.findall(r"\d", tier) for tier in rule.split("<")]
            return {(late, early) for before, after in combinations(tiers, 2) for early in before for late in after}
        case ["forbid", a, "--", b]:
            return {(a, b), (b, a)}
        case ["forbid", a, _, b]:
            return {(a, b)}
    return set()


def obeys(dag, rule):
    match rule.split():
        case [verb, a, "~>", b]:
            return (a in ancestors(dag, {b})) == (verb == "require")
        case ["require", a, sign, b]:
            return (a, b) in dag or (sign == "--" and (b, a) in dag)
    return not dag & forbidden_arrows(rule)


def obeying(dags, rules, labels=None):
    return {dag for dag in dags if all(obeys(dag, rule) for rule in rules) and not brute.broken(dag, labels or {})}


def satisfiable(variables, rules):
    return any(all(obeys(dag, rule) for rule in rules) for dag in all_dags(variables))


def posed(variables, facts, rules):
    """The edited skeleton, and its labels."""
    words = [rule.split() for rule in rules]
    most = min((int(line[2]) for line in words if line[0] == "max"), default=99)
    required = edges_of((line[1], line[3]) for line in words if line[0] == "require" and line[2] != "~>")
    forbidden = set().union(*map(forbidden_arrows, rules))
    removed = edges_of((a, b) for a, b in forbidden if (b, a) in forbidden)
    edges = (brute.skeleton(variables, {(pair, c) for pair, c in facts if len(c) <= most}) | required) - removed
    return edges, brute.labels(variables, facts, edges, most=most)


def fitting(variables, facts, rules=()):
    edges, labels = posed(variables, facts, rules)
    return obeying(orientations(variables, edges), rules, labels)


def repaired(variables, facts, rules):
    """The DAGs that obey all the knowledge and break the fewest labels."""
    edges, labels = posed(variables, facts, rules)
    costs = {dag: len(brute.broken(dag, labels)) for dag in obeying(orientations(variables, edges), rules)}
    return {dag for dag, cost in costs.items() if cost == min(costs.values())}


def pattern(dags):
    """The arrows common to DAGs of one skeleton, and their other edges."""
    common = frozenset.intersection(*dags)
    return common, edges_of(next(iter(dags))) - edges_of(common)


def patterns(dags):
    classes = defaultdict(set)
    for dag in dags:
        classes[brute.class_of(dag)].add(dag)
    return [pattern(members) for members in classes.values()]


def extensions(variables, arrows, lines):
    """The DAGs with a partially directed graph's skeleton, arrows and colliders."""
    edges = edges_of(arrows) | edges_of(lines)
    colliders = {(i, k, j) for i, k, j in brute.triples(edges) if (i, k) in arrows and (j, k) in arrows}
    return {dag for dag in orientations(variables, edges) if arrows <= dag and brute.colliders(dag) == colliders}


def random_dag(rng, variables, density=0.6):
    order = rng.sample(variables, len(variables))
    return frozenset(pair for pair in combinations(order, 2) if rng.random() < density)


def random_rule(rng, variables):
    kind = rng.randrange(len(KINDS) + 2)
    if kind < len(KINDS):
        return KINDS[kind].format(*rng.sample(variables, 2))
    if kind == len(KINDS):
        return f"max conditioning {rng.randrange(3)}"
    first, *others = rng.sample(variables, rng.randint(2, len(variables)))
    return f"tiers {first} < {others[0]}" + "".join(rng.choice([", ", " < "]) + v for v in others[1:])


def random_rules(rng, variables, most=4):
    """Distinct rules, of which one at most bounds the conditioning sets."""
    drawn = [random_rule(rng, variables) for _ in range(rng.randint(1, most))]
    return list({"max" if rule.startswith("max") else rule: rule for rule in drawn}.values())


# Partial oracles


@cache
def semigraphoids(variables):
    """Each as a bit mask. They grow a statement at a time, and an axiom applies once its statements are all set."""
    axioms = defaultdict(list)
    for i, j, k in permutations(variables, 3):
        for rest in brute.powerset(set(variables) - {i, j, k}):
            premises = mask_of(variables, [key(i, j, rest), key(i, k, rest | {j})])
            conclusions = mask_of(variables, [key(i, k, rest), key(i, j, rest | {k})])
            axioms[(premises | conclusions).bit_length() - 1].append((premises, conclusions))
    masks = [0]
    for place in range(len(bits(variables))):
        masks += [mask | 1 << place for mask in masks]
        for premises, conclusions in axioms[place]:
            masks = [mask for mask in masks if mask & premises != premises or mask & conclusions == conclusions]
    return masks


@cache
def structure(variables, mask):
    return frozenset(statement for statement, bit in bits(variables).items() if mask & bit)


def completions(variables, stated):
    known, true = mask_of(variables, stated), mask_of(variables, [s for s in stated if stated[s]])
    return [structure(variables, mask) for mask in semigraphoids(variables) if mask & known == true]


def possible(variables, stated, rules=()):
    return set().union(*(fitting(variables, facts, rules) for facts in completions(variables, stated)))


def agreed(values):
    """The one value, or None if they differ."""
    values = set(values)
    return values.pop() if len(values) == 1 else None


def stated_lines(stated):
    true, false = ([s for s in stated if stated[s] is answer] for answer in (True, False))
    return [line.removesuffix(" | ") for line in brute.fact_lines(true) + brute.fact_lines(false, "not _||_")]


def partial_text(variables, stated, dag=None):
    header = brute.model_text(variables, (), dag).replace("otherwise dependent", "otherwise unknown")
    return "\n".join([header, *stated_lines(stated)])


def read_fact(line):
    """A line such as `1 not _||_ 2 | 3, 4` as stated facts."""
    i, j, *given = re.findall(r"\d", line)
    return {key(i, j, given): "not" not in line}
