"""The clauses that a search ended with, and a proof that they have no solution."""

from collections.abc import Sequence
from typing import NamedTuple

from cilogic.solve.cnf import Clause
from cilogic.verify.inference.classes import ClassName
from cilogic.verify.prove.search import Search


class Encoded(NamedTuple):
    """The clauses of a counterexample to the claim `name` on `size` variables."""

    name: str
    size: int
    over: ClassName
    variables: int
    clauses: list[Clause]
    meanings: dict[int, str]
    lemmas: dict[int, str]
    """Why each clause that no formula states is sound, by its place."""
    ordered: bool
    """Whether the first DAG follows the order of the variables."""

    @staticmethod
    def of(*searches: Search) -> "Encoded":
        """Return a copy of the clauses so far, with the goal as the last. Several searches are a claim's directions."""
        parts = list(map(_encoded, searches))
        return _side_by_side(parts) if len(parts) > 1 else parts[0]


class Certificate(NamedTuple):
    encoded: Encoded
    drat: str


def _encoded(search: Search) -> Encoded:
    world, circuit = search.world, search.world.circuit
    goal = circuit.wired(search.goal)
    meanings = circuit.cnf.meanings() | {variable: str(claim) for variable, claim in world.claims.items()}
    clauses, lemmas = [*circuit.cnf.clauses, [goal]], dict(circuit.lemmas)
    return Encoded(
        search.definition.name, world.size, search.over, circuit.cnf.size, clauses, meanings, lemmas, search.ordered
    )


def _side_by_side(parts: Sequence[Encoded]) -> Encoded:
    """Give each part variables of its own, and ask that any one of them meet its goal."""
    shift, clauses, goals = 0, list[Clause](), list[int]()
    meanings: dict[int, str] = {}
    lemmas: dict[int, str] = {}
    for number, part in enumerate(parts, 1):
        *own, goal = ([lit + shift if lit > 0 else lit - shift for lit in clause] for clause in part.clauses)
        where = f"in part {number}, whose variable v is v + {shift} here" if shift else f"in part {number}"
        meanings |= {v + shift: f"part {number}: {meaning}" for v, meaning in part.meanings.items()}
        lemmas |= {place + len(clauses): f"{where}, {reason}" for place, reason in part.lemmas.items()}
        clauses += own
        goals += goal
        shift += part.variables
    ordered = ", ".join(str(number) for number, part in enumerate(parts, 1) if part.ordered)
    lemmas[len(clauses)] = (
        "each `iff` is taken as its two directions, so the claim fails only if one of these parts does"
        + (f". The first DAG's arrows follow the order X1, X2, ... in part {ordered}" if ordered else "")
    )
    return parts[0]._replace(
        variables=shift,
        clauses=[*clauses, goals],
        meanings=meanings,
        lemmas=lemmas,
        ordered=all(part.ordered for part in parts),
    )
