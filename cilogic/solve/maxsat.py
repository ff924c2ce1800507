"""Weighted MaxSAT by cores: the OLL algorithm (Morgado, Dodaro and Marques-Silva, 2014), with stratification.

PySAT's RC2 is the same algorithm, but it owns its solver. Running on ours lets it see the lazy clauses and the clock,
and leaves behind a solver whose solutions are exactly the optimal ones.
"""

from collections.abc import Callable, Mapping, Sequence

from cilogic.core.errors import InternalError
from cilogic.solve.cnf import Cnf
from cilogic.solve.solver import Solution, Solver

STRATUM = 4
"""The ratio of the weights that are let in together."""


class Tally:
    """A totalizer, built only as far as it is asked for."""

    def __init__(self, cnf: Cnf, literals: Sequence[int]) -> None:
        self.cnf, self.size = cnf, len(literals)
        half = self.size // 2
        self._outputs = [] if half else [literals[0]]
        self._halves = (Tally(cnf, literals[:half]), Tally(cnf, literals[half:])) if half else None

    def at_least(self, number: int) -> int:
        """Return a literal that must hold if `number` or more of the literals do."""
        while self._halves and len(self._outputs) < number:
            left, right = self._halves
            total, output = len(self._outputs) + 1, self.cnf.fresh()
            for share in range(max(0, total - right.size), min(total, left.size) + 1):
                sides = ((left, share), (right, total - share))
                self.cnf.add([output, *(-side.at_least(count) for side, count in sides if count)])
            self._outputs.append(output)
        return self._outputs[number - 1]


def keep_optimal(solver: Solver, wishes: Mapping[int, int], on_solution: Callable[[Solution], None]) -> None:
    """Add clauses to `solver` that leave exactly its optimal solutions. See `Solver.optimise`."""
    weights = dict(wishes)
    bounds: dict[int, tuple[Tally, int]] = {}
    paid: list[tuple[list[int], int]] = []
    lower, upper = 0, sum(weights.values())
    level = max(weights.values(), default=0)
    easy_cores = len(wishes) // 8
    solver.prefer(list(weights))
    while True:
        solver.clock.tick("repairing", lower, upper)
        # While cores come easily, only the last solution needs to meet the lazy clauses. Otherwise one is kept in hand.
        roughly = bool(paid) or (level > 1 and easy_cores > 0)
        found = solver.solve([wish for wish, weight in weights.items() if weight >= level], roughly)
        if not isinstance(found, Solution):
            if not found.literals:
                raise InternalError("the clauses under a repair have no solution")
            cost = min(weights[wish] for wish in found.literals)
            lower, easy_cores = lower + cost, easy_cores - 1
            paid.append((found.literals, cost))
            for wish in found.literals:
                weights[wish] -= cost
                if not weights[wish]:
                    del weights[wish]
            continue
        if paid:
            # Cores are relaxed only now, so that the cheap disjoint ones have raised the lower bound first.
            for core, cost in paid:
                _relax(solver.cnf, core, cost, weights, bounds)
            paid.clear()
            continue
        if not roughly:
            on_solution(found)
            upper = min(upper, sum(map(wishes.__getitem__, found.failing(wishes))))
            for wish in [wish for wish, weight in weights.items() if weight > upper - lower]:
                solver.cnf.add([wish])
                del weights[wish]
        lighter = [weight for weight in weights.values() if weight < level]
        if not lighter and not roughly:
            solver.cnf.add(*([wish] for wish in weights))
            return
        level = -(-max(lighter, default=1) // STRATUM)


def _relax(cnf: Cnf, core: list[int], cost: int, weights: dict[int, int], bounds: dict[int, tuple[Tally, int]]) -> None:
    """One member of the core fails and is paid for. Wish that no second one does, and raise the bounds within it."""
    cnf.add([-wish for wish in core])
    counts = [(Tally(cnf, [-wish for wish in core]), 1), *(bounds[wish] for wish in core if wish in bounds)]
    for tally, number in counts:
        if number < tally.size:
            wish = -tally.at_least(number + 1)
            bounds[wish] = (tally, number + 1)
            weights[wish] = weights.get(wish, 0) + cost
