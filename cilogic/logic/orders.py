"""An order of the variables. It is held as the graph with an arrow from each variable to every later one."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from cilogic.core.names import written
from cilogic.graphs.marked import MarkedGraph


class Order(MarkedGraph):
    def __init__(self, sequence: Iterable[int]) -> None:
        self.sequence = tuple(sequence)
        graph = MarkedGraph.of((), combinations(self.sequence, 2))
        super().__init__(graph.edges, graph.heads, size=len(self.sequence))


def order_text(order: Order, names: Sequence[str]) -> str:
    """Return it as it follows "O is the".

    >>> order_text(Order([2, 0, 1]), "ABC")
    'order C, A, B'
    """
    return "order " + ", ".join(written(names[v]) for v in order.sequence)
