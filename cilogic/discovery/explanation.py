"""Why a solution has an edge between a pair, and its direction, or has none."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Statement
from cilogic.discovery.lons.fitting import KnownClass
from cilogic.discovery.lons.labelled import ExplainedDags
from cilogic.discovery.solution import Reasons, Solution
from cilogic.graphs.ancestral import Mag, separator
from cilogic.graphs.marked import Dag, Edge

PairKind = Literal["absent", "arrow", "undirected", "possible", "conflict", "marked"]


class PairReasons(NamedTuple):
    kind: PairKind
    pair: Edge
    """An arrow's tail comes first."""
    reasons: Reasons = Reasons()
    dags: Sequence[Dag | None] = ()
    """Where the pair is left open, a DAG for each case."""
    loss: float | None = None
    """How much worse the score of the best DAG is without its edge there, or with one."""


def separations(solution: Solution, pairs: Sequence[Edge], clock: Clock) -> list[Fact]:
    """Return the facts that removed the pairs' edges, or after a search the answers given the sets that would."""
    skeleton, member = solution.evidence.skeleton, solution.member
    if skeleton:
        return list(skeleton.separations(pairs, clock).values())
    if member is None:
        return []
    claims = [Statement(a, b, _separator(member, a, b)) for a, b in dict.fromkeys(pairs)]
    return list(solution.problem.source.facts(claims, clock))


def _separator(graph: Dag | Mag, a: int, b: int) -> tuple[int, ...]:
    if isinstance(graph, Mag):
        return separator(graph, a, b)
    return tuple(sorted(graph.parents[max(a, b, key=graph.position.__getitem__)] - {a, b}))


def in_dags(solution: Solution, dags: ExplainedDags | None, pair: Edge, clock: Clock) -> PairReasons:
    """Explain a pair by what all these DAGs share, or by two of them that differ."""
    (a, b), evidence = pair, solution.evidence
    if pair not in solution.edges:
        quotes = solution.problem.knowledge.removing(a, b)
        return PairReasons("absent", pair, Reasons((), quotes, separations(solution, [pair], clock)))
    if dags is None or solution.graph is None:
        return PairReasons("conflict", pair)
    arrow = (a, b) if (a, b) in solution.graph.heads else (b, a)
    if arrow in solution.graph.heads:
        return PairReasons("arrow", arrow, dags.forcing(arrow, evidence.repair.dropped if evidence.repair else ()))
    forwards, backwards = dags.example(pair, present=True), dags.example((b, a), present=True)
    if pair in (evidence.uncertain or ()):
        return PairReasons("possible", pair, dags=[forwards or backwards, dags.example(pair, present=False)])
    return PairReasons("undirected", pair, dags=[forwards, backwards])


def in_best_dag(solution: Solution, pair: Edge, clock: Clock) -> PairReasons:
    """Explain a pair by its test and its score in the DAG that a search found, and its direction by that DAG's class."""
    dag, search = solution.member, solution.evidence.search
    if solution.graphs is None or not isinstance(dag, Dag):
        return PairReasons("conflict", pair)
    found = in_dags(solution, KnownClass(dag, dag, solution.problem, clock), pair, clock)
    # The labels are read off the DAG, and so rest on no facts.
    labels = [label._replace(evidence=()) for label in found.reasons.labels]
    reasons = Reasons(labels, found.reasons.quotes, separations(solution, [pair], clock))
    loss = search.loss(*sorted(pair, key=dag.position.__getitem__)) if search and search.loss else math.inf
    return found._replace(reasons=reasons, loss=loss if math.isfinite(loss) else None)
