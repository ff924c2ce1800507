"""Experiments, by brute force. Nothing comes from cilogic, and values are those of `brute`."""

from collections import defaultdict

from oracles import brute
from oracles.brute_assumptions import ancestors
from oracles.brute_knowledge import all_dags


def mutilated(dag, target):
    return frozenset((a, b) for a, b in dag if b not in target)


def interventional_classes(variables, targets):
    """DAGs that are Markov equivalent as they are, and in each experiment (Hauser and Bühlmann, 2012, Theorem 10)."""
    classes = defaultdict(set)
    for dag in all_dags(variables):
        classes[tuple(brute.class_of(mutilated(dag, target)) for target in [(), *targets])].add(dag)
    return list(classes.values())


def agrees(dag, truth, target):
    """Whether each edge that leaves the target points at a variable that responds, and each that enters does not."""
    world = mutilated(truth, target)
    leaving = all(a in ancestors(world, {b}) for a, b in dag if a in target and b not in target)
    return leaving and not any(b in ancestors(world, {a}) for a, b in dag if b in target and a not in target)


def lines(targets):
    return [f"intervene {', '.join(target)}" for target in targets]


def graph_text(variables, dag, targets):
    return "\n".join(["graph " + ", ".join([*variables, *(f"{a} -> {b}" for a, b in sorted(dag))]), *lines(targets)])
