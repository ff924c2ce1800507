"""The PySAT back end."""

from collections.abc import Callable, Mapping, Sequence

from pysat.solvers import Glucose4

from cilogic.core.clock import Clock
from cilogic.solve.cnf import Clause, Cnf
from cilogic.solve.maxsat import keep_optimal
from cilogic.solve.solver import Clash, Core, LazyClauses, Solution, Solver

CONFLICTS_PER_SLICE = 2000


class SatSolver(Solver):
    """Glucose, run in slices of conflicts so that a time limit and Ctrl-C are heard."""

    def __init__(self, cnf: Cnf, clock: Clock, lazy: LazyClauses | None = None) -> None:
        super().__init__(cnf, clock, lazy)
        self._engine = Glucose4()

    def prefer(self, literals: Sequence[int]) -> None:
        self._engine.set_phases(literals)

    def optimise(
        self, wishes: Mapping[int, int], clashes: Sequence[Clash], on_solution: Callable[[Solution], None]
    ) -> None:
        keep_optimal(self, wishes, clashes, on_solution)

    def _load(self, clauses: Sequence[Clause]) -> None:
        self._engine.append_formula(clauses)

    def _slice(self, assumptions: Sequence[int]) -> bool | None:
        self._engine.conf_budget(CONFLICTS_PER_SLICE)
        # Without this flag PySAT installs a Ctrl-C handler of its own, which jumps out of the solver mid-step.
        satisfiable: bool | None = self._engine.solve_limited(assumptions, expect_interrupt=True)
        return satisfiable

    def _solve(self, assumptions: Sequence[int]) -> Solution | Core:
        while (satisfiable := self._slice(assumptions)) is None:
            self.clock.tick("solving")
        if not satisfiable:
            return Core(self._engine.get_core() or [])
        literals = self._engine.get_model() or []
        # The engine has not heard of variables that no clause mentions.
        return Solution(literals + [-v for v in range(len(literals) + 1, self.cnf.size + 1)])
