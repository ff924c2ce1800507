"""Each self-check is tripped by a solver or a producer that lies. No wrong answer may reach the caller."""

import sys

import pytest

import cilogic
from cilogic.solve.sat import SatSolver
from cilogic.solve.solver import Assignment, Core

pytestmark = pytest.mark.usefixtures("counted_time")

XOR = "A _||_ B\nA _||_ C\nB _||_ C"
TWO_DEPENDENT = "X1 = normal()\nX2 = X1 + normal()\n"


def caught(message):
    return pytest.raises(cilogic.CilogicError, match=f"a self-check failed: .*{message}")


@pytest.fixture
def solver_says(monkeypatch):
    """Overwrite these variables in solutions that have them all. After `times` lies, no solution comes to undo them."""

    def lie(values, times=1):
        honest, told = SatSolver._solve, []

        def solve(solver, assumptions):
            found = Core([]) if len(told) == times else honest(solver, assumptions)
            variables = {meaning: v for v, meaning in solver.cnf.meanings().items()}
            if isinstance(found, Assignment) and values.keys() <= variables.keys():
                told.append(found)
                for meaning, value in values.items():
                    found.literals[variables[meaning] - 1] = variables[meaning] * (1 if value else -1)
            return found

        monkeypatch.setattr(SatSolver, "_solve", solve)

    return lie


@pytest.fixture
def producer_says(monkeypatch):
    """Pass a function's result through `change`, in every module that has the function."""

    def lie(name, change):
        for public in cilogic.__all__:
            getattr(cilogic, public)
        homes = [m for key, m in sys.modules.items() if key.startswith("cilogic.") and name in vars(m)]
        for home in homes:
            honest = getattr(home, name)
            monkeypatch.setattr(home, name, lambda *given, honest=honest, **options: change(honest(*given, **options)))

    return lie


def test_an_example_with_a_cycle(solver_says):
    solver_says({"H: X1 -> X2": True, "H: X2 -> X1": True})
    with caught("should be a DAG has a cycle"):
        cilogic.find("edges(G) = 1 and edges(H) = 1", n=2)


@pytest.mark.parametrize(
    ("command", "formula", "independent"),
    [("prove", "forall i, j: indep(i, j)", True), ("find", "exists i, j: indep(i, j)", False)],
)
def test_an_example_that_is_none(solver_says, command, formula, independent):
    solver_says({"X1 _||_ X2": independent})
    with caught("does not evaluate as the solver said"):
        getattr(cilogic, command)(formula, n=2)


def test_an_example_that_breaks_contraction(solver_says):
    solver_says({"X1 _||_ X2": True, "X1 _||_ X3 | X2": True, "X1 _||_ X3": False})
    with caught("an example is no semigraphoid"):
        cilogic.find("exists i, j, k: true", n=3)


@pytest.mark.parametrize(("arrows", "message"), [(False, "no case of its quantifier"), (True, "a DAG has a cycle")])
def test_a_wrong_dag_for_a_quantifier(solver_says, write, arrows, message):
    definitions = write("define mine: exists H: dag: edges(H) = 1", "mine.cil")
    solver_says({"a graph: X1 -> X2": arrows, "a graph: X2 -> X1": arrows})
    with caught(message):
        cilogic.check(cilogic.parse("graph A -> B"), definitions=definitions, only="mine")


def test_a_solver_that_ignores_a_lemma(monkeypatch):
    honest, first = SatSolver._solve, {}

    def repeat(solver, assumptions):
        literals = first.setdefault(solver, honest(solver, assumptions)).literals
        return Assignment(literals + [-v for v in range(len(literals) + 1, solver.cnf.size + 1)])

    monkeypatch.setattr(SatSolver, "_solve", repeat)
    with caught("a lemma did not rule out"):
        cilogic.prove("exists H: dag: markov(H)", n=2, time_limit=5)


def test_a_solver_s_dag_against_the_knowledge(solver_says, write):
    solver_says({"0 -> 1": False}, times=10)
    with caught("breaks the knowledge"):
        cilogic.learn(cilogic.parse("variables X1, X2\notherwise dependent"), knowledge=write("require X1 -> X2"))


def test_an_example_written_with_another_graph(producer_says):
    producer_says("graph_line", lambda line: line.replace("X1 -> X2", "X2 -> X1"))
    with caught("text has another graph"):
        cilogic.find("edges(G) = 1", n=2)


def test_an_example_written_without_its_fact(producer_says):
    producer_says("structure_text", lambda text: text.replace("X1 _||_ X2\n", ""))
    with caught("text has other facts"):
        cilogic.find("exists i, j: indep(i, j)", n=2, realise_time=0)


def test_a_counterexample_with_the_wrong_distribution(producer_says):
    producer_says("find_distribution", lambda found: found._replace(text=TWO_DEPENDENT))
    with caught("text has other facts"):
        cilogic.prove("forall i, j: not indep(i, j)", n=2)


def test_a_table_with_one_wrong_weight(producer_says):
    producer_says("product_weights", lambda weights: weights | {min(weights): weights[min(weights)] + 1})
    with caught("the table that was built"):
        cilogic.realise(cilogic.parse(XOR))


def test_a_realisation_whose_text_has_other_facts(producer_says):
    producer_says("find_distribution", lambda found: found._replace(text=TWO_DEPENDENT))
    with caught("text has other facts"):
        cilogic.realise(cilogic.parse("X1 _||_ X2"))
