"""The options that say how to learn."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from cilogic.core.errors import InputError, option, require_at_least
from cilogic.core.options import Help, Options, Seeded
from cilogic.discovery.problem import Scope
from cilogic.discovery.registry import ALGORITHMS
from cilogic.solve.backends import SOLVERS

AlgorithmName = Literal["melons", "pc", "cpc", "ic", "sp"]
ABOUT_ALGORITHMS = "sp finds the sparsest DAG; the others are rules that label triples."
MOST_PENALTY = 1000
"""Far past where any edge of real data is left, and short of where its cost would outweigh the knowledge."""


@dataclass(frozen=True, kw_only=True)
class Scoped(Options):
    scope: Annotated[
        Scope | None,
        Help(
            "Try every conditioning set (under sp, every parent set), or search locally. By default, all where it is quick.",
            words=get_args(Scope),
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class ByAlgorithm(Scoped):
    algorithm: Annotated[
        AlgorithmName | None,
        Help(f"{ABOUT_ALGORITHMS} By default, sp on data and melons on exact facts.", words=ALGORITHMS),
    ] = None


@dataclass(frozen=True, kw_only=True)
class Penalised(ByAlgorithm, Seeded):
    penalty: Annotated[float | None, Help("Multiply the cost of an edge in a score; more gives fewer.", "FACTOR")] = (
        None
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.penalty is not None and not 0 < self.penalty <= MOST_PENALTY:
            raise InputError(
                f"{option('penalty')}: {self.penalty} is not above 0 and at most {MOST_PENALTY}. Use a value such as 2."
            )


@dataclass(frozen=True, kw_only=True)
class Searching(Penalised):
    latent: Annotated[bool, Help("Allow hidden causes: find the sparsest ancestral graph (MAG).")] = False


@dataclass(frozen=True, kw_only=True)
class Solving(Scoped, Seeded):
    solver: Annotated[
        Literal["sat", "cpsat"] | None,
        Help("The back end: PySAT, the default, or CP-SAT. On data it selects melons.", words=SOLVERS),
    ] = None
    repair: Annotated[
        bool, Help("In a conflict, drop the labels of least total weight. On data it selects melons.")
    ] = False


@dataclass(frozen=True, kw_only=True)
class Learning(Searching, Solving):
    pass


@dataclass(frozen=True, kw_only=True)
class Drawn(Options):
    draws: Annotated[int | None, Help("How many DAGs stand behind the probabilities. 0 skips them.", "N")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.draws is not None:
            require_at_least("draws", self.draws, 0)
