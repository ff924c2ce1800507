"""The orientation problem, and the plain check that every solver's DAG must pass."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from cilogic.core.errors import InternalError
from cilogic.core.graphs import Dag, Edge, children_of, reach
from cilogic.discovery.labels import Label
from cilogic.sources.knowledge import NO_KNOWLEDGE, Knowledge


@dataclass(frozen=True)
class Problem:
    """Find the DAGs with these edges that obey these labels. Every v-configuration has a label, if only `unassigned`."""

    size: int
    edges: Sequence[Edge]
    labels: Sequence[Label]
    knowledge: Knowledge = NO_KNOWLEDGE

    def audit(self, dag: Dag, dropped: Collection[Label] = ()) -> Dag:
        """Return `dag` if it fits, `dropped` aside. This shares no code with the encoding."""
        if list(dag.edges) != sorted(self.edges):
            raise InternalError("a solver's DAG has another skeleton")
        if len(dag.order) < self.size:
            raise InternalError("a solver's graph has a cycle")
        if {label.triple for label in self.labels if not label.holds_in(dag)} != {label.triple for label in dropped}:
            raise InternalError("a solver's DAG breaks other labels than the solver said")
        if breaches(dag, self.knowledge):
            raise InternalError("a solver's DAG breaks the knowledge")
        return dag


def breaches(dag: Dag, knowledge: Knowledge) -> int:
    """Count the rules that a DAG breaks, and its arrows against tiers."""
    children, count = children_of(dag.arrows if knowledge.ancestries else ()), 0
    for required, relation, a, b, _ in knowledge.rules:
        joined = (a, b) in dag.arrows or (relation == "--" and (b, a) in dag.arrows)
        count += required != (b in reach(children, a) if relation == "~>" else joined)
    return count + sum(tiers.forbids(*arrow) for tiers in knowledge.tiers for arrow in dag.arrows)
