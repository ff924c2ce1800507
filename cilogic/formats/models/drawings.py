"""What the edges of a file mean: one graph, or a class of DAGs, or a class of MAGs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NoReturn

from cilogic.classes.completion import mag_with_marks
from cilogic.core.errors import InputError
from cilogic.core.names import written
from cilogic.formats.models.syntax import Draft
from cilogic.formats.tokens import Line, shortened
from cilogic.graphs.ancestral import Mag, inseparable
from cilogic.graphs.cycles import cycles, path_text
from cilogic.graphs.extension import chordless_cycle, extension
from cilogic.graphs.graph import Graph, Kind
from cilogic.graphs.marked import Dag, Edge, Mark, MarkedGraph, adjacency
from cilogic.graphs.pags import mag_in, pag_of
from cilogic.sources.knowledge import Knowledge, Quote, Rule

SIGNS: dict[tuple[Mark, Mark], str] = {
    ("tail", "arrow"): "->",
    ("arrow", "tail"): "<-",
    ("tail", "tail"): "--",
    ("arrow", "arrow"): "<->",
    ("circle", "arrow"): "o->",
    ("arrow", "circle"): "<-o",
    ("circle", "circle"): "o-o",
    ("circle", "tail"): "o--",
    ("tail", "circle"): "--o",
}
"""How a model file writes an edge, by its marks."""
MARKS = {sign: marks for marks, sign in SIGNS.items()}


def signed_edges(graph: Graph) -> list[tuple[str, str, str]]:
    """Return each edge with its sign between its ends. A lone head comes last."""
    plain = (("->", graph.directed), ("--", graph.undirected), ("<->", graph.bidirected))
    circled = [(edge.pair[0], SIGNS[edge.marks], edge.pair[1]) for edge in graph.circled]
    return [(a, sign, b) for sign, pairs in plain for a, b in pairs] + circled


def graph_of(draft: Draft, names: Sequence[str]) -> tuple[Graph | None, Knowledge]:
    """Return the graph, and rules for those marks of a class that its separations do not force.

    Other programs print cycles and illegal PAGs. In a file with nothing else, such a graph is kept with its `fault`.
    """
    if draft.kind and not draft.nodes:
        _refuse(draft, f"`kind {draft.kind}` speaks of the graph, and there is none. Add a `graph` line")
    try:
        if draft.fault:
            raise InputError(draft.fault)
        if draft.edges or draft.circled or draft.kind == "pag":
            return _drawn_class(draft, names)
        return _true_graph(draft, names), Knowledge()
    except InputError as error:
        if _rests_on_graph(draft) or draft.markov or not _has_marks(draft):
            raise
        return _malformed(draft, names, str(error)), Knowledge()


def _rests_on_graph(draft: Draft) -> bool:
    return bool(draft.facts or draft.otherwise or draft.equations or draft.table)


def _has_marks(draft: Draft) -> bool:
    """Whether a mark at each end can show the edges. A pair then has one at most, or an arrow beside a two-headed one."""
    signs = defaultdict[frozenset[str], set[tuple[Mark, Mark]]](set)
    for a, sign, b, _ in _stated(draft):
        signs[frozenset((a, b))].add(MARKS[sign] if a < b else MARKS[sign][::-1])
    bows = [] if draft.circled or draft.kind else [{MARKS["<->"], MARKS[arrow]} for arrow in ("->", "<-")]
    return all(len(pair) == 2 and (len(marks) == 1 or marks in bows) for pair, marks in signs.items())


def _malformed(draft: Draft, names: Sequence[str], fault: str) -> Graph:
    index = {name: v for v, name in enumerate(names)}
    edges, ends = list[Edge](), defaultdict[Mark, set[Edge]](set)
    for first, sign, second, _ in _stated(draft):
        a, b = index[first], index[second]
        edges.append((a, b))
        for end, mark in zip(((b, a), (a, b)), MARKS[sign], strict=True):
            ends[mark].add(end)
    bows = frozenset((a, b) for b, a in ends["tail"] & ends["arrow"])
    graph = replace(MarkedGraph.of(edges, ends["arrow"], ends["circle"]), bows=bows, size=len(names))
    kind: Kind = "pag" if draft.circled else draft.kind or "drawn"
    return Graph.malformed(graph, names, kind, fault, **_origin(draft), **_hidden(draft, names))


def _origin(draft: Draft) -> dict[str, Any]:
    """Return the fields of a `Graph` that say where it was drawn, and how."""
    return {"place": draft.place, "positions": draft.positions or None}


def _hidden(draft: Draft, names: Sequence[str]) -> dict[str, Any]:
    """Return the fields of a `Graph` that list its hidden nodes."""
    return {
        field: tuple(name for name in names if name in draft.hidden and draft.hidden[name].role == role)
        for field, role in (("latent", "latent"), ("selected", "selection"))
    }


def _true_graph(draft: Draft, names: Sequence[str]) -> Graph | None:
    """Return the one graph that is drawn, or else that of the equations. `names` has the hidden variables too."""
    index = {name: v for v, name in enumerate(names)}
    if draft.nodes:
        dag = _arrows(draft, names)
    elif draft.equations:
        arrows = ((parent, name) for name, equation in draft.equations.items() for parent in equation.parents)
        dag = Dag(len(names), frozenset((index[a], index[b]) for a, b in arrows))
    else:
        return None
    if not (draft.hidden or draft.two_headed or draft.kind):
        return Graph.of(dag, names, "dag", member=dag, **_origin(draft))
    graph = MarkedGraph.mixed(len(names), dag.arrows, [(index[a], index[b]) for a, b in draft.two_headed])
    if draft.kind and (fault := _fault(graph, names)):
        _refuse(draft, f"this is no MAG, because {fault}. Change that, or do not call the graph a MAG")
    return Graph.of(graph, names, "mag" if draft.kind else "drawn", **_origin(draft), **_hidden(draft, names))


def _drawn_class(draft: Draft, names: Sequence[str]) -> tuple[Graph, Knowledge]:
    arrows = _arrows(draft, names)
    _require_alone(draft)
    return _mags(draft, names) if draft.circled or draft.kind else _dags(draft, arrows, names)


def _arrows(draft: Draft, names: Sequence[str]) -> Dag:
    index = {name: v for v, name in enumerate(names)}
    lines = {(index[a], index[b]): line for (a, b), line in draft.arrows.items()}
    if cycle := next(cycles(lines), None):
        last = max((lines[arrow] for arrow in cycle), key=lambda line: line.number)
        last.fail(f"the graph has the cycle {path_text(cycle, list(map(written, names)))}. Remove or reverse an edge.")
    return Dag(len(names), frozenset(lines))


def _stated(draft: Draft) -> Iterator[tuple[str, str, str, Line]]:
    for sign, edges in (("--", draft.edges), ("->", draft.arrows), ("<->", draft.two_headed)):
        yield from ((a, sign, b, line) for (a, b), line in edges.items())
    yield from ((a, sign, b, line) for (a, sign, b), line in draft.circled.items())


def _require_alone(draft: Draft) -> None:
    """Refuse what only one graph can go with."""
    more = _rests_on_graph(draft)
    for a, sign, b, line in _stated(draft):
        edge = f"{a!r} {sign} {b!r}"
        if sign in ("o--", "--o") or (sign == "--" and (draft.circled or draft.kind)):
            line.fail(
                f"{edge} is an edge that only selection makes, and MAGs and PAGs here have none. Change its marks, "
                "or draw a DAG with its selection node."
            )
        if sign == "--" and more:
            line.fail(f"{edge} has no direction, and a model's true graph is a DAG. Direct it, or keep only the graph.")
        if sign == "--" and (draft.hidden or draft.two_headed):
            line.fail(
                f"{edge} has no direction, and the graph has hidden variables or two-headed edges. Direct it, "
                "or draw a PAG of the observed variables, with circles."
            )
        if "o" in sign and more:
            line.fail(f"{edge} has a circle, and a model's true graph has none. Direct it, or keep only the graph.")
    if more:
        _refuse(
            draft, "a PAG is a class, and a model's true graph is one graph. Remove `kind pag`, or keep only the graph"
        )
    if draft.hidden:
        name, hidden = next(iter(draft.hidden.items()))
        hidden.line.fail(f"{name!r} is a {hidden.role} node, and a PAG has only observed ones. Remove it, or its mark.")


def _dags(draft: Draft, arrows: Dag, names: Sequence[str]) -> tuple[Graph, Knowledge]:
    index = {name: v for v, name in enumerate(names)}
    for (a, b), line in draft.edges.items():
        if (a, b) in draft.arrows or (b, a) in draft.arrows:
            line.fail(f"{a!r} and {b!r} have both an arrow and an undirected edge. Keep one.")
    drawn = MarkedGraph.of(((index[a], index[b]) for a, b in draft.edges), arrows.arrows)
    dag = extension(len(names), drawn)
    compelled = set(dag.cpdag().directed if dag else ())
    rules = tuple(
        Rule(True, "->", index[a], index[b], Quote(line.place, f"graph {written(a)} -> {written(b)}"))
        for (a, b), line in draft.arrows.items()
        if (index[a], index[b]) not in compelled
    )
    return Graph.of(drawn, names, "class", member=dag, **_origin(draft)), Knowledge(rules)


def _mags(draft: Draft, names: Sequence[str]) -> tuple[Graph, Knowledge]:
    marks, quotes = _ends(draft, names)
    drawn = MarkedGraph.of(marks, *([end for end in marks if marks[end] == mark] for mark in ("arrow", "circle")))
    member, common = _member(draft, drawn, names)
    rules = []
    for a, b in sorted(common.circles - drawn.circles):
        if (a, b) not in drawn.heads:
            rules.append(Rule(True, "->", b, a, quotes[a, b]))
        elif drawn.marks(a, b)[0] != "tail":
            rules.append(Rule(False, "->", b, a, quotes[a, b]))
    return Graph.of(drawn, names, "pag", member=member, **_origin(draft)), Knowledge(tuple(rules))


def _ends(draft: Draft, names: Sequence[str]) -> tuple[Mapping[Edge, Mark], Mapping[Edge, Quote]]:
    """Return the mark at each end of each edge, and the line that gave it."""
    index = {name: v for v, name in enumerate(names)}
    marks, quotes = dict[Edge, Mark](), dict[Edge, Quote]()
    for a, sign, b, line in _stated(draft):
        for end, mark in zip(((index[b], index[a]), (index[a], index[b])), MARKS[sign], strict=True):
            if marks.setdefault(end, mark) != mark:
                line.fail(f"{a!r} and {b!r} have two edges, and a PAG has one at most. Keep one.")
            quotes[end] = Quote(line.place, f"graph {written(a)} {sign} {written(b)}")
    return marks, quotes


def _member(draft: Draft, drawn: MarkedGraph, names: Sequence[str]) -> tuple[Mag, MarkedGraph]:
    """Return a MAG with the drawn marks, and its PAG. A circle in place of a mark of that PAG could hide two classes."""

    def refuse(cause: str, fix: str = "Change a mark or an edge there") -> NoReturn:
        _refuse(draft, f"this is not the PAG of any MAG, because {cause}. {fix}")

    around = adjacency(drawn.edges)
    for c, b in sorted(drawn.circles):
        for a in sorted(around[b] - around[c] - {c}):
            if (a, b) in drawn.heads:
                refuse(
                    f"{_path(drawn, names, a, b, c)} leaves open whether {written(names[b])} is a collider",
                    "Put a head or a tail in place of the circle there",
                )
    member = mag_in(len(names), drawn) or mag_with_marks(len(names), drawn)
    if member is None:
        refuse(_obstacle(drawn, names))
    common = pag_of(member)
    if needless := drawn.circles - common.circles:
        a, b = min(needless)
        refuse(
            f"{_path(drawn, names, a, b)} has a circle at {written(names[b])}, where the other edges call for a mark",
            f"One that fits is {_path(common, names, a, b)}",
        )
    return member, common


def _obstacle(drawn: MarkedGraph, names: Sequence[str]) -> str:
    """Say why `mag_in` found nothing. In a PAG each o-> may be read as ->, all at once (Zhang, 2008, Theorem 2)."""
    plain = MarkedGraph(drawn.edges, drawn.heads)
    if cycle := next(cycles(plain.directed), None):
        return f"{_path(drawn, names, cycle[0][0], *(b for _, b in cycle))} leads round in a cycle"
    if ring := chordless_cycle(plain):
        return f"the chordless cycle {_path(drawn, names, *ring, ring[0])} needs a collider"
    dag = extension(len(names), plain)
    if dag is None:
        return "each way to direct its o-o edges makes a new collider or a cycle"
    found = MarkedGraph.mixed(
        len(names), [(a, b) for a, b in dag.arrows if (b, a) not in drawn.heads], drawn.two_headed
    )
    return ("with arrows for its circle edges, " if drawn.circles else "") + _fault(found, names)


def _fault(graph: MarkedGraph, names: Sequence[str]) -> str:
    """Say what keeps a graph from being a MAG, if anything."""
    for pair in graph.two_headed:
        for a, b in (pair, pair[::-1]):
            if graph.ancestors[b] >> a & 1:
                first, last = written(names[a]), written(names[b])
                return f"{first} is an ancestor of {last}, which {first} <-> {last} denies"
    if missing := set(MarkedGraph.of(inseparable(graph)).edges) - set(graph.edges):
        a, b = min(missing)
        return f"no set separates {written(names[a])} and {written(names[b])}, and yet they have no edge"
    return ""


def _path(graph: MarkedGraph, names: Sequence[str], *path: int) -> str:
    steps = (f" {SIGNS[graph.marks(a, b)]} {written(names[b])}" for a, b in pairwise(path))
    return written(names[path[0]]) + "".join(steps)


def _refuse(draft: Draft, message: str) -> NoReturn:
    raise InputError(f"{draft.place}: {shortened(message)}.")
