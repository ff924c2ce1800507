"""A graph's separation oracle."""

from functools import lru_cache

from cilogic.core.facts import Statement
from cilogic.graphs.graph import Graph
from cilogic.graphs.walks import OPEN, reach
from cilogic.sources.source import Source


class GraphOracle(Source):
    """The separations among a graph's observed nodes. A graph that stands for no DAG refuses every question."""

    kind = "graph"
    graph: Graph

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph.observed)
        self.graph, selection = graph, graph.selection
        self._connected = lru_cache(maxsize=1 << 14)(
            lambda x, given: reach(graph.require_member(), x, OPEN, selection.union(given))
        )

    def independent(self, claim: Statement) -> bool:
        return claim.y not in self._connected(claim.x, claim.given)

    def warnings(self) -> list[str]:
        return [self.graph.fault] if self.graph.fault else super().warnings()
