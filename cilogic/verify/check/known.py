"""A world in which every fact is known, so that arrays and direct searches can stand in for the grounder and solver.

The searches only propose DAGs. The text in `encodings/` says whether one is a case.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from cilogic.classes.dag_set import ListedClasses
from cilogic.core.clock import Clock
from cilogic.core.facts import Key, mask_of, statement_of
from cilogic.discovery.sparsest.markov import Markov
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag
from cilogic.logic.arrays import Arrays, DagTables, UnsupportedError
from cilogic.logic.circuit import FALSE, TRUE
from cilogic.logic.graphs import DagTerm, Graph
from cilogic.logic.grounder import Env, environment
from cilogic.logic.library import built_in
from cilogic.logic.orders import Order
from cilogic.logic.syntax import Definition, Node
from cilogic.logic.world import World
from cilogic.sources.knowledge import NO_KNOWLEDGE
from cilogic.sources.listed import ListedFacts

UNRIVALLED_IF = dict.fromkeys(("sgs_minimal", "p_minimal", "frugal"), "adjacency_faithful") | {"smr": "faithful"}
"""Each Markov MAG then has all the true one's edges, and under faithfulness one with no more is equivalent to it."""
MOST_MEMBERS = 5000
"""A larger equivalence class is left to the solver."""


class KnownWorld(World):
    def __init__(self, names: Sequence[str], known: Mapping[Key, bool | None], clock: Clock) -> None:
        super().__init__(len(names), known, clock)
        self.names, self.arrays = names, Arrays(len(names), known, clock)

    def call(self, definition: Definition, arguments: tuple[Any, ...] = ()) -> Any:
        if definition.built_in and definition.type == "formula" and (definition, arguments) not in self._calls:
            dags = [
                DagTables(term.known)
                for term in arguments
                if isinstance(term, DagTerm) and isinstance(term.known, Dag | Mag | Order)
            ]
            if len(dags) == len(arguments):
                with suppress(UnsupportedError):
                    (holds,) = self.arrays.value(definition.body, environment(definition, dags))
                    self._calls[definition, arguments] = TRUE if holds else FALSE
        return super().call(definition, arguments)

    def example(self, quantifier: Node, env: Env) -> Sequence[Graph] | None:
        rivals = self._rivals(quantifier, env)
        if rivals is None:
            return super().example(quantifier, env)
        return next(([dag] for dag in self.clock.watched(rivals) if self.is_case(quantifier, env, [dag])), None)

    @cached_property
    def _sparsest(self) -> list[Dag] | None:
        """DAGs of up to two of the sparsest Markov classes, or None where that is left to the solver."""
        listed = {statement_of(key): True for key, literal in self.facts.items() if literal == TRUE}
        markov = Markov(ListedFacts(self.names, listed), self.clock)
        markov.is_semigraphoid = self.call(built_in()["semigraphoid"]) == TRUE
        classes = markov.sparsest(NO_KNOWLEDGE)
        return list(islice(classes(), 2)) if classes else None

    def _rivals(self, quantifier: Node, env: Env) -> Iterable[Dag] | None:
        """For the quantifier of a minimality assumption, return DAGs that include a case if there is any."""
        name = next((name for name, found in built_in().items() if _is_within(quantifier, found.body)), None)
        if name in UNRIVALLED_IF and env["G"].kind == "mag":
            return [] if self.call(built_in()[UNRIVALLED_IF[name]], (env["G"],)) == TRUE else None
        match name:
            case "sgs_minimal":
                # Whatever lies between a Markov subgraph and the graph is Markov too.
                return self._thinned([env["G"].known])
            case "p_minimal":
                # A DAG with more separations has fewer edges. By Chickering (2002), one of them is then a member of
                # the graph's class, less one arrow.
                dag = env["G"].known
                if not any(self.arrays.independent[arrow].any() for arrow in dag.arrows):
                    return []
                own, number = ListedClasses(dag, NO_KNOWLEDGE, self.clock), self.names.index
                members = (Dag(self.size, [(number(a), number(b)) for a, b in one]) for one in own.members(self.names))
                return self._thinned(members) if own.count() <= MOST_MEMBERS else None
            case "frugal" | "smr":
                return self._sparsest
        return None

    def _thinned(self, dags: Iterable[Dag]) -> Iterator[Dag]:
        """Yield each DAG less one arrow, where the separation of that arrow's ends is an independence."""
        for dag in dags:
            for a, b in sorted(dag.arrows):
                if self.arrays.independent[a, b, mask_of(dag.parents[b]) & ~(1 << a)]:
                    yield Dag(self.size, set(dag.arrows) - {(a, b)})


def _is_within(part: Node, node: Node) -> bool:
    """A quantifier whose kinds were settled is a copy, with the same operands."""
    return part.operands is node.operands or any(_is_within(part, operand) for operand in node.operands)
