"""The test of a graph that the user brings."""

from collections.abc import Sequence
from contextlib import suppress
from math import comb
from typing import NamedTuple

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.facts import Fact
from cilogic.graphs.ancestral import Admg
from cilogic.graphs.marked import Dag
from cilogic.sources.drawing import Drawing
from cilogic.sources.partial import closed
from cilogic.sources.source import Source
from cilogic.validation.implied import Implied
from cilogic.validation.mending import Mend, tried_changes
from cilogic.validation.trials import MOST_LISTED, Finding, Tester


class Validation(NamedTuple):
    """At a time limit, what is not known is None."""

    statements: int | None = None
    inseparable: int | None = None
    untestable: int | None = None
    failures: int | None = None
    findings: Sequence[Finding] = ()
    tried: Sequence[Mend] = ()
    complete: bool = False

    @property
    def rejected(self) -> bool | None:
        """None if nothing was tested."""
        return None if self.failures is None or self.untestable == self.statements else self.failures > 0


def implications(drawing: Drawing, member: Dag | Admg, clock: Clock) -> Validation:
    """List what one member of the drawing implies, and test nothing."""
    with suppress(TimeLimitError):
        implied = Implied.of(member, len(drawing.observed), drawing.selected, clock)
        claims = sorted(map(implied.at, implied.places[:MOST_LISTED].tolist()))
        findings = [Finding(Fact(claim, True, "graph")) for claim in claims]
        return Validation(implied.count, _inseparable(drawing, implied), findings=findings, complete=True)
    return Validation()


def validation(drawing: Drawing, member: Dag | Admg, source: Source, level: float, clock: Clock) -> Validation:
    """Test one member of the drawing on a source that has just its observed variables."""
    found, tried = Validation(), list[Mend]()
    with suppress(TimeLimitError):
        tester = Tester(closed(source, clock), drawing.selected, level, clock)
        trial = tester.trial(member)
        counts = trial.implied.count, _inseparable(drawing, trial.implied), trial.untestable, len(trial.failures)
        found = Validation(*counts, tester.findings(trial), tried)
        failed = [finding.fact.statement for finding in found.findings if finding.fact.independent is False]
        if failed:
            # One at a time, so that a time limit keeps those that are done.
            for mend in tried_changes(member, trial, failed, tester):
                tried.append(mend)
        found = found._replace(complete=True)
    return found


def _inseparable(drawing: Drawing, implied: Implied) -> int:
    """Count the pairs that have no edge, and yet no statement."""
    joined = sum(b < implied.size for _, b in drawing.graph.edges)
    return comb(implied.size, 2) - joined - implied.count
