"""The MAGs of one Markov equivalence class that obey the knowledge, as clauses on the circles of its PAG."""

import random
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import permutations

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Edge, MarkedGraph, adjacency
from cilogic.graphs.pags import pag_of
from cilogic.logic.circuit import FALSE, TRUE, Circuit
from cilogic.solve.counter import count_by_parts
from cilogic.solve.queries import backbone, projections
from cilogic.solve.sat import SatSolver
from cilogic.solve.solver import Assignment
from cilogic.sources.knowledge import Knowledge, Rule, breaches


class MagClass:
    """Without knowledge, the first member and the common marks need no solver."""

    def __init__(self, mag: Mag, knowledge: Knowledge, clock: Clock, pag: MarkedGraph | None = None) -> None:
        self._mag, self._pag, self._knowledge, self._clock = mag, pag or pag_of(mag), knowledge, clock

    @cached_property
    def first(self) -> Mag | None:
        """The MAG that was given if it obeys the knowledge, or else another member that does."""
        return next(self.members(), None) if breaches(self._mag, self._knowledge) else self._mag

    def common(self) -> MarkedGraph:
        """Return the marks that all members share. There must be one."""
        if not (self._knowledge.constrains_graph and self.first):
            return self._pag
        circles, solver = self._solver()
        literals = {end: circles[end] if end in self.first.heads else -circles[end] for end in circles}
        fixed = set(backbone(solver, list(literals.values())))
        loose = frozenset(end for end, literal in literals.items() if literal not in fixed)
        return MarkedGraph(self._mag.edges, self.first.heads - loose, loose)

    def obeying(self, rule: Rule) -> "MagClass":
        """Return the members that obey one more rule."""
        return MagClass(self._mag, self._knowledge + Knowledge((rule,)), self._clock, self._pag)

    def near(self, nodes: Collection[int], supposed: Mapping[Edge, bool]) -> tuple[MarkedGraph, set[Edge]] | None:
        """Return the common marks of the edges that touch the nodes, and one member's heads there.

        Only the members count that have a head, or none, at each `supposed` circle. Return None if there is no such.
        """
        edges = tuple([(a, b) for a, b in self._mag.edges if a in nodes or b in nodes])
        ends = {end for a, b in edges for end in ((a, b), (b, a))}
        heads, loose = ends & self._mag.heads, ends & self._pag.circles
        if supposed or self._knowledge.constrains_graph:
            circles, solver = self._kept_solver
            assumed = [circles[end] if head else -circles[end] for end, head in supposed.items()]
            found = solver.find(assumed)
            if found is None:
                return None
            literals = dict(zip(sorted(loose), found.on(circles[end] for end in sorted(loose)), strict=True))
            heads = (heads - loose) | {end for end, literal in literals.items() if literal > 0}
            fixed = set(backbone(solver, list(literals.values()), assumed))
            loose = {end for end, literal in literals.items() if literal not in fixed}
        return MarkedGraph(edges, frozenset(heads - loose), frozenset(loose)), heads

    @property
    def pag(self) -> MarkedGraph:
        """The marks that the class shares, whatever the knowledge."""
        return self._pag

    @cached_property
    def _kept_solver(self) -> tuple[dict[Edge, int], SatSolver]:
        return self._solver()

    def members(self) -> Iterator[Mag]:
        circles, solver = self._solver()
        return (self._checked(circles, found) for found in projections(solver, list(circles.values())))

    def count(self) -> int:
        clauses = _Clauses(self._pag, self._knowledge)
        return count_by_parts(clauses.circuit.cnf, clauses.circles.values(), self._clock)

    def sample(self, rng: random.Random) -> Mag:
        """Decide one circle after another, each in proportion to the members that it leaves."""
        clauses, left, decided = _Clauses(self._pag, self._knowledge), self.count(), list[int]()
        for head in clauses.circles.values():
            trial = _Clauses(self._pag, self._knowledge).circuit.cnf
            trial.add(*([literal] for literal in (*decided, head)))
            with_head = count_by_parts(trial, clauses.circles.values(), self._clock)
            literal, left = (head, with_head) if rng.randrange(left) < with_head else (-head, left - with_head)
            decided.append(literal)
        heads = {end for end, head in clauses.circles.items() if head in decided}
        return Mag.with_heads(self._mag.size, self._pag.heads | heads)

    def _solver(self) -> tuple[dict[Edge, int], SatSolver]:
        clauses = _Clauses(self._pag, self._knowledge)
        return clauses.circles, SatSolver(clauses.circuit.cnf, self._clock)

    def _checked(self, circles: dict[Edge, int], found: Assignment) -> Mag:
        mag = Mag.with_heads(self._mag.size, self._pag.heads | {end for end, head in circles.items() if head in found})
        if pag_of(mag) != self._pag or breaches(mag, self._knowledge):
            raise InternalError("a solver's MAG is of another class, or breaks the knowledge")
        return mag


