"""Solves an orientation problem: its status, a conflict and its repair, one DAG, and the arrows common to all."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.core.graphs import Dag, Edge, Pattern, undirected
from cilogic.discovery.encoding import Encoding
from cilogic.discovery.labels import Label
from cilogic.discovery.problem import Problem
from cilogic.solve.queries import backbone, first_solution, minimal_core, projections, some_fails
from cilogic.solve.solver import Core, Solution

Status = Literal["unique", "ambiguous", "conflict", "unknown"]


class Orientation:
    """Each step fills in attributes as it goes, so that what is known survives a time limit.

    Call `decide` first. If it leaves the problem `solvable`, `describe`, `classes` and `dags` may follow.
    """

    def __init__(self, problem: Problem, backend: str, clock: Clock) -> None:
        self.problem, self._backend, self.clock = problem, backend, clock
        self.status: Status = "unknown"
        self.conflict: list[Label] | None = None
        self.dropped: list[Label] | None = None
        """The labels that the best repair so far drops."""
        self.optimal = False
        self.disputed: list[Edge] = []
        """The edges of the labels that some optimal repair drops."""
        self.dag: Dag | None = None
        self.rival: Dag | None = None
        """Where the status is `ambiguous`, a DAG that fits and is not equivalent to `dag`."""
        self.pattern: Pattern | None = None
        self._best: Solution | None = None

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding(self.problem, self._backend, self.clock)

    @property
    def solvable(self) -> bool:
        return self.status in ("unique", "ambiguous") or self.optimal

    def decide(self, repair: bool) -> None:
        """Find the status. Afterwards the solver holds exactly the DAGs that fit, or those of the optimal repairs."""
        encoding, solver = self.encoding, self.encoding.solver
        strongest_first = sorted(encoding.labels, key=lambda literal: -encoding.labels[literal].weight)
        found = self._clash(strongest_first) or solver.solve(strongest_first)
        if isinstance(found, Core):
            self.status = "conflict"
            core = minimal_core(solver, found.literals)
            self.conflict = sorted(encoding.labels[literal] for literal in core)
            if repair:
                self._repair()
            return
        solver.cnf.add(*([literal] for literal in encoding.labels))
        self._best, self.dag = found, encoding.dag(found, repaired=False)
        self.status = "unique" if solver.find([self._another_class(found)]) is None else "ambiguous"

    def describe(self) -> None:
        """Find the arrows common to all that fit, and the one DAG that the names choose."""
        encoding, solver, repaired = self.encoding, self.encoding.solver, self.status == "conflict"
        if self._best is None:
            raise InternalError("a problem with no solution was to be described")
        open_triples = [encoding.collider[label.triple] for label in self.problem.labels if label.kind == "unassigned"]
        wishes = [*encoding.labels, *(-variable for variable in open_triples), *encoding.forward.values()]
        fixed = set(backbone(solver, self._best.on(map(abs, wishes))))
        self.pattern = Pattern.of(self.problem.edges, (encoding.arrow[lit] for lit in fixed if lit in encoding.arrow))
        solver.cnf.add(*([literal] for literal in sorted(fixed)))
        wishes = [wish for wish in wishes if wish not in fixed and -wish not in fixed]
        first = first_solution(solver, wishes) or self._best
        self.dag = encoding.dag(first, repaired)
        if repaired:
            self.dropped = encoding.dropped(first)
            triples = [label.triple for literal, label in encoding.labels.items() if literal not in fixed]
            self.disputed = sorted({undirected(end, k) for i, k, j in triples for end in (i, j)})
        elif self.status == "ambiguous" and (second := first_solution(solver, wishes, [self._another_class(first)])):
            self.rival = encoding.dag(second, repaired)

    def classes(self) -> Iterator[Dag]:
        """Yield one DAG of each Markov equivalence class."""
        return self._each(list(self.encoding.collider.values()))

    def dags(self) -> Iterator[Dag]:
        return self._each(list(self.encoding.forward.values()))

    def _each(self, variables: list[int]) -> Iterator[Dag]:
        for done, solution in enumerate(projections(self.encoding.solver, variables)):
            self.clock.tick("listing", done)
            yield self.encoding.dag(solution, self.status == "conflict")

    def _another_class(self, solution: Solution) -> int:
        return some_fails(self.encoding.solver, solution.on(self.encoding.collider.values()))

    def _clash(self, literals: list[int]) -> Core | None:
        """Return the first two colliders that direct one edge both ways, which is the conflict easiest to read."""
        demanded: dict[Edge, int] = {}
        for literal in literals:
            if literal > 0:
                i, k, j = self.encoding.labels[literal].triple
                for end in (i, j):
                    if (k, end) in demanded:
                        return Core([demanded[k, end], literal])
                    demanded.setdefault((end, k), literal)
        return None

    def _repair(self) -> None:
        encoding = self.encoding
        wishes = {literal: label.weight for literal, label in encoding.labels.items()}
        least = sum(wishes.values()) + 1

        def keep_if_best(solution: Solution) -> None:
            nonlocal least
            weight = sum(weight for literal, weight in wishes.items() if literal not in solution)
            if weight < least:
                least, self._best = weight, solution

        try:
            encoding.solver.optimise(wishes, keep_if_best)
            self.optimal = True
        finally:
            if self._best is not None:
                self.dag, self.dropped = encoding.dag(self._best, repaired=True), encoding.dropped(self._best)


class KnownClass(Orientation):
    """A graph's own oracle: its class is the answer, at any size."""

    def __init__(self, problem: Problem, truth: Dag, backend: str, clock: Clock) -> None:
        super().__init__(problem, backend, clock)
        self.truth = truth

    def decide(self, repair: bool) -> None:
        self.status, self.dag = "unique", self.problem.audit(self.truth)

    def describe(self) -> None:
        self.pattern = self.truth.cpdag()

    def classes(self) -> Iterator[Dag]:
        yield self.truth

    def dags(self) -> Iterator[Dag]:
        super().decide(repair=False)
        return super().dags()
