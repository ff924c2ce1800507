"""Does an assumption hold of a source? With statements unknown, it must hold, or fail, however they turn out."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple, NoReturn

from cilogic.core.clock import Clock
from cilogic.core.facts import Key
from cilogic.core.graphs import Dag
from cilogic.logic.circuit import FALSE, TRUE
from cilogic.logic.library import built_in
from cilogic.logic.syntax import Definition
from cilogic.logic.witness import Witness
from cilogic.logic.world import World
from cilogic.sources.partial import PartialOracle, closed
from cilogic.sources.source import Source


class Verdict(Enum):
    """`undetermined`: it depends on statements with no answer. `unknown`: a limit stopped the work."""

    HOLDS, FAILS, UNDETERMINED, UNKNOWN = "holds", "fails", "undetermined", "unknown"

    def __bool__(self) -> NoReturn:
        raise TypeError("A verdict has four values; write `verdict is Verdict.HOLDS`.")


class Finding(NamedTuple):
    verdict: Verdict
    witness: Witness | None = None
    completions: tuple[Mapping[Key, bool], Mapping[Key, bool]] | None = None
    """Where it is undetermined, all facts of a case in which it holds, and of one in which it fails."""


class Judge:
    """Asks a source every statement once, and then decides definitions from the answers."""

    def __init__(self, source: Source, clock: Clock) -> None:
        self.source = source = closed(source, clock)
        self.names, self.clock, self.answers = source.names, clock, source.answers(clock)
        self.world = World(len(self.names), self.answers, clock)
        # Tests need not obey the axioms, but a partial oracle's completions do.
        if isinstance(source, PartialOracle):
            self.world.circuit.require(self.world.call(built_in()["semigraphoid"]))

    def decide(self, definition: Definition, graphs: Sequence[Dag]) -> Finding:
        world = self.world
        literal = world.call(definition, tuple(map(world.term, graphs)))
        if literal == FALSE:
            return Finding(Verdict.FAILS, Witness(world, self.names, definition, graphs))
        against = None if literal == TRUE else world.satisfy(-literal)
        if against is None:
            return Finding(Verdict.HOLDS)
        if (supporting := world.satisfy(literal)) is not None:
            return Finding(Verdict.UNDETERMINED, None, (world.completion(supporting), world.completion(against)))
        completed = World(world.size, world.completion(against), self.clock)
        return Finding(Verdict.FAILS, Witness(completed, self.names, definition, graphs))
