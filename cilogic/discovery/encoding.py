"""The orientation problem as clauses."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, combinations

from cilogic.core.clock import Clock
from cilogic.core.graphs import Dag, Edge, adjacency, strong_components
from cilogic.discovery.arrows import ArrowEncoding
from cilogic.discovery.labels import Label
from cilogic.discovery.problem import Problem
from cilogic.solve.cnf import Cnf
from cilogic.solve.solver import Clash, Solution


class Encoding(ArrowEncoding):
    """One variable for each edge and each v-configuration. A label is one literal, which can be assumed or wished for.

    A Markov equivalence class is then an assignment to `collider`, and a DAG one to `forward`.
    """

    def __init__(self, problem: Problem, backend: str, clock: Clock) -> None:
        self.problem = problem
        cnf = Cnf()
        self.forward = cnf.group(problem.edges, lambda edge: "{} -> {}".format(*edge))
        self.collider = cnf.group((label.triple for label in problem.labels), lambda t: "{} -> {} <- {}".format(*t))
        literal = self.forward | {(b, a): -variable for (a, b), variable in self.forward.items()}
        super().__init__(cnf, literal, problem.knowledge, backend, clock)
        self.labels: dict[int, Label] = {}
        for label in problem.labels:
            i, k, j = label.triple
            collider, left, right = self.collider[label.triple], literal[i, k], literal[j, k]
            cnf.add([-collider, left], [-collider, right], [collider, -left, -right])
            if label.kind != "unassigned":
                self.labels[collider if label.kind == "collider" else -collider] = label
        neighbours = adjacency(problem.edges)
        for a, around in neighbours.items():
            for b, c in combinations([v for v in around if v > a], 2):
                if c in neighbours[b]:
                    cnf.add(self.not_all([(a, b), (b, c), (c, a)]), self.not_all([(a, c), (c, b), (b, a)]))
        self._rank: Sequence[int] = range(problem.size)
        self._stubborn: set[Edge] = set()
        self.prefer_acyclic()

    def prefer_acyclic(self) -> None:
        """Start from arrows that follow one order of the variables. They make no cycle, which saves lazy clauses."""
        rank = self._rank
        edges = [variable if rank[a] < rank[b] else -variable for (a, b), variable in self.forward.items()]
        colliders = [
            variable if rank[i] < rank[k] > rank[j] else -variable for (i, k, j), variable in self.collider.items()
        ]
        self.solver.prefer(edges + colliders)

    def _steer(self, arrows: set[Edge]) -> None:
        """An arrow that went against the preferred order is likely forced, so take an order that follows all such."""
        self._stubborn = (self._stubborn & arrows) | {(a, b) for a, b in arrows if self._rank[a] > self._rank[b]}
        rank = self._rank = list(range(-self.problem.size, 0))
        for place, v in enumerate(chain.from_iterable(strong_components(sorted(self._stubborn)))):
            rank[v] = place
        self.prefer_acyclic()

    def clashes(self) -> list[Clash]:
        """Return the conflicts that show without a solver.

        Colliders may direct one edge both ways, or supply both arrows of what is labelled a non-collider.
        """
        demanding: defaultdict[Edge, list[int]] = defaultdict(list)
        for literal, ((i, k, j), *_) in self.labels.items():
            for end in (i, j) if literal > 0 else ():
                demanding[end, k].append(literal)
        found: list[Clash] = [
            (there, demanding[b, a]) for (a, b), there in demanding.items() if a < b and (b, a) in demanding
        ]
        for literal, ((i, k, j), *_) in self.labels.items():
            if literal < 0 and (i, k) in demanding and (j, k) in demanding:
                found.append(([literal], demanding[i, k], demanding[j, k]))
        return found

    def dropped(self, solution: Solution) -> list[Label]:
        return [self.labels[literal] for literal in solution.failing(self.labels)]

    def dag(self, solution: Solution, repaired: bool) -> Dag:
        """Read a solution's DAG, and have plain code check it."""
        dag = Dag(self.problem.size, frozenset(self.arrows(solution)))
        return self.problem.audit(dag, self.dropped(solution) if repaired else ())
