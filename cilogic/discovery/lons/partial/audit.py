"""The plain check that a solver's completion, and the DAG with it, must pass. It shares no code with the encoding."""

from collections.abc import Iterable
from itertools import combinations, permutations

from cilogic.core.errors import InternalError
from cilogic.core.facts import Key
from cilogic.discovery.lons.labelled import LabelledSkeleton
from cilogic.graphs.marked import Dag, v_configurations
from cilogic.sources.knowledge import Knowledge


class CompletionAudit:
    """All of a variable's independencies are the bits of one integer, so one operation checks many cases of a rule.

    In the integer of j, bit i·2ⁿ + L stands for ij|L, with the set L as a mask. A shift by 2ᵏ takes k out of every set.
    """

    def __init__(self, size: int, known: Iterable[Key], knowledge: Knowledge, most: int) -> None:
        self.size, self.knowledge = size, knowledge
        self._known = self._with([0] * size, known)
        for_each_i = sum(1 << (i << size) for i in range(size))
        sets = range(1 << size)
        self._lacking = [for_each_i * sum(1 << given for given in sets if not given >> k & 1) for k in range(size)]
        self._small = sum(1 << given for given in sets if given.bit_count() <= most)

    def __call__(self, dag: Dag, chosen: Iterable[Key]) -> Dag:
        """Return `dag` if the known and the `chosen` independencies are a semigraphoid that it fits."""
        size, facts, lacking = self.size, self._with(self._known.copy(), chosen), self._lacking
        for j, k in permutations(range(size), 2):
            premises = facts[j] & lacking[k] & facts[k] >> (1 << j)
            if premises & facts[k] & facts[j] >> (1 << k) != premises:
                raise InternalError("a solver's completion is no semigraphoid")
        edges = [(i, j) for i, j in combinations(range(size), 2) if not facts[j] >> (i << size) & self._small]
        edges = self.knowledge.edited(edges) if self.knowledge.constrains_graph else edges
        for i, k, j in v_configurations(edges):
            sets, tried = facts[j] >> (i << size), lacking[k] & self._small
            without, within = sets & tried, sets >> (1 << k) & tried
            if (within and not without) if dag.is_collider((i, k, j)) else without & ~within:
                raise InternalError("a solver's DAG breaks a label of its completion")
        return LabelledSkeleton(size, edges, (), self.knowledge).audit(dag)

    def _with(self, facts: list[int], independent: Iterable[Key]) -> list[int]:
        for a, b, given in independent:
            facts[a] |= 1 << (b << self.size | given)
            facts[b] |= 1 << (a << self.size | given)
        return facts
