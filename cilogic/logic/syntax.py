"""The tree of a `.cil` text."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, NoReturn

from cilogic.core.errors import InputError

Type = Literal["formula", "variable", "set", "dag", "ug", "mag", "graph", "order", "number"]
KINDS = ("dag", "ug", "mag", "order")
"""What a solver can search for. An order is held as a complete graph, and is searched for as one."""
GRAPHS = (*KINDS, "graph")
"""A definition's parameter takes any kind but an order if it is a `graph`, and a DAG too if it is a `mag`."""
CONNECTIVES = ("not", "and", "or", "implies", "iff")


class Place(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def fail(self, message: str) -> NoReturn:
        raise InputError(f"{self}: {message}")


class Binder(NamedTuple):
    """A name that a quantifier or a definition introduces. A capital makes it a set, unless it is marked as a graph."""

    name: str
    type: Type
    place: Place
    like: str = ""
    """The graph whose kind it takes, as in `H: like G`."""


@dataclass(eq=False)
class Node:
    """An operator and its operands.

    `name` and `call` keep their word in `word`. A quantifier's operands are its excluded set, its guard and its body,
    and so are those of a `rule`, which is a set such as `{k: arrow(G, k, i)}`.
    The type checker resolves each `call` to a `target` or to a primitive, and wraps a variable used as a set in
    `singleton`.
    """

    operator: str
    place: Place
    operands: list["Node"] = field(default_factory=list)
    word: str = ""
    binders: tuple[Binder, ...] = ()
    target: "Definition | None" = None
    text: str = ""
    """Its own source, on one line."""
    depth: int = 1
    compiled: Callable[..., Any] | None = None
    """The grounder's closure for it."""

    def names(self) -> set[str]:
        """Return every word in it, and so each name that it uses."""
        return {self.word, *(binder.like for binder in self.binders)}.union(*(part.names() for part in self.operands))

    def computed_sets(self) -> list["Node"]:
        """Return the largest parts of its operands that are rules, or calls which give a set."""
        found = []
        for part in self.operands:
            if part.is_computed_set:
                found.append(part)
            elif part.operator in ("+", "-", "&") and part.word != "number":
                found += part.computed_sets()
        return found

    @property
    def is_computed_set(self) -> bool:
        return self.operator == "rule" or (self.target is not None and self.target.type == "set")


@dataclass(eq=False)
class Definition:
    name: str
    parameters: tuple[Binder, ...]
    body: Node
    place: Place
    is_theorem: bool = False
    cautions: tuple[str, ...] = ()
    """Where its text can be read in two ways, and which is taken."""
    built_in: bool = False
    type: Type | None = None
    """Set by the type checker."""
