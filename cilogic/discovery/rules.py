"""Clauses that make some literals the arrows of a DAG that obeys an expert's rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress, permutations
from operator import eq

from cilogic.core.clock import Clock
from cilogic.core.errors import InputError
from cilogic.graphs.cycles import cycles, shortest_path
from cilogic.graphs.marked import Edge, MarkedGraph
from cilogic.graphs.walks import ANCESTORS, DESCENDANTS, reach, walk
from cilogic.solve.backends import open_solver
from cilogic.solve.cnf import Clause, Cnf
from cilogic.solve.queries import minimal_core
from cilogic.solve.solver import Assignment, Core
from cilogic.sources.knowledge import Knowledge, Quote, breaches  # noqa: F401

FEW_SUSPECTS = 32
"""A search for a path back from each of so many arrows costs about as much as one search for all cycles."""
MOST_FOR_PATHS = 60
"""Past this many variables, a required ancestor is not checked against the other rules until there is a skeleton."""


class ArrowEncoding:
    """Each line of knowledge has a selector in `rules`. Cycles and rules about ancestors are lazy clauses."""

    def __init__(self, cnf: Cnf, literal: Mapping[Edge, int], knowledge: Knowledge, backend: str, clock: Clock) -> None:
        self.literal, self.knowledge = literal, knowledge
        self._places = [abs(lit) - 1 for lit in literal.values()]
        self.selector = cnf.group(knowledge.quotes, str)
        self.rules: dict[int, Quote] = {selector: quote for quote, selector in self.selector.items()}
        if self.rules:
            for arrow in literal:
                cnf.add(*([-self.selector[quote], -literal[arrow]] for quote in knowledge.forbidding(*arrow)))
        for required, relation, a, b, quote in knowledge.rules:
            if required and relation != "~>":
                cnf.add([-self.selector[quote], literal[a, b], *([literal[b, a]] if relation == "--" else [])])
        self._drawn: set[Edge] = set()
        self._children: defaultdict[int, set[int]] = defaultdict(set)
        self._suspects: set[Edge] = set()
        self.solver = open_solver(backend, cnf, clock, self._broken)

    def not_all(self, arrows: Iterable[Edge]) -> Clause:
        return [-self.literal[arrow] for arrow in arrows]

    def arrows(self, solution: Assignment) -> list[Edge]:
        values = map(solution.literals.__getitem__, self._places)
        return list(compress(self.literal, map(eq, values, self.literal.values())))

    def _broken(self, solution: Assignment) -> list[Clause]:
        arrows = self.arrows(solution)
        found = self._cycles(arrows)
        clauses = [self.not_all(way) for cycle in found for way in (cycle, [(b, a) for a, b in cycle])]
        return clauses + list(self._broken_ancestries(solution, arrows))

    def _cycles(self, arrows: list[Edge]) -> list[list[Edge]]:
        """One solution differs little from the last, and a cycle must use an arrow not yet known to be on none."""
        drawn = set(arrows)
        for a, b in self._drawn - drawn:
            self._children[a].remove(b)
        new = drawn - self._drawn
        for a, b in new:
            self._children[a].add(b)
        self._drawn, suspects = drawn, (self._suspects & drawn) | new
        if len(suspects) > FEW_SUSPECTS:
            found = list(cycles(arrows))
            # `cycles` leaves no cycle that misses all of these.
            self._suspects = {(a, b) for cycle in found for a, _ in cycle for b in self._children[a]}
            return found
        found = [[(a, b), *back] for a, b in sorted(suspects) if (back := shortest_path(self._children, b, a))]
        self._suspects = {cycle[0] for cycle in found}
        return found

    def _broken_ancestries(self, solution: Assignment, arrows: list[Edge]) -> Iterator[Clause]:
        graph = MarkedGraph.of((), arrows if self.knowledge.ancestries else ())
        for required, _, a, b, quote in self.knowledge.ancestries:
            selector = self.selector[quote]
            if selector not in solution:
                continue
            path = walk(graph, a, b, DESCENDANTS)
            if path and not required:
                yield [-selector, *self.not_all(path)]
            elif required and not path:
                # Some arrow must lead out of what a reaches, and some into what reaches b.
                below, above = reach(graph, a, DESCENDANTS), reach(graph, b, ANCESTORS)
                yield [-selector, *(lit for (u, v), lit in self.literal.items() if u in below and v not in below)]
                yield [-selector, *(lit for (u, v), lit in self.literal.items() if v in above and u not in above)]


def require_consistent(knowledge: Knowledge, size: int, clock: Clock) -> None:
    """Refuse rules that no DAG on the variables obeys, quoting a minimal set of lines.

    A rule against an experiment is a conflict with the evidence, which the algorithm reports.
    """
    knowledge = Knowledge(knowledge.rules, knowledge.tiers)
    paths = [rule for rule in knowledge.ancestries if rule.required]
    if not knowledge.required_edges and not paths:
        return
    with_paths = bool(paths) and size <= MOST_FOR_PATHS
    if with_paths:
        possible = list(permutations(range(size), 2))
    else:
        possible = [arrow for edge in knowledge.required_edges for arrow in (edge, edge[::-1])]
        knowledge = Knowledge(tuple(rule for rule in knowledge.rules if rule not in paths), knowledge.tiers)
    cnf = Cnf()
    literal = cnf.group(possible, str)
    encoding = ArrowEncoding(cnf, literal, knowledge, "sat", clock)
    if with_paths:
        # With every arrow open, lazy cycles alone would take exponentially many rounds; transitivity ends that.
        before = cnf.group(possible, str)
        for (a, b), earlier in before.items():
            cnf.add([-literal[a, b], earlier], [-earlier, -before[b, a]])
            cnf.add(*([-earlier, -literal[b, c], before[a, c]] for c in range(size) if c not in (a, b)))
        for required, _, a, b, quote in knowledge.ancestries:
            cnf.add([-encoding.selector[quote], before[a, b] if required else -before[a, b]])
    found = encoding.solver.solve(list(encoding.rules))
    if isinstance(found, Core):
        quotes = [str(encoding.rules[selector]) for selector in sorted(minimal_core(encoding.solver, found.literals))]
        raise InputError(
            "the knowledge contradicts itself: no DAG obeys these lines. Remove or correct one:\n  "
            + "\n  ".join(quotes)
        )
