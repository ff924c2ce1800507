"""The DAGs that are possible under a partial oracle: those that fit some completion."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from cilogic.classes.dag_set import Factors, Member
from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.core.facts import Key, all_statements, key_of
from cilogic.discovery.lons.labelled import ExplainedDags, Orientation
from cilogic.discovery.lons.labels import Label
from cilogic.discovery.lons.partial.audit import CompletionAudit
from cilogic.discovery.lons.partial.completions import Completions
from cilogic.discovery.problem import Problem
from cilogic.discovery.rules import ArrowEncoding
from cilogic.discovery.solution import Reasons
from cilogic.graphs.marked import Dag, Edge, MarkedGraph, undirected
from cilogic.solve.counter import raced
from cilogic.solve.queries import backbone, first_solution, minimal_core, projections, some_fails
from cilogic.solve.solver import Assignment, Core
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
        # The arrows follow one order, and so have no cycle.
        self.solver.lazy = self.solver.lazy if knowledge.ancestries else None

    def another_class(self, solution: Assignment) -> int:
        return some_fails(self.solver, solution.on(self.class_variables))


def possible_dags(oracle: PartialOracle, problem: Problem, clock: Clock) -> Orientation:
    """There is no repair, since which labels there are depends on the completion."""
    encoding = _Encoding(len(oracle.names), oracle.answer, problem.knowledge, problem.solver, clock)
    encoding.solver.cnf.add(*([selector] for selector in encoding.rules))
    found = encoding.solver.find()
    if found is None:
        return Orientation("conflict", _reasons(oracle, problem, None, clock))
    unique = encoding.solver.find([encoding.another_class(found)]) is None
    dags = PossibleDags(oracle, problem, encoding, found)
    return Orientation("unique" if unique else "ambiguous", member=dags.member, graphs=dags)


class PossibleDags(ExplainedDags):
    def __init__(self, oracle: PartialOracle, problem: Problem, encoding: _Encoding, found: Assignment) -> None:
        self.oracle, self.problem, self.encoding, self.clock = oracle, problem, encoding, encoding.solver.clock
        self.size, self.knowledge = problem.size, problem.knowledge
        self.member = self.dag(found)
        self._clauses = list(encoding.solver.cnf.clauses)
        """As they are before any listing adds to them."""
        self._preferred = [*encoding.completions.adjacent.values(), *encoding.literal.values()]

    @cached_property
    def _first(self) -> Assignment:
        first = first_solution(self.encoding.solver, self._preferred)
        if first is None:
            raise InternalError("a problem lost its solutions")
        return first

    @cached_property
    def _fixed(self) -> set[int]:
        return set(backbone(self.encoding.solver, self._first.on(dict.fromkeys(map(abs, self._preferred)))))

    def common(self) -> MarkedGraph:
        edges = (edge for edge, literal in self.encoding.completions.adjacent.items() if -literal not in self._fixed)
        return MarkedGraph.of(edges, (arrow for arrow, lit in self.encoding.literal.items() if lit in self._fixed))

    def uncertain(self) -> list[Edge]:
        return [edge for edge in self.common().edges if self.encoding.completions.adjacent[edge] not in self._fixed]

    def by_name(self, orientation: Orientation) -> Orientation:
        encoding, second = self.encoding, None
        if orientation.status == "ambiguous":
            second = first_solution(encoding.solver, self._preferred, [encoding.another_class(self._first)])
        return orientation._replace(member=self.dag(self._first), rival=self.dag(second) if second else None)

    def factors(self) -> Factors:
        return [], [self.one_of_each_class]

    def count_classes(self) -> int:
        return self._raced((1 for _ in self._parts[0].classes()), self.encoding.class_variables)

    def count(self) -> int:
        return self._raced((cell.count() for cell in self._parts[0].cells()), self.encoding.literal.values())

    def _raced(self, sizes: Iterable[int], literals: Iterable[int]) -> int:
        """Add up the sizes, or count the assignments to the literals if that ends first."""
        # Rules about ancestors are lazy clauses, which the model counter would not see.
        if self.knowledge.ancestries:
            return sum(sizes)
        return max(raced(accumulate(sizes), self._clauses, list(map(abs, literals)), self.clock))

    def one_of_each_class(self) -> Iterator[Member]:
        """Yield a DAG of each class. One skeleton at a time keeps the blocking clauses few and short."""
        encoding, completions = self.encoding, self.encoding.completions
        adjacencies = list(dict.fromkeys(map(abs, completions.adjacent.values())))
        for first in projections(encoding.solver, adjacencies):
            triples = zip(completions.triples.values(), encoding.colliders, strict=True)
            colliders = [abs(collider) for (unshielded, _, _), collider in triples if unshielded in first]
            for found in projections(encoding.solver, colliders, first.on(adjacencies), first):
                arrows = self.dag(found).arrows
                yield Member(arrows, self.knowledge.pinned(arrows), self.knowledge.ancestries)

    def settled_by(self, dag: Dag) -> dict[Key, bool]:
        """Return the unknown statements that have one answer in all the completions that `dag` fits."""
        encoding, unknown = self.encoding, self.encoding.completions.unknown
        assumed = [literal if arrow in dag.arrows else -literal for arrow, literal in encoding.literal.items()]
        found = encoding.solver.find(assumed)
        if found is None:
            raise InternalError("a possible DAG fits no completion")
        fixed = set(backbone(encoding.solver, found.on(unknown.values()), assumed))
        return {key: variable in fixed for key, variable in unknown.items() if variable in fixed or -variable in fixed}

    def forcing(self, arrow: Edge, dropped: Sequence[Label]) -> Reasons:
        return _reasons(self.oracle, self.problem, arrow, self.clock)

    def example(self, arrow: Edge, present: bool) -> Dag | None:
        literal = self.encoding.literal[arrow] if present else -self.encoding.completions.adjacent[undirected(*arrow)]
        found = self.encoding.solver.find([literal])
        return self.dag(found) if found else None

    def dag(self, solution: Assignment) -> Dag:
        dag = Dag(self.size, self.encoding.arrows(solution))
        return self._audit(dag, self.encoding.completions.chosen(solution))

    @cached_property
    def _audit(self) -> CompletionAudit:
        known = (key_of(claim) for claim in all_statements(range(self.size)) if self.oracle.independent(claim))
        return CompletionAudit(self.size, known, self.knowledge, self.encoding.completions.most)


def _reasons(oracle: PartialOracle, problem: Problem, arrow: Edge | None, clock: Clock) -> Reasons:
    """Return stated facts and rules that leave no DAG, or none without `arrow`. Here no fact is built in."""
    blank = _Encoding(len(oracle.names), lambda key: None, problem.knowledge, problem.solver, clock)
    unknown = blank.completions.unknown
    stated = {unknown[key] if fact.independent else -unknown[key]: fact for key, fact in oracle.stated.items()}
    background = [] if arrow is None else [-blank.literal[arrow]]
    found = blank.solver.solve([*background, *blank.rules, *stated])
    if not isinstance(found, Core):
        raise InternalError("the stated facts allow what their closure rules out")
    needed = set(minimal_core(blank.solver, [lit for lit in found.literals if lit not in background], background))
    quotes = [quote for selector, quote in blank.rules.items() if selector in needed]
    return Reasons((), quotes, [fact for literal, fact in stated.items() if literal in needed])
