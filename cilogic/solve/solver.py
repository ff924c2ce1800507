"""The interface that both back ends meet."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.solve.cnf import Clause, Cnf


class Assignment:
    """A value for each variable, which satisfies the clauses: `literal in assignment`."""

    __slots__ = ("literals",)

    def __init__(self, literals: Sequence[int]) -> None:
        self.literals = literals

    def __contains__(self, literal: int) -> bool:
        return self.literals[abs(literal) - 1] == literal

    def failing(self, literals: Iterable[int]) -> list[int]:
        """Return those of `literals` that are false."""
        values = self.literals
        return [literal for literal in literals if values[abs(literal) - 1] != literal]

    def on(self, variables: Iterable[int]) -> list[int]:
        """Return the true literal of each variable."""
        literals = self.literals
        return [literals[variable - 1] for variable in variables]


class Core(NamedTuple):
    """Assumptions that cannot all hold."""

    literals: list[int]


Clash = Sequence[Sequence[int]]
"""Groups of literals such that any one from each cannot all hold."""
LazyClauses = Callable[[Assignment], Sequence[Clause]]


class Solver(ABC):
    """An incremental solver of a `Cnf`, which may grow between calls.

    `lazy` stands for constraints too many to write down: given a solution, it returns those that the solution breaks.
    A call that runs out of time raises `TimeLimitError`, so "unknown" cannot pass for "no".
    """

    def __init__(self, cnf: Cnf, clock: Clock, lazy: LazyClauses | None = None) -> None:
        self.cnf, self.clock, self.lazy = cnf, clock, lazy
        self.on_work: Callable[[], None] = partial(clock.tick, "solving")
        """Called after each slice of a long search, to show progress and hear the clock."""
        self.floor = 0
        """The weight that `optimise` has so far shown every solution to lose."""
        self._loaded = 0

    def solve(self, assumptions: Sequence[int] = (), roughly: bool = False) -> Assignment | Core:
        """Solve under the assumptions. A solution found `roughly` may break lazy clauses; a core is always one."""
        while True:
            self.clock.check()
            self._load(self.cnf.clauses[self._loaded :])
            self._loaded = len(self.cnf.clauses)
            found = self._solve(assumptions)
            if isinstance(found, Core) or roughly or self.lazy is None or not (broken := self.lazy(found)):
                return found
            self.cnf.add(*broken)

    def find(self, assumptions: Sequence[int] = ()) -> Assignment | None:
        """Return a solution under the assumptions, or None if there is none."""
        found = self.solve(assumptions)
        return found if isinstance(found, Assignment) else None

    def quick_core(self, assumptions: Sequence[int]) -> Core | None:
        """Return a core if a small, fixed effort finds one among the clauses of the last `solve`. None proves nothing."""
        return None

    @abstractmethod
    def prefer(self, literals: Sequence[int]) -> None:
        """Try these values first. This changes which solution comes, never whether one does."""

    @abstractmethod
    def optimise(
        self, soft: Mapping[int, int], clashes: Sequence[Clash], on_solution: Callable[[Assignment], None]
    ) -> None:
        """Keep only the solutions in which the `soft` literals that fail have the least total weight.

        The clauses must be satisfiable. `clashes` among the soft literals are only a help. `on_solution` sees solutions on the
        way, the last of them optimal.
        """

    @abstractmethod
    def _load(self, clauses: Sequence[Clause]) -> None: ...

    @abstractmethod
    def _solve(self, assumptions: Sequence[int]) -> Assignment | Core: ...
