"""The plain check that a solver's completion, and the DAG with it, must pass. It shares no code with the encoding."""

from collections.abc import Iterable
from itertools import combinations, permutations

from cilogic.core.errors import InternalError
from cilogic.core.facts import Key
from cilogic.core.graphs import Dag, Edge, v_configurations
from cilogic.discovery.problem import Problem
from cilogic.sources.knowledge import Knowledge


class CompletionAudit:
    """A pair's separating sets are the bits of one integer, so one operation checks a rule on all sets at once.

    Bit L stands for the set with mask L, and a shift by 2ᵏ takes k out of every set.
    """

    def __init__(self, size: int, known: Iterable[Key], knowledge: Knowledge, most: int) -> None:
        self.size, self.knowledge = size, knowledge
        self._known = _separators(dict.fromkeys(permutations(range(size), 2), 0), known)
        self._lacking = [sum(1 << given for given in range(1 << size) if not given >> k & 1) for k in range(size)]
        self._small = sum(1 << given for given in range(1 << size) if given.bit_count() <= most)

    def __call__(self, dag: Dag, chosen: Iterable[Key]) -> Dag:
        """Return `dag` if the known and the `chosen` independencies are a semigraphoid that it fits."""
        sets, lacking = _separators(dict(self._known), chosen), self._lacking
        for (i, j), first in sets.items():
            for k in range(self.size) if first else ():
                premises = first & lacking[k] & sets.get((i, k), 0) >> (1 << j)
                if premises and premises & ~(sets[i, k] & first >> (1 << k)):
                    raise InternalError("a solver's completion is no semigraphoid")
        edges = [pair for pair in combinations(range(self.size), 2) if not sets[pair] & self._small]
        edges = self.knowledge.edited(edges) if self.knowledge.constrains_graph else edges
        for i, k, j in v_configurations(edges):
            without, within = (bits & lacking[k] & self._small for bits in (sets[i, j], sets[i, j] >> (1 << k)))
            if (within and not without) if dag.is_collider((i, k, j)) else without & ~within:
                raise InternalError("a solver's DAG breaks a label of its completion")
        return Problem(self.size, edges, (), self.knowledge).audit(dag)


def _separators(sets: dict[Edge, int], independent: Iterable[Key]) -> dict[Edge, int]:
    for a, b, given in independent:
        sets[a, b] = sets[b, a] = sets[a, b] | 1 << given
    return sets
