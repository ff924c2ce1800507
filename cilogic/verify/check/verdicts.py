"""Does an assumption hold of a source? With statements unknown, it must hold, or fail, however they turn out."""

import time
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from cilogic.core.clock import Clock
from cilogic.core.facts import Fact, Key, all_statements, key_of, statement_of
from cilogic.core.record import Record
from cilogic.core.verdict import Verdict
from cilogic.graphs.ancestral import Mag
from cilogic.graphs.marked import Dag
from cilogic.logic.circuit import FALSE, TRUE
from cilogic.logic.library import built_in
from cilogic.logic.syntax import Definition
from cilogic.logic.witness import UnsettledError, Witness
from cilogic.logic.world import World
from cilogic.solve.solver import Assignment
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
    """On data, the one statement in which those two cases differ."""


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
    is borderline: it shows neither a dependence nor an independence, so its statement is unknown.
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
        world, graphs = self.world, [truth] if truth and definition.parameters else []
        literal = world.call(definition, tuple(map(world.term, graphs)))
        if literal == FALSE:
            with suppress(UnsettledError):
                return self._fails(Witness(world, self.names, definition, graphs))
        against = None if literal == TRUE else world.satisfy(-literal)
        if against is None:
            return Finding(Verdict.HOLDS)
        supporting = world.satisfy(literal)
        if supporting is None:
            witness = Witness(world.completed(against), self.names, definition, graphs)
            return self._fails(witness, "however the unknown statements turn out; in one case, ")
        if self.source.exact:
            return Finding(Verdict.UNDETERMINED, None, (world.completion(supporting), world.completion(against)))
        return self._turning_point(definition, graphs, supporting, against)

    def _fails(self, witness: Witness, start: str = "") -> Finding:
        facts = [
            Fact(claim, independent, "completion") if self.answers[key_of(claim)] is None else self.source.fact(claim)
            for claim, independent in witness.facts.items()
        ]
        return Finding(Verdict.FAILS, Failure(start + witness.text, witness.bindings, facts))

    def _turning_point(
        self, definition: Definition, graphs: Sequence[Dag | Mag], supporting: Assignment, against: Assignment
    ) -> Finding:
        """Bisect the way from one completion to the other, for a single statement that changes the verdict."""
        start, end = self.world.completion(supporting), self.world.completion(against)
        steps = [key for key in start if start[key] != end[key]]

        def after(taken: int) -> dict[Key, bool]:
            return start | {key: end[key] for key in steps[:taken]}

        def fails(taken: int) -> bool:
            world = World(self.world.size, after(taken), self.clock)
            return bool(world.call(definition, tuple(map(world.term, graphs))) == FALSE)

        turn = bisect_left(range(len(steps)), True, lo=1, key=fails)
        fact = self.source.fact(statement_of(steps[turn - 1]))
        return Finding(Verdict.UNDETERMINED, None, (after(turn - 1), after(turn)), fact)
