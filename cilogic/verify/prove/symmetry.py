"""Ways to number the variables that lose no counterexample to a formula that cannot tell variables apart.

A search may use only one numbering.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations, product

from cilogic.core.facts import mask_of, members_of
from cilogic.logic.circuit import FALSE, TRUE
from cilogic.logic.graphs import DagTerm
from cilogic.logic.grounder import Env, environment
from cilogic.logic.refinement import nests
from cilogic.logic.syntax import GRAPHS, Definition, Node
from cilogic.logic.world import World

MOST_TO_LIST = 5
"""Up to this size, the DAGs that sorting leaves twice are ruled out one by one."""


def sort_by_parents(dag: DagTerm) -> None:
    """Require that the sets of parents, read as binary numbers, never fall from one variable to the next.

    Any DAG can be numbered so: of the variables whose parents all have numbers, take next one with the least set.
    """
    circuit = dag.circuit
    for v in range(1, dag.size - 1):
        at_most = TRUE
        for parent in range(v + 1):
            lacks, gains = -dag.arrow(parent, v), dag.arrow(parent, v + 1)
            at_most = circuit.either(circuit.both(lacks, gains), circuit.both(circuit.either(lacks, gains), at_most))
        circuit.lemma("the variables can be renamed so that the first DAG's sets of parents are sorted", at_most)
    if dag.size <= MOST_TO_LIST:
        for parents in _renamed_copies(dag.size):
            differs = (-literal if parents[b] >> a & 1 else literal for (a, b), literal in dag.arrows.items())
            circuit.lemma("another numbering of this first DAG is allowed", *differs)


@cache
def _renamed_copies(size: int) -> list[tuple[int, ...]]:
    """Return the sorted sets of parents of each DAG that is an earlier one of the same list, renamed."""
    seen, copies = set[tuple[int, ...]](), []
    for parents in product(*(range(1 << v) for v in range(size))):
        if list(parents) != sorted(parents):
            continue
        if parents in seen:
            copies.append(parents)
            continue
        arrows = [(a, b) for b in range(size) for a in members_of(parents[b])]
        for to in permutations(range(size)):
            if all(to[a] < to[b] for a, b in arrows):
                seen.add(tuple(mask_of(to[a] for a, b in arrows if to[b] == v) for v in range(size)))
    return copies


def suits_first_failure(theorem: Definition) -> bool:
    """With a quantifier over graphs inside another, lemmas are dear, and one place of failure needs the fewest."""
    return nests_twice(theorem.body) and _ranges_over_variables(_to_conclusion(theorem.body)[-1])


def put_failure_first(world: World, theorem: Definition, terms: Sequence[DagTerm]) -> None:
    """Require that if the theorem's last `forall` fails, it fails with its sets first and its variables next."""
    *steps, conclusion = _to_conclusion(theorem.body)
    env = environment(theorem, terms)
    for step in steps:
        if step.target:
            env = environment(step.target, [world.ground(operand, env) for operand in step.operands])
    first = world.circuit.any(
        fails for fails, masks in _failures(world, conclusion, env) if _is_first(masks, world.size)
    )
    reason = (
        f"the variables can be renamed so that if the quantifier at {conclusion.place} fails, it fails on the first"
    )
    world.circuit.lemma(reason, world.ground(conclusion, env), first)


@cache
def nests_twice(node: Node) -> bool:
    """Return whether one quantifier over graphs lies inside another."""
    if node.binders and node.binders[0].type in GRAPHS:
        return nests(node)
    return any(map(nests_twice, [*node.operands, *([node.target.body] if node.target else [])]))


def _ranges_over_variables(node: Node) -> bool:
    return node.operator == "forall" and node.binders[0].type not in GRAPHS


def _to_conclusion(node: Node) -> list[Node]:
    """Return the way down to the last conclusion. It binds no variable, so no renaming changes the value at its end."""
    if node.target:
        return [node, *_to_conclusion(node.target.body)]
    return [node, *_to_conclusion(node.operands[-1])] if node.operator in ("implies", "and") else [node]


def _failures(world: World, node: Node, env: Env) -> Iterator[tuple[int, list[int]]]:
    """Yield the literal for each way that a run of `forall`s fails, with what it binds as masks, the sets first."""
    if not _ranges_over_variables(node):
        yield -world.ground(node, env), []
        return
    for bound in world.bindings(node, env):
        sets = [bound[binder.name] for binder in node.binders if binder.type == "set"]
        variables = [1 << bound[binder.name] for binder in node.binders if binder.type != "set"]
        guard = world.ground(node.operands[1], bound)
        if guard != FALSE:
            for fails, inner in _failures(world, node.operands[2], bound):
                yield world.circuit.both(guard, fails), [*sets, *inner, *variables]


def _is_first(masks: Sequence[int], size: int) -> bool:
    """Return whether the variables are sorted by the masks that hold them. Some renaming sorts them."""
    roles = [[mask >> v & 1 for mask in masks] for v in range(size)]
    return roles == sorted(roles, reverse=True)
