"""Sets of variables. One that is written out is a bit mask, and one that a rule built has a literal for each variable."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import product
from operator import and_

from cilogic.core.facts import mask_of, members_of, subsets
from cilogic.logic.circuit import FALSE, TRUE, Circuit, Number


@dataclass(frozen=True)
class Members:
    """A set that a rule built, or that was made from such a one.

    It stays so when its literals are constants. It may overlap the other parts of a statement, which a mask may not,
    and a formula must mean the same whether its graphs are known or not.
    """

    literals: tuple[int, ...]


Set = int | Members


def surely_in(value: Set) -> int:
    return value if isinstance(value, int) else mask_of(v for v, lit in enumerate(value.literals) if lit == TRUE)


def possibly_in(value: Set) -> int:
    return value if isinstance(value, int) else mask_of(v for v, lit in enumerate(value.literals) if lit != FALSE)


def written_out(value: Set) -> int:
    """Return a mask as it is, and the empty set for any other."""
    return value if isinstance(value, int) else 0


def has(value: Set, v: int) -> int:
    if isinstance(value, int):
        return TRUE if value >> v & 1 else FALSE
    return value.literals[v]


@cache
def small_first(mask: int) -> list[int]:
    """Return its subsets."""
    return [mask_of(members) for members in subsets(members_of(mask))]


class Sets:
    """The operations on sets, as gates of a circuit. Masks alone give a mask or a constant."""

    def __init__(self, circuit: Circuit, size: int) -> None:
        self.circuit, self.variables = circuit, range(size)

    def _each(self, gate: Callable[[Iterable[int]], int], values: Sequence[Set]) -> Members:
        return Members(tuple(gate(has(value, v) for value in values) for v in self.variables))

    def union(self, values: Sequence[Set]) -> Set:
        mask = 0
        for value in values:
            if not isinstance(value, int):
                return self._each(self.circuit.any, values)
            mask |= value
        return mask

    def intersection(self, values: Sequence[Set]) -> Set:
        masks = [value for value in values if isinstance(value, int)]
        return reduce(and_, masks) if len(masks) == len(values) else self._each(self.circuit.all, values)

    def difference(self, values: Sequence[Set]) -> Set:
        gone = self.union(values[1:])
        rest = ~gone if isinstance(gone, int) else Members(tuple(-literal for literal in gone.literals))
        return self.intersection([values[0], rest])

    def size(self, value: Set) -> Number:
        return [TRUE] * value.bit_count() if isinstance(value, int) else self.circuit.count(value.literals)

    def within(self, part: Set, whole: Set) -> int:
        if isinstance(part, int) and isinstance(whole, int):
            return FALSE if part & ~whole else TRUE
        return self.circuit.all(self.circuit.either(-has(part, v), has(whole, v)) for v in self.variables)

    def apart(self, one: Set, other: Set) -> int:
        return self.within(self.intersection([one, other]), 0)

    def _between(self, least: Set, most: Set) -> Iterator[tuple[int, int]]:
        """Yield each mask that may lie between two sets, with the literal for "it does"."""
        sure = surely_in(least)
        for more in small_first(possibly_in(most) & ~sure):
            yield sure | more, self.circuit.both(self.within(least, sure | more), self.within(sure | more, most))

    def cases(self, value: Members) -> list[tuple[Members, int]]:
        """Return each set of constants that it may be, with the literal for "it is"."""
        return [(self._each(self.circuit.any, [mask]), literal) for mask, literal in self._between(value, value)]

    def statement(self, left: Set, right: Set, given: Set, elementary: Callable[[int, int, int], int]) -> int:
        """Return the literal for "each elementary statement that left ⊥ right | given holds is true".

        What is given drops out of both sides. Any other variable on both sides makes it false.
        """
        circuit = self.circuit
        left, right = self.difference([left, given]), self.difference([right, given])
        everything = self.union([left, right, given])
        parts = [self.apart(left, right)]
        for i, j in product(members_of(possibly_in(left)), members_of(possibly_in(right))):
            if i != j:
                asked = circuit.both(has(left, i), has(right, j))
                ends = 1 << i | 1 << j
                for mask, fits in self._between(*(self.difference([part, ends]) for part in (given, everything))):
                    parts.append(circuit.any((-asked, -fits, elementary(i, j, mask))))
        return circuit.all(parts)
