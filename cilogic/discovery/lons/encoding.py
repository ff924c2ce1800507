"""The orientation problem as clauses."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.discovery.lons.labelled import LabelledSkeleton
from cilogic.discovery.lons.labels import Label
from cilogic.discovery.lons.order_hint import OrderHint
from cilogic.discovery.rules import ArrowEncoding
from cilogic.discovery.solution import Reasons
from cilogic.graphs.marked import Dag, Edge, Triple, adjacency
from cilogic.solve.cnf import Cnf
from cilogic.solve.queries import backbone, minimal_core
from cilogic.solve.solver import Assignment, Clash, Core

FEW_CYCLES = 32
"""So many cycles are soon ended by lazy clauses. With more, a new order to follow is quicker."""


class Encoding(ArrowEncoding):
    """One variable for each edge and each label. A label is one literal, which can be assumed or be soft.

    A Markov equivalence class is an assignment to the `colliders` of all triples, and a DAG one to `forward`.
    """

    def __init__(self, labelled: LabelledSkeleton, backend: str, clock: Clock) -> None:
        self.labelled, self._backend = labelled, backend
        cnf = Cnf()
        self.forward = cnf.group(labelled.edges, lambda edge: "{} -> {}".format(*edge))
        literal = self.forward | {(b, a): -variable for (a, b), variable in self.forward.items()}
        super().__init__(cnf, literal, labelled.knowledge, backend, clock)
        self._collider: dict[Triple, int] = {}
        assigned = [label for label in labelled.labels if label.kind != "unassigned"]
        self.labels: dict[int, Label] = {
            collider if label.kind == "collider" else -collider: label
            for collider, label in zip(self.colliders([label.triple for label in assigned]), assigned, strict=True)
        }
        neighbours = adjacency(labelled.edges)
        for a, around in neighbours.items():
            for b, c in combinations([v for v in around if v > a], 2):
                if c in neighbours[b]:
                    cnf.add(self.not_all([(a, b), (b, c), (c, a)]), self.not_all([(a, c), (c, b), (b, a)]))
        self._hint = OrderHint(labelled.size)
        self.prefer_acyclic()

    def afresh(self) -> "Encoding":
        """Return the same problem on a new solver, which has none of the clauses added since."""
        return Encoding(self.labelled, self._backend, self.solver.clock)

    def colliders(self, triples: Sequence[Triple]) -> list[int]:
        """Return a variable for each triple. They are made on demand, since on large data most triples have no label."""
        cnf, literal, known = self.solver.cnf, self.literal, self._collider
        new = cnf.group((triple for triple in triples if triple not in known), lambda t: "{} -> {} <- {}".format(*t))
        for (i, k, j), collider in new.items():
            left, right = literal[i, k], literal[j, k]
            cnf.add([-collider, left], [-collider, right], [collider, -left, -right])
        known |= new
        return [known[triple] for triple in triples]

    def class_of(self, dag: Dag, triples: Sequence[Triple]) -> list[int]:
        """Return the literals that say which of the triples are colliders of `dag`."""
        variables = zip(triples, self.colliders(triples), strict=True)
        return [variable if dag.is_collider(triple) else -variable for triple, variable in variables]

    def common_arrows(self, solution: Assignment) -> set[int]:
        """Return the literals of edges that hold in every solution, and add them as clauses.

        Nearly all follow with no thought of cycles. Those come first, and then guide the search among the others.
        """
        solver, arrows = self.solver, {self.literal[arrow]: arrow for arrow in self.arrows(solution)}
        plain = backbone(solver, list(arrows), roughly=True)
        solver.cnf.add(*([literal] for literal in plain))
        self._hint.forced = list(map(arrows.pop, plain))
        others = backbone(
            solver, list(arrows), on_round=lambda left: self._hint.want([arrows[lit][::-1] for lit in left])
        )
        solver.cnf.add(*([literal] for literal in others))
        self._hint.want(())
        return {*plain, *others}

    def prefer_acyclic(self) -> None:
        """Start from arrows that follow one order of the variables."""
        rank = self._hint.rank
        edges = [variable if rank[a] < rank[b] else -variable for (a, b), variable in self.forward.items()]
        colliders = [
            variable if rank[i] < rank[k] > rank[j] else -variable for (i, k, j), variable in self._collider.items()
        ]
        self.solver.prefer(edges + colliders)

    def _cycles(self, arrows: list[Edge]) -> list[list[Edge]]:
        found = super()._cycles(arrows)
        if len(found) > FEW_CYCLES:
            self._hint.turn(set(arrows))
            self.prefer_acyclic()
        return found

    def clashes(self) -> list[Clash]:
        """Return the conflicts that show without a solver.

        Colliders may direct one edge both ways, or supply both arrows of what is labelled a non-collider.
        """
        demanding: defaultdict[Edge, list[int]] = defaultdict(list)
        for literal, ((i, k, j), *_) in self.labels.items():
            if literal > 0:
                demanding[i, k].append(literal)
                demanding[j, k].append(literal)
        found: list[Clash] = [
            (there, demanding[b, a]) for (a, b), there in demanding.items() if a < b and (b, a) in demanding
        ]
        for literal, ((i, k, j), *_) in self.labels.items():
            if literal < 0 and (i, k) in demanding and (j, k) in demanding:
                found.append(([literal], demanding[i, k], demanding[j, k]))
        return found

    def reasons(self, core: Core, background: Sequence[int] = ()) -> Reasons:
        """Return a minimal part of a core, as labels and lines of knowledge."""
        needed = minimal_core(self.solver, [lit for lit in core.literals if lit not in background], background)
        labels = sorted(self.labels[literal] for literal in needed if literal in self.labels)
        return Reasons(labels, [quote for selector, quote in self.rules.items() if selector in needed])

    def forcing(self, arrow: Edge, dropped: Sequence[Label]) -> Reasons:
        """Return the labels and lines that keep an arrow from turning round. No label may have been added as a clause."""
        gone = {label.triple for label in dropped}
        kept = [literal for literal, label in self.labels.items() if label.triple not in gone]
        found = self.solver.solve([-self.literal[arrow], *self.rules, *kept])
        if not isinstance(found, Core):
            raise InternalError("an arrow that is common to all DAGs can turn round")
        return self.reasons(found, [-self.literal[arrow]])

    def dropped(self, solution: Assignment) -> list[Label]:
        return [self.labels[literal] for literal in solution.failing(self.labels)]

    def dag(self, solution: Assignment, repaired: bool) -> Dag:
        """Read a solution's DAG, and have plain code check it."""
        dag = Dag(self.labelled.size, self.arrows(solution))
        return self.labelled.audit(dag, self.dropped(solution) if repaired else ())
