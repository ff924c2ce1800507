"""Would each algorithm recover the true class, if every statement were answered correctly?"""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import NamedTuple

from cilogic.core.errors import InternalError
from cilogic.core.facts import Given, Statement, statement_line, statement_of
from cilogic.core.graphs import Dag, Edge, Pattern, Triple
from cilogic.discovery.labels import Label
from cilogic.discovery.melons import Discovery
from cilogic.discovery.orientation import Orientation
from cilogic.discovery.problem import Problem
from cilogic.discovery.skeleton import Scope
from cilogic.logic.library import built_in
from cilogic.sources.listed import ListedFacts
from cilogic.verify.verdicts import Judge

ALGORITHMS = ("melons", "pc", "cpc", "sp")


class Recovery(NamedTuple):
    recovers: bool | None
    returns: list[Pattern]
    """Up to two of the classes that it returns."""
    note: str = ""


def recovery(algorithm: str, judge: Judge, truth: Dag) -> Recovery:
    if judge.world.unknown:
        return Recovery(None, [], "some statements have no answer")
    if algorithm == "sp":
        return _outcome(_sparsest_classes(judge), truth)
    source = ListedFacts(
        judge.names, {statement_of(key): True for key, independent in judge.answers.items() if independent}
    )
    found = Orientation(
        Discovery(source, Scope("all", truth.size), "sat", judge.clock, algorithm).problem(), "sat", judge.clock
    )
    return _pc(found, source, truth) if algorithm == "pc" else _outcome(_classes(found), truth)


def _classes(found: Orientation) -> list[Pattern]:
    found.decide(repair=False)
    return list(islice(found.family().classes(), 2)) if found.solvable else []


def _outcome(classes: list[Pattern], truth: Dag) -> Recovery:
    notes = ["its labels conflict, so no DAG fits", "", "it cannot choose between several classes"]
    return Recovery(classes == [truth.cpdag()], sorted(classes), notes[len(classes)])


def _pc(first: Orientation, source: ListedFacts, truth: Dag) -> Recovery:
    """PC keeps any one of a pair's smallest separating sets, and a pair's choice touches only its own triples."""
    middles: dict[Edge, list[Triple]] = {}
    sizes: dict[Edge, int] = {}
    for label in first.problem.labels:
        i, _, j = label.triple
        middles.setdefault((i, j), []).append(label.triple)
        sizes[i, j] = len(label.evidence[0].statement.given)
    # For each pair, one set for each different way to label its triples.
    options = {
        pair: list(
            {
                _colliders(triples, given): given for given in source.candidates(*pair, range(truth.size), sizes[pair])
            }.values()
        )
        for pair, triples in middles.items()
    }
    outcome = _outcome(_classes(first), truth)
    open_pairs = [pair for pair, sets in options.items() if len(sets) > 1]
    if not open_pairs:
        return outcome
    right = {pair: tuple(map(truth.is_collider, triples)) for pair, triples in middles.items()}
    ranked = {
        pair: sorted(sets, key=lambda given: _colliders(middles[pair], given) != right[pair])
        for pair, sets in options.items()
    }
    best, worst = (_with_sets(first, {pair: sets[end] for pair, sets in ranked.items()}) for end in (0, -1))
    one, other = (
        statement_line(Statement(*open_pairs[0], given), source.names) for given in options[open_pairs[0]][:2]
    )
    note = f"its answer depends on which separating set it meets first, such as {one} or {other}".replace("_||_", "⊥")
    return Recovery(None, best + worst, note) if best == [truth.cpdag()] else outcome._replace(note=note)


def _colliders(triples: Iterable[Triple], given: Given) -> tuple[bool, ...]:
    return tuple(k not in given for _, k, _ in triples)


def _with_sets(first: Orientation, sets: Mapping[Edge, Given]) -> list[Pattern]:
    triples = [label.triple for label in first.problem.labels]
    labels = [Label((i, k, j), "noncollider" if k in sets[i, j] else "collider", ()) for i, k, j in triples]
    return _classes(Orientation(Problem(first.problem.size, first.problem.edges, labels), "sat", first.clock))


def _sparsest_classes(judge: Judge) -> list[Pattern]:
    """Return up to two classes of the Markov DAGs with fewest edges."""
    world, library = judge.world, built_in()
    (term,) = world.spare_dags(1)
    markov, more_than = world.call(library["markov"], (term,)), world.call(library["edges"], (term,))
    best: Dag | None = None
    bound: list[int] = []
    while (found := world.satisfy(markov, *bound)) is not None:
        best = term.value(found)
        if not best.arrows:
            break
        bound = [-more_than[len(best.arrows) - 1]]
    if best is None:
        raise InternalError("no DAG is Markov, not even a complete one")
    as_sparse = [-more for more in more_than[len(best.arrows) :][:1]]
    found = world.satisfy(markov, *as_sparse, -world.call(library["equivalent"], (world.term(best), term)))
    return [dag.cpdag() for dag in ([best] if found is None else [best, term.value(found)])]
