"""A claim on 1, 2, … n variables, until an example turns up. A size that is proved can leave a certificate."""

from contextlib import suppress
from typing import NamedTuple

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.logic.syntax import Definition, Place
from cilogic.solve.sat import drat_text
from cilogic.verify.inference.classes import ClassName
from cilogic.verify.prove.certificates import Certificate, Encoded
from cilogic.verify.prove.directions import counterexample
from cilogic.verify.prove.exhibits import Exhibit, exhibit
from cilogic.verify.prove.search import Search, with_free_graphs
from cilogic.verify.prove.vacuity import Vacuity


class Reach(NamedTuple):
    """How far a search got: to the `size` of what it `found`, or else to the largest size with nothing to find."""

    size: int = 0
    found: Exhibit | None = None
    narrowed: bool = False
    """Whether there was something to find among the semigraphoids, but not among discrete distributions."""
    examined: frozenset[Place] = frozenset()
    """For a theorem, the conclusions that some case reached."""
    runs: tuple[int, ...] = ()
    """For a theorem about an algorithm, the distinct runs on each size."""

    def after(self, smaller: "Reach") -> "Reach":
        return self._replace(narrowed=self.narrowed or smaller.narrowed, examined=self.examined | smaller.examined)


class Attempt(NamedTuple):
    """The search for a counterexample to one theorem at one size, which can be sent to another process."""

    theorem: Definition
    over: ClassName | None
    seconds_to_realise: float
    certify: bool

    def run(self, size: int, smaller: Reach, seconds: float, clock: Clock) -> tuple[Reach, Certificate | None] | None:
        """Return None if `seconds` are too few. No case is sought for what the `smaller` sizes examined."""
        with clock.at_most(seconds, quietly=True):
            found, searches = counterexample(self.theorem, size, self.over, self.seconds_to_realise, clock)
            if found:
                return Reach(size, found), None
            certificate = None
            if self.certify:
                encoded = Encoded.of(*searches)
                certificate = Certificate(encoded, drat_text(encoded.clauses, clock))
            first = searches[0]
            examined = Vacuity(first.world, self.theorem).examined(first.terms, smaller.examined)
            return Reach(size, None, any(search.narrowed for search in searches), examined), certificate
        return None


def smallest_example(formula: Definition, n: int, over: ClassName | None, seconds: float, clock: Clock) -> Reach:
    reach = Reach()
    with suppress(TimeLimitError):
        while reach.size < n and reach.found is None:
            search = Search(with_free_graphs(formula, "exists"), True, reach.size + 1, over, clock)
            found = exhibit(search, seconds)
            reach = Reach(reach.size + 1, found, search.narrowed).after(reach)
    return reach
