"""The test of a graph that the user brings."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import combinations
from math import comb
from typing import NamedTuple

from cilogic.core.clock import Clock, TimeLimitError
from cilogic.core.facts import Fact
from cilogic.graphs.graph import Graph
from cilogic.graphs.marked import Edge
from cilogic.sources.partial import closed
from cilogic.sources.source import Source
from cilogic.validation.implied import Implied
from cilogic.validation.mending import Mend, tried_changes
from cilogic.validation.misfits import unjoined_curves
from cilogic.validation.past import past_of
from cilogic.validation.trials import MOST_LISTED, Finding, Tester


class Validation(NamedTuple):
    """At a time limit, what is not known is None."""

    statements: int | None = None
    inseparable: int | None = None
    untestable: int | None = None
    failures: int | None = None
    findings: Sequence[Finding] = ()
    tried: Sequence[Mend] = ()
    curved: Sequence[Edge] = ()
    """The pairs that the graph separates, and that depend on each other along a curve."""
    complete: bool = False

    @property
    def rejected(self) -> bool | None:
        """None if nothing was tested."""
        return None if self.failures is None or self.untestable == self.statements else self.failures > 0


def implications(graph: Graph, clock: Clock) -> Validation:
    """List what the graph implies, and test nothing."""
    past = past_of(graph)
    with suppress(TimeLimitError):
        implied = Implied.of(graph.require_member(), len(graph.observed), graph.selection, clock, past)
        claims = sorted(map(implied.at, implied.places[:MOST_LISTED].tolist()))
        findings = [Finding(Fact(claim, True, "graph")) for claim in claims]
        return Validation(implied.count, _inseparable(graph, implied, past), findings=findings, complete=True)
    return Validation()


def validation(graph: Graph, source: Source, level: float, clock: Clock, past: Collection[int] = ()) -> Validation:
    """Test the graph, or one member of its class, on a source that has just its observed variables."""
    member, found, tried = graph.require_member(), Validation(), list[Mend]()
    with suppress(TimeLimitError):
        tester = Tester(closed(source, clock), graph.selection, level, clock, past)
        trial = tester.trial(member)
        counts = (
            trial.implied.count,
            _inseparable(graph, trial.implied, tester.past),
            trial.untestable,
            len(trial.failures),
        )
        curves = unjoined_curves(trial.implied, tester.flexible, clock) if tester.flexible else ()
        found = Validation(*counts, tester.findings(trial), tried, [(one.claim.x, one.claim.y) for one in curves])
        failed = [finding.fact.statement for finding in found.findings if finding.fact.independent is False]
        if failed:
            # One at a time, so that a time limit keeps those that are done.
            for mend in tried_changes(member, trial, failed, tester):
                tried.append(mend)
        found = found._replace(complete=True)
    return found


def _inseparable(graph: Graph, implied: Implied, past: Collection[int]) -> int:
    """Count the pairs that have no edge, and yet no statement, but for those within the past."""
    joined = sum(b < implied.size for _, b in {*graph.numbered.edges, *combinations(sorted(past), 2)})
    return comb(implied.size, 2) - joined - implied.count
