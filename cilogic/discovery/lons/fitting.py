"""The DAGs that fit some labels: the solutions of a solver, or a class that is known by one of its DAGs."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

from cilogic.classes.dag_set import Factors, ListedClasses, Member, Part, independent_parts, member_obeying
from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.discovery.lons.encoding import Encoding
from cilogic.discovery.lons.labelled import ExplainedDags, LabelledSkeleton, Orientation
from cilogic.discovery.lons.labels import Label, graph_labels
from cilogic.discovery.problem import Problem
from cilogic.discovery.solution import Reasons, Repair
from cilogic.graphs.marked import Dag, Edge, MarkedGraph, Triple, undirected
from cilogic.solve.queries import backbone, first_solution, projections, some_fails
from cilogic.solve.solver import Assignment

MOST_PREFERENCES = 2000
"""Each literal that the names prefer may take a call of the solver, and so many calls take about a second."""


class SolverDags(ExplainedDags):
    """The encoding's solver holds exactly the DAGs that fit, or those of the optimal repairs. `solution` is one."""

    def __init__(self, encoding: Encoding, solution: Assignment, repaired: bool) -> None:
        self._encoding, self._labelled, self._solution, self._repaired = encoding, encoding.labelled, solution, repaired
        self._varies: dict[Triple, bool] = {}
        self.member, self.clock = self._dag(solution), encoding.solver.clock

    def common(self) -> MarkedGraph:
        arrows = frozenset(arrow for arrow, literal in self._encoding.literal.items() if literal in self._fixed)
        return MarkedGraph(self.member.edges, arrows)

    def by_name(self, orientation: Orientation) -> Orientation:
        encoding, fixed = self._encoding, self._fixed
        disputed = set(self._varying(label.triple for label in encoding.labels.values()))
        labels = [literal for literal, label in encoding.labels.items() if label.triple in disputed]
        triples = self._unsettled(self._labelled.unassigned)
        edges = [variable for variable in encoding.forward.values() if variable not in fixed and -variable not in fixed]
        if len(labels) + len(triples) + len(edges) > MOST_PREFERENCES:
            encoding, preferred = self._with_one_repair(labels), []
        else:
            preferred = [*labels, *(-variable for variable in encoding.colliders(triples)), *edges]
        first = first_solution(encoding.solver, preferred)
        if first is None:
            raise InternalError("a problem lost its solutions")
        dag = self._dag(first)
        if self._repaired:
            dropped = encoding.dropped(first)
            disputed.update(label.triple for label in dropped)
            touched = {undirected(end, k) for i, k, j in disputed for end in (i, j)}
            return orientation._replace(member=dag, repair=Repair(dropped, True, self._left_open(touched, dag)))
        if orientation.status == "unique":
            return orientation._replace(member=dag)
        second = first_solution(
            encoding.solver, preferred, [some_fails(encoding.solver, encoding.class_of(dag, triples))]
        )
        return orientation._replace(member=dag, rival=self._dag(second) if second else None)

    def _left_open(self, edges: set[Edge], dag: Dag) -> list[Edge]:
        """Return the edges whose direction the knowledge does not force by itself."""
        if not self._encoding.rules:
            return sorted(edges)
        fresh = self._encoding.afresh()
        fresh.solver.cnf.add(*([selector] for selector in fresh.rules))
        drawn = {edge: fresh.literal[edge if edge in dag.arrows else edge[::-1]] for edge in sorted(edges)}
        forced = set(backbone(fresh.solver, list(drawn.values())))
        return [edge for edge, literal in drawn.items() if literal not in forced]

    def _with_one_repair(self, labels: Sequence[int]) -> Encoding:
        """Let the names choose only the repair, where trying every preference in turn would take too long.

        The new solver's first DAG then depends on nothing but the problem.
        """
        repair, fresh = first_solution(self._encoding.solver, labels), self._encoding.afresh()
        broken = set(repair.failing(fresh.labels) if repair else ())
        fresh.solver.cnf.add(*([literal] for literal in (*fresh.rules, *fresh.labels) if literal not in broken))
        return fresh

    def factors(self) -> Factors:
        common = self.common()
        parts = independent_parts(common, self._labelled.knowledge.ancestries)
        home = {v: number for number, part in enumerate(parts) for v in part.nodes}
        varying: list[list[Triple]] = [[] for _ in parts]
        for triple in self._varying(label.triple for label in self._labelled.labels):
            varying[home[triple[1]]].append(triple)
        inside = {arrow for part in parts for arrow in part.forced}
        outside = [arrow for arrow in common.directed if arrow not in inside]
        return outside, [partial(self._classes, *both) for both in zip(parts, varying, strict=True)]

    def forcing(self, arrow: Edge, dropped: Sequence[Label]) -> Reasons:
        return self._encoding.afresh().forcing(arrow, dropped)

    def example(self, arrow: Edge, present: bool) -> Dag | None:
        found = self._encoding.solver.find([self._encoding.literal[arrow]]) if present else None
        return self._dag(found) if found else None

    def _dag(self, solution: Assignment) -> Dag:
        return self._encoding.dag(solution, self._repaired)

    @cached_property
    def _fixed(self) -> set[int]:
        """The literals of edges that hold in every solution."""
        return self._encoding.common_arrows(self._solution)

    def _unsettled(self, triples: Iterable[Triple]) -> list[Triple]:
        """Return the triples that the common arrows leave open. The others need no solver."""
        fixed, literal = self._fixed, self._encoding.literal
        return [
            (i, k, j)
            for i, k, j in triples
            if -(left := literal[i, k]) not in fixed
            and -(right := literal[j, k]) not in fixed
            and not (left in fixed and right in fixed)
        ]

    def _varying(self, triples: Iterable[Triple]) -> list[Triple]:
        """Return the triples that are colliders in some solutions and not in others."""
        unsettled = self._unsettled(triples)
        new = [triple for triple in unsettled if triple not in self._varies]
        literals = self._encoding.class_of(self.member, new)
        constant = set(backbone(self._encoding.solver, literals))
        self._varies |= {triple: literal not in constant for triple, literal in zip(new, literals, strict=True)}
        return [triple for triple in unsettled if self._varies[triple]]

    def _classes(self, part: Part, varying: Sequence[Triple]) -> Iterator[Member]:
        """Yield a DAG of each of a part's classes. Parts are independent, so the one solver serves them all."""
        encoding = self._encoding
        # Where one arrow into k is common to all, perhaps from outside the part, the class fixes the other edge.
        ends = ((end, k, other) for i, k, j in varying for end, other in ((i, j), (j, i)))
        settled = {undirected(end, k) for end, k, other in ends if encoding.literal[other, k] in self._fixed}
        variables = encoding.colliders(varying)
        for dag in map(self._dag, projections(encoding.solver, variables)) if varying else [self.member]:
            arrows = [(a, b) if (a, b) in dag.arrows else (b, a) for a, b in part.free]
            required = [arrow for arrow in arrows if undirected(*arrow) in settled]
            yield Member(part.forced + arrows, part.forced + required, part.rules)


class KnownClass(ListedClasses, ExplainedDags):
    """The DAGs that are equivalent to `given` and obey the knowledge, as `member` does. It needs no solver, at any size."""

    def __init__(self, given: Dag, member: Dag, problem: Problem, clock: Clock) -> None:
        super().__init__(member, problem.knowledge, clock)
        self._given, self._solver = given, problem.solver

    def forcing(self, arrow: Edge, dropped: Sequence[Label]) -> Reasons:
        labelled = LabelledSkeleton(self._given.size, self._given.edges, graph_labels(self._given), self.knowledge)
        return Encoding(labelled, self._solver, self.clock).forcing(arrow, dropped)

    def example(self, arrow: Edge, present: bool) -> Dag | None:
        return member_obeying(self.member, self.knowledge, self.clock, arrow) if present else None
