"""The stages of Me-LoNS and its kin: the skeleton, the labels, then the orientation."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace

from cilogic.classes.dag_set import member_obeying
from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, option
from cilogic.discovery.algorithm import LabelRule
from cilogic.discovery.lons import labels
from cilogic.discovery.lons.fitting import KnownClass
from cilogic.discovery.lons.labelled import LabelledSkeleton, Orientation
from cilogic.discovery.lons.labels import Label
from cilogic.discovery.lons.orientation import orient
from cilogic.discovery.lons.partial.possible import possible_dags
from cilogic.discovery.lons.pools import matrix_of, pools_of, say_if_long, within_past
from cilogic.discovery.lons.sets import set_search
from cilogic.discovery.lons.skeleton import GivenSkeleton, SearchedSkeleton, needs_no_search, thinned
from cilogic.discovery.problem import Problem
from cilogic.discovery.solution import Evidence, Solution
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import undirected, v_configurations
from cilogic.sources.partial import MOST_VARIABLES, PartialOracle, closed

Stage = Generator[Solution, None, Solution]
"""Yields each solution as it is reached, and returns the last."""


def stages(rule: LabelRule, problem: Problem, clock: Clock) -> Iterator[Solution]:
    if problem.drawn and needs_no_search(problem):
        yield from _of_a_graph(problem.drawn, problem, clock)
        return
    yield Solution(problem, Evidence(SearchedSkeleton.complete(problem)))
    if problem.scope == "all":
        problem = replace(problem, source=closed(problem.source, clock))
    for skeleton in thinned(SearchedSkeleton.complete(problem), clock):
        yield Solution(problem, Evidence(skeleton))
    solution = Solution(problem, Evidence(skeleton, _labels(rule, skeleton, clock)))
    yield solution
    if isinstance(problem.source, PartialOracle) and rule == "opening":
        solution = yield from _oriented(solution, [possible_dags(problem.source, problem, clock)])
        yield _on_possible_edges(solution)
    elif problem.source.exact and has_gaps(solution):
        raise InputError(
            f"some statements have no answer, and a partial oracle needs {option('algorithm', 'melons')}, "
            f"{option('scope', 'all')} and at most {MOST_VARIABLES} variables. Use those, or answer every statement."
        )
    else:
        yield from _oriented(solution, orient(LabelledSkeleton.of(solution), problem.solver, problem.repair, clock))


def _labels(rule: LabelRule, skeleton: SearchedSkeleton, clock: Clock) -> list[Label]:
    problem, most, triples = skeleton.problem, skeleton.largest_set, v_configurations(skeleton.edges)
    if (free := within_past(problem)).any():
        triples = [(i, k, j) for i, k, j in triples if not free[i, j]]
    if rule == "first_set":
        separations = skeleton.separations([(i, j) for i, _, j in triples], clock)
        found = [labels.first_set_label((i, k, j), separations.get((i, j))) for i, k, j in triples]
    else:
        pools = pools_of(matrix_of(problem.size, skeleton.edges), problem)
        subsets = pools.subsets(most)
        say_if_long(sum(subsets[i] + subsets[j] for i, _, j in triples), pools, problem, clock)
        witnesses = set_search(problem.source).witnesses(triples, pools, most, clock)
        found = list(map(labels.melons_label if rule == "opening" else labels.conservative_label, triples, witnesses))
    return found if problem.source.exact else labels.within_tiers(found, problem.knowledge)


def _oriented(solution: Solution, orientations: Iterable[Orientation]) -> Stage:
    """The common arrows come after the orientation, and the DAG that the names choose comes last."""
    for orientation in orientations:
        solution = orientation.added_to(solution)
        yield solution
    dags = orientation.graphs
    if dags:
        solution = replace(
            solution, graph=dags.common(), evidence=solution.evidence._replace(uncertain=dags.uncertain())
        )
        yield solution
        solution = dags.by_name(orientation).added_to(solution)
        yield solution
    return solution


def _of_a_graph(drawn: Graph, problem: Problem, clock: Clock) -> Iterator[Solution]:
    """Nothing is asked. Where the class is known too, the labels come last, since counting it needs none."""
    graph, dag, knowledge = drawn.numbered, drawn.dag, problem.knowledge
    solution = Solution(problem, Evidence(GivenSkeleton(knowledge.edited(graph.edges), dag)))
    yield solution
    member = member_obeying(dag, knowledge, clock) if dag and not knowledge.ancestries else None
    if dag and member:
        known = Orientation("unique", member=member, graphs=KnownClass(dag, member, problem, clock))
        solution = yield from _oriented(solution, [known])
        yield _with_labels(solution, labels.graph_labels(dag))
    else:
        solution = _with_labels(solution, labels.graph_labels(dag) if dag else labels.as_drawn(solution.edges, graph))
        yield from _oriented(solution, orient(LabelledSkeleton.of(solution), problem.solver, problem.repair, clock))


def _with_labels(solution: Solution, found: list[Label]) -> Solution:
    return replace(solution, evidence=solution.evidence._replace(labels=found))


def _on_possible_edges(solution: Solution) -> Solution:
    """Keep the labels whose edges some possible DAG has. They hold whatever the completion."""
    edges, found = set(solution.edges), solution.evidence.labels
    kept = [label for label in found if {undirected(v, label.triple[1]) for v in label.triple[::2]} <= edges]
    return _with_labels(solution, kept)


def has_gaps(solution: Solution) -> bool:
    """Return whether a statement with no answer could change an edge or a label."""
    skeleton, found = solution.evidence.skeleton, solution.evidence.labels
    return bool(skeleton and skeleton.untestable) or not all(label.settled for label in found)
