"""Would each algorithm recover the true class, if every statement were answered correctly?"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.core.facts import Given, Statement, statement_line, statement_of
from cilogic.discovery.lons.labels import Label
from cilogic.discovery.lons.orientation import orient
from cilogic.discovery.lons.problem import Problem
from cilogic.discovery.method import Method
from cilogic.discovery.outcome import Outcome
from cilogic.discovery.pipeline import is_oriented, learn
from cilogic.graphs.ancestral import projection
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import Dag, Edge, MarkedGraph, Triple
from cilogic.logic.library import built_in
from cilogic.sources.listed import ListedFacts
from cilogic.verify.check.known import KnownWorld
from cilogic.verify.check.mistakes import Mistake, mistakes
from cilogic.verify.check.verdicts import Judge


def checked_algorithms() -> list[str]:
    return ["melons", "pc", "cpc", "sp"]


class Recovery(NamedTuple):
    recovers: bool | None
    returns: list[MarkedGraph]
    """Up to two of the classes that it returns."""
    note: str = ""
    mistakes: list[Mistake] | None = None
    """Those of any class that it returns, where variables are hidden."""


def recovery(algorithm: str, judge: Judge, truth: Graph) -> Recovery:
    """The algorithms assume that nothing is hidden, so they can recover a MAG only if it is a DAG."""
    if truth.dag:
        return _run(algorithm, judge, truth.dag, repair=False)
    mag, causes = truth.mag, projection(truth.numbered, len(truth.observed))
    found = _run(algorithm, judge, mag.dag if mag and not mag.two_headed else None, repair=True)
    wrong = dict.fromkeys(one for graph in found.returns for one in mistakes(graph, causes, bool(truth.selected)))
    return found._replace(recovers=found.recovers if mag else None, mistakes=list(wrong))


def _run(algorithm: str, judge: Judge, truth: Dag | None, repair: bool) -> Recovery:
    """With no `truth`, no DAG is right. With `repair`, labels that conflict give the classes of their best repairs."""
    if judge.world.unknown:
        return Recovery(None, [], "some statements have no answer")
    if algorithm == "sp":
        return _recovery(_sparsest_classes(judge), truth)
    source = ListedFacts(
        judge.names, {statement_of(key): True for key, independent in judge.answers.items() if independent}
    )
    outcome = learn(source, Method(algorithm, repair=repair), judge.clock, until=is_oriented).whole()
    return _pc(outcome, truth, judge.clock) if algorithm == "pc" else _oriented(outcome, truth)


def _oriented(outcome: Outcome, truth: Dag | None) -> Recovery:
    found = _recovery(outcome.orientation.classes(2), truth)
    if outcome.orientation.repair:
        return Recovery(False, found.returns, "its labels conflict, so no DAG fits until they are repaired")
    return found


def _recovery(classes: list[MarkedGraph], truth: Dag | None) -> Recovery:
    notes = ["its labels conflict, so no DAG fits", "", "it cannot choose between several classes"]
    recovers = truth is not None and classes == [truth.cpdag()]
    return Recovery(
        recovers,
        sorted(classes, key=lambda g: (g.directed, g.undirected)),
        notes[len(classes)],
    )


def _pc(outcome: Outcome, truth: Dag | None, clock: Clock) -> Recovery:
    """PC keeps any one of a pair's smallest separating sets, and a pair's choice touches only its own triples."""
    middles: dict[Edge, list[Triple]] = {}
    sizes: dict[Edge, int] = {}
    source = outcome.source
    for label in outcome.labels:
        i, _, j = label.triple
        middles.setdefault((i, j), []).append(label.triple)
        sizes[i, j] = len(label.evidence[0].statement.given)
    # For each pair, one set for each different way to label its triples.
    options = {
        pair: list(
            {
                _colliders(triples, given): given
                for given in source.candidates(*pair, range(len(source.names)), sizes[pair])
            }.values()
        )
        for pair, triples in middles.items()
    }
    first = _oriented(outcome, truth)
    open_pairs = [pair for pair, sets in options.items() if len(sets) > 1]
    if not open_pairs:
        return first
    one, other = (
        statement_line(Statement(*open_pairs[0], given), source.names) for given in options[open_pairs[0]][:2]
    )
    note = f"its answer depends on which separating set it meets first, such as {one} or {other}".replace("_||_", "⊥")
    if outcome.orientation.repair:
        note = f"{note}; with the first, {first.note}"
    if truth is None:
        return first._replace(note=note)
    right = {pair: tuple(map(truth.is_collider, triples)) for pair, triples in middles.items()}
    ranked = {
        pair: sorted(sets, key=lambda given: _colliders(middles[pair], given) != right[pair])
        for pair, sets in options.items()
    }
    best, worst = (_with_sets(outcome, {pair: sets[end] for pair, sets in ranked.items()}, clock) for end in (0, -1))
    return Recovery(None, best + worst, note) if best == [truth.cpdag()] else first._replace(note=note)


def _colliders(triples: Iterable[Triple], given: Given) -> tuple[bool, ...]:
    return tuple(k not in given for _, k, _ in triples)


def _with_sets(outcome: Outcome, sets: Mapping[Edge, Given], clock: Clock) -> list[MarkedGraph]:
    triples = [label.triple for label in outcome.labels]
    labels = [Label((i, k, j), "noncollider" if k in sets[i, j] else "collider", ()) for i, k, j in triples]
    (orientation,) = orient(replace(Problem.of(outcome), labels=labels), "sat", False, clock)
    return orientation.classes(2)


def _sparsest_classes(judge: Judge) -> list[MarkedGraph]:
    """Return up to two classes of the Markov DAGs with fewest edges."""
    world, library = judge.world, built_in()
    if isinstance(world, KnownWorld) and world.sparsest:
        return [dag.cpdag() for dag in world.sparsest]
    (term,) = world.spare_graphs(["dag"])
    markov, more_than = world.call(library["markov"], (term,)), world.call(library["edges"], (term,))
    best: Dag | None = None
    bound: list[int] = []
    while (found := world.satisfy(markov, *bound)) is not None:
        best = Dag(world.size, term.value(found).directed)
        if not best.arrows:
            break
        bound = [-more_than[len(best.arrows) - 1]]
    if best is None:
        raise InternalError("no DAG is Markov, not even a complete one")
    as_sparse = [-more for more in more_than[len(best.arrows) :][:1]]
    found = world.satisfy(markov, *as_sparse, -world.call(library["equivalent"], (world.term(best), term)))
    return [best.cpdag(), *([] if found is None else [Dag(world.size, term.value(found).directed).cpdag()])]
