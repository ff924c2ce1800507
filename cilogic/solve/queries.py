"""Questions about all of a solver's solutions, answered alike on both back ends."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from cilogic.solve.solver import Assignment, Core, Solver


def minimal_core(solver: Solver, core: Sequence[int], background: Sequence[int] = ()) -> list[int]:
    """Shrink literals that cannot hold together with `background` until none can go. The last are let go first."""
    return shrunk(core, lambda literals: solver.solve([*background, *literals]))


def shrunk(core: Sequence[int], attempt: Callable[[list[int]], Assignment | Core | None]) -> list[int]:
    """Let go of each literal, from the last, without which `attempt` still finds a core."""
    needed: list[int] = []
    untried = list(core)
    while untried:
        candidate = untried.pop()
        found = attempt([*needed, *untried])
        if isinstance(found, Core):
            blamed = set(found.literals)
            untried = [literal for literal in untried if literal in blamed]
        else:
            needed.append(candidate)
    return needed[::-1]


def some_fails(solver: Solver, literals: Iterable[int]) -> int:
    """Return a new literal which, when assumed, makes one of `literals` false."""
    switch = solver.cnf.fresh()
    solver.cnf.add([-switch, *(-literal for literal in literals)])
    return switch


def backbone(
    solver: Solver,
    candidates: Sequence[int],
    assumptions: Sequence[int] = (),
    roughly: bool = False,
    on_round: Callable[[Sequence[int]], None] = lambda _: None,
) -> list[int]:
    """Return those of `candidates`, literals of one solution, that hold in every solution.

    Found `roughly`, it may lack some that only the lazy clauses force. `on_round` hears which are still in doubt.
    """
    common = list(candidates)
    while common:
        on_round(common)
        solver.prefer([-literal for literal in common])
        switch = some_fails(solver, common)
        other = solver.solve([*assumptions, switch], roughly)
        solver.cnf.add([-switch])
        if isinstance(other, Core):
            break
        refuted = set(other.failing(common))
        common = [literal for literal in common if literal not in refuted]
    return common


def first_solution(solver: Solver, preferred: Sequence[int], assumptions: Sequence[int] = ()) -> Assignment | None:
    """Return the solution that makes each literal true in turn where it can, which is the same on every back end."""
    best = _guess_at_first(solver, preferred, assumptions)
    if best is None:
        return None
    fixed = list(assumptions)
    for literal in preferred:
        if literal not in best:
            best = solver.find([*fixed, literal]) or best
        if literal in best:
            fixed.append(literal)
    return best


def _guess_at_first(solver: Solver, preferred: Sequence[int], assumptions: Sequence[int]) -> Assignment | None:
    """Give up the last literal of each core. That is nearly always right, and cores cost less than solutions."""
    kept = {literal: place for place, literal in enumerate(preferred)}
    while isinstance(found := solver.solve([*assumptions, *kept]), Core):
        blamed = kept.keys() & found.literals
        if not blamed:
            return None
        del kept[max(blamed, key=kept.__getitem__)]
    return found


def projections(
    solver: Solver, variables: Sequence[int], assumptions: Sequence[int] = (), first: Assignment | None = None
) -> Iterator[Assignment]:
    """Yield one solution for each assignment to `variables` that extends to one, starting with `first` if given."""
    switch = solver.cnf.fresh()
    found = first or solver.find(assumptions)
    while found is not None:
        yield found
        solver.cnf.add([-switch, *(-literal for literal in found.on(variables))])
        found = solver.find([*assumptions, switch])
    solver.cnf.add([-switch])
