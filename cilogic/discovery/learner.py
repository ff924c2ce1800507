"""A way to learn from a table, which can be sent to another process and used on many."""

from dataclasses import dataclass

from cilogic.core.clock import Clock
from cilogic.discovery.melons import Discovery
from cilogic.discovery.skeleton import Scope
from cilogic.sources.choice import Choice
from cilogic.sources.expert import with_expert
from cilogic.sources.knowledge import Knowledge
from cilogic.sources.table import Table


@dataclass(frozen=True)
class Learner:
    test: Choice
    scope: Scope
    backend: str
    algorithm: str
    knowledge: Knowledge

    def discovery(self, table: Table, clock: Clock, expected_rows: int | None = None) -> Discovery:
        from cilogic.sources.data import DataSource

        source = with_expert(DataSource(table, self.test, "the sample", expected_rows), self.knowledge)
        return Discovery(source, self.scope, self.backend, clock, self.algorithm, self.knowledge)
