"""A graph's own oracle, whose class is the answer at any size."""

from collections.abc import Callable, Sequence

from cilogic.core.clock import Clock
from cilogic.core.extension import extension
from cilogic.core.graphs import Dag, Edge
from cilogic.discovery.family import Family, Member
from cilogic.discovery.members import Members
from cilogic.discovery.orientation import Orientation
from cilogic.discovery.problem import Problem
from cilogic.discovery.solutions import Blame, Solutions


def member_with(dag: Dag, required: Sequence[Edge], clock: Clock) -> Dag | None:
    """Return a DAG that is equivalent to `dag` and has the `required` arrows, if there is one."""
    if dag.arrows.issuperset(required):
        return dag
    pattern = Members(dag.arrows, required, clock).pattern
    return pattern and extension(dag.size, pattern)


class KnownClass(Solutions):
    """The DAGs that are equivalent to `truth` and have its `pinned` arrows. A solver is needed only to explain an arrow."""

    def __init__(
        self, truth: Dag, pinned: Sequence[Edge], problem: Callable[[], Problem], backend: str, clock: Clock
    ) -> None:
        super().__init__(backend, clock)
        self._truth, self._pinned, self._problem = truth, pinned, problem

    def decide(self, repair: bool) -> None:
        self.status, self.dag = "unique", self._truth

    def describe(self) -> None:
        self.pattern = Members(self._truth.arrows, self._pinned, self.clock).pattern

    def family(self) -> Family:
        return Family([], [lambda: iter([Member(self._truth.arrows, self._pinned, [])])], self.clock)

    def forcing(self, arrow: Edge) -> Blame:
        return Orientation(self._problem(), self.backend, self.clock).forcing(arrow)

    def example(self, arrow: Edge, present: bool) -> Dag | None:
        return member_with(self._truth, [*self._pinned, arrow], self.clock) if present else None
