"""What is known of the DAGs that fit, whichever way they are found."""

from abc import ABC, abstractmethod
from typing import Literal, NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact
from cilogic.core.graphs import Dag, Edge, Pattern
from cilogic.discovery.family import Family
from cilogic.discovery.labels import Label
from cilogic.sources.knowledge import Quote

Status = Literal["unique", "ambiguous", "conflict", "unknown"]


class Blame(NamedTuple):
    """Things that together rule something out, and would not without any one of them."""

    labels: list[Label]
    quotes: list[Quote]
    facts: list[Fact]


class Solutions(ABC):
    """Each step fills in attributes as it goes, so that what is known survives a time limit.

    Call `decide` first. If it leaves the problem `solvable`, the other steps may follow.
    """

    def __init__(self, backend: str, clock: Clock) -> None:
        self.backend, self.clock = backend, clock
        self.status: Status = "unknown"
        self.conflict: Blame | None = None
        self.dropped: list[Label] | None = None
        """The labels that the best repair so far drops."""
        self.optimal = False
        self.disputed: list[Edge] = []
        """The edges of the labels that some optimal repair drops."""
        self.dag: Dag | None = None
        self.rival: Dag | None = None
        """Where the status is `ambiguous`, a DAG that fits and is not equivalent to `dag`."""
        self.pattern: Pattern | None = None
        self.uncertain: list[Edge] = []
        """The edges that only some of the DAGs have, which takes a partial oracle."""

    @property
    def solvable(self) -> bool:
        return self.status in ("unique", "ambiguous") or self.optimal

    @abstractmethod
    def decide(self, repair: bool) -> None:
        """Find the status, and in a conflict its cause and perhaps its repair."""

    @abstractmethod
    def describe(self) -> None:
        """Find the arrows common to all that fit, and the one DAG that the names choose."""

    @abstractmethod
    def family(self) -> Family:
        """Return all that fit, for counting, listing and sampling."""

    @abstractmethod
    def forcing(self, arrow: Edge) -> Blame:
        """Return what forces one of the common arrows."""

    @abstractmethod
    def example(self, arrow: Edge, present: bool) -> Dag | None:
        """Return a DAG that fits and has the arrow, or that fits and has no edge there."""
