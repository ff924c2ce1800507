"""A class that is known by one of its DAGs, under the knowledge. It needs no solver, at any size."""

from collections.abc import Sequence

from cilogic.classes.dag_set import ListedClasses, as_member, member_obeying  # noqa: F401
from cilogic.core.clock import Clock
from cilogic.discovery.lons.encoding import Encoding
from cilogic.discovery.lons.labelled import ExplainedDags, LabelledSkeleton
from cilogic.discovery.lons.labels import Label, graph_labels
from cilogic.discovery.problem import Problem
from cilogic.discovery.solution import Reasons
from cilogic.graphs.marked import Dag, Edge


class KnownClass(ListedClasses, ExplainedDags):
    """The DAGs that are equivalent to `given` and obey the knowledge, as `member` does."""

    def __init__(self, given: Dag, member: Dag, problem: Problem, clock: Clock) -> None:
        super().__init__(member, problem.knowledge, clock)
        self._given, self._solver = given, problem.solver

    def forcing(self, arrow: Edge, dropped: Sequence[Label]) -> Reasons:
        labelled = LabelledSkeleton(self._given.size, self._given.edges, graph_labels(self._given), self.knowledge)
        return Encoding(labelled, self._solver, self.clock).forcing(arrow, dropped)

    def example(self, arrow: Edge, present: bool) -> Dag | None:
        return member_obeying(self.member, self.knowledge, self.clock, arrow) if present else None
