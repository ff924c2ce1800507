"""What every algorithm returns: a status, the graphs that fit, and the evidence."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Literal, NamedTuple

from cilogic.classes.dag_set import ListedClasses
from cilogic.classes.graph_set import GraphSet
from cilogic.classes.mag_set import MagSet
from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.errors import InternalError
from cilogic.core.facts import Fact
from cilogic.data.scores.base import Score
from cilogic.discovery.lons.labels import Label
from cilogic.discovery.problem import Problem
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag, Edge, MarkedGraph
from cilogic.sources.knowledge import Quote, breaches

Status = Literal["unique", "ambiguous", "conflict", "best_found", "unknown"]


class Skeleton(ABC):
    """Which variables are adjacent, and why the others are not."""

    @property
    @abstractmethod
    def edges(self) -> Sequence[Edge]: ...

    @abstractmethod
    def separations(self, pairs: Sequence[Edge], clock: Clock) -> dict[Edge, Fact]:
        """Return a fact that separates each pair, where the source gave one."""

    @property
    def untestable(self) -> Sequence[Edge]:
        """The edges for which some statement got no answer."""
        return ()


class Reasons(NamedTuple):
    """Things that together rule something out, and would not without any one of them."""

    labels: Sequence[Label] = ()
    quotes: Sequence[Quote] = ()
    facts: Sequence[Fact] = ()


class Repair(NamedTuple):
    dropped: Sequence[Label]
    optimal: bool
    edges: Sequence[Edge] = ()
    """The edges of the labels that this or another optimal repair drops."""


class Search(NamedTuple):
    """How the best graph was found. Exact facts have no score."""

    optimal: bool
    score: float | None = None
    edge_cost: float | None = None
    loss: Callable[[int, int], float] | None = None
    """How much worse the score is if the arrow u → v is dropped from the DAG, or added to it."""
    scoring: Score | None = None
    """What the DAGs were scored by, with any missing cells as they were filled in."""


class Evidence(NamedTuple):
    """What a solution rests on. An algorithm fills in what its stages have."""

    skeleton: Skeleton | None = None
    labels: Sequence[Label] = ()
    conflict: Reasons | None = None
    repair: Repair | None = None
    uncertain: Sequence[Edge] | None = None
    """Under a partial oracle, the edges that only some of the DAGs have."""
    search: Search | None = None


@dataclass(frozen=True)
class Solution:
    """What the stages that finished have established."""

    problem: Problem
    """Its source is as it was questioned. A partial oracle is closed under the axioms by then."""
    evidence: Evidence = field(default_factory=Evidence)
    status: Status = "unknown"
    graphs: GraphSet | None = None
    """All that fit, or those of all optimal repairs. None if there are none, or the work was cut short before."""
    member: Dag | Mag | None = None
    """The one of them to show, or the best so far of work that was cut short."""
    rival: Dag | Mag | None = None
    """Where the status is `ambiguous`, one that fits and is not equivalent to `member`."""
    graph: MarkedGraph | None = None
    """The marks common to `graphs`, or to the class of `member` if the algorithm `shows_one_class`."""
    interruption: TimeLimitError | None = None

    @staticmethod
    def best(problem: Problem, classes: Callable[[], Iterator[Dag | Mag]], search: Search, clock: Clock) -> "Solution":
        """Return the answer of a search. `classes` lists a graph of each best class, which obeys the knowledge."""
        member, *rivals = islice(classes(), 2 if search.optimal else 1)
        if breaches(member, problem.knowledge):
            raise InternalError("the best graph of a search breaks the knowledge")
        kind: Callable[..., GraphSet] = (
            MagSet if isinstance(member, Mag) else partial(ListedClasses, targets=problem.targets)
        )
        own, evidence = kind(member, problem.knowledge, clock), Evidence(search=search)
        if rivals:
            graphs = kind(member, problem.knowledge, clock, classes)
            return Solution(problem, evidence, "ambiguous", graphs, member, rivals[0], own.common())
        status: Status = "unique" if search.optimal else "best_found"
        return Solution(problem, evidence, status, own, member, None, own.common())

    @staticmethod
    def against(problem: Problem, quotes: Sequence[Quote]) -> "Solution":
        """Return the answer of a search that these lines of knowledge leave with no graph."""
        return Solution(problem, Evidence(conflict=Reasons(quotes=quotes)), "conflict")

    @property
    def edges(self) -> Sequence[Edge]:
        """The skeleton, or as much of it as is known."""
        known = self.graph or self.evidence.skeleton or self.member
        return known.edges if known else ()

    def classes(self, most: int) -> list[MarkedGraph]:
        """Return the first few classes that fit."""
        return list(islice(self.graphs.classes(), most)) if self.graphs else []

    def whole(self) -> "Solution":
        """Return the solution, or raise the `TimeLimitError` that cut it short."""
        if self.interruption:
            raise self.interruption
        return self
