"""A DAG's d-separation oracle."""

from collections.abc import Sequence
from functools import lru_cache

from cilogic.core.facts import Statement
from cilogic.core.graphs import Dag
from cilogic.sources.source import Source


class GraphOracle(Source):
    kind = "graph"

    def __init__(self, names: Sequence[str], dag: Dag) -> None:
        super().__init__(names)
        self.dag = dag
        self._connected = lru_cache(maxsize=1 << 14)(dag.connected)

    def independent(self, claim: Statement) -> bool:
        return claim.y not in self._connected(claim.x, claim.given)
