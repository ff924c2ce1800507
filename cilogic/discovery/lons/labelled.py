"""What the orientation takes and gives, and the plain check that every solver's DAG must pass."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cilogic.classes.dag_set import DagSet
from cilogic.core.errors import InternalError
from cilogic.discovery.lons.labels import Label
from cilogic.discovery.solution import Reasons, Repair, Solution, Status
from cilogic.graphs.marked import Dag, Edge, Triple
from cilogic.sources.knowledge import NO_KNOWLEDGE, Knowledge, breaches


@dataclass(frozen=True)
class LabelledSkeleton:
    """The DAGs to find have these edges and obey these labels. Each v-configuration has one, if only `unassigned`."""

    size: int
    edges: Sequence[Edge]
    labels: Sequence[Label]
    knowledge: Knowledge = NO_KNOWLEDGE

    @staticmethod
    def of(solution: Solution) -> "LabelledSkeleton":
        problem = solution.problem
        return LabelledSkeleton(problem.size, solution.edges, solution.evidence.labels, problem.knowledge)

    @property
    def unassigned(self) -> list[Triple]:
        return [label.triple for label in self.labels if label.kind == "unassigned"]

    def audit(self, dag: Dag, dropped: Collection[Label] = ()) -> Dag:
        """Return `dag` if it fits, `dropped` aside. This shares no code with the encoding."""
        if list(dag.edges) != sorted(self.edges):
            raise InternalError("a solver's DAG has another skeleton")
        if {label.triple for label in self.labels if not label.holds_in(dag)} != {label.triple for label in dropped}:
            raise InternalError("a solver's DAG breaks other labels than the solver said")
        if breaches(dag, self.knowledge):
            raise InternalError("a solver's DAG breaks the knowledge")
        return dag


class Orientation(NamedTuple):
    """Whether any DAG fits, and which. The fields are those of a `Solution` and its evidence."""

    status: Status
    conflict: Reasons | None = None
    repair: Repair | None = None
    member: Dag | None = None
    rival: Dag | None = None
    graphs: "ExplainedDags | None" = None

    def added_to(self, solution: Solution) -> Solution:
        evidence = solution.evidence._replace(conflict=self.conflict, repair=self.repair)
        return replace(
            solution, evidence=evidence, status=self.status, graphs=self.graphs, member=self.member, rival=self.rival
        )


class ExplainedDags(DagSet):
    """DAGs that fit some labels, and so can say what forces an arrow."""

    def uncertain(self) -> Sequence[Edge] | None:
        """Return the edges that only some have, or None where all must have one skeleton."""
        return None

    def by_name(self, orientation: Orientation) -> Orientation:
        """Return the orientation with the DAG, rival and repair that the names choose, and not the solver."""
        return orientation

    @abstractmethod
    def forcing(self, arrow: Edge, dropped: Sequence[Label]) -> Reasons:
        """Return what forces one of the common arrows, the `dropped` labels aside."""

    @abstractmethod
    def example(self, arrow: Edge, present: bool) -> Dag | None:
        """Return one that has the arrow, or that has no edge there."""
