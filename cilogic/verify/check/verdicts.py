"""Does an assumption hold of a source? With statements unknown, it must hold, or fail, however they turn out."""

import time
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Key, all_statements, key_of, members_of, statement_of
from cilogic.core.record import Record
from cilogic.core.verdict import Verdict
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag
from cilogic.graphs.walks import OPEN, reach
from cilogic.logic.circuit import FALSE, TRUE
from cilogic.logic.library import built_in
from cilogic.logic.syntax import Definition
from cilogic.logic.witness import UnsettledError, Witness
from cilogic.logic.world import World
from cilogic.sources.bounds import dependence_bound
from cilogic.sources.partial import PartialOracle, closed
from cilogic.sources.source import Source
from cilogic.verify.check.known import UNRIVALLED_IF, KnownWorld

SEARCHES = ("modified_v_stable", "lons_consistent", "sgs_minimal", "p_minimal", "frugal", "smr")
"""These search all DAGs, so they go last, and a time limit leaves the others decided."""
MOST_FOR_MAGS = 8
"""On more variables, one search among all MAGs can take longer than all the rest of the work."""
TOO_MANY_MAGS = f"past {MOST_FOR_MAGS} variables, the search among all MAGs is left out unless --only asks for it"
QUIET_SECONDS = 1
"""Work that ends sooner needs no word before its result."""
SIZEABLE = 0.3
"""Cohen's (1988) medium effect. A test that leaves room for so much dependence is no support for an assumption."""


class Failure(NamedTuple):
    """A witness, with its facts as the source gives them."""

    text: str
    bindings: Mapping[str, Any]
    facts: list[Fact]


class Finding(NamedTuple):
    verdict: Verdict
    failure: Failure | None = None
    completions: tuple[Mapping[Key, bool], Mapping[Key, bool]] | None = None
    """Where it is undetermined, all facts of a case in which it holds, and of one in which it fails."""
    turns_on: Fact | None = None
    """On data, the one statement in which those two cases differ, or one on which `holds` rests."""
    bound: float | None = None
    """How large its dependence may be, if its test did not reject."""


@dataclass(frozen=True)
class Correction(Record):
    """Bonferroni's correction for the number of tests."""

    tests: int
    """How many tests gave a p-value."""
    level: float
    """A dependence counts only at a p-value of this or less."""
    borderline: int
    """How many tests reject at the source's level but not at this one, and so have no answer."""


