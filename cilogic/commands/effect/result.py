"""The result of `effect`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cilogic.commands.learn.result import Fit
from cilogic.core.record import Record, Result
from cilogic.effects.estimate.estimates import Estimate
from cilogic.effects.identify import answer
from cilogic.graphs.marked import Edge
from cilogic.report.records import MarkedEdge, NamedEdge, SourceInfo, marked_edges

Names = tuple[str, ...]


def named(members: Iterable[int], names: Sequence[str]) -> Names:
    return tuple([names[v] for v in members])


@dataclass(frozen=True)
class Possibility(Record):
    """What some of the graphs that fit say. `kind` is `adjust`, `zero` (no causal path) or `open` (no valid set)."""

    kind: str
    adjust: Names | None
    when: tuple[MarkedEdge, ...]
    """How these graphs mark the edges that would settle the matter, where they agree."""
    path: tuple[MarkedEdge, ...] | None
    """Under `open`, a path from the cause to the outcome that stays open."""

    @staticmethod
    def of(found: answer.Possibility, settling: Sequence[Edge], names: Sequence[str]) -> "Possibility":
        path = tuple(MarkedEdge((names[a], names[b]), marks) for (a, b), marks in found.path)
        adjust = named(found.sets[0], names) if found.sets else None
        return Possibility(found.kind, adjust, marked_edges(found.shared(settling), names), path or None)


@dataclass(frozen=True)
class Effect(Record):
    """The size of one possibility. `fraction` is the exact value, and `note` says why a number is missing."""

    adjust: Names | None
    estimate: float | None
    interval: tuple[float, float] | None
    rows: int | None
    fraction: str | None
    note: str | None

    @staticmethod
    def of(found: Estimate, adjust: Names | None) -> "Effect":
        fraction = None if found.fraction is None else str(found.fraction)
        return Effect(adjust, found.value, found.interval, found.rows, fraction, found.note)


@dataclass(frozen=True, repr=False)
class EffectRecord(Result):
    cause: str
    outcome: str
    status: str
    """`identified`, `zero`, `ambiguous`, `unidentified`, `conflict` where no graph fits, or `unknown`."""
    identified: bool | None
    """Whether one set serves every graph that fits."""
    sets: tuple[Names, ...]
    all_sets: bool
    optimal: Names | None
    possibilities: tuple[Possibility, ...]
    effects: tuple[Effect, ...]
    """One for each possibility, in the same order, if there are data or a distribution."""
    all_graphs: bool
    settle: tuple[NamedEdge, ...]
    cause_levels: tuple[str, str] | None
    outcome_levels: tuple[str, str] | None
    """The baseline and the other level, of a variable that has two."""
    graph_kind: str
    learnt: str | None
    """The status of `learn`, or None for a graph that was drawn."""
    selected: Names
    source: SourceInfo
    fit: Fit | None
    curved: tuple[NamedEdge, ...]
    unmet: Names
