"""The completions of a partial oracle, and the DAGs that fit them, as one circuit."""

from collections.abc import Callable, Iterator
from itertools import combinations

from cilogic.core.clock import Clock
from cilogic.core.facts import Key, all_statements, key_of, mask_of, subsets
from cilogic.core.semigraphoid import rules_using
from cilogic.graphs.marked import Edge, Triple, undirected
from cilogic.logic.circuit import FALSE, TRUE, Circuit
from cilogic.logic.graphs import total_order
from cilogic.solve.backends import open_solver
from cilogic.solve.solver import Assignment
from cilogic.sources.knowledge import Knowledge

Before = Callable[[int, int], int]
"""The literal for "a comes before b". With the skeleton, an order of the variables gives a DAG."""


class Completions:
    """Unknown statements are free literals under the semigraphoid axioms. Adjacency and labels are gates over them."""

    def __init__(self, size: int, answer: Callable[[Key], bool | None], knowledge: Knowledge, clock: Clock) -> None:
        self.size, self.circuit, self.clock = size, Circuit(), clock
        self.most = knowledge.largest_set(size)
        answers = {key: answer(key) for key in map(key_of, all_statements(range(size)))}
        self.unknown = self.circuit.cnf.group((key for key, known in answers.items() if known is None), str)
        self.facts = {key: self.unknown.get(key) or (TRUE if known else FALSE) for key, known in answers.items()}
        self._add_axioms()
        self.adjacent: dict[Edge, int] = {}
        for a, b in combinations(range(size), 2):
            tested = self.circuit.all(-self.facts[a, b, given] for given in self._sets(a, b))
            literal = TRUE if (a, b) in knowledge.required_edges else FALSE if knowledge.removing(a, b) else tested
            if literal != FALSE:
                self.adjacent[a, b] = self.circuit.wired(literal)
        self.triples = {triple: gates for triple, gates in self._triples() if gates[0] != FALSE}
        """For each triple, whether it is a v-configuration, is labelled a collider, and is labelled a non-collider."""

    def _add_axioms(self) -> None:
        facts, clauses = self.facts, set[frozenset[int]]()
        for key, literal in facts.items():
            self.clock.check()
            if literal == FALSE:
                continue
            for other, *conclusions in rules_using(key, self.size):
                if facts[other] != FALSE:
                    clauses.update(
                        frozenset({-literal, -facts[other], facts[c]}) for c in conclusions if facts[c] != TRUE
                    )
        self.circuit.cnf.add(*sorted(sorted(clause) for clause in clauses))

    def _sets(self, *excluded: int) -> Iterator[int]:
        return map(mask_of, subsets([v for v in range(self.size) if v not in excluded], self.most))

    def _triples(self) -> Iterator[tuple[Triple, tuple[int, int, int]]]:
        circuit, edge = self.circuit, self.adjacent
        for i, j in combinations(range(self.size), 2):
            for k in range(self.size):
                if undirected(i, k) in edge and undirected(k, j) in edge:
                    self.clock.check()
                    answers = [
                        (self.facts[i, j, given], self.facts[i, j, given | 1 << k]) for given in self._sets(i, k, j)
                    ]
                    unshielded = circuit.all([edge[undirected(i, k)], edge[undirected(k, j)], -edge.get((i, j), FALSE)])
                    collider = circuit.any(circuit.both(without, -within) for without, within in answers)
                    only_within = circuit.both(circuit.all(-a for a, _ in answers), circuit.any(b for _, b in answers))
                    yield (i, k, j), (circuit.wired(unshielded), collider, only_within)

    def chosen(self, solution: Assignment) -> list[Key]:
        """Return the unknown statements that are independencies in this completion."""
        # A group's variables are consecutive.
        first = next(iter(self.unknown.values()), 1) - 1
        values = solution.literals[first : first + len(self.unknown)]
        return [key for key, literal in zip(self.unknown, values, strict=True) if literal > 0]

    def unknown_order(self) -> Before:
        before = total_order(self.circuit.cnf, self.size, "an order")
        return lambda a, b: before[a, b] if a < b else -before[b, a]

    def known_order(self, before: Before, solution: Assignment) -> Before:
        return lambda a, b: TRUE if before(a, b) in solution else FALSE

    def colliders(self, before: Before) -> list[int]:
        return [self.circuit.all([gates[0], before(i, k), before(j, k)]) for (i, k, j), gates in self.triples.items()]

    def fits(self, before: Before) -> int:
        circuit = self.circuit
        return -circuit.any(
            circuit.either(circuit.all([unshielded, collider, -collides]), circuit.both(noncollider, collides))
            for (unshielded, collider, noncollider), collides in zip(
                self.triples.values(), self.colliders(before), strict=True
            )
        )

    def rivals(self, first: Before, second: Before) -> int:
        """Return the literal for "both orders fit, and their DAGs are not equivalent"."""
        same = self.circuit.all(map(self.circuit.same, self.colliders(first), self.colliders(second)))
        return self.circuit.wired(self.circuit.all([self.fits(first), self.fits(second), -same]))

    def modified_v_stable(self, backend: str) -> bool | None:
        """Return whether Definition 11 holds under all completions, or under none; else None."""
        circuit, solver = self.circuit, open_solver(backend, self.circuit.cnf, self.clock)
        first, second = self.unknown_order(), self.unknown_order()
        unstable = self.rivals(first, second)
        if solver.find([unstable]) is None:
            return True
        assigned = circuit.all(circuit.any([-gates[0], *gates[1:]]) for gates in self.triples.values())
        if solver.find([circuit.wired(assigned)]) is not None:
            return None
        while (candidate := solver.find()) is not None:
            self.clock.tick("looking for a stable completion")
            pair = solver.find([unstable, *candidate.on(self.unknown.values())])
            if pair is None:
                return None
            # These two orders refute every completion in which they are rivals, not just this one.
            circuit.require(-self.rivals(self.known_order(first, pair), self.known_order(second, pair)))
        return False
