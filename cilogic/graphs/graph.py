"""The graph with names: what a file holds, and what users get."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, singledispatch
from typing import TYPE_CHECKING, Any, Literal

from cilogic.core.errors import InputError, suggestion
from cilogic.core.names import in_name_order, written
from cilogic.core.record import Record
from cilogic.graphs.ancestral import Mag, mag_of, projection, with_latent_causes
from cilogic.graphs.cycles import cycles, path_text
from cilogic.graphs.extension import chordless_cycle, extension
from cilogic.graphs.marked import Dag, Edge, Mark, MarkedGraph
from cilogic.graphs.pags import mag_in
from cilogic.graphs.walks import is_separated

if TYPE_CHECKING:
    import networkx

NamedEdge = tuple[str, str]
Point = tuple[float, float]
Kind = Literal["dag", "class", "mag", "pag", "drawn"]

SYMBOLS: dict[tuple[Mark, Mark], str] = {
    ("tail", "arrow"): "→",
    ("tail", "tail"): "--",
    ("arrow", "arrow"): "↔",
    ("circle", "arrow"): "o→",
    ("circle", "circle"): "o-o",
    ("tail", "circle"): "--o",
}
"""How text shows an edge, by its marks."""


@dataclass(frozen=True, slots=True)
class MarkedEdge(Record):
    """An edge, with a mark at each end."""

    pair: NamedEdge
    """Its two ends. A lone arrowhead is at the second."""
    marks: tuple[Mark, Mark]
    """The mark at each of them."""

    def __str__(self) -> str:
        return f" {SYMBOLS[self.marks]} ".join(map(written, self.pair))


@dataclass(frozen=True, init=False)
class Graph(Record):
    """A causal graph, or a class of them. Results hold one, and so does a model that has a graph.

    Made by hand, it takes its kind from its edges, and `nodes` need only name those that have none:

    >>> graph = Graph([("A", "C"), ("B", "C")], [("C", "D")], nodes=["E"])
    >>> graph.kind, graph.nodes, graph.parents("C")
    ('class', ('A', 'B', 'C', 'D', 'E'), ('A', 'B'))
    >>> print(graph)
    A → C, B → C, C -- D
    """

    directed: tuple[NamedEdge, ...] = ()
    """The edges A → B."""
    undirected: tuple[NamedEdge, ...] = ()
    """The edges A -- B."""
    bidirected: tuple[NamedEdge, ...] = ()
    """The edges A ↔ B."""
    circled: tuple[MarkedEdge, ...] = ()
    """The edges of a PAG that have a circle."""
    nodes: tuple[str, ...] = ()
    """All names, even of nodes with no edge: the observed ones in name order, and then the hidden ones."""
    kind: Kind = "dag"
    """`class` is a class of DAGs, and `pag` of MAGs. `drawn` is one graph with hidden nodes or two-headed edges."""
    latent: tuple[str, ...] = ()
    """The nodes that are not observed."""
    selected: tuple[str, ...] = ()
    """The hidden nodes by which the cases were selected."""
    place: str = field(default="the graph", compare=False, repr=False)
    """Where it comes from, for messages."""
    positions: Mapping[str, Point] | None = field(default=None, compare=False, repr=False)
    """Where a dagitty file puts the nodes, with y growing downwards. Pictures follow it."""
    is_malformed = False
    """Whether it can only be shown. A `class` that no DAG extends is not, since `learn` can locate its conflict."""

    def __init__(
        self,
        directed: Iterable[Sequence[str]] = (),
        undirected: Iterable[Sequence[str]] = (),
        *,
        bidirected: Iterable[Sequence[str]] = (),
        nodes: Iterable[str] = (),
        latent: Iterable[str] = (),
        selected: Iterable[str] = (),
    ) -> None:
        arrows, lines, two_headed = _pairs(directed), _pairs(undirected), _pairs(bidirected)
        selected = _names(selected)
        latent = tuple(name for name in _names(latent) if name not in selected)
        hidden = _names(latent + selected)
        ends = [name for pair in arrows + lines + two_headed for name in pair]
        names = (*(name for name in _names([*_names(nodes), *ends]) if name not in hidden), *hidden)
        vars(self).update(nodes=names, latent=latent, selected=selected)
        if cycle := next(cycles(self._numbers(arrows)), None):
            path = path_text(cycle, [*map(written, names)])
            raise InputError(f"Graph: the arrows have the cycle {path}. Remove or reverse one.")
        graph = MarkedGraph.mixed(len(names), self._numbers(arrows), self._numbers(two_headed))
        loose = MarkedGraph.of(self._numbers(lines)).edges
        if loose and (hidden or two_headed):
            raise InputError("Graph: undirected edges do not go with hidden nodes or two-headed edges. Direct them.")
        if twice := named_edges(sorted({*loose} & {*graph.edges}), names):
            raise InputError(f"Graph: the pair {twice[0]} has both an arrow and an undirected edge. Keep one.")
        vars(self).update(
            directed=named_edges(graph.directed, names),
            undirected=named_edges(loose, names),
            bidirected=named_edges(graph.two_headed, names),
            kind="class" if loose else "drawn" if hidden or two_headed else "dag",
        )

    @staticmethod
    def of(
        graph: MarkedGraph,
        names: Sequence[str],
        kind: Kind = "class",
        *,
        member: MarkedGraph | None = None,
        **fields: Any,
    ) -> "Graph":
        """Name a numbered graph, with none of the checks of `__init__`. A `member` spares the search for one."""
        if kind not in ("dag", "class"):
            fields["bidirected"] = named_edges(graph.two_headed, names)
        if graph.circles:
            fields["circled"] = tuple([edge for edge in marked_edges(graph, names) if "circle" in edge.marks])
        if member is not None:
            fields["member"] = member
        directed, undirected = named_edges(graph.directed, names), named_edges(graph.undirected, names)
        named = object.__new__(Graph)
        vars(named).update(fields, directed=directed, undirected=undirected, nodes=tuple(names), kind=kind)
        return named

    @staticmethod
    def malformed(graph: MarkedGraph, names: Sequence[str], kind: Kind, fault: str, **fields: Any) -> "Graph":
        """Name a graph that can only be shown as it stands, such as one with a cycle."""
        named = Graph.of(graph, names, kind, numbered=graph, fault=fault, **fields)
        vars(named).update(member=None, is_malformed=True)
        return named

    @staticmethod
    def with_marks(edges: Iterable[MarkedEdge], nodes: Iterable[str], kind: Kind) -> "Graph":
        """Return the MAG or PAG that a result lists as `edges`."""
        names = in_name_order(nodes)
        return Graph.of(_numbered(edges, {name: v for v, name in enumerate(names)}), names, kind)

    @staticmethod
    def each_dag(nodes: Sequence[str], dags: Iterable[tuple[NamedEdge, ...]]) -> Iterator["Graph"]:
        """Yield a DAG for each tuple of arrows. Listing a class makes millions, so this fills only two fields."""
        nodes, new, put = tuple(nodes), object.__new__, object.__setattr__
        for arrows in dags:
            graph = new(Graph)
            put(graph, "directed", arrows)
            put(graph, "nodes", nodes)
            yield graph

    @property
    def observed(self) -> tuple[str, ...]:
        """The nodes that are neither latent nor selected."""
        return self.nodes[: len(self.nodes) - len(self.latent) - len(self.selected)]

    @property
    def edges(self) -> tuple[MarkedEdge, ...]:
        """Every edge, with its marks. In a `drawn` graph, a pair may have both an arrow and a two-headed edge."""
        return marked_edges(self.numbered, self.nodes)

    @property
    def is_class(self) -> bool:
        """Whether it stands for several graphs, as a `class` or a `pag` does."""
        return self.kind in ("class", "pag")

    def parents(self, node: str) -> tuple[str, ...]:
        """Return the nodes with an arrow → into `node`. An undirected edge or a circle makes no parent."""
        return tuple([self.nodes[v] for v in self.numbered.neighbours.get((self._number(node), ("arrow", "tail")), ())])

    def is_separated(self, x: str, y: str, *, given: Iterable[str] = ()) -> bool:
        """Return whether `given` blocks every path between x and y (d-separation, or m-separation). Linear time.

        The graphs of a class all agree. Selected nodes are always given. Observing a collider's descendant opens the path:

        >>> graph = Graph([("A", "C"), ("B", "C"), ("C", "D")])
        >>> graph.is_separated("A", "B"), graph.is_separated("A", "B", given=["D"])
        (True, False)
        """
        blocking = {*([given] if isinstance(given, str) else given), *self.selected}
        if x == y or x in blocking or y in blocking:
            name = x if x == y or x in blocking else y
            raise InputError(f"is_separated: {name!r} appears twice. Name two nodes that are not given or selected.")
        return is_separated(self.require_member(), self._number(x), self._number(y), set(map(self._number, blocking)))

    def to_networkx(self) -> "networkx.DiGraph":
        """Return a DiGraph with all the nodes.

        In a class, an undirected edge is two arrows with `directed=False`. A MAG or PAG has each edge both ways, with the
        `mark` at its end. A `drawn` graph gets a latent cause, with `two_headed=True`, for each two-headed edge. Hidden
        nodes have `latent=True` or `selected=True`, and the DiGraph has the `kind`. `load` gives the graph back.
        """
        import networkx

        graph = networkx.DiGraph(kind=self.kind)
        graph.add_nodes_from(self.nodes)
        graph.add_nodes_from(self.latent, latent=True)
        graph.add_nodes_from(self.selected, selected=True)
        if self.kind in ("mag", "pag"):
            for edge in self.edges:
                graph.add_edge(*edge.pair, mark=edge.marks[1])
                graph.add_edge(*edge.pair[::-1], mark=edge.marks[0])
            return graph
        two_headed = MarkedGraph.mixed(len(self.nodes), (), self._numbers(self.bidirected))
        shared, causes = with_latent_causes(two_headed, self.nodes)
        graph.add_nodes_from(causes, latent=True, two_headed=True)
        graph.add_edges_from([*self.directed, *named_edges(shared.directed, [*self.nodes, *causes])], directed=True)
        graph.add_edges_from([*self.undirected, *((b, a) for a, b in self.undirected)], directed=False)
        return graph

    def to_dict(self) -> dict[str, Any]:
        """Return its JSON: `directed` and `undirected` for a DAG or a class of them, and else `edges`.

        `edges` alone are a PAG. Any other graph adds its `kind`, and `latent` and `selected` if it has such nodes.
        """
        if self.kind in ("dag", "class"):
            return {"directed": [*map(list, self.directed)], "undirected": [*map(list, self.undirected)]}
        edges = {"edges": [edge.to_dict() for edge in self.edges]}
        hidden = {key: list(nodes) for key, nodes in (("latent", self.latent), ("selected", self.selected)) if nodes}
        return edges | hidden if self.kind == "pag" else {**edges, "kind": self.kind, **hidden}

    def __str__(self) -> str:
        if self.kind in ("dag", "class"):
            return ", ".join(edge_texts(self.directed, self.undirected)) or "no edges"
        return ", ".join(map(str, self.edges)) or "no edges"

    def _repr_svg_(self) -> str | None:
        return notebook_picture(self)

    # The rest is for cilogic's own use. It numbers the nodes by their place in `nodes`.

    @cached_property
    def numbered(self) -> MarkedGraph:
        """The marks: a `Dag` or a `Mag` if it is of that kind."""
        size, arrows, two_headed = len(self.nodes), self._numbers(self.directed), self._numbers(self.bidirected)
        if self.is_class:
            circled = _numbered(self.circled, self._index)
            heads = [*arrows, *two_headed, *((b, a) for a, b in two_headed), *circled.heads]
            return MarkedGraph.of(self._numbers(self.undirected), heads, circled.circles)
        if self.kind == "drawn":
            return MarkedGraph.mixed(size, arrows, two_headed)
        return Dag(size, arrows) if self.kind == "dag" else Mag(size, arrows, two_headed)

    @cached_property
    def member(self) -> MarkedGraph | None:
        """The graph itself, or one of its class. None if it stands for no graph, and `fault` then says why."""
        if self.kind == "class":
            return extension(len(self.nodes), self.numbered)
        return mag_in(len(self.nodes), self.numbered) if self.kind == "pag" else self.numbered

    @property
    def dag(self) -> Dag | None:
        """The member, if the graph is a DAG or a class of them."""
        return self.member if isinstance(self.member, Dag) else None

    @cached_property
    def mag(self) -> Mag | None:
        """The member's MAG on the observed nodes. None under selection."""
        if self.member is None or self.selected:
            return None
        if self.dag:
            return Mag(self.dag.size, self.dag.arrows)
        return mag_of(projection(self.member, len(self.observed)))

    @property
    def selection(self) -> frozenset[int]:
        """The numbers of the selected nodes."""
        return frozenset(map(self._number, self.selected))

    @cached_property
    def fault(self) -> str | None:
        """Why it stands for no graph or class, as one with a cycle does not. None if it stands for one."""
        if self.member is not None:
            return None
        if self.kind == "pag":
            return f"{self.place}: no MAG has this graph's marks, with arrows for its circle edges."
        cycle = [written(self.nodes[v]) for v in chordless_cycle(self.numbered)]
        return f"{self.place}: no DAG has this graph's skeleton, arrows and colliders, because " + (
            f"the chordless cycle {' -- '.join([*cycle, cycle[0]])} needs a collider or a directed cycle."
            if cycle
            else "each way to direct its edges makes a new collider or a cycle. `learn` shows where."
        )

    def require_member(self) -> MarkedGraph:
        if self.member is None:
            raise InputError(self.fault if self.is_malformed else f"{self.fault} Direct or add an edge.")
        return self.member

    @cached_property
    def _index(self) -> dict[str, int]:
        return {name: v for v, name in enumerate(self.nodes)}

    def _number(self, node: str) -> int:
        if node not in self._index:
            raise InputError(f"{self.place} has no node {node!r}. {suggestion(str(node), self.nodes)}")
        return self._index[node]

    def _numbers(self, pairs: Iterable[NamedEdge]) -> list[Edge]:
        return [(self._number(a), self._number(b)) for a, b in pairs]


