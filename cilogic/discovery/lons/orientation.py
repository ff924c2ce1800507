"""Solves an orientation problem: its status, and in a conflict the cause and the repair."""

from collections.abc import Iterator, Sequence

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InternalError
from cilogic.discovery.lons.annealing import annealed
from cilogic.discovery.lons.encoding import Encoding
from cilogic.discovery.lons.fitting import SolverDags
from cilogic.discovery.lons.labelled import LabelledSkeleton, Orientation
from cilogic.discovery.lons.labels import Label
from cilogic.discovery.solution import Repair, Status
from cilogic.graphs.marked import Dag
from cilogic.solve.queries import some_fails
from cilogic.solve.solver import Assignment, Clash, Core

EASY_TURNS, LONG_TURNS = 8, 50
"""A turn is a slice of the solver's work, about a tenth of a second. Most repairs end within the first number."""
LONG = (
    "The labels conflict so densely that proving a repair optimal may take hours. --time-limit bounds the search, and "
    "Ctrl-C gives the best repair so far."
)


def orient(labelled: LabelledSkeleton, backend: str, repair: bool, clock: Clock) -> Iterator[Orientation]:
    """Yield the orientation. If that is a conflict and is to be repaired, yield it again with its repair."""
    encoding = Encoding(labelled, backend, clock)
    solver = encoding.solver
    # Knowledge that fails with every label dropped is the conflict to show, and no repair can help.
    hopeless = solver.solve(list(encoding.rules)) if encoding.rules else None
    if isinstance(hopeless, Core):
        yield Orientation("conflict", encoding.reasons(hopeless))
        return
    clashes = encoding.clashes()
    strongest_first = sorted(encoding.labels, key=lambda literal: -encoding.labels[literal].weight)
    found = _plainest(encoding, clashes) or solver.solve([*encoding.rules, *strongest_first])
    if isinstance(found, Core):
        encoding.prefer_acyclic()
        conflict = Orientation("conflict", encoding.reasons(found))
        yield conflict
        if repair:
            yield from _repaired(conflict, encoding, clashes)
        return
    solver.cnf.add(*([literal] for literal in (*encoding.rules, *encoding.labels)))
    dags = SolverDags(encoding, found, repaired=False)
    other = some_fails(solver, encoding.class_of(dags.member, labelled.unassigned))
    status: Status = "unique" if solver.find([other]) is None else "ambiguous"
    yield Orientation(status, member=dags.member, graphs=dags)


def _plainest(encoding: Encoding, clashes: Sequence[Clash]) -> Core | None:
    """Return the conflict that is easiest to read: the fewest labels, and among those the strongest."""

    def weight(literal: int) -> int:
        return encoding.labels[literal].weight

    cores = ([max(group, key=weight) for group in clash] for clash in clashes)
    core = min(cores, key=lambda core: (len(core), -min(map(weight, core))), default=None)
    return None if core is None else Core(core)


def _repaired(conflict: Orientation, encoding: Encoding, clashes: Sequence[Clash]) -> Iterator[Orientation]:
    """Yield the optimal repair, which leaves the solver holding only such. At a time limit, yield the best so far."""
    solver, soft = encoding.solver, {literal: label.weight for literal, label in encoding.labels.items()}
    solver.cnf.add(*([selector] for selector in encoding.rules))
    encoding.prefer_acyclic()
    # Any DAG is a repair to fall back on.
    first = solver.find()
    if first is None:
        raise InternalError("the clauses under a repair have no solution")
    best, usual = _BestSoFar(encoding, first), solver.on_work
    solver.on_work = best.on_work
    try:
        solver.optimise(soft, clashes, best.on_solution)
    except TimeLimitError:
        yield best.unproved(conflict)
        raise
    solver.on_work = usual
    dags = SolverDags(encoding, best.solution, repaired=True)
    yield conflict._replace(repair=Repair(encoding.dropped(best.solution), True), member=dags.member, graphs=dags)


class _BestSoFar:
    """Follows a repair. Once it proves hard, annealing takes turns with the solver, which never hears of it."""

    def __init__(self, encoding: Encoding, solution: Assignment) -> None:
        self._encoding, self._turns = encoding, 0
        self.solution, self._dropped = solution, encoding.dropped(solution)
        """The solver's own best, and the labels that it breaks."""
        self._annealing: Iterator[Dag] | None = None
        self._annealed: list[tuple[list[Label], Dag]] = []

    def on_solution(self, solution: Assignment) -> None:
        dropped = self._encoding.dropped(solution)
        if _weight(dropped) < _weight(self._dropped):
            self.solution, self._dropped = solution, dropped

    def on_work(self) -> None:
        solver, labelled = self._encoding.solver, self._encoding.labelled
        self._turns += 1
        if self._turns > EASY_TURNS:
            self._annealing = self._annealing or annealed(labelled, self._encoding.dag(self.solution, repaired=True))
            dag = next(self._annealing)
            broken = [label for label in labelled.labels if not label.holds_in(dag)]
            self._annealed = [min([*self._annealed, (broken, dag)], key=lambda found: _weight(found[0]))]
        if self._turns == LONG_TURNS and solver.clock.remaining > 60:
            solver.clock.monitor.notice_once(LONG)
        dropped = min([self._dropped, *(labels for labels, _ in self._annealed)], key=_weight)
        share = solver.floor / max(1, _weight(dropped))
        solver.clock.tick(
            f"repairing: the best so far drops {len(dropped):,} labels, and no repair weighs under {share:.1%} of that"
        )

    def unproved(self, conflict: Orientation) -> Orientation:
        solved = self._dropped, self._encoding.dag(self.solution, repaired=True)
        dropped, dag = min([solved, *self._annealed], key=lambda found: _weight(found[0]))
        return conflict._replace(repair=Repair(dropped, False), member=self._encoding.labelled.audit(dag, dropped))


def _weight(labels: Sequence[Label]) -> int:
    return sum(label.weight for label in labels)
