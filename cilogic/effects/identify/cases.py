"""The graphs that fit, drawn or learnt, split on as few edges as it takes for one member to speak for each piece.

For DAGs this is the enumeration of Guo and Perković (2021). Each piece is amenable (Perković, Kalisch and Maathuis,
2017), and all the DAGs of such a piece have the same valid sets.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, cast

from cilogic.classes.dag_set import DagSet
from cilogic.classes.graph_set import GraphSet
from cilogic.classes.mag_class import MagClass
from cilogic.classes.mag_set import MagSet
from cilogic.classes.members import Members
from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, InternalError, option
from cilogic.core.facts import Given
from cilogic.discovery.pipeline import algorithm_for
from cilogic.discovery.solution import Solution
from cilogic.effects.identify.criterion import Criterion, Path, Question, path_along
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.extension import extension
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import Dag, Edge, MarkedGraph, adjacency
from cilogic.graphs.walks import (
    DESCENDANTS,
    DOWN,
    LINE,
    POSSIBLE_ANCESTORS,
    POSSIBLE_DESCENDANTS,
    TWO_HEADED,
    reach,
    walk,
)
from cilogic.sources.knowledge import Knowledge, Quote, Rule

SUPPOSED = Quote("effect", "one of the cases")
"""The origin of a rule that splits a class. No user sees it."""


class Case(NamedTuple):
    """Graphs that agree on the effect, and on the sets that give it."""

    marks: MarkedGraph
    """What they have in common."""
    criterion: Criterion
    """That of any one of them."""
    unseen: Path = ()
    """In a MAG, a path from a hidden cause that an arrow out of the cause leaves possible. No set is valid then."""
    cell: int | None = None
    """Two cases from the same cell of DAGs have different effects, unless both have none."""

    @property
    def open_path(self) -> Path:
        return self.unseen or self.criterion.open_path


class Cases(NamedTuple):
    listed: Iterator[Case]
    whole: bool = True
    """False if there were too many classes, and some were left out."""
    common: MarkedGraph | None = None
    """The edges that any of the DAGs has, with the arrows that all have, where that is known."""
    is_class: bool = True
    """False for one graph that was drawn."""


def of_drawn(graph: Graph, knowledge: Knowledge, question: Question, most: int, clock: Clock, own: Given = ()) -> Cases:
    """The knowledge narrows a class. One graph stands as it is. The cases keep the edges that bear on the `own` set."""
    member = graph.require_member()
    if not graph.is_class:
        # In a MAG, an arrow may hide a common cause unless it is visible (Zhang, 2008).
        unseen = _unseen(member, question) if isinstance(member, Mag) else ()
        return Cases(iter([Case(member, Criterion(member, question), unseen)]), is_class=False)
    graphs = (
        MagSet.of_class(member, knowledge, clock)
        if isinstance(member, Mag)
        else DagSet.of_class(member.dag, knowledge, clock)
    )
    if graphs is None:
        raise InputError(
            f"{graph.place}: no graph of this class obeys the knowledge. `learn` on it, with the same "
            f"{option('knowledge')}, shows the conflict. Correct a rule or an edge."
        )
    return _of_set(graphs, None, question, own, most, clock)


def of_learnt(solution: Solution, question: Question, most: int, clock: Clock, own: Given = ()) -> Cases | None:
    """Cover every class that fits, and every optimal repair. Return None if no graph fits."""
    if solution.graphs is None:
        return None
    shows_one_class = algorithm_for(solution.problem).shows_one_class
    return _of_set(solution.graphs, None if shows_one_class else solution.graph, question, own, most, clock)


def _of_set(
    graphs: GraphSet, common: MarkedGraph | None, question: Question, own: Given, most: int, clock: Clock
) -> Cases:
    if isinstance(graphs, MagSet):
        classes = list(islice(clock.watched(graphs.mag_classes()), most + 1))
        return Cases(_mag_cases(classes[:most], question, own, clock), len(classes) <= most)
    nodes = _relevant([common], question, own) if common else range(question.observed)
    cells = list(islice(clock.watched(cast(DagSet, graphs).cells(nodes)), most + 1))
    return Cases(_dag_cases(cells[:most], question, own, clock), len(cells) <= most, common)


def _relevant(graphs: Sequence[MarkedGraph], question: Question, own: Given = ()) -> set[int]:
    """Return the variables that may lead to the cause, the outcome or `own`, through the edges of any of the graphs."""
    union = graphs[0] if len(graphs) == 1 else _union(graphs)
    return set[int]().union(*(reach(union, v, POSSIBLE_ANCESTORS) for v in (question.cause, question.outcome, *own)))


def _union(graphs: Sequence[MarkedGraph]) -> MarkedGraph:
    """Return the graph in which a → b where some graph has that arrow, and none allows the other."""
    heads = {end for graph in graphs for end in graph.heads}
    ways = {(a, b) for g in graphs for edge in g.edges for a, b in (edge, edge[::-1]) if (b, a) not in g.heads}
    return MarkedGraph.of(ways, {(a, b) for a, b in ways & heads if (b, a) not in ways})


def _within(graph: MarkedGraph, nodes: Collection[int]) -> MarkedGraph:
    parts = (graph.edges, graph.heads, graph.circles)
    return MarkedGraph.of(*([(a, b) for a, b in part if a in nodes and b in nodes] for part in parts))


def _dag_cases(cells: Sequence[MarkedGraph], question: Question, own: Given, clock: Clock) -> Iterator[Case]:
    """Each cell is the arrows common to the DAGs of one class that hold some required arrows."""
    nodes = _relevant(cells, question, own)
    for number, cell in enumerate(dict.fromkeys(_within(cell, nodes) for cell in clock.watched(cells))):
        stack = [cell]
        while stack:
            clock.check()
            graph = stack.pop()
            member = extension(question.observed, graph)
            if member is None:
                raise InternalError("a cell of a class holds no DAG")
            if halves := _halves(graph, member, question, clock):
                stack += halves
            else:
                yield Case(graph, Criterion(member, question), cell=number)


def _halves(graph: MarkedGraph, member: Dag, question: Question, clock: Clock) -> list[MarkedGraph]:
    """Direct both ways the undirected edge that starts the shortest causal path, if one can start any."""
    x, y = question.cause, question.outcome

    def directed(arrow: Edge) -> MarkedGraph:
        common = Members(member.arrows, [*graph.directed, arrow], clock).common
        if common is None:
            raise InternalError("an undirected edge of a cell cannot go both ways")
        return common

    leading = reach(graph, y, POSSIBLE_ANCESTORS, [x])
    starts = [v for v in graph.neighbours.get((x, LINE), ()) if v in leading]
    if y in starts:
        starts = [y]
    lengths = []
    for v in starts:
        forward = directed((x, v))
        length = _causal_length(forward, v, y)
        if length is not None:
            lengths.append((length, v, forward))
    if not lengths:
        return []
    _, v, forward = min(lengths, key=lambda found: found[:2])
    return [directed((v, x)), forward]


def _causal_length(graph: MarkedGraph, start: int, goal: int) -> int | None:
    """Return the length of the shortest path that is directed in some DAG of the cell.

    With knowledge, a path of undirected edges may have a chord that points back. A path with no shortcut is safe,
    since its first arrow forces the rest. That takes the last two variables as the state, which no table of rules has.
    """
    around, seen = adjacency(graph.edges), set[Edge]()
    queue = [(start, start, 0)]
    for last, v, length in queue:
        if v == goal:
            return length
        for u in sorted(around[v] - {last} - (around[last] if length else set())):
            if (u, v) not in graph.heads and (v, u) not in seen:
                seen.add((v, u))
                queue.append((v, u, length + 1))
    return None


def _mag_cases(classes: Sequence[MagClass], question: Question, own: Given, clock: Clock) -> Iterator[Case]:
    nodes = _relevant([whole.pag for whole in classes], question, own)
    return (case for whole in classes for case in _cases_of_class(whole, nodes, question, clock))


def _cases_of_class(whole: MagClass, nodes: set[int], question: Question, clock: Clock) -> Iterator[Case]:
    """Split the MAGs of a class that obey the knowledge: first by whether there is an effect, and then mark by mark."""
    x, y = question.cause, question.outcome
    causes = y in reach(whole.pag, x, POSSIBLE_DESCENDANTS)
    halves = {causes: whole}
    if causes and y not in reach(whole.pag, x, DESCENDANTS):
        halves = {holds: whole.obeying(Rule(holds, "~>", x, y, SUPPOSED)) for holds in (False, True)}
    stack = [(holds, dict[Edge, bool]()) for holds in halves]
    while stack:
        clock.check()
        causes, supposed = stack.pop()
        found = halves[causes].near(nodes, supposed)
        if found is None:
            continue
        marks, member = found[0], Mag.with_heads(question.observed, filter(nodes.issuperset, found[1]))
        unseen = _unseen(marks, question) if causes else ()
        end = _telling_circle(marks, member, question) if causes and not unseen else None
        if end:
            stack += ((True, supposed | {end: head}) for head in (True, False))
        else:
            yield Case(marks, Criterion(member, question), unseen)


def _unseen(marks: MarkedGraph, question: Question) -> Path:
    """Return a causal path whose first arrow is visible in no member, with a hidden cause in place of that arrow."""
    x, y = question.cause, question.outcome
    paths = (
        (((x, v), TWO_HEADED), *path_along(marks, walk(marks, v, y, DESCENDANTS)))
        for v in marks.neighbours.get((x, DOWN), ())
        if y in reach(marks, v, DESCENDANTS) and _showing(marks, x, v, marks.circles) is None
    )
    return min(paths, key=len, default=())


def _telling_circle(marks: MarkedGraph, member: Mag, question: Question) -> Edge | None:
    """Return an end at which the members may differ in a way that matters, if there is one."""
    x, y = question.cause, question.outcome
    leading = reach(marks, y, POSSIBLE_ANCESTORS, [x])
    starts = [v for v in sorted(adjacency(marks.edges)[x], key=lambda v: (v != y, v)) if v in leading]
    starts = [v for v in starts if (v, x) not in marks.heads]
    for v in starts:
        if (v, x) in marks.circles:
            return v, x
        if _showing(marks, x, v, frozenset()) is None:
            onward = [(b, a) for a, b in walk(marks, v, y, POSSIBLE_DESCENDANTS, [x])]
            return next(end for end in _showing(marks, x, v, marks.circles) or onward if end in marks.circles)
    # The class is amenable. If one set serves all its members, they have one effect, and so the same valid sets.
    below = set[int]().union(*(reach(marks, v, POSSIBLE_DESCENDANTS, [x]) for v in starts))
    cut = MarkedGraph.mixed(member.size, set(member.directed).difference((x, v) for v in starts), member.two_headed)
    nodes = _relevant([marks], question)
    if not Criterion(cut, question).open_walk(nodes - below - {x, y}):
        return None
    return min(_within(marks, nodes).circles, key=lambda end: (end[1] not in below, end), default=None)


def _showing(marks: MarkedGraph, x: int, v: int, free: frozenset[Edge]) -> list[Edge] | None:
    """Return the ends that make x → v visible if the `free` ones are as needed, or None if it cannot be visible.

    It is visible if a variable apart from v points at x, directly or through colliders that are all parents of v.
    """
    around, heads = adjacency(marks.edges), marks.heads | free
    queue, seen = [(x, list[Edge]())], {x, v}
    for collider, ends in queue:
        for u in sorted(around[collider] - seen):
            if (u, collider) in heads and u not in around[v]:
                return [*ends, (u, collider)]
            is_parent = (v, u) in free or (v, u) not in marks.heads | marks.circles
            if (u, collider) in heads and (collider, u) in heads and (u, v) in heads and is_parent:
                seen.add(u)
                queue.append((u, [*ends, (u, collider), (collider, u), (u, v), (v, u)]))
    return None
