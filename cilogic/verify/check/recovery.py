"""Would each algorithm recover the true class, if every statement were answered correctly?"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import Given, Statement, statement_line, statement_of
from cilogic.discovery.lons.labelled import LabelledSkeleton
from cilogic.discovery.lons.labels import Label
from cilogic.discovery.lons.orientation import orient
from cilogic.discovery.registry import ALGORITHMS
from cilogic.discovery.solution import Solution
from cilogic.graphs.ancestral import projection
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import Dag, Edge, MarkedGraph, Triple
from cilogic.sources.listed import ListedFacts
from cilogic.verify.algorithms.recorded import Recorded
from cilogic.verify.algorithms.runs import Run
from cilogic.verify.algorithms.subject import BuiltIn, Subject, run_of
from cilogic.verify.check.mistakes import Mistake, mistakes
from cilogic.verify.check.verdicts import Judge


def checked_algorithms() -> dict[str, Subject]:
    return {name: BuiltIn(name) for name, algorithm in ALGORITHMS.items() if algorithm.checked}


class Recovery(NamedTuple):
    recovers: bool | None
    returns: list[MarkedGraph]
    """Up to two of the classes that it returns."""
    note: str = ""
    mistakes: list[Mistake] | None = None
    """Those of any class that it returns, where variables are hidden."""


def recovery(subject: Subject, judge: Judge, truth: Graph, as_run: bool = False) -> Recovery:
    """The algorithms assume that nothing is hidden, so they can recover a MAG only if it is a DAG.

    The verdict on PC is about all the ways to break its ties, unless it is to be judged `as_run`, as `recovers(G)` is.
    """
    mag = None if truth.dag else truth.mag
    dag = mag.dag if mag and not mag.two_headed else truth.dag
    if isinstance(subject, BuiltIn):
        found = _of_ours(subject, judge, dag, repair=not truth.dag, as_run=as_run)
    else:
        found = _of_own(subject, judge, dag)
    if truth.dag:
        return found
    causes = projection(truth.numbered, len(truth.observed))
    wrong = dict.fromkeys(one for graph in found.returns for one in mistakes(graph, causes, bool(truth.selected)))
    return found._replace(recovers=found.recovers if mag else None, mistakes=list(wrong))


def _judged(run: Run, truth: Dag | None) -> Recovery:
    """With no `truth`, no DAG is right."""
    return Recovery(truth is not None and run.recovers(truth), list(run.returned), run.fault)


def _of_own(subject: Subject, judge: Judge, truth: Dag | None) -> Recovery:
    """A statement with no answer matters only if the code asks it. Code that differs on a replay is refused."""
    facts = {key: bool(answer) for key, answer in judge.answers.items()}
    run = Recorded(subject, judge.names).run(len(judge.names), facts, judge.clock)
    for key in run.asked:
        if judge.answers[key] is None:
            line = statement_line(statement_of(key), judge.names).replace("_||_", "⊥")
            return Recovery(None, [], f"it asks whether {line}, which has no answer")
    return _judged(run, truth)


def _of_ours(subject: BuiltIn, judge: Judge, truth: Dag | None, repair: bool, as_run: bool) -> Recovery:
    """With `repair`, labels that conflict give the classes of their best repairs."""
    if judge.world.unknown:
        return Recovery(None, [], "some statements have no answer")
    # A list is quicker than an oracle, since it offers only the sets that separate.
    listed = {statement_of(key): True for key, independent in judge.answers.items() if independent}
    solution = subject.solution(ListedFacts(judge.names, listed), judge.clock, repair)
    found = _judged(run_of(solution, {}), truth)
    if ALGORITHMS[subject.name].label_rule != "first_set":
        return found
    tied = _over_all_ties(found, solution, truth, judge.clock)
    return found._replace(note=tied.note) if as_run else tied


def _over_all_ties(first: Recovery, solution: Solution, truth: Dag | None, clock: Clock) -> Recovery:
    """PC keeps any one of a pair's smallest separating sets, and a pair's choice touches only its own triples."""
    triples: dict[Edge, list[Triple]] = {}
    sizes: dict[Edge, int] = {}
    source = solution.problem.source
    for label in solution.evidence.labels:
        i, _, j = label.triple
        triples.setdefault((i, j), []).append(label.triple)
        sizes[i, j] = len(label.evidence[0].statement.given)
    # For each pair, one set for each different way to label its triples.
    choices = {}
    for pair, size in sizes.items():
        smallest = source.candidates(*pair, range(len(source.names)), size)
        choices[pair] = list({_colliders(triples[pair], given): given for given in smallest}.values())
    tied = next((pair for pair, sets in choices.items() if len(sets) > 1), None)
    if tied is None:
        return first
    one, other = (statement_line(Statement(*tied, given), source.names) for given in choices[tied][:2])
    note = f"its answer depends on which separating set it meets first, such as {one} or {other}".replace("_||_", "⊥")
    if solution.evidence.repair:
        note = f"{note}; with the first, {first.note}"
    if truth is None:
        return first._replace(note=note)
    right = {pair: tuple(map(truth.is_collider, own)) for pair, own in triples.items()}
    ranked = {
        pair: sorted(sets, key=lambda given: _colliders(triples[pair], given) != right[pair])
        for pair, sets in choices.items()
    }
    best, worst = (_with_sets(solution, {pair: sets[end] for pair, sets in ranked.items()}, clock) for end in (0, -1))
    return Recovery(None, best + worst, note) if best == [truth.cpdag()] else first._replace(note=note)


def _colliders(triples: Iterable[Triple], given: Given) -> tuple[bool, ...]:
    return tuple(k not in given for _, k, _ in triples)


def _with_sets(solution: Solution, sets: Mapping[Edge, Given], clock: Clock) -> list[MarkedGraph]:
    triples = [label.triple for label in solution.evidence.labels]
    labels = [Label((i, k, j), "noncollider" if k in sets[i, j] else "collider", ()) for i, k, j in triples]
    (orientation,) = orient(replace(LabelledSkeleton.of(solution), labels=labels), "sat", False, clock)
    return orientation.added_to(solution).classes(2)
