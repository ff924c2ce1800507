"""A smallest DAG that separates the independencies and connects the dependencies.

Such a DAG stays one if it keeps only an open walk for each dependence. So walks are grown an edge at a time, and dropped
as soon as they open a separation.
"""

from collections import deque
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import mask_of, members_of
from cilogic.graphs.marked import Dag, Edge, MarkedGraph
from cilogic.graphs.walks import DESCENDANTS, OPEN, reach
from cilogic.verify.implies.question import Question


class State(NamedTuple):
    arrows: frozenset[Edge]
    goal: int
    """The dependence whose walk is being grown."""
    at: int
    headed: bool
    """Whether the walk came to `at` along an arrow."""


class TooManyWalksError(Exception):
    """The search gave up, which says nothing of whether there is a DAG."""


def faithful_dag(question: Question, most_states: int, clock: Clock) -> Dag | None:
    size, goals = len(question.names), question.dependent

    @cache
    def keeps_separations(arrows: frozenset[Edge]) -> bool:
        graph = MarkedGraph.of((), arrows)
        return not any(
            mask_of(reach(graph, x, OPEN, members_of(given))) & right
            for left, right, given in question.independent
            for x in members_of(left)
        )

    def following(arrows: frozenset[Edge], goal: int, v: int, headed: bool) -> Iterator[State]:
        if goal < 0 or goals[goal].right >> v & 1:
            yield from (State(arrows, goal + 1, x, False) for x in members_of(goals[goal + 1].left))
            return
        blocked, graph = goals[goal].given >> v & 1, MarkedGraph.of((), arrows)
        down = [((v, u), u, True) for u in range(size) if not blocked]
        up = [((u, v), u, False) for u in range(size) if bool(blocked) == headed]
        for (a, b), u, arrives_headed in down + up:
            wider = arrows | {(a, b)}
            if a not in reach(graph, b, DESCENDANTS) and keeps_separations(wider):
                yield State(wider, goal, u, arrives_headed)

    if not goals:
        return Dag(size, ())
    queue, seen = deque(following(frozenset(), -1, 0, False)), set[State]()
    while queue:
        clock.tick("trying graphs", len(seen))
        if len(seen) > most_states:
            raise TooManyWalksError
        for state in following(*queue.popleft()):
            arrived = goals[state.goal].right >> state.at & 1
            if arrived and state.goal == len(goals) - 1:
                return Dag(size, state.arrows)
            if state not in seen:
                seen.add(state)
                # Work that has met more dependencies goes first.
                (queue.appendleft if arrived else queue.append)(state)
    return None
