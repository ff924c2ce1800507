"""A graph whose edges are literals, and the graph notions that have a faster circuit than their text.

Tests hold each of these to its definition in `encodings/graphs.cil`.
"""

from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import combinations, permutations

from cilogic.core.facts import mask_of, members_of
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag, Edge, Ug
from cilogic.graphs.walks import OPEN, reach
from cilogic.logic.circuit import FALSE, TRUE, Circuit, Number
from cilogic.logic.orders import Order
from cilogic.solve.cnf import Cnf
from cilogic.solve.solver import Assignment

Graph = Dag | Ug | Mag | Order


def total_order(cnf: Cnf, size: int, name: str) -> dict[Edge, int]:
    """Return a variable for "a comes before b", for each a < b. A tournament without a 3-cycle is a total order."""
    before = cnf.group(combinations(range(size), 2), lambda pair: f"{name}: X{pair[0] + 1} before X{pair[1] + 1}")
    for a, b, c in combinations(range(size), 3):
        cnf.add([-before[a, b], -before[b, c], before[a, c]], [before[a, b], before[b, c], -before[a, c]])
    return before


class DagTerm:
    """A known DAG has constant literals, and every circuit below folds to a constant."""

    kind = "dag"

    def __init__(self, circuit: Circuit, size: int, arrows: Mapping[Edge, int], known: Graph | None = None) -> None:
        self.circuit, self.size, self.arrows, self.known = circuit, size, arrows, known
        self._path, self._trek, self._linked = cache(self._find_path), cache(self._find_trek), cache(self._find_link)

    @staticmethod
    def of(circuit: Circuit, graph: Graph) -> "DagTerm":
        if isinstance(graph, Order):
            return OrderTerm(circuit, graph.size, dict.fromkeys(graph.directed, TRUE), graph)
        if isinstance(graph, Ug):
            return UgTerm(circuit, graph.size, _both_ways(dict.fromkeys(graph.edges, TRUE)), graph)
        if isinstance(graph, Mag):
            both = _both_ways(dict.fromkeys(graph.two_headed, TRUE))
            return MagTerm(circuit, graph.size, dict.fromkeys(graph.directed, TRUE), both, graph)
        return DagTerm(circuit, graph.size, dict.fromkeys(graph.arrows, TRUE), graph)

    @staticmethod
    def unknown(circuit: Circuit, size: int, name: str, ordered: bool = False) -> "DagTerm":
        """Return any DAG, or with `ordered` any whose arrows run from lower numbers to higher."""
        cnf, nodes = circuit.cnf, range(size)
        pairs = combinations(nodes, 2) if ordered else permutations(nodes, 2)
        arrows = cnf.group(pairs, lambda edge: f"{name}: X{edge[0] + 1} -> X{edge[1] + 1}")
        if not ordered:
            for (a, b), earlier in total_order(cnf, size, name).items():
                cnf.add([-arrows[a, b], earlier], [-arrows[b, a], -earlier])
        return DagTerm(circuit, size, arrows)

    def value(self, solution: Assignment) -> Graph:
        return Dag(self.size, (arrow for arrow, literal in self.arrows.items() if literal in solution))

    @property
    def layers(self) -> list[Mapping[Edge, int]]:
        """The literals of each kind of edge."""
        return [self.arrows]

    def arrow(self, a: int, b: int) -> int:
        return self.arrows.get((a, b), FALSE)

    def edge(self, a: int, b: int) -> int:
        return FALSE

    def bidirected(self, a: int, b: int) -> int:
        return FALSE

    def adjacent(self, a: int, b: int) -> int:
        return self.circuit.any((self.arrow(a, b), self.arrow(b, a), self.bidirected(a, b)))

    def head_to_head(self, a: int, middle: int, b: int) -> int:
        return self.circuit.both(self.arrow(a, middle), self.arrow(b, middle))

    def edges(self) -> Number:
        return self.circuit.count(self.adjacent(a, b) for a, b in combinations(range(self.size), 2))

    def ancestor(self, a: int, b: int) -> int:
        return FALSE if a == b else self._path(a, b, (1 << self.size) - 1 & ~(1 << a | 1 << b))

    def separated(self, a: int, b: int, given: int) -> int:
        """An open walk is a chain of treks that avoid the given set and meet head to head inside it."""
        if self.known is not None:
            return FALSE if _connected(self.known, a, given) >> b & 1 else TRUE
        return -self._linked(min(a, b), max(a, b), given, given)

    def _find_path(self, a: int, b: int, through: int) -> int:
        """A directed path from a to b, by Warshall's recursion on the set that it may pass through."""
        if not through:
            return self.arrows.get((a, b), FALSE)
        v = through.bit_length() - 1
        rest = through ^ 1 << v
        return self.circuit.either(
            self._path(a, b, rest), self.circuit.both(self._path(a, v, rest), self._path(v, b, rest))
        )

    def _down(self, top: int, end: int, given: int) -> int:
        """A directed path, perhaps of no arrows, that meets the given set at most at its end."""
        free = (1 << self.size) - 1 & ~given
        if top == end:
            return TRUE
        return self._path(top, end, free & ~(1 << top | 1 << end)) if free >> top & 1 else FALSE

    def _find_trek(self, a: int, b: int, given: int) -> int:
        tops = members_of((1 << self.size) - 1 & ~given)
        return self.circuit.any(self.circuit.both(self._down(top, a, given), self._down(top, b, given)) for top in tops)

    def _find_link(self, a: int, b: int, given: int, through: int) -> int:
        if not through:
            return self._trek(a, b, given)
        v = through.bit_length() - 1
        rest = through ^ 1 << v
        halves = (self._linked(min(end, v), max(end, v), given, rest) for end in (a, b))
        return self.circuit.either(self._linked(a, b, given, rest), self.circuit.all(halves))


