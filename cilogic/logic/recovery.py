"""An algorithm's own code as a notion of the language: `recovers(G)`, decided by running it.

Deterministic code does the same on all facts that agree with those it read, so one run speaks for all of them.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, option
from cilogic.core.facts import Key
from cilogic.graphs.marked import Dag, MarkedGraph, adjacency, v_configurations
from cilogic.logic.graphs import DagTerm
from cilogic.logic.syntax import Binder, Definition, Node, Place

ALWAYS_REPLAYED = 20
"""The first runs of each size are all made twice, so that code which differs is refused at once."""
REPLAY_EVERY = 10
"""After those, replays add a tenth to the time."""

Independent = Callable[[Key], bool]


class Run(NamedTuple):
    """What the code did on one set of facts."""

    read: tuple[tuple[Key, bool], ...]
    """Each fact that it asked for, in the order of first asking."""
    returned: MarkedGraph | None = None
    error: str | None = None
    """Why it returned no graph."""

    def member(self, size: int) -> Dag | None:
        """Return a DAG of the class that it named, or None if it returned neither a DAG nor a class's CPDAG."""
        return None if self.returned is None else _member(size, self.returned)


Code = Callable[[int, Independent, Clock], Run]
"""Runs an algorithm once, on so many variables."""


@dataclass(slots=True)
class _Question:
    """A fork in the tree of the runs so far: the fact that is read next, and what follows each answer."""

    key: Key
    after: "list[_Question | Run | None]" = field(default_factory=lambda: [None, None])


class Algorithm:
    """Code with the runs made of it, so that none is made again but as a check that it is deterministic."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.made, self.seconds = 0, 0.0
        """The number of runs, replays included, and the time that they took."""
        self._trees: dict[int, list[_Question | Run | None]] = {}
        self._distinct: dict[int, int] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process makes its own runs."""
        return Algorithm, (self.code,)

    @cached_property
    def definition(self) -> Definition:
        """`recovers(G)` for this algorithm. A formula may know it by any name."""
        place = Place("the algorithm", 1, 1)
        graph = Node("name", place, word="G")
        body = Recovers("recovers", place, [graph], "recovers", text="recovers(G)", algorithm=self)
        return Definition("recovers", (Binder("G", "dag", place),), body, place, built_in=True, type="formula")

    def run(self, size: int, independent: Independent, clock: Clock) -> Run:
        """Return the run on these facts, which is an earlier one if they agree with all that it read."""
        slots, slot, path = self._trees.setdefault(size, [None]), 0, []
        while isinstance(known := slots[slot], _Question):
            slots, slot = known.after, independent(known.key)
            path.append((known.key, bool(slot)))
        if known is not None:
            return known
        run = self._made(size, independent, clock)
        if list(run.read[: len(path)]) != path:
            raise _not_deterministic("after the same answers, two runs asked different questions")
        self._distinct[size] = distinct = self._distinct.get(size, 0) + 1
        if distinct <= ALWAYS_REPLAYED or distinct % REPLAY_EVERY == 0:
            self.replay(run, size, independent, clock)
        for key, answer in run.read[len(path) :]:
            slots[slot] = question = _Question(key)
            slots, slot = question.after, answer
        slots[slot] = run
        return run

    def replay(self, run: Run, size: int, independent: Independent, clock: Clock) -> None:
        """Refuse the code unless it does the same again."""
        again = self._made(size, independent, clock)
        if again.read != run.read:
            raise _not_deterministic("two runs on the same facts asked different questions")
        if _marks(again.returned) != _marks(run.returned):
            raise _not_deterministic("two runs on the same facts ended differently")

    def _made(self, size: int, independent: Independent, clock: Clock) -> Run:
        start = time.perf_counter()
        run = self.code(size, independent, clock)
        self.made, self.seconds = self.made + 1, self.seconds + time.perf_counter() - start
        return run


@dataclass(eq=False)
class Recovers(Node):
    """The primitive, bound to the algorithm that it speaks of."""

    algorithm: Algorithm = field(kw_only=True)


@cache
def algorithms_in(node: Node) -> tuple[Algorithm, ...]:
    """Return the algorithms that a formula speaks of. Code can tell variables apart, as no other formula can."""
    if isinstance(node, Recovers):
        return (node.algorithm,)
    below = [*node.operands, *([node.target.body] if node.target else [])]
    return tuple(dict.fromkeys(algorithm for part in below for algorithm in algorithms_in(part)))


def class_literals(graph: DagTerm) -> list[int]:
    """Return all the literals that `in_class_of` may name."""
    pairs = list(combinations(range(graph.size), 2))
    colliders = [graph.head_to_head(a, k, b) for a, b in pairs for k in range(graph.size) if k not in (a, b)]
    return [graph.adjacent(*pair) for pair in pairs] + colliders


def in_class_of(graph: DagTerm, member: Dag) -> list[int]:
    """Return literals that all hold exactly if the graph has the member's skeleton and colliders."""
    edges = set(member.edges)
    literals = [graph.adjacent(*pair) * (1 if pair in edges else -1) for pair in combinations(range(graph.size), 2)]
    triples = v_configurations(member.edges)
    return literals + [graph.head_to_head(*triple) * (1 if member.is_collider(triple) else -1) for triple in triples]


@lru_cache(maxsize=1 << 14)
def _member(size: int, graph: MarkedGraph) -> Dag | None:
    """Take away sinks whose undirected edges can all point at them (Dor and Tarsi, 1992), and check what comes out."""
    if graph.circles or graph.two_headed:
        return None
    near, arrows, left = adjacency(graph.edges), list[tuple[int, int]](), set(range(size))

    def is_sink(v: int) -> bool:
        loose = [u for u in near[v] if (u, v) not in graph.heads]
        return all((v, u) not in graph.heads and near[v] - {u} <= near[u] for u in loose)

    while left:
        sink = next(filter(is_sink, left), None)
        if sink is None:
            return None
        left.remove(sink)
        for parent in near.pop(sink):
            near[parent].discard(sink)
            arrows.append((parent, sink))
    dag = Dag(size, arrows)
    return dag if graph.heads in (dag.heads, dag.cpdag().heads) else None


def _marks(graph: MarkedGraph | None) -> tuple[Any, ...] | None:
    return graph and (graph.edges, graph.heads, graph.circles)


def _not_deterministic(how: str) -> InputError:
    return InputError(
        f"{option('algorithm')}: the code is not deterministic: {how}. Nothing can be proved of it. "
        "Fix its random seed inside the function, and keep no state between calls."
    )
