"""Me-LoNS (Teh, Sadeghi and Soo, Algorithm 1): the skeleton, the labels, then the orientation problem.

PC, conservative PC and IC are the same steps with another rule for the labels.
"""

from collections.abc import Sequence
from itertools import combinations, islice

from cilogic.core.clock import Clock
from cilogic.core.errors import InputError
from cilogic.core.facts import Fact, Statement
from cilogic.core.graphs import Edge, Triple, undirected, v_configurations
from cilogic.discovery.completions import Completions
from cilogic.discovery.known_class import KnownClass, member_with
from cilogic.discovery.labels import (
    Label,
    conservative_label,
    first_set_label,
    graph_labels,
    graph_separation,
    melons_label,
)
from cilogic.discovery.orientation import Orientation
from cilogic.discovery.possible import PossibleDags
from cilogic.discovery.problem import Problem
from cilogic.discovery.skeleton import ALL_BY_DEFAULT, Scope, SkeletonSearch
from cilogic.discovery.solutions import Solutions
from cilogic.sources import partial
from cilogic.sources.graph import GraphOracle, NoExtension
from cilogic.sources.knowledge import NO_KNOWLEDGE, Knowledge
from cilogic.sources.source import Source, matrix_of, nearest_to_independence

ALGORITHMS = ("melons", "pc", "cpc", "ic")
MOST_SETS_SHOWN = 10_000


def needs_no_search(source: Source, knowledge: Knowledge) -> bool:
    """A graph gives its own skeleton and labels, unless the knowledge changes the questions."""
    if isinstance(source, GraphOracle):
        return knowledge.most is None and tuple(knowledge.edited(source.dag.edges)) == source.dag.edges
    return isinstance(source, NoExtension)


