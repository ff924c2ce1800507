"""What is to be learnt, from what, and how."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.core.facts import Statement
from cilogic.data.scores.base import Score
from cilogic.data.scores.registry import SCORES, score_for
from cilogic.graphs.graph import Graph
from cilogic.sources.data import DataSource
from cilogic.sources.expert import with_expert, without_expert
from cilogic.sources.knowledge import NO_KNOWLEDGE, Knowledge
from cilogic.sources.source import Source

Scope = Literal["all", "local"]


@dataclass(frozen=True)
class Problem:
    """All that decides a solution. `pipeline.pose` makes one from a user's options, and checks them."""

    source: Source
    algorithm: str = "melons"
    """Its name in the registry."""
    knowledge: Knowledge = NO_KNOWLEDGE
    kind: Literal["dag", "mag"] = "dag"
    """The kind of graph to find. A MAG allows hidden causes."""
    scope: Scope = "all"
    """Which conditioning sets are tried: all of them, or the neighbours'. Under a score, every subset or a search."""
    solver: str = "sat"
    repair: bool = False
    penalty: float = 1.0
    """What multiplies the cost of an edge in the score."""
    seed: int = 0
    notes: tuple[str, ...] = ()
    """What the user should know of how the options were taken."""

    @property
    def size(self) -> int:
        return len(self.source.names)

    @property
    def latent(self) -> bool:
        return self.kind == "mag"

    @property
    def data(self) -> DataSource | None:
        """The tests on data that lie under any expert's facts, or None where the facts are exact."""
        inner = without_expert(self.source)
        return inner if isinstance(inner, DataSource) else None

    @property
    def targets(self) -> list[tuple[int, ...]]:
        """For each experiment among the rows, the variables that it set."""
        return list(filter(None, self.data.test.table.collection.targets)) if self.data else []

    @property
    def drawn(self) -> Graph | None:
        """The DAG or class of DAGs whose oracle the source is. A class may have a `fault`, and so no DAG."""
        graph = self.source.graph
        return graph if graph and graph.kind in ("dag", "class") else None

    @property
    def score_type(self) -> type[Score] | None:
        """The kind of score that sees what the test on data sees, if there is one."""
        return SCORES.get(self.data.test.name) if self.data else None

    def score(self, rng: np.random.Generator, clock: Clock) -> Score:
        """Make the score, which carries the penalty. With missing cells that is slow, so an algorithm asks only once."""
        if not (self.data and self.score_type):
            raise InternalError("an algorithm asked for a score that it had not said it needs")
        return score_for(self.data.test, self.penalty, rng, clock)

    def on(self, source: Source) -> "Problem":
        """Return the same problem for another sample of the variables, with the expert's facts laid over it."""
        return replace(self, source=with_expert(source, self.knowledge))

    def detached(self) -> "Problem":
        """Return the problem without its source's answers, so that it is cheap to send to another process."""
        return replace(self, source=_NamesOnly(self.source.names))


class _NamesOnly(Source):
    kind = "oracle"

    def independent(self, claim: Statement) -> None:
        return None
