"""From a drawn graph, or the outcome of learning, to its cases."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from cilogic.classes.dag_set import DagSet
from cilogic.core.clock import Clock
from cilogic.core.errors import InputError
from cilogic.discovery.latent.members import MagClass
from cilogic.discovery.lons.known_class import as_member, member_obeying
from cilogic.discovery.outcome import Outcome
from cilogic.effects.identify.cases import Case, dag_cases, mag_case, mag_cases, one_case, relevant
from cilogic.effects.identify.criterion import Question
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag, MarkedGraph
from cilogic.sources.drawing import Drawing
from cilogic.sources.knowledge import Knowledge


class Cases(NamedTuple):
    listed: Iterator[Case]
    whole: bool = True
    """False if there were too many classes, and some were left out."""
    common: MarkedGraph | None = None
    """The edges that any of the DAGs has, with the arrows that all have, where that is known."""


def of_drawing(drawing: Drawing, knowledge: Knowledge, question: Question, most: int, clock: Clock) -> Cases:
    """The knowledge narrows a class. One graph stands as it is."""
    member = drawing.member
    if drawing.kind == "class" and isinstance(member, Dag):
        if obeying := member_obeying(member, knowledge, clock):
            return _of_dags(DagSet.of_class(as_member(obeying, knowledge), clock), drawing.graph, question, most, clock)
    elif drawing.kind == "pag" and isinstance(member, Mag):
        if (mags := MagClass(member, knowledge, clock)).near((), {}):
            return Cases(mag_cases([mags], question, clock))
    elif member is not None:
        return Cases(iter([mag_case(member, question) if isinstance(member, Mag) else one_case(member, question)]))
    raise InputError(
        f"{drawing.model.place}: no graph of this class obeys the knowledge. `cilogic learn` on it, with the same "
        "--knowledge, shows the conflict. Correct a rule or an edge."
    )


def of_outcome(outcome: Outcome, question: Question, most: int, clock: Clock) -> Cases | None:
    """Cover every class that fits, and every optimal repair. Return None if no graph fits."""
    knowledge = outcome.method.knowledge
    if outcome.mags:
        classes = list(islice(clock.watched(outcome.mags.classes()), most + 1))
        return Cases(mag_cases(classes[:most], question, clock), len(classes) <= most)
    if refined := outcome.refinement:
        return _of_dags(DagSet.of_class(as_member(refined.dag, knowledge), clock), refined.graph, question, most, clock)
    dags = outcome.orientation.dags
    if not (dags and outcome.graph):
        return None
    cases = _of_dags(dags.dag_set(), outcome.graph, question, most, clock)
    # Under `sp` the graph is that of the first class alone.
    return cases._replace(common=None if outcome.search else outcome.graph)


def _of_dags(dags: DagSet, common: MarkedGraph, question: Question, most: int, clock: Clock) -> Cases:
    cells = list(islice(clock.watched(dags.cells(relevant([common], question))), most + 1))
    return Cases(dag_cases(cells[:most], question, clock), len(cells) <= most)
