"""`learn --explain`: why this edge, or why none?"""

from collections.abc import Sequence
from dataclasses import dataclass

from cilogic.api.result import LabelledTriple, NamedEdge, NamedFact, NamedQuote, Record, named_edges
from cilogic.core.errors import InputError, suggestion
from cilogic.core.graphs import Dag, Edge, undirected
from cilogic.discovery.melons import Discovery
from cilogic.discovery.solutions import Blame, Solutions
from cilogic.formats.table_options import name_list


@dataclass(frozen=True)
class Reasons(Record):
    """Things that together rule something out, and would not without any one of them."""

    labels: tuple[LabelledTriple, ...]
    knowledge: tuple[NamedQuote, ...]
    facts: tuple[NamedFact, ...]

    @staticmethod
    def of(blame: Blame, names: Sequence[str]) -> "Reasons":
        return Reasons(
            tuple(LabelledTriple.of(label, names) for label in blame.labels),
            tuple(NamedQuote(*quote) for quote in blame.quotes),
            tuple(NamedFact.of(fact, names) for fact in blame.facts),
        )


@dataclass(frozen=True)
class Explanation(Reasons):
    pair: NamedEdge
    kind: str
    """`absent`, `arrow`, `undirected`, `possible`, or `conflict` for an edge of a problem with no DAG."""
    dags: tuple[tuple[NamedEdge, ...], ...]


def chosen_pair(text: str | Sequence[str], names: Sequence[str]) -> Edge:
    pair = name_list(text)
    if len(pair) != 2 or pair[0] == pair[1]:
        raise InputError(f"--explain: {text!r} is not a pair. Name two variables, as in --explain A,B.")
    for name in pair:
        if name not in names:
            raise InputError(f"--explain: unknown variable {name!r}. {suggestion(name, names)}")
    return undirected(*map(names.index, pair))


def explanation(run: Discovery, found: Solutions, edge: Edge) -> Explanation:
    names, (a, b) = run.source.names, edge

    def result(kind: str, blame: Blame, pair: Edge = edge, dags: Sequence[Dag | None] = ()) -> Explanation:
        reasons, shown = Reasons.of(blame, names), tuple(named_edges(sorted(dag.arrows), names) for dag in dags if dag)
        return Explanation(
            reasons.labels, reasons.knowledge, reasons.facts, (names[pair[0]], names[pair[1]]), kind, shown
        )

    nothing = Blame([], [], [])
    if edge not in run.edges:
        return result("absent", Blame([], run.knowledge.removing(a, b), list(run.separations([edge]).values())))
    if found.pattern is None:
        return result("conflict", nothing)
    for arrow in (edge, (b, a)):
        if arrow in found.pattern.directed:
            return result("arrow", found.forcing(arrow), arrow)
    forwards, backwards = found.example(edge, present=True), found.example((b, a), present=True)
    if edge in found.uncertain:
        return result("possible", nothing, dags=[forwards or backwards, found.example(edge, present=False)])
    return result("undirected", nothing, dags=[forwards, backwards])
