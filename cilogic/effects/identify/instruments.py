"""Instruments for a total effect in one graph (Brito and Pearl, 2002; Henckel, Buttenschön and Maathuis, 2024)."""

from dataclasses import dataclass

from cilogic.core.clock import Clock
from cilogic.core.record import Record
from cilogic.effects.identify.criterion import Criterion, Question
from cilogic.effects.identify.minimal import nearest_separator
from cilogic.graphs.graph import Graph
from cilogic.graphs.walks import is_separated


@dataclass(frozen=True)
class Instrument(Record):
    """A variable that goes with the cause, and with the outcome only through the cause's effect."""

    instrument: str
    """Its name."""
    given: tuple[str, ...]
    """What must be adjusted for to make it one."""


def instruments_of(graph: Graph, question: Question, clock: Clock) -> tuple[Instrument, ...]:
    """Return each variable that is an instrument given some ancestors of itself, the outcome or the selection.

    To decide it for every other set is NP-hard, and needless: where a graph has any instrument, it has one of these
    (van der Zander, Textor and Liśkiewicz, 2015). A MAG or a class has none, as its edges do not show what is excluded.

    >>> from cilogic import parse
    >>> graph = parse("graph Z -> X -> Y, X <-> Y, Z <- W -> Y").graph
    >>> instruments_of(graph, Question.about(graph, graph.nodes.index("X"), graph.nodes.index("Y")), Clock())
    (Instrument(instrument='Z', given=('W',)),)
    """
    if graph.kind not in ("dag", "drawn"):
        return ()
    criterion = Criterion(graph.require_member(), question)
    if not criterion.causal:
        return ()
    found = []
    for z in sorted(set(range(question.observed)) - criterion.forbidden):
        given = nearest_separator(criterion, z, clock)
        if given is not None and not is_separated(
            criterion.back_door, z, question.cause, question.selected.union(given)
        ):
            found.append(Instrument(graph.nodes[z], tuple(graph.nodes[v] for v in given)))
    return tuple(sorted(found, key=lambda one: len(one.given)))
