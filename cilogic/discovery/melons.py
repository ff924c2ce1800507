"""Me-LoNS (Teh, Sadeghi and Soo, Algorithm 1): the skeleton, the labels, then the orientation problem.

PC, conservative PC and IC are the same steps with another rule for the labels.
"""

from cilogic.core.clock import Clock
from cilogic.core.graphs import Edge, Triple, v_configurations
from cilogic.discovery.labels import Label, conservative_label, first_set_label, graph_labels, melons_label
from cilogic.discovery.orientation import KnownClass, Orientation
from cilogic.discovery.problem import Problem
from cilogic.discovery.skeleton import Scope, SkeletonSearch
from cilogic.sources.graph import GraphOracle
from cilogic.sources.source import Source

ALGORITHMS = ("melons", "pc", "cpc", "ic")


class Discovery:
    """One run on one source. What is known stays in its attributes if the clock stops it."""

    def __init__(self, source: Source, scope: Scope, backend: str, clock: Clock, algorithm: str = "melons") -> None:
        self.algorithm = algorithm
        self.source, self.scope, self.backend, self.clock = source, scope, backend, clock
        self.search: SkeletonSearch | None = None
        self.problem: Problem | None = None
        self.orientation: Orientation | None = None

    def pose(self) -> Orientation:
        """Put the questions to the source, and return the orientation problem that its answers pose."""
        size = len(self.source.names)
        if isinstance(self.source, GraphOracle):
            truth = self.source.dag
            self.problem = Problem(size, truth.edges, graph_labels(truth))
            self.orientation = KnownClass(self.problem, truth, self.backend, self.clock)
            return self.orientation
        self.search = SkeletonSearch(self.source, self.scope)
        self.search.run(self.clock)
        edges = self.search.edges
        self.problem = Problem(size, edges, self._label(v_configurations(edges), self.search))
        self.orientation = Orientation(self.problem, self.backend, self.clock)
        return self.orientation

    def _label(self, triples: list[Triple], search: SkeletonSearch) -> list[Label]:
        if self.algorithm in ("pc", "ic"):
            separations = search.first_separations([(i, j) for i, _, j in triples], self.clock)
            return [first_set_label((i, k, j), separations.get((i, j))) for i, k, j in triples]
        surveys = self.source.survey(
            triples, self.scope.pools(search.adjacent, self.source), self.scope.most, self.clock
        )
        return list(map(melons_label if self.algorithm == "melons" else conservative_label, triples, surveys))

    @property
    def edges(self) -> list[Edge]:
        return list(self.problem.edges) if self.problem else self.search.edges if self.search else []

    @property
    def labels(self) -> list[Label]:
        return list(self.problem.labels) if self.problem else []

    @property
    def doubtful(self) -> list[Edge]:
        return self.search.doubtful if self.search else []

    def modified_v_stable(self) -> bool | None:
        """Definition 11, which holds vacuously with no DAG. None where the facts at hand do not decide it."""
        if self.orientation is None or self.orientation.status == "unknown" or self.scope.name != "all":
            return None
        if self.algorithm != "melons":
            plain = Discovery(self.source, self.scope, self.backend, self.clock)
            plain.pose().decide(repair=False)
            return plain.modified_v_stable()
        if self.doubtful or not all(label.settled for label in self.labels):
            return None
        return self.orientation.status != "ambiguous"
