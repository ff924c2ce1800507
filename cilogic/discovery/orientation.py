"""Solves an orientation problem: its status, a conflict and its repair, one DAG, and the arrows common to all."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.core.graphs import Dag, Edge, Pattern, Triple, undirected
from cilogic.discovery.encoding import Encoding
from cilogic.discovery.family import Family, Member, Part, independent_parts
from cilogic.discovery.problem import Problem
from cilogic.discovery.solutions import Blame, Solutions
from cilogic.solve.queries import backbone, first_solution, minimal_core, projections, some_fails
from cilogic.solve.solver import Clash, Core, Solution

MOST_WISHES = 2000


class Orientation(Solutions):
    """After `decide`, the solver holds exactly the DAGs that fit, or those of the optimal repairs."""

    def __init__(self, problem: Problem, backend: str, clock: Clock) -> None:
        super().__init__(backend, clock)
        self.problem = problem
        self._best: Solution | None = None
        self._varies: dict[Triple, bool] = {}

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding(self.problem, self.backend, self.clock)

    def decide(self, repair: bool) -> None:
        encoding, solver = self.encoding, self.encoding.solver
        strongest_first = sorted(encoding.labels, key=lambda literal: -encoding.labels[literal].weight)
        # Knowledge that fails with every label dropped is the conflict to show, and no repair can help.
        hopeless = solver.solve(list(encoding.rules)) if encoding.rules else None
        if isinstance(hopeless, Core):
            self.status, self.conflict = "conflict", _blame(encoding, hopeless)
            return
        clashes = encoding.clashes()
        found = self._plainest(clashes) or solver.solve([*encoding.rules, *strongest_first])
        if isinstance(found, Core):
            self.status = "conflict"
            encoding.prefer_acyclic()
            self.conflict = _blame(encoding, found)
            if repair:
                solver.cnf.add(*([selector] for selector in encoding.rules))
                self._repair(clashes)
            return
        solver.cnf.add(*([literal] for literal in (*encoding.rules, *encoding.labels)))
        self._best, self.dag = found, self._dag(found)
        other = some_fails(solver, encoding.class_of(self.dag, self._unassigned))
        self.status = "unique" if solver.find([other]) is None else "ambiguous"

    @cached_property
    def _unassigned(self) -> list[Triple]:
        return [label.triple for label in self.problem.labels if label.kind == "unassigned"]

    @cached_property
    def _fixed(self) -> set[int]:
        """The literals of edges that hold in every solution."""
        if self._best is None:
            raise InternalError("a problem with no solution was to be described")
        return self.encoding.common_arrows(self._best)

    def _unsettled(self, triples: Iterable[Triple]) -> list[Triple]:
        """Return the triples that the common arrows leave open. The others need no solver."""
        fixed, literal = self._fixed, self.encoding.literal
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
        if self.dag is None:
            raise InternalError("a problem with no DAG was to be described")
        new = [triple for triple in unsettled if triple not in self._varies]
        literals = self.encoding.class_of(self.dag, new)
        constant = set(backbone(self.encoding.solver, literals))
        self._varies |= {triple: literal not in constant for triple, literal in zip(new, literals, strict=True)}
        return [triple for triple in unsettled if self._varies[triple]]

    @cached_property
    def _common(self) -> Pattern:
        return Pattern.of(
            self.problem.edges, (arrow for arrow, lit in self.encoding.literal.items() if lit in self._fixed)
        )

    def describe(self) -> None:
        encoding, solver, fixed = self.encoding, self.encoding.solver, self._fixed
        self.pattern = self._common
        disputed = set(self._varying(label.triple for label in encoding.labels.values()))
        labels = [literal for literal, label in encoding.labels.items() if label.triple in disputed]
        triples = self._unsettled(self._unassigned)
        edges = [variable for variable in encoding.forward.values() if variable not in fixed and -variable not in fixed]
        wishes = []
        if len(labels) + len(triples) + len(edges) > MOST_WISHES:
            # Granting each wish in turn would take too long. The names still choose the repair, and then a new solver
            # takes its first DAG, which depends on nothing but the problem.
            repair = first_solution(solver, labels)
            encoding = Encoding(self.problem, self.backend, self.clock)
            broken = set(repair.failing(encoding.labels) if repair else ())
            encoding.solver.cnf.add(
                *([literal] for literal in (*encoding.rules, *encoding.labels) if literal not in broken)
            )
            solver = encoding.solver
        else:
            wishes = [*labels, *(-variable for variable in encoding.colliders(triples)), *edges]
        if (first := first_solution(solver, wishes)) is None:
            raise InternalError("a problem lost its solutions")
        self.dag = self._dag(first)
        if self.status == "conflict":
            self.dropped = encoding.dropped(first)
            disputed.update(label.triple for label in self.dropped)
            self.disputed = sorted({undirected(end, k) for i, k, j in disputed for end in (i, j)})
        elif self.status == "ambiguous":
            second = first_solution(solver, wishes, [some_fails(solver, encoding.class_of(self.dag, triples))])
            self.rival = self._dag(second) if second else None

    def family(self) -> Family:
        common, knowledge = self._common, self.problem.knowledge
        parts = independent_parts(common, knowledge.ancestries)
        home = {v: number for number, part in enumerate(parts) for v in part.nodes}
        varying: list[list[Triple]] = [[] for _ in parts]
        for triple in self._varying(label.triple for label in self.problem.labels):
            varying[home[triple[1]]].append(triple)
        inside = {arrow for part in parts for arrow in part.forced}
        outside = [arrow for arrow in common.directed if arrow not in inside]
        return Family(outside, [partial(self._classes, *both) for both in zip(parts, varying, strict=True)], self.clock)

    def _classes(self, part: Part, varying: Sequence[Triple]) -> Iterator[Member]:
        """Yield a DAG of each of a part's classes. Parts are independent, so the one solver serves them all."""
        encoding = self.encoding
        # Where one arrow into k is common to all, perhaps from outside the part, the class fixes the other edge.
        ends = ((end, k, other) for i, k, j in varying for end, other in ((i, j), (j, i)))
        settled = {undirected(end, k) for end, k, other in ends if encoding.literal[other, k] in self._fixed}
        variables = encoding.colliders(varying)
        for dag in map(self._dag, projections(encoding.solver, variables)) if varying else filter(None, [self.dag]):
            arrows = [(a, b) if (a, b) in dag.arrows else (b, a) for a, b in part.free]
            yield Member(
                part.forced + arrows, part.forced + [a for a in arrows if undirected(*a) in settled], part.rules
            )

    def forcing(self, arrow: Edge) -> Blame:
        fresh, dropped = (
            Encoding(self.problem, self.backend, self.clock),
            {label.triple for label in self.dropped or ()},
        )
        kept = [literal for literal, label in fresh.labels.items() if label.triple not in dropped]
        found = fresh.solver.solve([-fresh.literal[arrow], *fresh.rules, *kept])
        if not isinstance(found, Core):
            raise InternalError("an arrow that is common to all DAGs can turn round")
        return _blame(fresh, found, [-fresh.literal[arrow]])

    def example(self, arrow: Edge, present: bool) -> Dag | None:
        found = self.encoding.solver.find([self.encoding.literal[arrow]]) if present else None
        return self._dag(found) if found else None

    def _dag(self, solution: Solution) -> Dag:
        return self.encoding.dag(solution, repaired=self.status == "conflict")

    def _plainest(self, clashes: Sequence[Clash]) -> Core | None:
        """Return the conflict that is easiest to read: the fewest labels, and among those the strongest."""

        def weight(literal: int) -> int:
            return self.encoding.labels[literal].weight

        cores = ([max(group, key=weight) for group in clash] for clash in clashes)
        core = min(cores, key=lambda core: (len(core), -min(map(weight, core))), default=None)
        return None if core is None else Core(core)

    def _repair(self, clashes: Sequence[Clash]) -> None:
        wishes = {literal: label.weight for literal, label in self.encoding.labels.items()}
        least = sum(wishes.values()) + 1

        def keep_if_best(solution: Solution) -> None:
            nonlocal least
            weight = sum(map(wishes.__getitem__, solution.failing(wishes)))
            if weight < least:
                least, self._best = weight, solution

        try:
            # Any DAG is a repair to fall back on.
            self.encoding.prefer_acyclic()
            if first := self.encoding.solver.find():
                keep_if_best(first)
            self.encoding.solver.optimise(wishes, clashes, keep_if_best)
            self.optimal = True
        finally:
            if self._best is not None:
                self.dag, self.dropped = self._dag(self._best), self.encoding.dropped(self._best)


def _blame(encoding: Encoding, core: Core, background: Sequence[int] = ()) -> Blame:
    needed = minimal_core(
        encoding.solver, [literal for literal in core.literals if literal not in background], background
    )
    labels = sorted(encoding.labels[literal] for literal in needed if literal in encoding.labels)
    return Blame(labels, [quote for selector, quote in encoding.rules.items() if selector in needed], [])