class _Clauses:
    """A circle's variable holds if it is a head. Within a class, a cycle of any length would bring one of three edges."""

    def __init__(self, pag: MarkedGraph, knowledge: Knowledge) -> None:
        self.pag, self.around, self.circuit = pag, adjacency(pag.edges), Circuit()
        self.circles = self.circuit.cnf.group(sorted(pag.circles), str)
        for a, b in self.circles:
            self._add(self.head(a, b), self.head(b, a))
        for k, around in list(self.around.items()):
            for i, j in permutations(sorted(around), 2):
                if j in self.around[i]:
                    self._add(-self.arrow(i, k), -self.arrow(k, j), self.arrow(i, j))
                elif (i, k) in self.circles:
                    self._add(-self.head(i, k), -self.head(j, k))
        for end in sorted({a for a, _ in self.circles}):
            self._no_discriminated_collider(end)
        self._obey(knowledge)

    def head(self, a: int, b: int) -> int:
        return self.circles.get((a, b)) or (TRUE if (a, b) in self.pag.heads else FALSE)

    def arrow(self, a: int, b: int) -> int:
        return -self.head(b, a) if b in self.around[a] else FALSE

    def _add(self, *literals: int) -> None:
        if TRUE not in literals:
            self.circuit.cnf.add([literal for literal in literals if literal != FALSE] or [FALSE])

    def _no_discriminated_collider(self, end: int) -> None:
        """`chain[v]`: colliders that are parents of `end` lead to v, one of them, from a variable apart from `end`."""
        near = self.around[end]
        chain = self.circuit.cnf.group((v for v in sorted(near) if self.arrow(v, end) != FALSE), str)
        for v, reached in chain.items():
            for far in sorted(self.around[v] - near - {end}):
                self._add(-self.head(far, v), -self.arrow(v, end), reached)
            for u in sorted(self.around[v] & near):
                joined = (-reached, -self.head(u, v), -self.head(v, u))
                self._add(*joined, -self.arrow(u, end), chain.get(u, TRUE))
                self._add(*joined, -self.circles.get((end, u), FALSE))

    def _obey(self, knowledge: Knowledge) -> None:
        for required, relation, a, b, _ in knowledge.rules:
            if relation != "~>":
                holds = self.arrow(a, b) if relation == "->" else TRUE if b in self.around[a] else FALSE
                self._add(holds if required else -holds)
            elif required:
                self._require_path(a, b)
            else:
                self._forbid_paths([a], [b])
        for tiers in knowledge.tiers:
            for rank in set(tiers.rank.values()):
                own = [v for v, place in tiers.rank.items() if place == rank]
                self._forbid_paths(own, [v for v in tiers.rank if tiers.forbids(own[0], v)])
        for experiment in knowledge.experiments:
            for a, b in ((a, b) for a, near in self.around.items() for b in near if experiment.forbids(a, b)):
                self._add(-self.arrow(a, b))

    def _forbid_paths(self, starts: Collection[int], goals: Collection[int]) -> None:
        below = self.circuit.cnf.group(sorted({*self.around, *goals}), str)
        for v in below:
            for u in self.around[v]:
                self._add(FALSE if v in starts else -below[v], -self.arrow(v, u), below[u])
        for goal in goals:
            self._add(-below[goal])

    def _require_path(self, start: int, goal: int) -> None:
        """Each variable on the way but the goal has an arrow to another. With no cycle, that must end at the goal."""
        on_way = self.circuit.cnf.group(sorted({*self.around, start}), str)
        self._add(on_way[start])
        for v in sorted(on_way.keys() - {goal}):
            steps = (self.circuit.both(self.arrow(v, u), on_way[u]) for u in sorted(self.around[v]))
            self._add(-on_way[v], *map(self.circuit.wired, steps))
