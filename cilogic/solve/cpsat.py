"""The CP-SAT back end."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from typing import Any

from ortools.sat.python import cp_model

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InternalError
from cilogic.solve.cnf import Clause, Cnf
from cilogic.solve.solver import Assignment, Clash, Core, LazyClauses, Solver


def run_cpsat(
    engine: Any, model: Any, clock: Clock, watcher: Any = None, on_work: Callable[[], None] | None = None
) -> Any:
    """Solve `model` and return its status. The search runs on a thread, and is stopped when the clock says so."""
    engine.parameters.num_workers = 1
    engine.parameters.catch_sigint_signal = False
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(engine.solve, model, watcher)
        try:
            while not wait([running], timeout=0.05).done and clock.remaining:
                with suppress(TimeLimitError):
                    (on_work or partial(clock.tick, "solving"))()
        finally:
            while not running.done():
                engine.stop_search()
                wait([running], timeout=0.05)
    return running.result()


def _solution(response: Any) -> Assignment:
    return Assignment([v if value else -v for v, value in enumerate(response.solution, 1)])


class _Watcher(cp_model.CpSolverSolutionCallback):  # type: ignore[misc]
    def __init__(self, see: Callable[[Assignment], None]) -> None:
        super().__init__()
        self._see = see

    def on_solution_callback(self) -> None:
        self._see(_solution(self.response_proto))


class CpSatSolver(Solver):
    """CP-SAT, which solves its model anew at each call."""

    def __init__(self, cnf: Cnf, clock: Clock, lazy: LazyClauses | None = None) -> None:
        super().__init__(cnf, clock, lazy)
        self._model = cp_model.CpModel()
        self._variables: list[Any] = []
        self._preferred: dict[int, bool] = {}
        self._watcher: _Watcher | None = None

    def prefer(self, literals: Sequence[int]) -> None:
        self._preferred.update((abs(literal), literal > 0) for literal in literals)

    def optimise(
        self, soft: Mapping[int, int], clashes: Sequence[Clash], on_solution: Callable[[Assignment], None]
    ) -> None:
        self._load([])
        cost = cp_model.LinearExpr.weighted_sum([self._literal(-literal) for literal in soft], list(soft.values()))
        self.prefer(list(soft))

        def sift(solution: Assignment) -> None:
            """Each solution on the way is a repair to fall back on, or shows lazy clauses before the next round."""
            broken = self.lazy(solution) if self.lazy else ()
            if broken:
                self.cnf.add(*broken)
            else:
                on_solution(solution)

        self._model.minimize(cost)
        self._watcher = _Watcher(sift)
        best, self._watcher = self.find(), None
        if best is None:
            raise InternalError("the clauses under a repair have no solution")
        on_solution(best)
        self._model.clear_objective()
        self._model.add(cost <= sum(map(soft.__getitem__, best.failing(soft))))

    def _literal(self, literal: int) -> Any:
        variable = self._variables[abs(literal) - 1]
        return variable if literal > 0 else ~variable

    def _load(self, clauses: Sequence[Clause]) -> None:
        self._variables += [self._model.new_bool_var("") for _ in range(len(self._variables), self.cnf.size)]
        for clause in clauses:
            self._model.add_bool_or([self._literal(literal) for literal in clause])

    def _solve(self, assumptions: Sequence[int]) -> Assignment | Core:
        found = self._run(assumptions)
        # Where the clauses alone falsify an assumption, OR-Tools 9.15 may blame another one. So each core is tried.
        if (
            isinstance(found, Core)
            and found.literals != assumptions
            and not isinstance(self._run(found.literals), Core)
        ):
            return Core(list(assumptions))
        return found

    def _run(self, assumptions: Sequence[int]) -> Assignment | Core:
        self._model.clear_assumptions()
        self._model.add_assumptions([self._literal(literal) for literal in assumptions])
        self._model.clear_hints()
        for variable, value in self._preferred.items():
            self._model.add_hint(self._variables[variable - 1], value)
        engine = cp_model.CpSolver()
        engine.parameters.optimize_with_core = self._model.has_objective()
        if self._watcher:
            engine.best_bound_callback = lambda bound: setattr(self, "floor", max(self.floor, int(bound)))
        status = run_cpsat(engine, self._model, self.clock, self._watcher, self.on_work)
        if status == cp_model.INFEASIBLE:
            blamed = set(engine.sufficient_assumptions_for_infeasibility())
            return Core([literal for literal in assumptions if self._literal(literal).index in blamed])
        if status != cp_model.OPTIMAL:
            self.clock.check()
            raise InternalError(f"CP-SAT ended with the status {engine.status_name(status)}")
        return _solution(engine.response_proto)
