"""From the graphs that fit, whether drawn or learnt, to their cases."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, cast

from cilogic.classes.dag_set import DagSet
from cilogic.classes.graph_set import GraphSet
from cilogic.classes.mag_set import MagSet
from cilogic.core.clock import Clock
from cilogic.core.errors import InputError, option
from cilogic.discovery.pipeline import algorithm_for
from cilogic.discovery.solution import Solution
from cilogic.effects.identify.cases import Case, dag_cases, mag_cases, one_case, relevant
from cilogic.effects.identify.criterion import Question
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import MarkedGraph
from cilogic.sources.knowledge import Knowledge


class Cases(NamedTuple):
    listed: Iterator[Case]
    whole: bool = True
    """False if there were too many classes, and some were left out."""
    common: MarkedGraph | None = None
    """The edges that any of the DAGs has, with the arrows that all have, where that is known."""


def of_drawn(graph: Graph, knowledge: Knowledge, question: Question, most: int, clock: Clock) -> Cases:
    """The knowledge narrows a class. One graph stands as it is."""
    member = graph.require_member()
    if not graph.is_class:
        return Cases(iter([one_case(member, question)]))
    graphs = (
        MagSet.of_class(member, knowledge, clock)
        if isinstance(member, Mag)
        else DagSet.of_class(member.dag, knowledge, clock)
    )
    if graphs is None:
        raise InputError(
            f"{graph.place}: no graph of this class obeys the knowledge. `learn` on it, with the same "
            f"{option('knowledge')}, shows the conflict. Correct a rule or an edge."
        )
    return _of_set(graphs, None, question, most, clock)


def of_learnt(solution: Solution, question: Question, most: int, clock: Clock) -> Cases | None:
    """Cover every class that fits, and every optimal repair. Return None if no graph fits."""
    if solution.graphs is None:
        return None
    shows_one_class = algorithm_for(solution.problem).shows_one_class
    return _of_set(solution.graphs, None if shows_one_class else solution.graph, question, most, clock)


def _of_set(graphs: GraphSet, common: MarkedGraph | None, question: Question, most: int, clock: Clock) -> Cases:
    if isinstance(graphs, MagSet):
        classes = list(islice(clock.watched(graphs.mag_classes()), most + 1))
        return Cases(mag_cases(classes[:most], question, clock), len(classes) <= most)
    nodes = relevant([common], question) if common else range(question.observed)
    cells = list(islice(clock.watched(cast(DagSet, graphs).cells(nodes)), most + 1))
    return Cases(dag_cases(cells[:most], question, clock), len(cells) <= most, common)
