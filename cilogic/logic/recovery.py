"""An algorithm's own code as a notion of the language: `recovers(G)`, decided by running it.

Deterministic code does the same on all facts that agree with those it read, so one run speaks for all of them.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import combinations
from typing import Protocol

from cilogic.core.clock import Clock
from cilogic.core.facts import Key
from cilogic.graphs.marked import Dag, v_configurations
from cilogic.logic.graphs import DagTerm
from cilogic.logic.syntax import Binder, Definition, Node, Place


class Outcome(Protocol):
    """All that the logic needs of a run."""

    @property
    def asked(self) -> Mapping[Key, bool]:
        """The facts that it read."""

    @property
    def member(self) -> Dag | None:
        """A DAG of the class that it returned, or None if it returned no class."""


class Algorithm(ABC):
    @abstractmethod
    def run(self, size: int, facts: Mapping[Key, bool], clock: Clock) -> Outcome:
        """Return what the code does on these facts: the same object for all that agree on those it reads."""

    @cached_property
    def definition(self) -> Definition:
        """`recovers(G)` for this algorithm. A formula may know it by any name."""
        place = Place("the algorithm", 1, 1)
        graph = Node("name", place, word="G")
        body = Recovers("recovers", place, [graph], "recovers", text="recovers(G)", algorithm=self)
        return Definition("recovers", (Binder("G", "dag", place),), body, place, built_in=True, type="formula")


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
