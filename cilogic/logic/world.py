"""Facts, known or not, with a solver that decides formulas about them, quantifiers over DAGs included.

With every fact and outer DAG known, a quantifier over DAGs is one solver call. Otherwise it becomes a `Claim`: a free
variable that is tied to its meaning only as far as counterexamples require.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.core.facts import Key, all_statements, key_of, members_of
from cilogic.core.names import counted
from cilogic.logic.circuit import FALSE, TRUE, Circuit
from cilogic.logic.claims import Claim, ClaimGrounder, bound
from cilogic.logic.graphs import DagTerm, Graph
from cilogic.logic.grounder import Env
from cilogic.logic.recovery import Recovers, class_literals, in_class_of
from cilogic.logic.refinement import Refinement, asks_facts
from cilogic.logic.syntax import Node
from cilogic.solve.sat import SatSolver
from cilogic.solve.solver import Assignment


class World(ClaimGrounder):
    def __init__(
        self, size: int, known: Mapping[Key, bool | None], clock: Clock, finders: "dict[Node, World] | None" = None
    ) -> None:
        """A statement that `known` lacks, or maps to None, is unknown.

        Worlds that differ only in their facts share `finders`: for each quantifier, a world that finds its examples.
        """
        circuit = Circuit()
        keys = [key_of(claim) for claim in all_statements(range(size))]
        self.unknown = circuit.cnf.group((key for key in keys if known.get(key) is None), _fact_label)
        facts = {key: self.unknown.get(key) or (TRUE if known[key] else FALSE) for key in keys}
        super().__init__(circuit, size, facts, clock)
        self.solver = SatSolver(circuit.cnf, clock)
        self._last: tuple[dict[Key, bool] | None, World] = None, self
        self._finders = {} if finders is None and self.unknown and not known else finders
        self._claimed: dict[object, int] = {}
        self._cases: dict[object, int] = {}
        self._decided: dict[object, list[Graph] | None] = {}

    def completed(self, solution: Assignment, quantifier: Node | None = None) -> "World":
        """Return another world with a solution's facts. Its queries add nothing here that the solution would lack.

        Where the facts are known, or play no part, one such world serves every time, and keeps its circuits.
        """
        if not self.unknown or (quantifier and not asks_facts(quantifier)):
            return self._twin
        facts = self.completion(solution)
        if facts != self._last[0]:
            self._last = facts, World(self.size, facts, self.clock, self._finders)
        return self._last[1]

    @cached_property
    def _twin(self) -> "World":
        facts = {key: literal == TRUE for key, literal in self.facts.items()}
        return World(self.size, facts, self.clock, self._finders)

    def some_dags(self, quantifier: Node, env: Env) -> int:
        if not self.unknown and all(value.known for value in env.values() if isinstance(value, DagTerm)):
            return FALSE if self.example(quantifier, env) is None else TRUE
        # A question that is asked again must get the same claim, or no lemma about it would ever be used.
        key = (quantifier, *env.values())
        if key not in self._claimed:
            self._claimed[key] = literal = self.circuit.cnf.fresh()
            self.claims[literal] = Claim(literal, quantifier, dict(env))
        return self._claimed[key]

    def recovers(self, node: Node, graph: DagTerm) -> int:
        if not isinstance(node, Recovers):
            return super().recovers(node, graph)
        if not self.unknown:
            facts = {key: literal == TRUE for key, literal in self.facts.items()}
            run = node.algorithm.run(self.size, facts, self.clock)
            self.runs.add(id(run))
            return FALSE if run.member is None else self.circuit.all(in_class_of(graph, run.member))
        # A solution must give these their true values before any lemma names them.
        for literal in class_literals(graph):
            self.circuit.wired(literal)
        literal = self.circuit.cnf.fresh()
        self.recoveries[literal] = node.algorithm, graph
        return literal

    def example(self, quantifier: Node, env: Env) -> Sequence[Graph] | None:
        """With everything else known, return DAGs that are a case of the quantifier. Plain evaluation confirms them."""
        key = (quantifier, *(value.known if isinstance(value, DagTerm) else value for value in env.values()))
        if key not in self._decided:
            find = self._found_by_finder if self._has_finder(env) else self._found_here
            dags = find(quantifier, env)
            if dags is not None and not self.is_case(quantifier, env, dags):
                raise InternalError("a solver's DAG is no case of its quantifier")
            self._decided[key] = dags
        return self._decided[key]

    def _found_here(self, quantifier: Node, env: Env) -> list[Graph] | None:
        terms = self.spare_graphs([binder.type for binder in quantifier.binders])
        found = self.satisfy(self.case(quantifier, bound(quantifier, env, terms)))
        return None if found is None else [term.value(found) for term in terms]

    def _has_finder(self, env: Env) -> bool:
        """A finder is told a graph by its `arrows`, which are all that there is to these kinds."""
        return self._finders is not None and all(
            v.kind in ("dag", "ug") for v in env.values() if isinstance(v, DagTerm)
        )

    def _found_by_finder(self, quantifier: Node, env: Env) -> list[Graph] | None:
        """Ask a world that grounds the quantifier once, with everything unknown, and takes what is known as assumptions."""
        outer = {name: value for name, value in env.items() if isinstance(value, DagTerm)}
        finders = {} if self._finders is None else self._finders
        if quantifier not in finders:
            finders[quantifier] = World(self.size, {}, self.clock, finders)
        finder = finders[quantifier]
        terms = finder.spare_graphs([*(term.kind for term in outer.values()), *(b.type for b in quantifier.binders)])
        stand_ins, inner = dict(zip(outer, terms, strict=False)), terms[len(outer) :]
        key = (quantifier, *(env | stand_ins).values())
        if key not in finder._cases:
            finder._cases[key] = finder.case(quantifier, bound(quantifier, env | stand_ins, inner))
        # TRUE is 1 and FALSE is -1, so a product gives a literal the known value.
        held = [lit * outer[name].arrows.get(ab, FALSE) for name in outer for ab, lit in stand_ins[name].arrows.items()]
        held += [finder.facts[key] * value for key, value in self.facts.items()] if asks_facts(quantifier) else []
        found = finder.satisfy(*held, finder._cases[key])
        return None if found is None else [term.value(found) for term in inner]

    def satisfy(self, *literals: int) -> Assignment | None:
        """Return a solution in which the literals hold, and each claim that they rest on has its true value."""
        if FALSE in literals:
            return None
        while (found := self.solver.find([self.circuit.wired(literal) for literal in literals])) is not None:
            if not self.is_lazy or not Refinement(self, found).mend(literals):
                return found
            self.clock.tick(f"{counted(len(self.runs), 'run')} on {self.size} variables" if self.runs else "refining")
        return None


def variable_names(size: int) -> tuple[str, ...]:
    return tuple(f"X{v + 1}" for v in range(size))


def _fact_label(key: Key) -> str:
    return f"X{key[0] + 1} _||_ X{key[1] + 1} | {', '.join(f'X{v + 1}' for v in members_of(key[2]))}".rstrip("| ")
