"""Clauses over variables that come in named groups, so that a wrong index fails and every literal reads back."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

Key = TypeVar("Key", bound=Hashable)
Clause = Sequence[int]


class Cnf:
    """A growing list of clauses. A literal is a variable's number, negated for "not".

    >>> cnf = Cnf()
    >>> arrow = cnf.group([("A", "B")], lambda edge: " -> ".join(edge))
    >>> cnf.describe(-arrow["A", "B"])
    'not A -> B'
    """

    def __init__(self) -> None:
        self.size = 0
        self.clauses: list[Clause] = []
        self._groups: list[tuple[int, Sequence[Any], Callable[[Any], str]]] = []

    def group(self, keys: Iterable[Key], label: Callable[[Key], str]) -> dict[Key, int]:
        """Return a new variable for each key."""
        domain, first = list(keys), self.size + 1
        self._groups.append((first, domain, label))
        self.size += len(domain)
        return dict(zip(domain, range(first, self.size + 1), strict=True))

    def fresh(self) -> int:
        """Return a new variable that means nothing outside the encoding."""
        self.size += 1
        return self.size

    def add(self, *clauses: Clause) -> None:
        self.clauses += clauses

    def meanings(self) -> dict[int, str]:
        """Return what each variable of a group stands for."""
        return {v: label(key) for first, domain, label in self._groups for v, key in enumerate(domain, first)}

    def describe(self, literal: int) -> str:
        return ("not " if literal < 0 else "") + self.meanings().get(abs(literal), f"auxiliary {abs(literal)}")
