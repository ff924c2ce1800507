"""A MAG for a PAG that has more marks than its class shares, as one that was learnt with knowledge does."""

from collections.abc import Mapping
from itertools import permutations

from cilogic.core.clock import Clock
from cilogic.graphs.ancestral import Mag, is_mag
from cilogic.graphs.cycles import shortest_path
from cilogic.graphs.marked import Edge, MarkedGraph, adjacency, children_of
from cilogic.solve.backends import open_solver
from cilogic.solve.cnf import Clause, Cnf
from cilogic.solve.solver import Assignment


def mag_with_marks(size: int, graph: MarkedGraph) -> Mag | None:
    """Return a MAG that has the graph's heads and tails and makes no new unshielded collider, or None if none is found.

    A ∘→ B ∘→ C ∘→ A has one, though its edges cannot all be arrows, as they can in the PAG of a whole class:

    >>> heads = [(0, 1), (1, 2), (2, 0)]
    >>> len(mag_with_marks(3, MarkedGraph.of([], heads, [(b, a) for a, b in heads])).two_headed) > 1
    True
    """
    cnf = Cnf()
    head = cnf.group([end for a, b in graph.edges for end in ((a, b), (b, a))], str)
    for (a, b), literal in head.items():
        if (a, b) not in graph.circles:
            cnf.add([literal if (a, b) in graph.heads else -literal])
        cnf.add([literal, head[b, a]])
    for b, around in adjacency(graph.edges).items():
        for a, c in permutations(sorted(around), 2):
            if (a, c) in head:
                cnf.add(_no_head_at_ancestor([(a, b), (b, c)], head))
            elif not graph.heads >= {(a, b), (c, b)}:
                cnf.add([-head[a, b], -head[c, b]])

    def broken(solution: Assignment) -> list[Clause]:
        children = children_of((a, b) for a, b in head if -head[b, a] in solution)
        paths = (shortest_path(children, a, b) for b, a in head if head[b, a] in solution)
        return [_no_head_at_ancestor(path, head) for path in paths if path]

    found = open_solver("sat", cnf, Clock(), broken).find()
    if found is None:
        return None
    marked = MarkedGraph.of((), [end for end, literal in head.items() if literal in found])
    member = MarkedGraph.mixed(size, marked.directed, marked.two_headed)
    return Mag(size, marked.directed, marked.two_headed) if is_mag(member) else None


def _no_head_at_ancestor(path: list[Edge], head: Mapping[Edge, int]) -> Clause:
    return [*(head[b, a] for a, b in path), -head[path[-1][1], path[0][0]]]
