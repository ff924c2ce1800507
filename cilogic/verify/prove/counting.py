"""All the examples on exactly n variables: counted or listed, labelled or up to renaming."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, permutations

import numpy as np
from numpy.typing import NDArray

from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, InternalError, option
from cilogic.logic.circuit import FALSE
from cilogic.logic.recovery import algorithms_in
from cilogic.logic.refinement import asks_facts
from cilogic.logic.syntax import Definition
from cilogic.solve.counter import raced
from cilogic.solve.solver import Assignment
from cilogic.verify.inference.classes import OVER, ClassName
from cilogic.verify.prove.search import MOST_FOR_RULES, Example, Search, has_graphs

MOST_LISTED = 1000
"""Listing so many examples up to renaming takes seconds, which is little to lose if there are more."""


def counts(definition: Definition, size: int, over: ClassName, unlabelled: bool, clock: Clock) -> Iterator[int]:
    """Yield growing lower bounds on the number of examples, and last the number itself.

    Facts that are tied to graphs are hard for the model counter, so on many variables a short list is tried first.
    """
    listed = 0
    if unlabelled:
        _refuse_algorithms(definition)
    if unlabelled and size > MOST_FOR_RULES and has_graphs(definition) and asks_facts(definition.body):
        search = Search(definition, True, size, over, clock, labelled=True)
        for listed, _ in enumerate(islice(_least_solutions(search), MOST_LISTED), 1):
            yield listed
            clock.tick("counting", listed)
        if listed < MOST_LISTED:
            yield listed
            return
    total = 0
    for total in _means(definition, size, over, unlabelled, clock):
        yield max(listed, total)
    if total < listed:
        raise InternalError("fewer examples were counted than were listed")


def _means(definition: Definition, size: int, over: ClassName, unlabelled: bool, clock: Clock) -> Iterator[int]:
    """By Burnside's lemma, the number up to renaming is the mean number of examples that a renaming leaves as they are."""
    renamings = _cycle_types(size) if unlabelled else {tuple(range(size)): 1}
    total, group = 0, sum(renamings.values())
    for order, alike in renamings.items():
        search, fixed = Search(definition, True, size, over, clock, labelled=True), 0
        circuit, cells = search.world.circuit, _Cells(search)
        for literal, image in zip(cells.literals.tolist(), cells.renamed(order).tolist(), strict=True):
            if literal != image:
                circuit.require(-literal, image)  # Around a cycle, these make all equal.
        for fixed in _labelled_counts(search, cells.variables):
            yield -(-(total + alike * fixed) // group)
        total += alike * fixed
    if total % group:
        raise InternalError("the counts under each renaming have no whole mean")
    yield total // group


def examples(definition: Definition, size: int, over: ClassName, unlabelled: bool, clock: Clock) -> Iterator[Example]:
    """Yield each example once, or if `unlabelled` one of each set that differ only by a renaming."""
    if unlabelled:
        _refuse_algorithms(definition)
    search = Search(definition, True, size, over, clock, labelled=True)
    for found in _least_solutions(search) if unlabelled else _solutions(search, _Cells(search).variables):
        yield search.confirmed(found)


def _refuse_algorithms(definition: Definition) -> None:
    if algorithms_in(definition.body):
        raise InputError(
            f"{option('unlabelled')}: an algorithm may go by the order of the variables, so a renaming can change "
            "whether `recovers` holds. Leave the option out."
        )


def _least_solutions(search: Search) -> Iterator[Assignment]:
    """Yield the solutions that no renaming makes lexicographically smaller."""
    cells = _Cells(search)
    for found in _solutions(search, cells.variables):
        if clause := cells.against_smaller(found):
            search.world.circuit.require(*clause)
        else:
            yield found


def _solutions(search: Search, variables: Sequence[int]) -> Iterator[Assignment]:
    world = search.world
    while (found := world.satisfy(search.goal)) is not None:
        if search.in_class(found):
            yield found
            world.circuit.cnf.add([-literal for literal in found.on(variables)] or [FALSE])


def _labelled_counts(search: Search, variables: Sequence[int]) -> Iterator[int]:
    """Yield the number so far. The model counter must see every clause, so it cannot help where lemmas come lazily.

    A statement that nothing constrains doubles the count, and is not listed.
    """
    world, circuit = search.world, search.world.circuit
    circuit.require(search.goal)
    free = {v for v in world.unknown.values() if not world.is_lazy and not circuit.is_wired(v)}
    bound = [v for v in variables if v not in free]

    def listed() -> Iterator[int]:
        for total, _ in enumerate(_solutions(search, bound), 1):
            yield total
            world.clock.tick("counting", total << len(free))

    lazy = world.is_lazy or world.size > max(MOST_FOR_RULES, OVER[search.over].exact_up_to)
    for total in listed() if lazy else raced(listed(), circuit.cnf.clauses, bound, world.clock):
        yield total << len(free)


def _cycle_types(size: int) -> dict[tuple[int, ...], int]:
    """Return one renaming for each list of cycle lengths, with the number that have it. The identity comes first.

    >>> _cycle_types(3)
    {(0, 1, 2): 1, (0, 2, 1): 3, (1, 2, 0): 2}
    """

    def cycle_length(order: Sequence[int], v: int) -> int:
        length, at = 1, order[v]
        while at != v:
            length, at = length + 1, order[at]
        return length

    first: dict[tuple[int, ...], tuple[int, ...]] = {}
    orders = permutations(range(size))
    return dict(Counter(first.setdefault(tuple(sorted(cycle_length(o, v) for v in o)), o) for o in orders))


class _Cells:
    """The literals that make up an example, each at a pair of variables and a layer: a given set, or a kind of edge."""

    def __init__(self, search: Search) -> None:
        size, self._clock = search.world.size, search.world.clock
        cells: dict[tuple[int, int, int], int] = {}
        layers = [edges for term in search.terms for edges in term.layers]
        for layer, edges in enumerate(layers, 1 << size):
            cells |= {(a, b, layer): literal for (a, b), literal in edges.items()}
        # Graphs are compared first, so that one short clause rules out a numbering of them whatever the facts are.
        cells |= search.world.unknown
        self.variables = list(dict.fromkeys(cells.values()))
        self.literals = np.array(list(cells.values()), dtype=np.intp)
        self._a, self._b, self._layer = np.array(list(cells), dtype=np.intp).reshape(-1, 3).T
        self._at = np.zeros((size, size, (1 << size) + len(layers)), dtype=np.intp)
        # A statement reads both ways. An arrow has a cell each way, so the second line puts its own literal back.
        self._at[self._b, self._a, self._layer] = self.literals
        self._at[self._a, self._b, self._layer] = self.literals
        self._members = np.arange(1 << size)[:, None] >> np.arange(size) & 1

    def renamed(self, order: Sequence[int]) -> NDArray[np.intp]:
        """Return what each of `literals` becomes when each variable v is replaced by `order[v]`."""
        new, layers = np.array(order), np.arange(self._at.shape[2])
        layers[: len(self._members)] = self._members @ (1 << new)
        return np.asarray(self._at[new[self._a], new[self._b], layers[self._layer]])

    def against_smaller(self, found: Assignment) -> list[int]:
        """If a renaming makes the solution smaller, return a clause against all that it makes smaller in the same way."""
        holds = np.array([0, *found.literals[: max(self.variables, default=0)]]) > 0
        own = holds[self.literals]
        for order in self._clock.watched(permutations(range(len(self._at)))):
            images = self.renamed(order)
            differing = np.flatnonzero(own != holds[images])
            if differing.size and own[differing[0]]:
                first = differing[0]
                no_larger_before = np.where(own, -self.literals, images)[:first][(self.literals != images)[:first]]
                return [*no_larger_before.tolist(), -int(self.literals[first]), int(images[first])]
        return []
