"""What an algorithm declares of itself, so that no other code needs its name."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact
from cilogic.core.names import written
from cilogic.discovery.explanation import PairReasons, in_best_dag, separations
from cilogic.discovery.posterior.arrows import Posterior
from cilogic.discovery.problem import Problem, Scope
from cilogic.discovery.solution import Solution, Status
from cilogic.graphs.marked import Edge

Ground = Literal["facts", "tests", "score"]
"""What an answer rests on: exact facts, tests on data, or a score on data."""
LabelRule = Literal["opening", "conservative", "first_set"]
"""What makes a triple a collider: its middle undoes some separation (Me-LoNS), is in no separating set (conservative
PC), or is not in the first one found (PC and IC)."""

MOST_SHOWN = 6
"""So many edges or facts keep a warning to a few lines."""
ANSWERS: Mapping[Status, str] = {
    "unique": "Unique: {title} gives one Markov equivalence class, with {size}.",
    "ambiguous": "Ambiguous: {title} gives several Markov equivalence classes, and this is one, with {size}.",
    "best_found": "Best found: {title} gives this graph, with {size}, and does not prove it the best.",
    "conflict": "Conflict: no {kind} was found that obeys the knowledge and fits.",
    "unknown": "Cut short before any graph was found.",
}


class Wording(NamedTuple):
    """An algorithm's own words. The defaults are true of any algorithm."""

    answers: Mapping[Ground, Mapping[Status, str]] = {}
    """The first line, where it is not that of `ANSWERS`."""
    rivals: Mapping[Ground, str] = {}
    """What two graphs of an ambiguous answer have in common, where there is more to say than that they fit."""
    if_rejected: str = "The cause may be the algorithm, a hidden variable (try --latent), or curved dependence."
    """The advice where the data reject its graph."""
    with_tests: str = "on"
    """What joins its title to the name of the test."""
    basis: str = "{test}"
    """What it judges a sample by."""


class Caveat(NamedTuple):
    """A warning. The facts, if there are any, end its sentence."""

    text: str
    facts: Sequence[Fact] = ()


class Algorithm(ABC):
    """A way to solve a `Problem`. A new one needs a `title` and `stages`; the rest suits any search for a best DAG."""

    title: str
    wording = Wording()
    takes: frozenset[str] = frozenset()
    """Which of `knowledge`, `penalty`, `repair` and `solver` it takes. The others are refused."""
    sources: tuple[Literal["facts", "data"], ...] = ("facts", "data")
    scopes: tuple[Scope, ...] = ("local",)
    """The scopes that it has, the default first."""
    needs_score = False
    """Whether, on data, it refuses a test that has no score of whole graphs."""
    shows_one_class = True
    """Whether a solution's `graph` is that of its first class alone, where several fit."""
    label_rule: LabelRule | None = None
    """Its rule, if it finds a skeleton and labels its triples. Only then can `budget` predict it."""
    checked = False
    """Whether `check` says if it would recover the true graph."""

    @abstractmethod
    def stages(self, problem: Problem, clock: Clock) -> Iterator[Solution]:
        """Yield ever fuller solutions. The last is the answer, and at a time limit the last so far."""

    def scope(self, problem: Problem, asked: Scope | None, place: str) -> Scope:
        """Return the scope to use, or refuse a problem that is past the algorithm's limits."""
        return asked or self.scopes[0]

    def answer(self, status: Status, ground: Ground, size: str, kind: str) -> str:
        """Return the first line, about a DAG or MAG of a `size` such as "3 edges on 4 variables"."""
        text = self.wording.answers.get(ground, {}).get(status, ANSWERS[status])
        return text.format(title=self.title, size=size, kind=kind)

    def warnings(self, solution: Solution, clock: Clock) -> Iterator[Caveat]:
        """Yield what the user should know about how the solution came about."""
        return map(Caveat, (*solution.problem.notes, *solution.problem.knowledge.notes))

    def posterior(self, solution: Solution, draws: int | None, clock: Clock) -> Posterior | None:
        """Return how probable each arrow is, if the algorithm can say. With `draws` of None, it chooses how many."""
        return None

    def explain(self, solution: Solution, pair: Edge, clock: Clock) -> PairReasons:
        """Return why a pair has its edge and direction, or none."""
        return in_best_dag(solution, pair, clock)

    def weakest_dependences(self, solution: Solution, clock: Clock) -> list[Fact]:
        """Return for each edge the test that came nearest to removing it."""
        return separations(solution, solution.edges, clock)

    def modified_v_stable(self, solution: Solution, clock: Clock) -> bool | None:
        """Return whether at most one class fits the facts by Me-LoNS's rule, where the algorithm's work shows it."""
        return None


def edge_listing(edges: Sequence[Edge], problem: Problem) -> str:
    """Return the first few edges, for a warning."""
    names = problem.source.names
    shown = ", ".join(f"{written(names[a])} -- {written(names[b])}" for a, b in edges[:MOST_SHOWN])
    return shown + (f" and {len(edges) - MOST_SHOWN:,} more" if len(edges) > MOST_SHOWN else "")
