"""A Boolean circuit of shared AND gates, which folds constants as it is built."""

from collections.abc import Iterable, Sequence

from cilogic.solve.cnf import Cnf
from cilogic.solve.solver import Assignment

TRUE, FALSE = 1, -1
Number = Sequence[int]
"""A whole number in unary: its literal at index k says that it is more than k."""


class Shifted(list[int]):
    """A number that counts up from `least`, which may be negative, and not from 0."""

    least = 0


def least_of(number: Number) -> int:
    return number.least if isinstance(number, Shifted) else 0


class Circuit:
    """A node is a variable of `cnf`. A gate's clauses are written only when `wired` finds that a solver needs them."""

    def __init__(self) -> None:
        self.cnf = Cnf()
        self.cnf.add([self.cnf.group(["true"], str)["true"]])
        self._wired = {TRUE}
        self._gates: dict[frozenset[int], int] = {}
        self._inputs: dict[int, frozenset[int]] = {}
        self.lemmas: dict[int, str] = {}
        """Why each clause that no formula states is sound, by its place in `cnf`."""

    def all(self, literals: Iterable[int]) -> int:
        """Return the conjunction. It stops at the first false literal, so a generator is evaluated no further."""
        inputs = set()
        for literal in literals:
            if literal != TRUE:
                if literal == FALSE or -literal in inputs:
                    return FALSE
                inputs.add(literal)
        if len(inputs) < 2:
            return inputs.pop() if inputs else TRUE
        key = frozenset(inputs)
        gate = self._gates.get(key)
        if gate is None:
            gate = self._gates[key] = self.cnf.fresh()
            self._inputs[gate] = key
        return gate

    def any(self, literals: Iterable[int]) -> int:
        return -self.all(-literal for literal in literals)

    def both(self, a: int, b: int) -> int:
        return self.all((a, b))

    def either(self, a: int, b: int) -> int:
        return -self.all((-a, -b))

    def same(self, a: int, b: int) -> int:
        return self.both(self.either(-a, b), self.either(a, -b))

    def count(self, literals: Iterable[int]) -> Number:
        """Return how many literals hold, by merging sorted halves."""
        live = [literal for literal in literals if literal != FALSE]
        unknown = [literal for literal in live if literal != TRUE]
        return [TRUE] * (len(live) - len(unknown)) + self._sorted(unknown)

    def _sorted(self, literals: list[int]) -> list[int]:
        if len(literals) < 2:
            return literals
        half = len(literals) // 2
        left, right = [TRUE, *self._sorted(literals[:half])], [TRUE, *self._sorted(literals[half:])]
        return [
            self.any(self.both(left[a], right[total - a]) for a in range(len(left)) if 0 <= total - a < len(right))
            for total in range(1, len(literals) + 1)
        ]

    def total(self, plus: Sequence[Number], minus: Sequence[Number]) -> Number:
        """To take away b is to add the literals of b that fail, and start that many lower."""
        found = Shifted(self.count([*(lit for a in plus for lit in a), *(-lit for b in minus for lit in b)]))
        found.least = sum(map(least_of, plus)) - sum(least_of(b) + len(b) for b in minus)
        return found

    def at_most(self, a: Number, b: Number) -> int:
        lead = least_of(a) - least_of(b)
        if lead:
            a, b = [TRUE] * min(lead, len(b) + 1) + [*a], [TRUE] * min(-lead, len(a)) + [*b]
        return self.all(self.either(-more, b[k] if k < len(b) else FALSE) for k, more in enumerate(a))

    def wired(self, literal: int) -> int:
        """Write the clauses that define `literal`, and return it."""
        stack = [abs(literal)]
        while stack:
            node = stack.pop()
            if node not in self._wired:
                self._wired.add(node)
                if inputs := self._inputs.get(node):
                    self.cnf.add([node, *(-part for part in inputs)], *((-node, part) for part in inputs))
                    stack += map(abs, inputs)
        return literal

    def is_wired(self, node: int) -> bool:
        return node in self._wired

    def reasons(self, literals: Iterable[int], solution: Assignment) -> set[int]:
        """Return input literals of `solution` that are enough to make `literals` hold."""
        seen, stack = set(), list(literals)
        while stack:
            literal = stack.pop()
            if literal not in seen:
                seen.add(literal)
                if inputs := self._inputs.get(abs(literal)):
                    stack += inputs if literal > 0 else [next(-part for part in inputs if -part in solution)]
        return {literal for literal in seen if abs(literal) not in self._inputs}

    def require(self, *literals: int) -> None:
        """Add a clause."""
        self.cnf.add([self.wired(literal) for literal in literals])

    def lemma(self, reason: str, *literals: int) -> None:
        """Add a clause that follows from what the variables mean."""
        self.require(*literals)
        self.lemmas[len(self.cnf.clauses) - 1] = reason
