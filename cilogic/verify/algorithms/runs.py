"""One run of an algorithm: what it asked, what it returned, and the class that this stands for."""

from collections.abc import Iterable, Mapping, Sequence
from reprlib import repr as brief
from typing import Any, NamedTuple

from cilogic.core.facts import Key, Statement, key_of
from cilogic.core.names import listing, written
from cilogic.graphs.cycles import cycles, path_text
from cilogic.graphs.extension import extension
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import Dag, Edge, MarkedGraph
from cilogic.sources.source import Source


class Run(NamedTuple):
    asked: dict[Key, bool]
    """Each fact that it read, once, in the order of asking."""
    returned: tuple[MarkedGraph, ...] = ()
    """Its graph, or none. One of ours that cannot choose gives two of its classes."""
    member: Dag | None = None
    """A DAG of the one class that it found. With None, it recovers no graph at all, and `fault` says why."""
    fault: str = ""
    """A clause that starts with "it" or "its"."""

    def recovers(self, truth: Dag) -> bool:
        return self.member is not None and self.member.cpdag() == truth.cpdag()

    def graphs(self, names: Sequence[str]) -> list[Graph]:
        """Return what it returned, with names. A graph that stands for no class can only be shown."""
        if self.fault and len(self.returned) == 1:
            return [Graph.malformed(self.returned[0], names, "class", self.fault)]
        return [Graph.of(graph, names, "class" if graph.undirected else "dag") for graph in self.returned]


class Oracle(Source):
    """Answers from complete facts, and notes what was asked."""

    kind = "oracle"

    def __init__(self, names: Sequence[str], facts: Mapping[Key, bool]) -> None:
        super().__init__(names)
        self.asked: dict[Key, bool] = {}
        self._facts, self._numbers = facts, {name: v for v, name in enumerate(names)}

    def independent(self, claim: Statement) -> bool:
        return self._read(key_of(claim))

    def by_name(self, x: str, y: str, given: Iterable[str] = ()) -> bool:
        """Return whether x is independent of y given the names. This is what a user's function calls."""
        others, mask = [given] if isinstance(given, str) else list(given), 0
        a, b = self._number(x), self._number(y)
        for name in others:
            mask |= 1 << self._number(name)
        if a == b or mask & (1 << a | 1 << b):
            twice = y if mask >> b & 1 else x
            raise ValueError(f"independent({x!r}, {y!r}, {others!r}) names {twice!r} twice")
        return self._read((a, b, mask) if a < b else (b, a, mask))

    def judged(self, answer: object) -> Run:
        """Return the run that ended in a user's `answer`, which must be a DAG, or exactly the CPDAG of a class.

        A graph that is directed only in part is neither, so code that leaves out one of Meek's rules fails:

        >>> Oracle("ABCD", {}).judged([("A", "C"), ("B", "C"), ("C", "D"), ("D", "C")]).fault
        'it leaves C -- D undirected, though its colliders force C → D'
        """
        pairs = _pairs_in(answer)
        if isinstance(pairs, str):
            return Run(self.asked, fault=f"it returned {pairs}")
        for name in (name for pair in pairs for name in pair):
            if not isinstance(name, str) or name not in self._numbers:
                return Run(self.asked, fault=f"it returned an edge at {self._unknown(name)}")
        ends = {(self._numbers[a], self._numbers[b]) for a, b in pairs}
        if loops := [a for a, b in ends if a == b]:
            return Run(self.asked, fault=f"it returned an edge from {written(self.names[min(loops)])} to itself")
        graph = MarkedGraph.of(ends, [(a, b) for a, b in ends if (b, a) not in ends])
        member = extension(len(self.names), graph)
        if member and (not graph.undirected or graph == member.cpdag()):
            return Run(self.asked, (graph,), member)
        return Run(self.asked, (graph,), fault=_flaw(graph, member, [*map(written, self.names)]))

    def _read(self, key: Key) -> bool:
        self.asked[key] = answer = self._facts[key]
        return answer

    def _number(self, name: str) -> int:
        if not isinstance(name, str) or name not in self._numbers:
            raise ValueError(f"`independent` was given {self._unknown(name)}")
        return self._numbers[name]

    def _unknown(self, name: object) -> str:
        return f"{brief(name)}, which is none of the variables {listing(self.names)}"


def _pairs_in(answer: Any) -> list[Sequence[Any]] | str:
    """Return an answer's arrows, with an undirected edge both ways, or else say what the answer is."""
    if hasattr(answer, "is_directed"):
        if not answer.is_directed():
            return "an undirected networkx graph, where a DiGraph is needed"
        # `Graph.to_networkx` writes every edge of these both ways, whatever its marks.
        if answer.graph.get("kind") in ("mag", "pag"):
            return "a MAG or a PAG, where a DAG or a CPDAG is needed"
        return list(answer.edges())
    if isinstance(answer, Graph):
        if answer.bidirected or answer.circled or answer.latent or answer.selected:
            return "a graph with hidden nodes, two-headed edges or circles, where a DAG or a CPDAG is needed"
        return [*answer.directed, *answer.undirected, *((b, a) for a, b in answer.undirected)]
    if isinstance(answer, str | dict) or not isinstance(answer, Iterable):
        return f"{brief(answer)}, where a list of pairs, a Graph or a networkx.DiGraph is needed"
    pairs = list(answer)
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            return f"{brief(pair)} as an edge, where a tuple of two names is needed"
    return pairs


def _flaw(graph: MarkedGraph, member: Dag | None, names: Sequence[str]) -> str:
    """Say why a graph is neither a DAG nor a CPDAG. `member` has its arrows and colliders, if any DAG does."""

    def edge(pair: Edge, sign: str) -> str:
        return f"{names[pair[0]]} {sign} {names[pair[1]]}"

    if cycle := next(cycles(graph.directed), None):
        return f"its arrows have the cycle {path_text(cycle, names)}"
    if member is None:
        return "its undirected edges cannot be directed without a new collider or a cycle"
    forced = member.cpdag().heads
    if missed := min(forced - graph.heads, default=None):
        return f"it leaves {edge(missed, '--')} undirected, though its colliders force {edge(missed, '→')}"
    free = min(graph.heads - forced)
    return f"it directs {edge(free, '→')}, which its class leaves open, and yet is no DAG"
