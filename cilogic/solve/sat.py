"""The PySAT back end, and its proofs in the DRAT format."""

import os
from collections.abc import Callable, Mapping, Sequence

from pysat.solvers import Glucose4

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError, writing_to
from cilogic.solve.cnf import Clause, Cnf
from cilogic.solve.maxsat import keep_optimal
from cilogic.solve.solver import Assignment, Clash, Core, LazyClauses, Solver

CONFLICTS_PER_SLICE = 2000
"""A fraction of a second's work, so that the clock is heard in time and the pauses cost little."""
CONFLICTS_IF_QUICK = 100
"""A core is shrunk by one call for each of its literals, so each must be far cheaper than a slice."""


class SatSolver(Solver):
    """Glucose, run in slices of conflicts so that a time limit and Ctrl-C are heard."""

    def __init__(self, cnf: Cnf, clock: Clock, lazy: LazyClauses | None = None) -> None:
        super().__init__(cnf, clock, lazy)
        self._engine = Glucose4()
        self._slices = 0

    def prefer(self, literals: Sequence[int]) -> None:
        self._engine.set_phases(literals)

    def optimise(
        self, soft: Mapping[int, int], clashes: Sequence[Clash], on_solution: Callable[[Assignment], None]
    ) -> None:
        keep_optimal(self, soft, clashes, on_solution)

    def quick_core(self, assumptions: Sequence[int]) -> Core | None:
        self.clock.check()
        refuted = self._slice(assumptions, CONFLICTS_IF_QUICK) is False
        return Core(self._engine.get_core() or []) if refuted else None

    def _load(self, clauses: Sequence[Clause]) -> None:
        self._engine.append_formula(clauses)

    def _slice(self, assumptions: Sequence[int], conflicts: int) -> bool | None:
        self._engine.conf_budget(conflicts)
        # Without this flag PySAT installs a Ctrl-C handler of its own, which jumps out of the solver mid-step.
        satisfiable: bool | None = self._engine.solve_limited(assumptions, expect_interrupt=True)
        # Many short calls make a slice too, and Glucose may run past its budget until its next restart.
        while self._slices < self._engine.accum_stats()["conflicts"] // CONFLICTS_PER_SLICE:
            self._slices += 1
            self.on_work()
        return satisfiable

    def _solve(self, assumptions: Sequence[int]) -> Assignment | Core:
        while (satisfiable := self._slice(assumptions, CONFLICTS_PER_SLICE)) is None:
            self.clock.check()
        if not satisfiable:
            return Core(self._engine.get_core() or [])
        literals = self._engine.get_model() or []
        # The engine has not heard of variables that no clause mentions.
        return Assignment(literals + [-v for v in range(len(literals) + 1, self.cnf.size + 1)])


def drat_text(clauses: Sequence[Clause], clock: Clock) -> str:
    """Refute the clauses afresh, since a log of solving under assumptions does not end in the empty clause."""
    with Glucose4(bootstrap_with=clock.watched(clauses), with_proof=True) as engine:
        satisfiable = None
        while satisfiable is None:
            clock.tick("writing a proof")
            engine.conf_budget(CONFLICTS_PER_SLICE)
            satisfiable = engine.solve_limited(expect_interrupt=True)
        if satisfiable:
            raise InternalError("the clauses of a proved claim have a solution")
        steps = engine.get_proof()
        # Glucose logs to a temporary file, and says nothing if that is cut short. Then one more byte fails too.
        with writing_to("the temporary folder"):
            os.write(engine.prfile.fileno(), b"\n")
        # Glucose logs no empty clause where loading the clauses already refutes them.
        return "".join(f"{step}\n" for step in steps if step != "0") + "0\n"