class Discovery:
    """One run on one source. What is known stays in its attributes if the clock stops it."""

    def __init__(
        self,
        source: Source,
        scope: Scope,
        backend: str,
        clock: Clock,
        algorithm: str = "melons",
        knowledge: Knowledge = NO_KNOWLEDGE,
    ) -> None:
        self.source, self.scope, self.backend, self.clock = source, scope, backend, clock
        self.algorithm, self.knowledge = algorithm, knowledge
        self.search: SkeletonSearch | None = None
        self.solutions: Solutions | None = None
        self._problem: Problem | None = None
        self._direct = needs_no_search(source, knowledge)

    def pose(self) -> Solutions:
        """Put the questions to the source, and return the problem that its answers pose."""
        knowledge = self.knowledge
        self.source = source = partial.closed(self.source, self.clock) if self.scope.name == "all" else self.source
        if isinstance(source, partial.PartialOracle) and self.algorithm == "melons":
            self.solutions = PossibleDags(source, knowledge, self.backend, self.clock)
            return self.solutions
        if isinstance(source, GraphOracle) and self._direct and not knowledge.ancestries:
            pinned = knowledge.pinned(arrow for a, b in source.dag.edges for arrow in ((a, b), (b, a)))
            if truth := member_with(source.dag, pinned, self.clock):
                self.solutions = KnownClass(truth, pinned, self.problem, self.backend, self.clock)
                return self.solutions
        self.solutions = Orientation(self.problem(), self.backend, self.clock)
        if source.exact and self._has_gaps():
            raise InputError(
                "some statements have no answer, and a partial oracle needs --algorithm melons, --scope all and at "
                f"most {partial.MOST_VARIABLES} variables. Use those, or answer every statement."
            )
        return self.solutions

    def problem(self) -> Problem:
        """Return the skeleton with its labels. Under a partial oracle, those that hold whatever the completion."""
        self._problem = self._problem or self._find_problem()
        return self._problem

    def _find_problem(self) -> Problem:
        source, size = self.source, len(self.source.names)
        if isinstance(source, GraphOracle) and self._direct:
            return Problem(size, source.dag.edges, graph_labels(source.dag), self.knowledge)
        if isinstance(source, NoExtension):
            arrows = set(source.pattern.directed)
            edges = self.knowledge.edited([*source.pattern.undirected, *(undirected(*arrow) for arrow in arrows)])
            triples = v_configurations(edges)
            labels = [
                Label((i, k, j), "collider" if {(i, k), (j, k)} <= arrows else "noncollider", ()) for i, k, j in triples
            ]
            return Problem(size, edges, labels, self.knowledge)
        self.search = SkeletonSearch(source, self.scope)
        self.search.run(self.clock)
        edges = self.edges
        return Problem(size, edges, self._label(v_configurations(edges), edges, self.search), self.knowledge)

    def _label(self, triples: list[Triple], edges: Sequence[Edge], search: SkeletonSearch) -> list[Label]:
        if self.algorithm in ("pc", "ic"):
            separations = search.first_separations([(i, j) for i, _, j in triples], self.clock)
            # A test with no p-value cannot say which of two labels is stronger. PC and IC draw the colliders first.
            colliders_first = not self.source.has_p_values
            return [first_set_label((i, k, j), separations.get((i, j)), colliders_first) for i, k, j in triples]
        pools = self.scope.pools(matrix_of(len(self.source.names), edges), self.source)
        surveys = self.source.survey(triples, pools, self.scope.most, self.clock)
        return list(map(melons_label if self.algorithm == "melons" else conservative_label, triples, surveys))

    @property
    def edges(self) -> list[Edge]:
        """The skeleton, or as much of it as is known."""
        if self.solutions and (pattern := self.solutions.pattern):
            return sorted([*pattern.undirected, *(undirected(*arrow) for arrow in pattern.directed)])
        if self.search is None and self._direct:
            return list(self.problem().edges)
        return self.knowledge.edited(
            self.search.edges if self.search else combinations(range(len(self.source.names)), 2)
        )

    @property
    def labels(self) -> list[Label]:
        if self._problem is None:
            return []
        edges = set(self.edges)
        return [
            label
            for label in self._problem.labels
            if edges.issuperset(undirected(end, label.triple[1]) for end in label.triple[::2])
        ]

    @property
    def doubtful(self) -> list[Edge]:
        """The edges for which some test could not be made."""
        return self.search.doubtful if self.search and not self.source.exact else []

    def separations(self, pairs: Sequence[Edge]) -> dict[Edge, Fact]:
        """Return a fact that separates each pair, where the source gave one."""
        if self.search is not None:
            return self.search.first_separations(pairs, self.clock)
        source = self.source
        return (
            {pair: graph_separation(source.dag, *pair) for pair in pairs if pair not in source.dag.edges}
            if isinstance(source, GraphOracle)
            else {}
        )

    def weakest_dependences(self) -> dict[Edge, Fact]:
        """For each edge from data, return the test in scope that came nearest to removing it, unless they are too many."""
        source, weakest = self.source, {}
        pools = self.scope.pools(matrix_of(len(source.names), self.edges), source)
        for edge in () if source.exact else self.edges:
            sets = list(islice(source.sets_in_scope(*edge, pools, range(self.scope.most + 1)), MOST_SETS_SHOWN + 1))
            facts = source.facts(
                [Statement(*edge, given) for given in sets if len(sets) <= MOST_SETS_SHOWN], self.clock
            )
            if fact := nearest_to_independence(facts):
                weakest[edge] = fact
        return weakest

    def _has_gaps(self) -> bool:
        return self.search is not None and (
            bool(self.search.doubtful) or not all(label.settled for label in self.problem().labels)
        )

    def modified_v_stable(self) -> bool | None:
        """Definition 11, of the facts alone. It holds vacuously with no DAG. None where the facts at hand leave it open."""
        source, size = self.source, len(self.source.names)
        if self.solutions is None or self.scope.name != "all" or isinstance(source, NoExtension):
            return None
        if isinstance(source, partial.PartialOracle):
            return Completions(size, source.answer, NO_KNOWLEDGE, self.clock).modified_v_stable(self.backend)
        if self.algorithm == "melons" and not self.knowledge.constrains_graph and self.scope.most >= size - 2:
            return None if self._has_gaps() else self.solutions.status != "ambiguous"
        if self.scope.most < size - 2 and size > ALL_BY_DEFAULT:
            return None
        plain = Discovery(source, Scope("all", size), self.backend, self.clock)
        plain.pose().decide(repair=False)
        return plain.modified_v_stable()