class Judge:
    """Asks a source every statement once, and then decides definitions from the answers.

    Among many tests at level `alpha`, some reject by chance. A rejection that does not survive Bonferroni's correction
    is borderline: it shows neither a dependence nor an independence, so its statement is unknown. A test that does not
    reject only bounds the dependence, so no failure may rest on it, and `holds` may only if the bound is small.
    """

    def __init__(self, source: Source, clock: Clock, alpha: float | None = None) -> None:
        self._quiet_until = time.monotonic() + QUIET_SECONDS
        self.source = source = closed(source, clock)
        self.names, self.clock = source.names, clock
        facts = list(source.facts(list(all_statements(range(len(self.names)))), clock))
        tests = sum(fact.p is not None for fact in facts)
        level = alpha / tests if alpha and tests else 1.0
        self.borderline = [key_of(f.statement) for f in facts if f.independent is False and (f.p or 0) > level]
        self.correction = Correction(tests, level, len(self.borderline)) if tests else None
        self.answers = {key_of(fact.statement): fact.independent for fact in facts} | dict.fromkeys(self.borderline)
        accepted = [fact for fact in facts if fact.independent and fact.origin == "data"]
        self.unrejected = [key_of(fact.statement) for fact in sorted(accepted, key=lambda fact: fact.margin)]
        """The tests that did not reject, the nearest to it first."""
        self.world = (
            World(len(self.names), self.answers, clock)
            if None in self.answers.values()
            else KnownWorld(self.names, self.answers, clock)
        )
        # Tests need not obey the axioms, but a partial oracle's completions do.
        if isinstance(source, PartialOracle):
            self.world.circuit.require(self.world.call(built_in()["semigraphoid"]))

    def decide_each(
        self, assumptions: Mapping[str, Definition], truth: Dag | Mag | None
    ) -> Iterator[tuple[str, Finding]]:
        """Once the work has lasted a while, the monitor hears each verdict as it comes."""
        unsaid = []
        for done, name in enumerate(sorted(assumptions, key=lambda name: name in SEARCHES)):
            self.clock.tick(name, done, len(assumptions))
            finding = self.decide(assumptions[name], truth)
            unsaid.append(f"{name}: {finding.verdict.value}")
            if time.monotonic() >= self._quiet_until:
                self.clock.monitor.notice("\n".join(unsaid))
                unsaid.clear()
            yield name, finding

    def long_searches(self, truth: Mag, with_cases: bool) -> list[str]:
        """Return the assumptions that would take a search among the MAGs on too many variables."""
        world = self.world

        def value(name: str) -> int:
            return int(world.call(built_in()[name], (world.term(truth),)))

        def is_settled(enough: str) -> bool:
            return not (with_cases or world.unknown) and (value("markov") == FALSE or value(enough) == TRUE)

        return [name for name, enough in UNRIVALLED_IF.items() if world.size > MOST_FOR_MAGS and not is_settled(enough)]

    def decide(self, definition: Definition, truth: Dag | Mag | None) -> Finding:
        graphs = [truth] if truth and definition.parameters else []
        finding = self._decide_in(self.world, definition, graphs)
        if self.unrejected and finding.verdict is Verdict.FAILS:
            return self._doubted_failure(definition, graphs)
        if self.unrejected and finding.verdict is Verdict.HOLDS:
            return self._doubted_success(definition, graphs)
        return finding

    def _decide_in(self, world: World, definition: Definition, graphs: Sequence[Dag | Mag]) -> Finding:
        literal = _literal(world, definition, graphs)
        if literal == FALSE:
            with suppress(UnsettledError):
                return self._fails(Witness(world, self.names, definition, graphs), world)
        against = None if literal == TRUE else world.satisfy(-literal)
        if against is None:
            return Finding(Verdict.HOLDS)
        supporting = world.satisfy(literal)
        if supporting is None:
            witness = Witness(world.completed(against), self.names, definition, graphs)
            return self._fails(witness, world, "however the unknown statements turn out; in one case, ")
        holding, failing = world.completion(supporting), world.completion(against)
        if self.source.exact:
            return Finding(Verdict.UNDETERMINED, None, (holding, failing))
        steps = {key: failing[key] for key in holding if holding[key] != failing[key]}
        return self._turning_point(definition, graphs, holding, steps)

    def _fails(self, witness: Witness, world: World, start: str = "") -> Finding:
        facts = [
            Fact(claim, independent, "completion") if key_of(claim) in world.unknown else self.source.fact(claim)
            for claim, independent in witness.facts.items()
        ]
        return Finding(Verdict.FAILS, Failure(start + witness.text, witness.bindings, facts))

    @cached_property
    def _shown(self) -> dict[Key, bool | None]:
        """What the rejections and the expert establish."""
        return self.answers | dict.fromkeys(self.unrejected)

    @cached_property
    def _strict_world(self) -> World:
        return World(len(self.names), self._shown, self.clock)

    def _doubted_failure(self, definition: Definition, graphs: Sequence[Dag | Mag]) -> Finding:
        """It fails on the tests as they came out. Look for a case in which it holds, first one that is like the graph."""
        guess = {
            key: any(_separates(graph, key) for graph in graphs) if answer is None else answer
            for key, answer in self._shown.items()
        }
        holding = self._case(True, definition, graphs, guess)
        if holding is None:
            return self._decide_in(self._strict_world, definition, graphs)
        # The clearest independencies go first, so that the verdict turns on one of them if it can.
        steps = {key: True for key in reversed(self.unrejected) if not holding[key]}
        return self._turning_point(definition, graphs, holding, steps)

    def _doubted_success(self, definition: Definition, graphs: Sequence[Dag | Mag]) -> Finding:
        """It holds on the tests as they came out. Look for a case in which it fails, first one of dependencies alone."""
        failing = self._case(False, definition, graphs, {key: bool(answer) for key, answer in self._shown.items()})
        if failing is None:
            return Finding(Verdict.HOLDS)
        steps = {key: False for key in self.unrejected if not failing[key]}
        finding = self._turning_point(definition, graphs, failing | dict.fromkeys(steps, True), steps)
        if finding.bound is not None and finding.bound >= SIZEABLE:
            return finding
        return finding._replace(verdict=Verdict.HOLDS, completions=None)

    def _case(
        self, holds: bool, definition: Definition, graphs: Sequence[Dag | Mag], guess: dict[Key, bool]
    ) -> dict[Key, bool] | None:
        """Return facts that keep all that is shown, and give the definition this value. A good guess saves the solver."""
        if self._holds(definition, graphs, guess) == holds:
            return guess
        world = self._strict_world
        literal = _literal(world, definition, graphs)
        found = world.satisfy(literal if holds else -literal)
        return None if found is None else world.completion(found)

    def _holds(self, definition: Definition, graphs: Sequence[Dag | Mag], answers: Mapping[Key, bool]) -> bool:
        return _literal(KnownWorld(self.names, answers, self.clock), definition, graphs) == TRUE

    def _turning_point(
        self, definition: Definition, graphs: Sequence[Dag | Mag], start: dict[Key, bool], steps: dict[Key, bool]
    ) -> Finding:
        """It holds at the `start`, and fails after all the `steps`. Bisect them, for one that changes the verdict."""
        changes = list(steps.items())

        def after(taken: int) -> dict[Key, bool]:
            return start | dict(changes[:taken])

        turn = bisect_left(
            range(len(changes)), True, lo=1, key=lambda taken: not self._holds(definition, graphs, after(taken))
        )
        fact = self.source.fact(statement_of(changes[turn - 1][0]))
        bound = dependence_bound(self.source, fact.statement) if fact.independent else None
        return Finding(Verdict.UNDETERMINED, None, (after(turn - 1), after(turn)), fact, bound)


def _literal(world: World, definition: Definition, graphs: Sequence[Dag | Mag]) -> int:
    return int(world.call(definition, tuple(map(world.term, graphs))))


def _separates(graph: Dag | Mag, key: Key) -> bool:
    x, y, given = key
    return y not in reach(graph, x, OPEN, members_of(given))
