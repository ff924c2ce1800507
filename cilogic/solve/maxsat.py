"""Weighted MaxSAT by cores: the OLL algorithm (Morgado, Dodaro and Marques-Silva, 2014), with stratification.

PySAT's RC2 is the same algorithm, but it owns its solver. Running on ours lets it see the lazy clauses and the clock,
and leaves behind a solver whose solutions are exactly the optimal ones.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import count

from cilogic.core.errors import InternalError
from cilogic.solve.cnf import Cnf
from cilogic.solve.queries import shrunk
from cilogic.solve.solver import Assignment, Clash, Solver

STRATUM_RATIO = 4
"""The ratio of the weights in one stratum. A smaller one takes more calls, and a larger one splits more weights."""
SOFT_PER_QUICK_CALL = 100
"""One call skips the shrinking of its core for each so many soft literals, so that a small problem skips none."""
CALLS_PER_SLICE = 16
"""Easy calls meet too few conflicts to end a slice, and progress must still show."""


class Totalizer:
    """A totalizer, built only as far as it is asked for."""

    def __init__(self, cnf: Cnf, literals: Sequence[int]) -> None:
        self.cnf, self.size = cnf, len(literals)
        half = self.size // 2
        self._outputs = [] if half else [literals[0]]
        self._halves = (Totalizer(cnf, literals[:half]), Totalizer(cnf, literals[half:])) if half else None

    def at_least(self, number: int) -> int:
        """Return a literal that must hold if `number` or more of the literals do."""
        while self._halves and len(self._outputs) < number:
            left, right = self._halves
            total, output = len(self._outputs) + 1, self.cnf.fresh()
            for share in range(max(0, total - right.size), min(total, left.size) + 1):
                sides = ((left, share), (right, total - share))
                self.cnf.add([output, *(-side.at_least(part) for side, part in sides if part)])
            self._outputs.append(output)
        return self._outputs[number - 1]


def keep_optimal(
    solver: Solver, soft: Mapping[int, int], clashes: Sequence[Clash], on_solution: Callable[[Assignment], None]
) -> None:
    """Add clauses to `solver` that leave exactly its optimal solutions. See `Solver.optimise`."""
    state, upper = _SoftLiterals(soft), sum(soft.values())
    solver.prefer(list(soft))
    state.activate(max(soft.values(), default=1), clashes)
    for calls in count():
        solver.floor = state.lower
        if calls % CALLS_PER_SLICE == 0:
            solver.on_work()
        # A large problem is mostly easy, and each call on it is dear. So at first only the last solution needs to meet
        # the lazy clauses, and cores are taken as they come. Calls are counted, not seconds, so that every machine
        # leaves the solver in the same state.
        quick = calls < len(soft) // SOFT_PER_QUICK_CALL
        roughly = bool(state.cores) or (state.level > 1 and quick)
        found = solver.solve(list(state.active), roughly)
        if not isinstance(found, Assignment):
            heaviest_first = sorted(found.literals, key=state.weights.__getitem__, reverse=True)
            state.add_core(found.literals if quick else shrunk(heaviest_first, solver.quick_core))
            continue
        if state.cores:
            # Cores are relaxed only now, so that the cheap disjoint ones have raised the lower bound first.
            state.relax(solver.cnf)
            state.activate(state.level, ())
            continue
        if not roughly:
            on_solution(found)
            upper = min(upper, sum(map(soft.__getitem__, found.failing(soft))))
            for literal in [literal for literal, weight in state.weights.items() if weight > upper - state.lower]:
                solver.cnf.add([literal])
                del state.weights[literal]
        lighter = [weight for weight in state.weights.values() if weight < state.level]
        if not lighter and not roughly:
            solver.cnf.add(*([literal] for literal in state.weights))
            return
        state.activate(-(-max(lighter, default=1) // STRATUM_RATIO), clashes)


class _SoftLiterals:
    """The soft literals with the weights that they have left, and what the cores so far have cost."""

    def __init__(self, soft: Mapping[int, int]) -> None:
        self.weights = dict(soft)
        self.active: dict[int, None] = {}
        """The soft literals that weigh at least `level`."""
        self.level = self.lower = 0
        self.cores: list[tuple[list[int], int]] = []
        """The cores that `lower` counts and `relax` has yet to see, each with its cost."""
        self._bounds: dict[int, tuple[Totalizer, int]] = {}

    def activate(self, level: int, clashes: Sequence[Clash]) -> None:
        """Take in the soft literals down to `level`, and count the known clashes among them, which need no solver."""
        self.level, self.active = level, {literal: None for literal, weight in self.weights.items() if weight >= level}
        for clash in clashes:
            while all(core := [self._heaviest_active(group) for group in clash]):
                self.add_core(core)

    def _heaviest_active(self, literals: Sequence[int]) -> int:
        """Return 0 if none is active."""
        return max(filter(self.active.__contains__, literals), key=self.weights.__getitem__, default=0)

    def add_core(self, core: list[int]) -> None:
        if not core:
            raise InternalError("the clauses under a repair have no solution")
        cost = min(self.weights[literal] for literal in core)
        self.lower += cost
        self.cores.append((core, cost))
        for literal in core:
            self.weights[literal] -= cost
            if self.weights[literal] < self.level:
                del self.active[literal]
            if not self.weights[literal]:
                del self.weights[literal]

    def relax(self, cnf: Cnf) -> None:
        """One member of each core fails and is paid for. Make it soft that no second one does, and raise its bounds."""
        for core, cost in self.cores:
            cnf.add([-literal for literal in core])
            within = [self._bounds[literal] for literal in core if literal in self._bounds]
            for totalizer, number in [(Totalizer(cnf, [-literal for literal in core]), 1), *within]:
                if number < totalizer.size:
                    literal = -totalizer.at_least(number + 1)
                    self._bounds[literal] = (totalizer, number + 1)
                    self.weights[literal] = self.weights.get(literal, 0) + cost
        self.cores.clear()
