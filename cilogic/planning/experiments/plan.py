"""The fewest variables that, set one at a time, leave one DAG whichever is true.

Any two DAGs must differ at an edge of some target. Two DAGs of a cell are joined by reversals of covered edges, of just
those on which they differ (Chickering, 1995), so every step stays in the cell. Each undirected edge is therefore the only
difference between some two DAGs, and a cell's plan is a minimum vertex cover of its undirected edges, whatever arrows are
required. DAGs of different cells may differ in no less than several edges, and such pairs are looked for.
"""

from collections.abc import Sequence
from itertools import product

from cilogic.classes.bitsets import Nodes
from cilogic.core.clock import Clock
from cilogic.core.facts import members_of
from cilogic.planning.experiments.cells import Cell, Cells, disputed, unsettled
from cilogic.solve.backends import open_solver
from cilogic.solve.cnf import Cnf
from cilogic.solve.solver import Assignment


def fewest_targets(parts: Sequence[Cells], clock: Clock) -> list[int]:
    return sorted(v for cells in parts for v in _plan(cells, clock))


def _plan(cells: Cells, clock: Clock) -> list[int]:
    around = [0] * len(cells[0].parents)
    for cell in cells:
        around = [known | loose for known, loose in zip(around, cell.graph.loose, strict=True)]
    differences: list[Nodes] = []
    while True:
        clock.tick("planning experiments", len(differences))
        targets = _smallest_cover(around, differences, clock)
        missed = _missed_difference(cells, targets, clock)
        if not missed:
            return targets
        differences.append(missed)


def _missed_difference(cells: Cells, targets: Sequence[int], clock: Clock) -> Nodes:
    """Return the variables at which two DAGs differ that the targets cannot tell apart, or none if there are no such two.

    The targets cover each cell's undirected edges, so the two are in different cells.
    """
    stack = [cells]
    while stack:
        branch = stack.pop()
        if len(branch) == 1:
            continue
        # An edge that is undirected in every cell parts none of them, so it comes last.
        edges = ((v, u) for among, v in product((disputed, unsettled), targets) for u in members_of(among(branch, v)))
        edge = next(edges, None)
        if edge is None:
            return sum(1 << v for v in range(len(branch[0].parents)) if disputed(branch[:2], v))
        stack += _split(branch, *edge, clock)
    return 0


def _split(cells: Cells, a: int, b: int, clock: Clock) -> list[Cells]:
    """Return the DAGs with a → b, those with b → a and those with neither, where there are any."""
    forwards, backwards, neither = list[Cell](), list[Cell](), list[Cell]()
    for cell in clock.watched(cells):
        parents, children, undirected = cell.neighbours(a)
        if undirected >> b & 1:
            forwards.append(cell.oriented(a, b))
            backwards.append(cell.oriented(b, a))
        elif children >> b & 1:
            forwards.append(cell)
        elif parents >> b & 1:
            backwards.append(cell)
        else:
            neither.append(cell)
    return [found for found in (forwards, backwards, neither) if found]


def _smallest_cover(around: Sequence[Nodes], sets: Sequence[Nodes], clock: Clock) -> list[int]:
    """Return the fewest nodes that touch each edge of a graph, and each of some further sets."""
    taken = _dominating(around, {v for nodes in sets for v in members_of(nodes)}, clock)
    edges = [1 << a | 1 << b for a, others in enumerate(around) for b in members_of(others) if a < b]
    left = [list(members_of(nodes)) for nodes in (*edges, *sets) if not nodes & taken]
    if not left:
        return list(members_of(taken))
    cnf = Cnf()
    chosen = cnf.group(sorted({v for nodes in left for v in nodes}), str)
    cnf.add(*([chosen[v] for v in nodes] for nodes in left))
    found: list[Assignment] = []
    open_solver("sat", cnf, clock).optimise({-literal: 1 for literal in chosen.values()}, (), found.append)
    return [*members_of(taken), *(v for v, literal in chosen.items() if literal in found[-1])]


def _dominating(around: Sequence[Nodes], needed_elsewhere: set[int], clock: Clock) -> Nodes:
    """Return nodes that some smallest cover holds. Of a chordal graph they are a whole cover.

    If u is adjacent to v and to all of v's other neighbours, a cover without u holds v, and u can take v's place.
    """
    taken, waiting = 0, set(range(len(around)))
    while waiting:
        clock.check()
        v = waiting.pop()
        if taken >> v & 1 or v in needed_elsewhere:
            continue
        for u in members_of(around[v] & ~taken):
            if around[v] & ~taken & ~around[u] == 1 << u:
                taken |= 1 << u
                waiting.update(members_of(around[u]))
    return taken
