"""The result of `hierarchy`."""

from collections.abc import Mapping
from dataclasses import dataclass

from cilogic.core.record import Record, Result
from cilogic.verify.hierarchy.pairs import Pair
from cilogic.verify.inference.classes import ClassName, Status


@dataclass(frozen=True)
class Separation(Record):
    """A case in which one assumption holds and another fails."""

    holds: str
    fails: str
    counterexample: str
    """Model-file text, on as few variables as any."""
    variables: int
    """Its size."""
    status: Status
    """`refuted`, or `refuted_abstractly` if no distribution is known to have its facts."""
    reason: str
    """Why the second assumption fails on it."""
    graphs_alone: bool = False
    """Whether the pair asks nothing of the facts. Its counterexample then has a graph and no distribution."""


@dataclass(frozen=True, repr=False)
class HierarchyRecord(Result):
    variables: int
    """The size up to which the implications are proved."""
    names: tuple[str, ...]
    """The assumptions that were compared."""
    assume: str
    """The premise of every implication."""
    covers: ClassName
    """The class for which they are proved: `over`, or `discrete` if one fails for semigraphoids that are no such one's."""
    implies: tuple[Pair, ...]
    """Every ordered pair that is proved up to that size."""
    equivalent: tuple[tuple[str, ...], ...]
    """The groups of two or more that imply each other."""
    edges: tuple[Pair, ...]
    """The Hasse diagram. The first name of a group stands for it."""
    separations: tuple[Separation, ...]
    """One for every pair that fails."""
    unknown: tuple[Pair, ...]
    """The pairs that were still open when the work was cut short."""
    reached: tuple[int, ...]
    """For each of those, the size up to which it is proved."""
    algorithms: Mapping[str, str]
    """For each name that stands for an algorithm recovering G, that algorithm."""
    trivial: tuple[str, ...] = ()
    """The assumptions that follow from `assume` alone, up to that size."""
    vacuous: tuple[str, ...] = ()
    """The assumptions that never hold up to that size, and so imply all others."""
    cautions: tuple[str, ...] = ()
    """Where the text can be read in two ways, and which was taken."""
