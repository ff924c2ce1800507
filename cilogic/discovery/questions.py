"""The questions to an expert whose answers would settle most."""

import random
from collections import Counter
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from cilogic.classes.dag_set import cells_of
from cilogic.core.clock import Clock
from cilogic.core.facts import Statement, statement_of
from cilogic.discovery.lons.partial.possible import PossibleDags
from cilogic.discovery.pipeline import algorithm_for
from cilogic.discovery.posterior.arrows import FIRM
from cilogic.discovery.solution import Solution
from cilogic.graphs.marked import Dag, Edge

MOST_LISTED_ARROWS = 2_000_000
"""Listing DAGs with so many arrows in all takes about a second. Past that they are sampled."""
SAMPLED_DAGS = 1000
"""It gives an edge's share within about 3 points, which is enough to rank it."""
MOST_CLASSES, SAMPLED_FOR_STATEMENTS = 200, 100
"""Weighing the unknown statements takes a backbone for each class, so past this many classes DAGs are sampled."""


class Question(NamedTuple):
    subject: Edge | Statement
    remaining: tuple[int, int]
    """The DAGs left if the edge runs forwards or the statement holds, and if not."""


class Ranking(NamedTuple):
    dags: int
    questions: list[Question]
    sampled: bool


def rank_questions(solution: Solution, seed: int) -> Ranking:
    """Rank by the DAGs that the worse answer leaves, and then by what both leave."""
    graphs, graph, names = solution.graphs, solution.graph, solution.problem.source.names
    if graphs is None or graph is None:
        return Ranking(0, [], False)
    rng, uncertain = random.Random(seed), solution.evidence.uncertain or ()
    total, edges = graphs.count(), [edge for edge in graph.undirected if edge not in uncertain]
    sampled = bool(edges and total * len(graph.edges) > MOST_LISTED_ARROWS and total > SAMPLED_DAGS)
    tally: Counter[tuple[str, str]] = Counter()
    if sampled:
        tally.update((names[a], names[b]) for _ in range(SAMPLED_DAGS) for a, b in graphs.sample(rng))
    elif edges:
        tally.update(arrow for dag in graphs.members(names) for arrow in dag)
    drawn = SAMPLED_DAGS if sampled else total
    shares = {(a, b): _between(total * tally[names[a], names[b]] // drawn, total) for a, b in edges}
    questions = [Question(edge, (forwards, total - forwards)) for edge, forwards in shares.items()]
    if isinstance(graphs, PossibleDags):
        # Whether a DAG fits a completion depends only on its class, so one DAG speaks for all of its class.
        if graphs.count_classes() > MOST_CLASSES:
            sampled, voters = True, [(graphs.sample(rng), 1) for _ in range(SAMPLED_FOR_STATEMENTS)]
        else:
            voters = [
                (list(member.arrows), sum(cell.count() for cell in cells_of(member, graphs.clock)))
                for member in graphs.one_of_each_class()
            ]
        questions += _statements(graphs, voters, total)
    return Ranking(total, sorted(questions, key=lambda q: (max(q.remaining), sum(q.remaining))), sampled)


def doubted_arrows(solution: Solution, clock: Clock) -> list[tuple[Edge, float]]:
    """Return the arrows of the solution that are not firm, with their probabilities, the least likely first."""
    posterior = algorithm_for(solution.problem).posterior(solution, None, clock)
    if posterior is None or solution.graph is None:
        return []
    chances = [(arrow, float(posterior.arrows.get(arrow, 0))) for arrow in sorted(solution.graph.directed)]
    return sorted((found for found in chances if found[1] < FIRM), key=itemgetter(1))


def _between(count: int, total: int) -> int:
    """An undirected edge has a DAG in each direction, even if a sample missed one."""
    return min(max(count, 1), total - 1)


def _statements(found: PossibleDags, voters: Sequence[tuple[list[Edge], int]], total: int) -> list[Question]:
    needs: Counter[tuple[Statement, bool]] = Counter()
    for done, (arrows, weight) in enumerate(voters):
        found.clock.tick("weighing statements", done, len(voters))
        for key, answer in found.settled_by(Dag(found.size, arrows)).items():
            needs[statement_of(key), answer] += weight
    votes = sum(weight for _, weight in voters)
    claims = sorted({claim for claim, _ in needs}, key=lambda claim: (len(claim.given), claim))
    return [
        Question(c, (total - total * needs[c, False] // votes, total - total * needs[c, True] // votes)) for c in claims
    ]