@lru_cache(maxsize=1 << 18)
def _connected(dag: Graph, a: int, given: int) -> int:
    """The same few DAGs come up in world after world."""
    return mask_of(reach(dag, a, OPEN, members_of(given)))


class UgTerm(DagTerm):
    """An undirected graph. Paths may take an edge either way, so `arrows` holds it both ways under one literal."""

    kind = "ug"

    @staticmethod
    def unknown(circuit: Circuit, size: int, name: str, ordered: bool = False) -> "DagTerm":
        edges = circuit.cnf.group(
            combinations(range(size), 2), lambda edge: f"{name}: X{edge[0] + 1} -- X{edge[1] + 1}"
        )
        return UgTerm(circuit, size, _both_ways(edges))

    def value(self, solution: Assignment) -> Graph:
        return Ug(self.size, (edge for edge, literal in self.arrows.items() if literal in solution))

    def arrow(self, a: int, b: int) -> int:
        return FALSE

    def edge(self, a: int, b: int) -> int:
        return self.arrows.get((a, b), FALSE)

    adjacent = edge

    def separated(self, a: int, b: int, given: int) -> int:
        return -self._path(min(a, b), max(a, b), (1 << self.size) - 1 & ~(given | 1 << a | 1 << b))

    def ancestor(self, a: int, b: int) -> int:
        return FALSE


class MagTerm(DagTerm):
    """A maximal ancestral graph. `both` holds each two-headed edge both ways under one literal."""

    kind = "mag"

    def __init__(
        self,
        circuit: Circuit,
        size: int,
        arrows: Mapping[Edge, int],
        both: Mapping[Edge, int],
        known: Mag | None = None,
    ) -> None:
        super().__init__(circuit, size, arrows, known)
        self.both, self._across = both, cache(self._find_across)

    @staticmethod
    def unknown(circuit: Circuit, size: int, name: str, ordered: bool = False) -> "MagTerm":
        pairs = list(combinations(range(size), 2))
        both = circuit.cnf.group(pairs, lambda edge: f"{name}: X{edge[0] + 1} <-> X{edge[1] + 1}")
        term = MagTerm(circuit, size, DagTerm.unknown(circuit, size, name, ordered).arrows, _both_ways(both))
        for a, b in pairs:
            circuit.require(-both[a, b], -circuit.either(term.ancestor(a, b), term.ancestor(b, a)))
            circuit.require(term.adjacent(a, b), -term._induced(a, b))
        return term

    def value(self, solution: Assignment) -> Mag:
        arrows, both = ([edge for edge, lit in part.items() if lit in solution] for part in (self.arrows, self.both))
        return Mag(self.size, arrows, both)

    @property
    def layers(self) -> list[Mapping[Edge, int]]:
        return [self.arrows, self.both]

    def bidirected(self, a: int, b: int) -> int:
        return self.both.get((a, b), FALSE)

    def head_to_head(self, a: int, middle: int, b: int) -> int:
        return self.circuit.all(self.circuit.either(self.arrow(v, middle), self.bidirected(v, middle)) for v in (a, b))

    def _induced(self, a: int, b: int) -> int:
        """Two-headed edges lead from a to b through their ancestors. No other path keeps a missing edge inseparable."""
        circuit, reached = self.circuit, {a: TRUE}
        above = {
            v: circuit.either(self.ancestor(v, a), self.ancestor(v, b)) for v in range(self.size) if v not in (a, b)
        }

        def step(v: int) -> int:
            return circuit.any(circuit.both(literal, self.bidirected(u, v)) for u, literal in reached.items())

        for _ in above:
            reached = {a: TRUE} | {v: circuit.both(literal, step(v)) for v, literal in above.items()}
        return step(b)

    def _find_across(self, top: int, end: int, given: int) -> int:
        sides = (self.circuit.both(self.bidirected(top, v), self._down(v, end, given)) for v in range(self.size))
        return self.circuit.any(sides)

    def _find_trek(self, a: int, b: int, given: int) -> int:
        """A trek may also have a two-headed edge at its top."""
        over = (self.circuit.both(self._down(top, a, given), self._across(top, b, given)) for top in range(self.size))
        return self.circuit.any([super()._find_trek(a, b, given), *over])


class OrderTerm(DagTerm):
    """An order, whose arrows say which of two variables is the earlier."""

    kind = "order"

    @staticmethod
    def unknown(circuit: Circuit, size: int, name: str, ordered: bool = False) -> "DagTerm":
        if ordered:
            return DagTerm.of(circuit, Order(range(size)))
        cnf = circuit.cnf
        arrows = total_order(cnf, size, name)
        # A count renames the variables of a solver, so each way has one of its own.
        back = cnf.group([(b, a) for a, b in arrows], lambda pair: f"{name}: X{pair[0] + 1} before X{pair[1] + 1}")
        for (a, b), earlier in arrows.items():
            cnf.add([earlier, back[b, a]], [-earlier, -back[b, a]])
        return OrderTerm(circuit, size, arrows | back)

    def value(self, solution: Assignment) -> Graph:
        earlier = Counter(b for (_, b), literal in self.arrows.items() if literal in solution)
        return Order(sorted(range(self.size), key=earlier.__getitem__))


def _both_ways(edges: Mapping[Edge, int]) -> dict[Edge, int]:
    return {arrow: literal for (a, b), literal in edges.items() for arrow in ((a, b), (b, a))}


TERMS: Mapping[str, type[DagTerm]] = {"dag": DagTerm, "ug": UgTerm, "mag": MagTerm, "order": OrderTerm}
SHORTCUTS = frozenset({"adjacent", "head_to_head", "ancestor", "separated", "edges"})
"""The built-in definitions that are answered by the method of that name of their first argument."""
