from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.solve.backends import open_solver
from cilogic.solve.cnf import Cnf
from cilogic.solve.queries import backbone, first_solution, minimal_core, projections
from cilogic.solve.solver import Core

VARIABLES = range(1, 7)
literals = st.sampled_from([sign * v for v in VARIABLES for sign in (1, -1)])
formulas = st.lists(st.lists(literals, min_size=2, max_size=3), max_size=16)


def models(clauses):
    assignments = (frozenset(values) for values in product(*((v, -v) for v in VARIABLES)))
    return {values for values in assignments if all(values.intersection(clause) for clause in clauses)}


def opened(backend, clauses):
    """Half the clauses are given at once, and the rest only when a solution breaks them."""
    cnf = Cnf()
    cnf.group(VARIABLES, str)
    cnf.add(*clauses[::2])
    return open_solver(
        backend, cnf, Clock(), lambda found: [c for c in clauses[1::2] if not any(v in found for v in c)]
    )


def listed(engine):
    return [frozenset(found.on(VARIABLES)) for found in projections(engine, VARIABLES)]


@given(formulas)
def test_enumeration_backbone_and_first_solution(solver, clauses):
    expected, engine = models(clauses), opened(solver, clauses)
    first = first_solution(engine, list(VARIABLES))
    assert sorted(listed(engine), key=sorted) == sorted(expected, key=sorted)
    if expected:
        assert set(first.on(VARIABLES)) == max(expected, key=lambda values: [v in values for v in VARIABLES])
        assert set(backbone(engine, first.on(VARIABLES))) == frozenset.intersection(*expected)


@given(formulas, st.lists(literals, min_size=3, unique=True))
def test_cores_are_minimal(solver, clauses, assumptions):
    engine = opened(solver, clauses)
    found = engine.solve(assumptions)
    assert isinstance(found, Core) == (not models(clauses + [[a] for a in assumptions]))
    if isinstance(found, Core):
        core = minimal_core(engine, found.literals)
        assert not models(clauses + [[a] for a in core])
        assert all(models(clauses + [[a] for a in core if a != gone]) for gone in core)


@pytest.mark.parametrize(
    ("clauses", "assumptions"),
    [([[4], [4], [-5], [2, -4]], [-4, 6, 2]), ([[2, -1], [5], [-1, -5], [-3, -4], [2, 4], [-3]], [3, -1, -2, -1])],
)
def test_a_core_blames_the_assumption_that_a_unit_clause_denies(solver, clauses, assumptions):
    cnf = Cnf()
    cnf.group(VARIABLES, str)
    cnf.add(*clauses)
    core = open_solver(solver, cnf, Clock()).solve(assumptions).literals
    assert not models(clauses + [[a] for a in core])


@given(formulas.filter(models), st.dictionaries(literals, st.sampled_from([1, 1, 2, 3, 7, 40]), min_size=4))
def test_optimising_keeps_exactly_the_optimal_solutions(solver, clauses, wishes):
    costs = {values: sum(w for wish, w in wishes.items() if wish not in values) for values in models(clauses)}
    engine = opened(solver, clauses)
    engine.optimise(wishes, [], lambda found: None)
    assert set(listed(engine)) == {values for values, cost in costs.items() if cost == min(costs.values())}


def test_a_time_limit_is_not_a_no(solver):
    cnf = Cnf()
    sits = cnf.group(product(range(31), range(30)), str)
    cnf.add(*([sits[pigeon, hole] for hole in range(30)] for pigeon in range(31)))
    cnf.add(*([-sits[a, hole], -sits[b, hole]] for hole in range(30) for a, b in combinations(range(31), 2)))
    with pytest.raises(TimeLimitError):
        open_solver(solver, cnf, Clock(0.02)).solve()
