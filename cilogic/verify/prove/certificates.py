"""A search as plain clauses, for a solver or a proof checker outside cilogic."""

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
    def of(search: Search) -> "Encoded":
        """Return a copy of the clauses so far, with the goal as the last."""
        world, circuit = search.world, search.world.circuit
        goal = circuit.wired(search.goal)
        meanings = circuit.cnf.meanings() | {variable: str(claim) for variable, claim in world.claims.items()}
        clauses, lemmas = [*circuit.cnf.clauses, [goal]], dict(circuit.lemmas)
        return Encoded(
            search.definition.name, world.size, search.over, circuit.cnf.size, clauses, meanings, lemmas, search.ordered
        )


class Certificate(NamedTuple):
    encoded: Encoded
    drat: str
