"""Quantifiers over graphs that stand as free variables, and the graph terms that lemmas about them are made of."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from cilogic.core.clock import Clock
from cilogic.core.facts import Key
from cilogic.graphs.marked import Edge
from cilogic.logic.circuit import TRUE, Circuit
from cilogic.logic.graphs import TERMS, DagTerm, Graph
from cilogic.logic.grounder import Env, Grounder
from cilogic.logic.recovery import Algorithm
from cilogic.logic.syntax import Node
from cilogic.solve.solver import Assignment

MOST_NAMED_TERMS = 8
"""Trying the DAGs that earlier lemmas introduced can introduce more, so only so many are tried."""

EdgeRule = Callable[[Grounder, int, int, Sequence[int]], int]
"""Gives the literal of the arrow a → b, from a, b and the variables that come before b."""


@dataclass(eq=False)
class Claim:
    """Some DAGs are a case of `quantifier`."""

    literal: int
    quantifier: Node
    env: Env
    example: int | None = None
    """The case for DAGs of its own, which the claim implies."""
    cases: set[int] = field(default_factory=set)
    """Cases that are known to imply the claim."""
    witness: Sequence[DagTerm] = ()
    """The DAGs of `example`."""
    leads: list[int] = field(default_factory=list)
    """Those of `cases` that were tried unprompted, and whose own claims are settled before any other is sought."""
    outer: "Claim | None" = None
    """The claim whose first lead asked this one."""
    above: "Claim | None" = None
    """The claim of the same quantifier whose witness this one is about, if it is."""

    def __str__(self) -> str:
        outcome = "fails" if self.quantifier.operator == "forall" else "holds"
        return f"an instance of the quantifier at {self.quantifier.place} {outcome}: {' '.join(self.quantifier.text.split())}"


def bound(quantifier: Node, env: Env, terms: Sequence[DagTerm]) -> Env:
    return env | {binder.name: term for binder, term in zip(quantifier.binders, terms, strict=True)}


class ClaimGrounder(Grounder):
    """The part of a world that refinement works on. Each term is made once, so that its circuits are shared."""

    def __init__(self, circuit: Circuit, size: int, facts: Mapping[Key, int], clock: Clock) -> None:
        super().__init__(circuit, size, facts, clock)
        self.claims: dict[int, Claim] = {}
        self.recoveries: dict[int, tuple[Algorithm, DagTerm]] = {}
        """The free variables that stand for "this algorithm recovers this DAG"."""
        self.runs: set[int] = set()
        """The `id` of each run that `recovers` was decided by."""
        self._named: list[DagTerm] = []
        self._spare: dict[tuple[int, str], DagTerm] = {}
        self._terms: dict[object, DagTerm] = {}

    @property
    def is_lazy(self) -> bool:
        """Whether some variable has its meaning only through lemmas, so that the clauses alone allow too much."""
        return bool(self.claims or self.recoveries)

    def completion(self, solution: Assignment) -> dict[Key, bool]:
        return {key: literal in solution for key, literal in self.facts.items()}

    @abstractmethod
    def completed(self, solution: Assignment, quantifier: Node | None = None) -> "ClaimGrounder":
        """Return another world, in which the facts are known to be those of a solution."""

    @abstractmethod
    def example(self, quantifier: Node, env: Env) -> Sequence[Graph] | None:
        """With everything else known, return DAGs that are a case of the quantifier."""

    def is_case(self, quantifier: Node, env: Env, dags: Sequence[Graph]) -> bool:
        return self.case(quantifier, bound(quantifier, env, [self.term(dag) for dag in dags])) == TRUE

    def term(self, dag: Graph) -> DagTerm:
        if dag not in self._terms:
            self._terms[dag] = DagTerm.of(self.circuit, dag)
        return self._terms[dag]

    def unknown_dag(self, name: str, ordered: bool = False, kind: str = "dag") -> DagTerm:
        self._named.append(TERMS[kind].unknown(self.circuit, self.size, name, ordered))
        return self._named[-1]

    def spare_graphs(self, kinds: Sequence[str]) -> list[DagTerm]:
        """Return unknown graphs for one query. Queries share them, and so the circuits built on them."""
        for place, kind in enumerate(kinds):
            if (place, kind) not in self._spare:
                self._spare[place, kind] = TERMS[kind].unknown(self.circuit, self.size, "a graph")
        return [self._spare[key] for key in enumerate(kinds)]

    def along(self, order: Sequence[int], joined: EdgeRule) -> DagTerm:
        """Return the DAG that follows `order`, with the edges that a rule about the facts gives it."""
        key = (joined, *order)
        if key not in self._terms:
            places = combinations(range(self.size), 2)
            arrows = {(order[a], order[b]): joined(self, order[a], order[b], order[:b]) for a, b in places}
            self._terms[key] = DagTerm(
                self.circuit, self.size, {arrow: self.circuit.wired(lit) for arrow, lit in arrows.items()}
            )
        return self._terms[key]

    def without(self, term: DagTerm, gone: frozenset[Edge]) -> DagTerm:
        """Return the DAG that `term` is without some arrows."""
        if gone and (term, gone) not in self._terms:
            arrows = {arrow: literal for arrow, literal in term.arrows.items() if arrow not in gone}
            self._terms[term, gone] = DagTerm(self.circuit, self.size, arrows)
        return self._terms[term, gone] if gone else term

    @property
    def named(self) -> list[DagTerm]:
        return self._named[:MOST_NAMED_TERMS]
