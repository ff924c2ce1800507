"""Whether one assumption implies another on exactly so many variables."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.errors import InternalError
from cilogic.core.facts import all_statements, key_of
from cilogic.logic.circuit import TRUE
from cilogic.logic.graphs import Graph
from cilogic.logic.syntax import Definition, Node
from cilogic.logic.witness import Witness
from cilogic.logic.world import World
from cilogic.verify.algorithms.recorded import recorded_in
from cilogic.verify.inference.classes import ClassName
from cilogic.verify.prove.exhibits import Exhibit, exhibit
from cilogic.verify.prove.search import Example, Search, variable_names

Pair = tuple[str, str]
"""A premise and a conclusion."""


class Counterexample(NamedTuple):
    found: Exhibit
    holds: frozenset[str]
    fails: Mapping[str, str]
    """Why each assumption that fails on it does."""

    @property
    def size(self) -> int:
        return self.found.example.size

    @property
    def is_real(self) -> bool:
        """Whether a distribution has it, or it needs none, as it is about graphs alone."""
        return self.found.distribution is not None or self.found.example.independent is None

    def separates(self, pair: Pair) -> bool:
        return pair[0] in self.holds and pair[1] in self.fails


class Proved(NamedTuple):
    narrowed: bool
    """Whether it holds for discrete distributions only, and not for all semigraphoids."""


class Question(NamedTuple):
    """The assumptions to compare, which can be sent to another process. Each formula has the one parameter G."""

    formulas: Mapping[str, Definition]
    assumed: Definition
    over: ClassName | None
    seconds_to_realise: float

    def decide(self, pair: Pair, size: int, seconds: float, clock: Clock) -> Proved | Counterexample | None:
        """Return None if `seconds` are too few."""
        with clock.at_most(seconds, quietly=True):
            search = Search(self._theorem(pair), False, size, self.over, clock)
            found = exhibit(search, self.seconds_to_realise)
            return Proved(search.narrowed) if found is None else self._examined(found, pair, clock)
        return None

    def _theorem(self, pair: Pair) -> Definition:
        premise, conclusion = (self.formulas[name].body for name in pair)
        both = Node("and", premise.place, [self.assumed.body, premise])
        body = Node("implies", premise.place, [both, conclusion])
        return replace(self.formulas[pair[0]], name=" implies ".join(pair), body=body)

    def _examined(self, found: Exhibit, pair: Pair, clock: Clock) -> Counterexample:
        """Evaluate every assumption on a counterexample, since it may separate other pairs too."""
        example = found.example
        names = pair if example.independent is None else self.formulas
        world, dags = _known_world(example, clock), list(example.dags.values())
        terms = tuple(map(world.term, dags))
        holds = frozenset(name for name in names if world.call(self.formulas[name], terms) == TRUE)
        fails = {name: _reason(self.formulas[name], world, dags) for name in names if name not in holds}
        counterexample = Counterexample(found, holds, fails)
        if not counterexample.separates(pair):
            raise InternalError("a counterexample does not separate its own pair")
        return counterexample


def _known_world(example: Example, clock: Clock) -> World:
    independent = set(map(key_of, example.independent or ()))
    keys = map(key_of, all_statements(range(example.size)))
    return World(example.size, {key: key in independent for key in keys}, clock)


def _reason(formula: Definition, world: World, dags: list[Graph]) -> str:
    """Say why a formula fails where all is known, with what went wrong in an algorithm's run."""
    facts = {key: literal == TRUE for key, literal in world.facts.items()}
    runs = (algorithm.confirmed(world.size, facts, world.clock) for algorithm in recorded_in(formula))
    witness = Witness(world, variable_names(world.size), formula, dags)
    return "; ".join([witness.text, *(run.fault for run in runs if run.fault)])
