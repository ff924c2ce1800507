"""The minimal sets that are valid in one graph, or in each of several."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.core.facts import Given, mask_of, members_of
from cilogic.effects.identify.criterion import Criterion
from cilogic.graphs.marked import Dag
from cilogic.solve.backends import open_solver
from cilogic.solve.cnf import Clause, Cnf
from cilogic.solve.queries import some_fails
from cilogic.solve.solver import Assignment

Around = Mapping[int, int]
"""An undirected graph: each variable's neighbours, as a bit mask."""


def minimal_sets(criteria: Sequence[Criterion], clock: Clock) -> Iterator[Given]:
    """Yield each set that all the graphs accept, and of which they accept no part.

    For one graph the delay is polynomial, and the first set is the nearest to the outcome.
    """
    if any(criterion.open_path for criterion in clock.watched(criteria)):
        return
    first, (x, y, *_) = _moral(criteria[0]), criteria[0].question
    alike = all(_moral(other) == first for other in clock.watched(criteria[1:]))
    for found in _separators(first, y, x, clock) if alike else _common(criteria, clock):
        if not criteria[-1].accepts(found):
            raise InternalError("a minimal adjustment set leaves a path open")
        yield found


def nearest_separator(criterion: Criterion, far: int, clock: Clock) -> Given | None:
    """Return the minimal set nearest the outcome that cuts it from `far` in the back-door graph, if any set does."""
    _, y, observed, selected, _ = criterion.question
    dag = criterion.back_door
    ancestors = set[int]().union(*(members_of(dag.ancestors[v]) for v in (far, y, *selected)))
    allowed = {v for v in ancestors - criterion.forbidden if v < observed}
    return next(_separators(_moral_among(dag, ancestors, mask_of({far, y, *allowed}), selected), y, far, clock), None)


def _moral(criterion: Criterion) -> Around:
    """Return the graph whose separators are the valid sets (van der Zander, Liśkiewicz and Textor, 2019)."""
    x, y, _, selected, _ = criterion.question
    return _moral_among(criterion.back_door, criterion.ancestors, mask_of({x, y, *criterion.widest}), selected)


def _moral_among(dag: Dag, ancestors: Collection[int], kept: int, selected: frozenset[int]) -> Around:
    """Return the moral graph of the ancestors, in which those that are not kept have given way to edges."""
    around = dict.fromkeys(ancestors, 0)
    for v in around:
        family = mask_of({v, *dag.parents[v]} - selected)
        for member in members_of(family):
            around[member] |= family
    rest = mask_of(around.keys() - selected) & ~kept
    while rest:
        part, border = _spread(around, rest & -rest, kept)
        rest &= ~part
        for v in members_of(border):
            around[v] |= border
    return {v: around[v] & kept for v in members_of(kept)}


def _spread(around: Around, start: int, walls: int) -> tuple[int, int]:
    """Return what `start` reaches without entering the walls, and the walls that it touches."""
    inside, new, touched = start, start, 0
    while new:
        for v in members_of(new):
            touched |= around[v]
        new = touched & ~walls & ~inside
        inside |= new
    return inside, touched & walls


def _separators(around: Around, near: int, far: int, clock: Clock) -> Iterator[Given]:
    """List the minimal separators as Takata (2010) does: each member either joins the near side, or stays for good."""
    stack = [(1 << near, 0)]
    while stack:
        clock.check()
        side, staying = stack.pop()
        _, border = _spread(around, side, ~side)
        if border >> far & 1:
            continue
        _, separator = _spread(around, 1 << far, border)
        if staying & ~separator:
            continue
        yield members_of(separator)
        side, _ = _spread(around, side, separator)
        for v in members_of(separator & ~staying):
            stack.append((side | 1 << v, staying))
            staying |= 1 << v


def _common(criteria: Sequence[Criterion], clock: Clock) -> Iterator[Given]:
    """What blocks a path in one graph may open one in another, so the solver chooses, and each open walk is a clause."""
    cnf = Cnf()
    barred = set[int]().union(*(criterion.forbidden for criterion in criteria))
    nodes = {v for criterion in criteria for edge in criterion.graph.edges for v in edge}
    chosen = cnf.group(sorted(v for v in nodes - barred if v < criteria[0].question.observed), str)
    never = cnf.group(["never"], str)["never"]
    cnf.add([-never])

    def members(assignment: Assignment) -> Given:
        return tuple(v for v, literal in chosen.items() if literal in assignment)

    def broken(assignment: Assignment) -> list[Clause]:
        adjust = members(assignment)
        for criterion in clock.watched(criteria):
            if steps := criterion.open_walk(adjust):
                inner = {v for (_, v), _ in pairwise(steps) if v in chosen}
                return [[never, *(-chosen[v] if v in adjust else chosen[v] for v in sorted(inner))]]
        return []

    solver = open_solver("sat", cnf, clock, broken)
    solver.prefer([-literal for literal in chosen.values()])
    while (assignment := solver.find()) is not None:
        while assignment is not None:
            adjust = members(assignment)
            inside, outside = [chosen[v] for v in adjust], [-chosen[v] for v in chosen if v not in adjust]
            assignment = solver.find([*outside, some_fails(solver, inside)]) if adjust else None
        yield adjust
        solver.cnf.add([never, *(-literal for literal in inside)])
