"""What the user has said about where the variables belong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cilogic.core.record import Record
from cilogic.graphs.graph import Graph, Point
from cilogic.sources.knowledge import Knowledge


@dataclass(frozen=True)
class Arrangement(Record):
    """Where a picture puts the variables. Positions count before tiers."""

    tiers: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    """The variables of each tier, under its title, earliest first."""
    positions: Mapping[str, Point] = field(default_factory=dict, hash=False)
    """The positions in a dagitty file, with y growing downwards."""

    @staticmethod
    def of(knowledge: Knowledge, names: Sequence[str], graph: Graph | None = None) -> "Arrangement":
        """Follow the longest `tiers` line: bands for several lines would show an order that none of them states."""
        rank = max((tiers.rank for tiers in knowledge.tiers), key=len, default=dict[int, int]())
        tiers = {
            f"Tier {at}": tuple(names[v] for v in sorted(rank) if rank[v] == tier)
            for at, tier in enumerate(sorted(set(rank.values())), 1)
        }
        return Arrangement(tiers, (graph and graph.positions) or {})
