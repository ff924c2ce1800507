"""Me-LoNS (Teh, Sadeghi and Soo, Algorithm 1), and PC, conservative PC and IC, which differ in the rule for labels."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from math import comb

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InputError, option
from cilogic.core.facts import Fact, Statement
from cilogic.core.names import counted
from cilogic.discovery.algorithm import Algorithm, Caveat, LabelRule, Wording, edge_listing
from cilogic.discovery.explanation import PairReasons, in_dags
from cilogic.discovery.lons.labelled import ExplainedDags
from cilogic.discovery.lons.partial.completions import Completions
from cilogic.discovery.lons.pools import matrix_of, pools_of
from cilogic.discovery.lons.sets import nearest_to_independence, set_search
from cilogic.discovery.lons.skeleton import SearchedSkeleton, needs_no_search
from cilogic.discovery.lons.stages import has_gaps, stages
from cilogic.discovery.problem import Problem, Scope
from cilogic.discovery.solution import Solution, Status
from cilogic.graphs.marked import Edge
from cilogic.sources.knowledge import NO_KNOWLEDGE
from cilogic.sources.partial import PartialOracle

ALL_BY_DEFAULT = 14
"""Exact sources with up to this many variables get the scope `all` by default, which then takes seconds."""
MOST_FOR_ALL = 20
"""Every set for every pair of this many variables makes 50 million statements."""
MOST_SETS_SHOWN = 10_000
"""A report leaves out an edge's weakest test where it would take more tests than this, to stay quick."""
MOST_OVERRULED = 10
"""Each of these gets a warning of its own, and more would bury the answer."""

ANSWERS: Mapping[Status, str] = {
    "unique": "Unique: the DAGs that fit form one Markov equivalence class, with {size}.",
    "ambiguous": "Ambiguous: the DAGs that fit form several Markov equivalence classes, with {size}.",
    "conflict": "Conflict: no DAG fits, with {size}.",
    "unknown": "Cut short, so the status is unknown: at most {size} remain.",
}


@dataclass
class Labelling(Algorithm):
    """Finds the skeleton, labels its triples, and gives every DAG that obeys the labels."""

    title: str
    label_rule: LabelRule
    scopes: tuple[Scope, ...] = ("local", "all")
    checked: bool = True

    wording = Wording(
        {"facts": ANSWERS, "tests": ANSWERS}, if_rejected="--algorithm sp usually finds a graph that fits better."
    )
    takes = frozenset({"knowledge", "repair", "solver"})
    shows_one_class = False

    def stages(self, problem: Problem, clock: Clock) -> Iterator[Solution]:
        return stages(self.label_rule, problem, clock)

    def scope(self, problem: Problem, asked: Scope | None, place: str) -> Scope:
        size = problem.size
        if needs_no_search(problem):
            return asked or "all"
        scope = asked or ("all" if problem.source.exact and size <= ALL_BY_DEFAULT else self.scopes[0])
        most = problem.knowledge.largest_set(size)
        if scope == "all" and _statements(size, most) > _statements(MOST_FOR_ALL, MOST_FOR_ALL):
            raise InputError(
                f"{option('scope', 'all')}: {place} has {size} variables, past the limit of {MOST_FOR_ALL}, since each "
                f"one doubles the sets to try. Use {option('scope', 'local')}, or a small `max conditioning`."
            )
        return scope

    def warnings(self, solution: Solution, clock: Clock) -> Iterator[Caveat]:
        problem, skeleton = solution.problem, solution.evidence.skeleton
        if skeleton and skeleton.untestable and not problem.source.exact:
            yield Caveat(
                "Some statements were untestable, and removed no edge. That concerns "
                f"{counted(len(skeleton.untestable), 'edge')} of the skeleton: "
                f"{edge_listing(skeleton.untestable, problem)}."
            )
        yield from super().warnings(solution, clock)
        if (
            isinstance(skeleton, SearchedSkeleton)
            and problem.knowledge.constrains_graph
            and solution.status != "unknown"
        ):
            yield from _overruled(skeleton, problem, clock)

    def explain(self, solution: Solution, pair: Edge, clock: Clock) -> PairReasons:
        return in_dags(solution, solution.graphs if isinstance(solution.graphs, ExplainedDags) else None, pair, clock)

    def weakest_dependences(self, solution: Solution, clock: Clock) -> list[Fact]:
        problem, source = solution.problem, solution.problem.source
        if source.exact:
            return []
        search, pools = set_search(source), pools_of(matrix_of(problem.size, solution.edges), problem)
        sizes, weakest = range(problem.knowledge.largest_set(problem.size) + 1), []
        for edge in solution.edges:
            sets = list(islice(search.sets(*edge, pools, sizes), MOST_SETS_SHOWN + 1))
            if len(sets) <= MOST_SETS_SHOWN:
                claims = [Statement(*edge, given) for given in sets]
                weakest.append(nearest_to_independence(source.facts(claims, clock)))
        return [fact for fact in weakest if fact]

    def modified_v_stable(self, solution: Solution, clock: Clock) -> bool | None:
        """Decide Definition 11 of the facts alone. It holds vacuously with no DAG."""
        problem, source, size = solution.problem, solution.problem.source, solution.problem.size
        if problem.scope != "all" or (source.graph and source.graph.fault):
            return None
        if isinstance(source, PartialOracle):
            return Completions(size, source.answer, NO_KNOWLEDGE, clock).modified_v_stable(problem.solver)
        bounded = problem.knowledge.largest_set(size) < size - 2
        if bounded and size > ALL_BY_DEFAULT:
            return None
        if bounded or self.label_rule != "opening" or problem.knowledge.constrains_graph:
            plain = stages("opening", Problem(source, solver=problem.solver), clock)
            solution = next(found for found in plain if found.status != "unknown")
        return None if has_gaps(solution) else solution.status != "ambiguous"


def _statements(size: int, most: int) -> int:
    """Count the statements whose sets have at most so many members."""
    return comb(size, 2) * sum(comb(max(0, size - 2), members) for members in range(min(most, MOST_FOR_ALL) + 1))


def _overruled(skeleton: SearchedSkeleton, problem: Problem, clock: Clock) -> Iterator[Caveat]:
    """Say where the knowledge and the source disagree about an edge."""
    knowledge, subject = problem.knowledge, "the facts" if problem.source.exact else "the data"
    added, separated = sorted(knowledge.required_edges.keys() - set(skeleton.tested)), {}
    with suppress(TimeLimitError):
        separated = skeleton.separations(added[:MOST_OVERRULED], clock)
    for edge, fact in separated.items():
        pair, quote = edge_listing([edge], problem), knowledge.required_edges[edge]
        yield Caveat(f"{pair} stays as required ({quote}), though {subject} separate the pair", [fact])
    kept = [edge for edge in added if edge not in separated]
    if kept:
        yield Caveat(f"Kept as required, though {subject} give no such edge: {edge_listing(kept, problem)}.")
    removed = [edge for edge in skeleton.tested if knowledge.removing(*edge)]
    if removed:
        yield Caveat(
            f"Removed as forbidden, though {subject} do not separate the pair: {edge_listing(removed, problem)}."
        )