@singledispatch
def notebook_picture(graph: object) -> str | None:
    """Return a graph as SVG. Drawing lies in a higher layer, so `report.pictures.scenes` registers how."""
    return None


def _numbered(edges: Iterable[MarkedEdge], index: Mapping[str, int]) -> MarkedGraph:
    marks: dict[Edge, Mark] = {}
    for edge in edges:
        a, b = (index[name] for name in edge.pair)
        marks[b, a], marks[a, b] = edge.marks
    return MarkedGraph.of(marks, *([end for end in marks if marks[end] == mark] for mark in ("arrow", "circle")))


def _names(names: Iterable[str]) -> tuple[str, ...]:
    given = [names] if isinstance(names, str) else list(names)
    for name in given:
        if not isinstance(name, str) or not name:
            raise InputError(f"Graph: {name!r} is no name. Give each node a string.")
    return in_name_order(set(given))


def _pairs(edges: Iterable[Sequence[str]]) -> list[NamedEdge]:
    pairs = []
    for edge in edges:
        if not isinstance(edge, tuple | list) or len(edge) != 2 or edge[0] == edge[1]:
            raise InputError(f"Graph: {edge!r} is no edge. Give pairs of different names, as in [('A', 'B')].")
        pairs.append((edge[0], edge[1]))
    return pairs


def named_edges(edges: Iterable[Edge], names: Sequence[str]) -> tuple[NamedEdge, ...]:
    return tuple([(names[a], names[b]) for a, b in edges])


def marked_edges(graph: MarkedGraph, names: Sequence[str]) -> tuple[MarkedEdge, ...]:
    """Write each edge so that a lone head comes second."""
    ends = (((v, u), step) for (v, step), far in graph.neighbours.items() for u in far)
    rank = ("tail", "circle", "arrow").index
    first = sorted((end, step) for end, step in ends if (rank(step[0]), end[0]) < (rank(step[1]), end[1]))
    return tuple([MarkedEdge((names[a], names[b]), marks) for (a, b), marks in first])


def edge_texts(directed: Iterable[Sequence[str]], undirected: Iterable[Sequence[str]] = ()) -> list[str]:
    arrows = [f"{written(a)} → {written(b)}" for a, b in directed]
    return arrows + [f"{written(a)} -- {written(b)}" for a, b in undirected]
