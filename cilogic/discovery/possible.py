"""The DAGs that are possible under a partial oracle: those that fit some completion."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.core.facts import Key, all_statements, key_of
from cilogic.core.graphs import Dag, Edge, Pattern, undirected
from cilogic.discovery.arrows import ArrowEncoding
from cilogic.discovery.completion_audit import CompletionAudit
from cilogic.discovery.completions import Completions
from cilogic.discovery.family import Family, Member
from cilogic.discovery.solutions import Blame, Solutions
from cilogic.solve.cnf import Clause
from cilogic.solve.queries import backbone, first_solution, minimal_core, projections, some_fails
from cilogic.solve.solver import Core, Solution
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.partial import PartialOracle


class _Encoding(ArrowEncoding):
    def __init__(
        self, size: int, answer: Callable[[Key], bool | None], knowledge: Knowledge, backend: str, clock: Clock
    ) -> None:
        self.completions = completions = Completions(size, answer, knowledge, clock)
        circuit, self.before = completions.circuit, completions.unknown_order()
        circuit.require(completions.fits(self.before))
        literal = {
            arrow: circuit.wired(circuit.both(adjacent, self.before(*arrow)))
            for edge, adjacent in completions.adjacent.items()
            for arrow in (edge, (edge[1], edge[0]))
        }
        self.colliders = list(map(circuit.wired, completions.colliders(self.before)))
        self.class_variables = list(dict.fromkeys(map(abs, [*completions.adjacent.values(), *self.colliders])))
        super().__init__(circuit.cnf, literal, knowledge, backend, clock)

    def _broken(self, solution: Solution) -> list[Clause]:
        """The arrows follow one order, and so have no cycle."""
        return list(self._broken_ancestries(solution, self.arrows(solution))) if self.knowledge.ancestries else []


class PossibleDags(Solutions):
    def __init__(self, oracle: PartialOracle, knowledge: Knowledge, backend: str, clock: Clock) -> None:
        super().__init__(backend, clock)
        self.oracle, self.knowledge, self.size = oracle, knowledge, len(oracle.names)

    @cached_property
    def encoding(self) -> _Encoding:
        encoding = _Encoding(self.size, self.oracle.answer, self.knowledge, self.backend, self.clock)
        encoding.solver.cnf.add(*([selector] for selector in encoding.rules))
        return encoding

    def decide(self, repair: bool) -> None:
        """There is no repair, since which labels there are depends on the completion."""
        solver = self.encoding.solver
        if (found := solver.find()) is None:
            self.status = "conflict"
            self.conflict = self._blame(None)
        else:
            self.dag = self._dag(found)
            self.status = "unique" if solver.find([self._another_class(found)]) is None else "ambiguous"

    def describe(self) -> None:
        encoding, solver, adjacent = self.encoding, self.encoding.solver, self.encoding.completions.adjacent
        wishes = [*adjacent.values(), *encoding.literal.values()]
        if (first := first_solution(solver, wishes)) is None:
            raise InternalError("a problem with no solution was to be described")
        self.dag = self._dag(first)
        fixed = set(backbone(solver, first.on(dict.fromkeys(map(abs, wishes)))))
        edges = [edge for edge, literal in adjacent.items() if -literal not in fixed]
        self.uncertain = [edge for edge in edges if adjacent[edge] not in fixed]
        self.pattern = Pattern.of(edges, (arrow for arrow, literal in encoding.literal.items() if literal in fixed))
        if self.status == "ambiguous" and (second := first_solution(solver, wishes, [self._another_class(first)])):
            self.rival = self._dag(second)

    def family(self) -> Family:
        return Family([], [self.members], self.clock)

    def members(self) -> Iterator[Member]:
        """Yield a DAG of each class. One skeleton at a time keeps the blocking clauses few and short."""
        encoding, completions = self.encoding, self.encoding.completions
        adjacencies = list(dict.fromkeys(map(abs, completions.adjacent.values())))
        for first in projections(encoding.solver, adjacencies):
            triples = zip(completions.triples.values(), encoding.colliders, strict=True)
            colliders = [abs(collider) for (unshielded, _, _), collider in triples if unshielded in first]
            for found in projections(encoding.solver, colliders, first.on(adjacencies), first):
                arrows = self._dag(found).arrows
                yield Member(arrows, self.knowledge.pinned(arrows), self.knowledge.ancestries)

    def settled_by(self, dag: Dag) -> dict[Key, bool]:
        """Return the unknown statements that have one answer in all the completions that `dag` fits."""
        encoding, unknown = self.encoding, self.encoding.completions.unknown
        assumed = [literal if arrow in dag.arrows else -literal for arrow, literal in encoding.literal.items()]
        if (found := encoding.solver.find(assumed)) is None:
            raise InternalError("a possible DAG fits no completion")
        fixed = set(backbone(encoding.solver, found.on(unknown.values()), assumed))
        return {key: variable in fixed for key, variable in unknown.items() if variable in fixed or -variable in fixed}

    def forcing(self, arrow: Edge) -> Blame:
        return self._blame(arrow)

    def example(self, arrow: Edge, present: bool) -> Dag | None:
        literal = self.encoding.literal[arrow] if present else -self.encoding.completions.adjacent[undirected(*arrow)]
        found = self.encoding.solver.find([literal])
        return self._dag(found) if found else None

    def _dag(self, solution: Solution) -> Dag:
        dag = Dag(self.size, frozenset(self.encoding.arrows(solution)))
        return self._audit(dag, self.encoding.completions.chosen(solution))

    @cached_property
    def _audit(self) -> CompletionAudit:
        known = (key_of(claim) for claim in all_statements(range(self.size)) if self.oracle.independent(claim))
        return CompletionAudit(self.size, known, self.knowledge, self.encoding.completions.most)

    def _another_class(self, solution: Solution) -> int:
        return some_fails(self.encoding.solver, solution.on(self.encoding.class_variables))

    def _blame(self, arrow: Edge | None) -> Blame:
        """Return stated facts and rules that leave no DAG, or none without `arrow`. Here no fact is built in."""
        blank = _Encoding(self.size, lambda key: None, self.knowledge, self.backend, self.clock)
        stated = {
            blank.completions.unknown[key] * (1 if fact.independent else -1): fact
            for key, fact in self.oracle.stated.items()
        }
        background: Sequence[int] = [] if arrow is None else [-blank.literal[arrow]]
        found = blank.solver.solve([*background, *blank.rules, *stated])
        if not isinstance(found, Core):
            raise InternalError("the stated facts allow what their closure rules out")
        needed = set(minimal_core(blank.solver, [lit for lit in found.literals if lit not in background], background))
        quotes = [quote for selector, quote in blank.rules.items() if selector in needed]
        return Blame([], quotes, [fact for literal, fact in stated.items() if literal in needed])
